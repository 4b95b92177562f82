/* Kernel Tuner caches and T4 files. */
#include <math.h>
#include <string.h>

#include "evaluate/recording_data.h"
#include "evaluate/recording_scan.h"
#include "model/error.h"

#define FOREIGN "not a Kernel Tuner cache, a T4 file or a warptune store"

enum { MOST_PARAMETERS = 256 };
/* Old versions of Kernel Tuner give a failure this time. */
static const double FAILED_TIME = 1e20;

/* A parameter with the values met so far. */
typedef struct {
  char *name;
  GArray *values;      /* of Value */
  GHashTable *indexes; /* from a value's text to its index plus one */
} Column;

typedef struct {
  Scanner *scanner;
  json_t *header;     /* the members beside the entries */
  json_t *waiting;    /* a cache's entries that came before its parameters' names */
  GPtrArray *columns; /* of Column */
  GPtrArray *entries; /* of Entry, in the file's unit and with indexes into the columns */
  bool found;         /* the file has a place for entries */
} Reader;

static void column_free(void *data) {
  Column *column = data;
  g_free(column->name);
  g_array_unref(column->values);
  g_hash_table_unref(column->indexes);
  g_free(column);
}

static void add_column(Reader *reader, const char *name) {
  FOR_EACH (const Column, other, reader->columns)
    if (g_str_equal(other->name, name)) scanner_fail(reader->scanner, "the parameter %s is named twice", name);
  if (reader->columns->len == MOST_PARAMETERS)
    scanner_fail(reader->scanner, "a record may have at most %d parameters", MOST_PARAMETERS);
  Column *column = g_new(Column, 1);
  *column = (Column){g_strdup(name), g_array_new(FALSE, FALSE, sizeof(Value)),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  g_ptr_array_add(reader->columns, column);
}

static Value value_of(const json_t *json) {
  if (json_is_integer(json)) return value_int(json_integer_value(json));
  if (json_is_real(json)) return value_real(json_real_value(json));
  if (json_is_boolean(json)) return value_int(json_is_true(json));
  if (json_is_string(json)) return value_text(json_string_value(json));
  g_autofree char *text = json_dumps(json, JSON_ENCODE_ANY);
  return value_text(text);
}

static int find_value(Column *column, Value value) {
  g_autofree char *text = value_spell(value);
  const int known = GPOINTER_TO_INT(g_hash_table_lookup(column->indexes, text));
  if (known) return known - 1;
  g_array_append_val(column->values, value);
  g_hash_table_insert(column->indexes, g_steal_pointer(&text), GUINT_TO_POINTER(column->values->len));
  return (int)column->values->len - 1;
}

static bool is_time(const json_t *json) {
  return json_is_number(json) && json_number_value(json) >= 0 && json_number_value(json) < FAILED_TIME;
}

/* `failure` is the record's word for it, or NULL. Either of `time` and `samples` stands in for the other. */
static void add_entry(Reader *reader, const json_t *configuration, Status status, const char *failure,
                      const json_t *time, const json_t *samples) {
  g_autoptr(GArray) point = g_array_sized_new(FALSE, FALSE, sizeof(int), reader->columns->len);
  FOR_EACH (Column, column, reader->columns) {
    const json_t *value = json_object_get(configuration, column->name);
    if (!value) {
      scanner_fail(reader->scanner, "an entry has no value for the parameter %s", column->name);
      return;
    }
    const int index = find_value(column, value_of(value));
    g_array_append_val(point, index);
  }
  Entry *entry = recorded_entry_new(point, (int)json_array_size(samples) + 1);
  g_ptr_array_add(reader->entries, entry);
  entry->sample_count = 0;
  for (size_t i = 0; i < json_array_size(samples); i++)
    if (is_time(json_array_get(samples, i)))
      entry->time_us += entry->samples_us[entry->sample_count++] = json_number_value(json_array_get(samples, i));
  entry->time_us = is_time(time) ? json_number_value(time) : entry->time_us / MAX(entry->sample_count, 1);
  if (entry->sample_count == 0) entry->samples_us[entry->sample_count++] = entry->time_us;
  if (status == STATUS_OK && entry->time_us > 0) return;

  g_autofree char *message = failure ? g_strconcat("recorded as ", failure, NULL) : NULL;
  entry->status = status == STATUS_OK ? STATUS_LAUNCH_ERROR : status;
  entry->message = g_intern_string(message ? message : "recorded with no time");
  entry->sample_count = 0;
}

static const char *text_member(const json_t *object, const char *name) {
  return json_string_value(json_object_get(object, name));
}

static void add_cache_entry(Reader *reader, const json_t *entry) {
  const json_t *names = json_object_get(reader->header, "tune_params_keys");
  if (!names) {
    json_array_append(reader->waiting, (json_t *)entry);
    return;
  }
  for (size_t i = reader->columns->len; i < MIN(json_array_size(names), MOST_PARAMETERS + 1); i++) {
    g_autofree char *name = value_spell(value_of(json_array_get(names, i)));
    add_column(reader, name);
  }
  const char *failure = text_member(entry, "__error__");
  if (!failure) failure = text_member(entry, "time");
  if (!failure) failure = text_member(entry, text_member(reader->header, "objective"));
  if (g_strcmp0(failure, "InvalidConfig") == 0) return; /* it broke a constraint, so it is no part of the space */
  Status status = failure ? STATUS_LAUNCH_ERROR : STATUS_OK;
  if (g_strcmp0(failure, "CompilationFailedConfig") == 0) status = STATUS_COMPILE_ERROR;
  add_entry(reader, entry, status, failure, json_object_get(entry, "time"), json_object_get(entry, "times"));
}

static const json_t *t4_time(const json_t *result) {
  const json_t *measurements = json_object_get(result, "measurements");
  for (size_t i = 0; i < json_array_size(measurements); i++)
    if (g_strcmp0(text_member(json_array_get(measurements, i), "name"), "time") == 0)
      return json_array_get(measurements, i);
  return NULL;
}

static void add_t4_entry(Reader *reader, const json_t *result) {
  static const char *const invalidities[] = {[STATUS_OK] = "correct",
                                             [STATUS_WRONG] = "correctness",
                                             [STATUS_COMPILE_ERROR] = "compile",
                                             [STATUS_LAUNCH_ERROR] = "runtime",
                                             [STATUS_TIMEOUT] = "timeout"};
  json_t *configuration = json_object_get(result, "configuration");
  const char *invalidity = text_member(result, "invalidity");
  if (!json_is_object(configuration) || !invalidity) {
    scanner_fail(reader->scanner, "not a T4 result: it needs \"configuration\" and \"invalidity\"");
    return;
  }
  if (json_object_get(result, "size") && json_object_get(result, "card"))
    scanner_fail(reader->scanner, "this report holds several sizes or cards; replay its run folder instead");
  if (g_str_equal(invalidity, "constraints")) return;
  if (reader->entries->len == 0)
    for (void *member = json_object_iter(configuration); member && reader->columns->len <= MOST_PARAMETERS;
         member = json_object_iter_next(configuration, member))
      add_column(reader, json_object_iter_key(member));
  if (json_object_size(configuration) > reader->columns->len)
    scanner_fail(reader->scanner, "a result has more parameters than the first");

  Status status = STATUS_LAUNCH_ERROR;
  for (guint i = 0; i < G_N_ELEMENTS(invalidities); i++)
    if (g_strcmp0(invalidity, invalidities[i]) == 0) status = i;
  const json_t *time = t4_time(result);
  const char *unit = text_member(time, "unit");
  if (unit && *unit) json_object_set(reader->header, "timeunit", json_object_get(time, "unit"));
  g_autofree char *failure = status == STATUS_OK ? NULL : g_strconcat("invalid: ", invalidity, NULL);
  add_entry(reader, configuration, status, failure, json_object_get(time, "value"),
            json_object_get(json_object_get(result, "times"), "runtimes"));
}

/* False when the cache is unfinished: it stops after the comma that follows an entry. */
static bool read_entries(Reader *reader, bool cache) {
  Scanner *scanner = reader->scanner;
  const int closer = cache ? '}' : ']';
  reader->found = true;
  if (scanner_take(scanner, closer)) return true;
  do {
    if (cache && scanner_peek(scanner) == EOF) return false;
    if (cache) json_decref(scanner_key(scanner));
    g_autoptr(json_t) entry = scanner_value(scanner);
    if (entry) (cache ? add_cache_entry : add_t4_entry)(reader, entry);
  } while (scanner_take(scanner, ','));
  return scanner_expect(scanner, closer);
}

static void read_members(Reader *reader) {
  static const char *const kept[] = {"tune_params_keys", "device_name", "kernel_name",        "problem_size",
                                     "objective",        "metadata",    "ConfigurationSpace", NULL};
  Scanner *scanner = reader->scanner;
  if (!scanner_take(scanner, '{')) scanner_fail(scanner, FOREIGN);
  if (scanner_take(scanner, '}')) return;
  do {
    g_autoptr(json_t) key = scanner_key(scanner);
    if (!key) return;
    const char *name = json_string_value(key);
    const bool cache = g_str_equal(name, "cache");
    if (!reader->found && (cache || g_str_equal(name, "results")) && scanner_take(scanner, cache ? '{' : '[')) {
      if (!read_entries(reader, cache)) return;
    } else {
      g_autoptr(json_t) value = scanner_value(scanner);
      if (g_strv_contains(kept, name)) json_object_set(reader->header, name, value);
    }
  } while (scanner_take(scanner, ','));
  scanner_expect(scanner, '}');
}

/* Microseconds in the file's unit of time, or NAN. */
static double unit_us(const char *unit) {
  static const struct {
    const char *name;
    double us;
  } units[] = {{"seconds", 1e6},    {"s", 1e6}, {"milliseconds", 1e3}, {"miliseconds", 1e3}, {"ms", 1e3},
               {"microseconds", 1}, {"us", 1},  {"nanoseconds", 1e-3}, {"ns", 1e-3}};
  for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
    if (g_ascii_strcasecmp(unit, units[i].name) == 0) return units[i].us;
  return NAN;
}

/* Numbers in order of size, then the rest as they came. */
static int compare_values(const void *a, const void *b) {
  const double x = value_is_number(*(const Value *)a) ? value_as_double(*(const Value *)a) : INFINITY;
  const double y = value_is_number(*(const Value *)b) ? value_as_double(*(const Value *)b) : INFINITY;
  return (x > y) - (x < y);
}

static void add_parameters(Recording *recording, const Reader *reader) {
  FOR_EACH (Column, column, reader->columns) {
    g_array_sort(column->values, compare_values);
    const Axis *axis = recording_add_parameter(recording, column->name, column->values);
    g_autofree int *places = g_new(int, axis->count);
    for (int i = 0; i < axis->count; i++)
      places[GPOINTER_TO_INT(g_hash_table_lookup(column->indexes, axis->texts[i])) - 1] = i;
    FOR_EACH (Entry, entry, reader->entries) {
      int *index = &g_array_index(entry->point, int, column_index);
      *index = places[*index];
    }
  }
}

static void add_setting(GPtrArray *size, const char *name, const json_t *value) {
  if (!json_is_number(value)) return;
  Setting *setting = record_append(size, &setting_schema);
  *setting = (Setting){g_strdup(name), value_spell(value_of(value)), true};
}

static Part *add_part(Recording *recording, const json_t *header) {
  static const char *const dimensions[] = {"problem_size_x", "problem_size_y", "problem_size_z"};
  const json_t *metadata = json_object_get(header, "metadata"); /* our own T4 files name their card and size there */
  if (!recording->kernel) recording->kernel = g_strdup(text_member(header, "kernel_name"));
  const char *name = text_member(header, "device_name");
  if (!name) name = text_member(metadata, "card");
  g_autoptr(Card) card = record_new(&card_schema);
  card->name = g_strdup(name ? name : "unknown card");
  g_autoptr(GPtrArray) size = record_list_new();
  const json_t *problem = json_object_get(header, "problem_size");
  add_setting(size, "problem_size", problem);
  for (size_t i = 0; i < G_N_ELEMENTS(dimensions); i++) add_setting(size, dimensions[i], json_array_get(problem, i));
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach(json_object_get(metadata, "size"), key, value) add_setting(size, key, value);
  return recording_add_part(recording, card, size);
}

static bool fill(Recording *recording, Reader *reader, const char *path, GError **error) {
  if (!reader->found && json_object_get(reader->header, "ConfigurationSpace"))
    return error_set(error, ERROR_INPUT, "%s: a T1 file holds no measurements; give it to `check` or `tune`", path);
  if (!reader->found) return error_set(error, ERROR_INPUT, "%s: " FOREIGN ": it has no \"cache\" or \"results\"", path);
  if (reader->entries->len == 0 && json_array_size(reader->waiting) == 0)
    return error_set(error, ERROR_INPUT, "%s: the record holds no variants", path);
  if (reader->columns->len == 0)
    return error_set(error, ERROR_INPUT, "%s: the record names no parameters (a cache's \"tune_params_keys\")", path);
  const char *unit = text_member(reader->header, "timeunit");
  if (!unit) unit = text_member(json_object_get(reader->header, "metadata"), "timeunit");
  const double scale = unit_us(unit ? unit : "ms");
  if (isnan(scale)) return error_set(error, ERROR_INPUT, "%s: unknown unit of time \"%s\"", path, unit);

  add_parameters(recording, reader);
  Part *part = add_part(recording, reader->header);
  g_ptr_array_set_free_func(reader->entries, NULL);
  FOR_EACH (Entry, entry, reader->entries) {
    entry->time_us *= scale;
    for (int i = 0; i < entry->sample_count; i++) entry->samples_us[i] *= scale;
    part_add(part, entry);
  }
  return true;
}

bool recording_read_json(Recording *recording, const char *path, GError **error) {
  g_autoptr(Scanner) scanner = scanner_open(path, error);
  if (!scanner) return false;
  g_autoptr(json_t) header = json_object();
  g_autoptr(json_t) waiting = json_array();
  g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(column_free);
  g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(recorded_entry_free);
  Reader reader = {scanner, header, waiting, columns, entries, false};
  read_members(&reader);
  for (size_t i = 0; json_object_get(header, "tune_params_keys") && i < json_array_size(waiting); i++)
    add_cache_entry(&reader, json_array_get(waiting, i));
  return scanner_finish(scanner, error) && fill(recording, &reader, path, error);
}
