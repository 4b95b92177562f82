#include "sweep/sweep.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "sweep/ini.h"
#include "sweep/loader.h"
#include "sweep/t1.h"
#include "sweep/text.h"

enum { MOST_FILE_BYTES = 1 << 20, MOST_FILE_STEPS = 10000000 };
static const char byte_order_mark[] = "\xEF\xBB\xBF";

static char *read_text(const char *path, GError **error) {
  g_autofree char *text = g_malloc0(MOST_FILE_BYTES + 2);
  FILE *file = fopen(path, "rbe");
  const size_t length = file ? fread(text, 1, MOST_FILE_BYTES + 1, file) : 0;
  const int fault = !file || ferror(file) ? errno : 0;
  if (file) fclose(file);
  if (fault)
    error_set(error, ERROR_INPUT, "cannot read %s: %s", path, g_strerror(fault));
  else if (length > MOST_FILE_BYTES)
    error_set(error, ERROR_INPUT, "%s: a sweep's file may be at most 1 MiB", path);
  else if (strlen(text) < length)
    error_set(error, ERROR_INPUT, "%s:1: this file is UTF-16, or not text: save it as UTF-8", path);
  else
    return g_strdup(text + (g_str_has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0));
  return NULL;
}

static Sweep *load(const char *path, const char *const *overrides, const Card *card, GError **error) {
  if (text_matches("\\.cuh?$", path)) {
    error_set(error, ERROR_INPUT, "%s is source, not a sweep: `warptune init %s` writes a sweep for it", path, path);
    return NULL;
  }
  g_autofree char *text = read_text(path, error);
  if (!text) return NULL;
  if (text_matches("(?i)\\.json$", path) || text_matches("^\\s*\\{", text))
    return t1_load(path, text, overrides, card, error);
  g_autoptr(Document) document = ini_read(path, text, error);
  if (!document || !document_override(document, overrides, error)) return NULL;
  const bool space_only = document_section(document, "parameters") && !document_section(document, "kernel") &&
                          !document_section(document, "launch") && !document_section(document, "arguments");
  Sweep *sweep = loader_run(path, document, card, space_only, error);
  if (sweep && space_only) sweep->cannot_launch = g_strdup_printf("%s has no [kernel], [launch] or [arguments]", path);
  return sweep;
}

Sweep *sweep_load(const char *path, const char *const *overrides, const Card *card, GError **error) {
  Ration ration = {0, MOST_FILE_STEPS, "the file's expressions take more than 10 million steps in all"};
  expr_ration_begin(&ration);
  g_autoptr(Sweep) sweep = load(path, overrides, card, error);
  expr_ration_end();
  if (!sweep || ration.steps_left >= 0) return g_steal_pointer(&sweep);
  /* An item in quotes that fails to evaluate is read as text, so the refusal may have gone unseen. */
  error_set(error, ERROR_INPUT, "%s: %s", path, ration.refusal);
  return NULL;
}

bool sweep_load_timing(const char *const *overrides, Timing *timing, GError **error) {
  g_autoptr(Document) document = document_new();
  if (!document_override(document, overrides, error)) return false;
  FOR_EACH (const Section, section, document->sections)
    if (!g_str_equal(section->kind, "timing"))
      return error_set(error, ERROR_INPUT, "%s: with no sweep, only [timing] can be set", section->origin);
  Sweep sweep = {0};
  const bool loaded = load_timing(&(Loader){.sweep = &sweep, .document = document}, error);
  *timing = sweep.timing;
  return loaded;
}

int sweep_size_count(const Sweep *sweep) {
  int count = 1;
  FOR_EACH (Axis, axis, sweep->problem) count *= axis->count;
  return count;
}

Value *sweep_size(const Sweep *sweep, int index) {
  Value *size = g_new0(Value, sweep->problem->len + 1);
  for (int i = (int)sweep->problem->len - 1; i >= 0; i--) {
    const Axis *axis = g_ptr_array_index(sweep->problem, i);
    size[i] = axis->values[index % axis->count];
    index /= axis->count;
  }
  return size;
}

static bool assign(const Sweep *sweep, Loader *loader, const Entry *entry, int *point, Value *size, GError **error) {
  const int parameter = axis_find(sweep->parameters, entry->key), problem = axis_find(sweep->problem, entry->key);
  if (parameter >= 0) {
    const int index = values_find(loader, entry, g_ptr_array_index(sweep->parameters, parameter), error);
    if (index >= 0) point[parameter] = index;
    return index >= 0;
  }
  if (problem >= 0) {
    g_autoptr(Axis) given = g_new0(Axis, 1);
    if (!values_read(loader, entry, false, given, error)) return false;
    size[problem] = given->values[0];
    return given->count == 1 || entry_fail(entry, error, "give one value, not %d", given->count);
  }
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  axis_list_names(sweep->parameters, names);
  axis_list_names(sweep->problem, names);
  g_ptr_array_add(names, NULL);
  g_autofree char *hint = choices_hint(entry->key, (const char *const *)names->pdata);
  return entry_fail(entry, error, "there is no such parameter or problem value%s", hint);
}

bool sweep_assign(const Sweep *sweep, const char *const *words, int *point, Value *size, GError **error) {
  Loader loader = {.sweep = (Sweep *)sweep};
  g_autoptr(Scope) scope = loader.scope = scope_new();
  for (; *words; words++) {
    g_auto(GStrv) parts = g_strsplit(*words, "=", 2);
    if (g_strv_length(parts) < 2) return error_set(error, ERROR_INPUT, "\"%s\": write it as NAME=VALUE", *words);
    if (!assign(sweep, &loader, &(Entry){parts[0], parts[1], sweep->path}, point, size, error)) return false;
  }
  return true;
}
