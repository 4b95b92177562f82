#include "evaluate/recording.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "evaluate/recording_data.h"
#include "model/error.h"
#include "store/store.h"

Entry *recorded_entry_new(GArray *point, int sample_count) {
  Entry *entry = g_malloc0(sizeof(Entry) + sizeof(double) * sample_count);
  entry->point = g_array_ref(point);
  entry->sample_count = sample_count;
  return entry;
}

void recorded_entry_free(void *entry) {
  g_array_unref(((Entry *)entry)->point);
  g_free(entry);
}

void part_add(Part *part, Entry *entry) {
  if (g_hash_table_contains(part->by_point, entry->point)) {
    recorded_entry_free(entry);
    return;
  }
  g_hash_table_insert(part->by_point, entry->point, entry);
  g_ptr_array_add(part->entries, entry);
}

Part *recording_add_part(Recording *recording, const Card *card, GPtrArray *size) {
  Part *part = g_new(Part, 1);
  *part = (Part){record_ref(card), g_ptr_array_ref(size), g_ptr_array_new_with_free_func(recorded_entry_free),
                 g_hash_table_new(point_hash, point_equal)};
  g_ptr_array_add(recording->parts, part);
  return part;
}

static void part_free(void *data) {
  Part *part = data;
  record_unref(part->card);
  g_ptr_array_unref(part->size);
  g_hash_table_unref(part->by_point);
  g_ptr_array_unref(part->entries);
  g_free(part);
}

Axis *recording_add_parameter(Recording *recording, const char *name, const GArray *values) {
  Axis *axis = g_new(Axis, 1);
  *axis = (Axis){.name = g_strdup(name),
                 .count = (int)values->len,
                 .values = g_memdup2(values->data, sizeof(Value) * values->len),
                 .texts = g_new0(char *, values->len + 1),
                 .baseline = -1};
  for (int i = 0; i < axis->count; i++) axis->texts[i] = value_spell(axis->values[i]);
  g_ptr_array_add(recording->parameters, axis);
  return axis;
}

static void parameter_free(void *data) {
  Axis *axis = data;
  g_free(axis->name);
  g_free(axis->values);
  g_strfreev(axis->texts);
  g_free(axis);
}

static void add_stored_parameter(Recording *recording, const Parameter *parameter) {
  g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(Value));
  FOR_EACH (const char, text, parameter->values) {
    gint64 integer;
    Value value = value_text(text);
    if (parameter->numeric)
      value = g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &integer, NULL)
                  ? value_int(integer)
                  : value_real(g_ascii_strtod(text, NULL));
    g_array_append_val(values, value);
  }
  recording_add_parameter(recording, parameter->name, values)->kind = parameter->lossy ? AXIS_PRECISION : AXIS_MACRO;
}

static bool read_store(Recording *recording, const char *path, GError **error) {
  const Run *run = recording->run = store_read_run(path, error);
  if (!run && error && *error) (*error)->code = ERROR_INPUT; /* here a damaged store is one more bad record */
  if (!run) return false;
  recording->name = g_strdup(run->name);
  FOR_EACH (const Parameter, parameter, run->parameters) add_stored_parameter(recording, parameter);
  FOR_EACH (const Result, result, run->results) {
    Part *part = recording_add_part(recording, result->card, result->size);
    FOR_EACH (const Trial, trial, result->trials) {
      Entry *entry = recorded_entry_new(trial->point, trial->status == STATUS_OK);
      entry->status = trial->status;
      entry->stored = trial;
      entry->time_us = isnan(trial->time_us) ? trial->screen_us : trial->time_us;
      if (entry->sample_count) entry->samples_us[0] = entry->time_us;
      part_add(part, entry);
    }
  }
  return true;
}

static bool is_store(const char *path) {
  static const char mark[] = "SQLite format 3";
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) return g_file_test(path, G_FILE_TEST_IS_DIR);
  FILE *file = fopen(path, "rbe");
  if (!file) return false;
  char start[sizeof mark];
  const bool marked = fread(start, sizeof start, 1, file) == 1 && memcmp(start, mark, sizeof mark) == 0;
  return fclose(file) == 0 && marked;
}

static char *name_of_file(const char *path) {
  char *name = g_path_get_basename(path);
  if (g_str_has_suffix(name, ".gz") && name[0] != '.') *strrchr(name, '.') = '\0';
  char *dot = strrchr(name, '.');
  if (dot && name[0] != '.') *dot = '\0';
  return name;
}

Recording *recording_load(const char *path, GError **error) {
  g_autoptr(Recording) recording = g_new0(Recording, 1);
  recording->parameters = g_ptr_array_new_with_free_func(parameter_free);
  recording->parts = g_ptr_array_new_with_free_func(part_free);
  if (!(is_store(path) ? read_store : recording_read_json)(recording, path, error)) return NULL;
  if (!recording->name) recording->name = name_of_file(path);
  return g_steal_pointer(&recording);
}

void recording_free(Recording *recording) {
  g_ptr_array_unref(recording->parts);
  g_ptr_array_unref(recording->parameters);
  record_unref(recording->run);
  g_free(recording->name);
  g_free(recording->kernel);
  g_free(recording);
}

const char *recording_name(const Recording *recording) {
  return recording->name;
}

const GPtrArray *recording_parameters(const Recording *recording) {
  return recording->parameters;
}

char *recording_source_digest(const Recording *recording) {
  return recording->run ? g_strdup(recording->run->source_digest)
                        : text_digest(recording->kernel ? recording->kernel : "", NULL);
}

int recording_part_count(const Recording *recording) {
  return (int)recording->parts->len;
}

static const Part *part_at(const Recording *recording, int part) {
  return g_ptr_array_index(recording->parts, part);
}

Result *recording_part_result(const Recording *recording, int part) {
  Result *result = result_new(part_at(recording, part)->card);
  FOR_EACH (const Setting, setting, part_at(recording, part)->size) g_ptr_array_add(result->size, record_ref(setting));
  return result;
}

Space *recording_part_space(const Recording *recording, int part) {
  g_autoptr(GPtrArray) points = g_ptr_array_new();
  FOR_EACH (const Entry, entry, part_at(recording, part)->entries) g_ptr_array_add(points, entry->point);
  return space_from_points(recording->parameters, points);
}

const GArray *recording_part_baseline(const Recording *recording, int part) {
  FOR_EACH (const Entry, entry, part_at(recording, part)->entries)
    if (entry->status == STATUS_OK) return entry->point;
  return NULL;
}

double recording_part_time_us(const Recording *recording, int part, const GArray *point) {
  const Entry *entry = g_hash_table_lookup(part_at(recording, part)->by_point, point);
  return entry && entry->status == STATUS_OK ? entry->time_us : INFINITY;
}
