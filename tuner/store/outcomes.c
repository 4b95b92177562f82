/* Screening outcomes. A point is a NAME=value line for each parameter, so it outlives edits to the sweep's lists. */
#include "store/rows.h"

bool store_add_outcome(Store *store, const char *context, const GPtrArray *parameters, const Trial *trial,
                       GError **error) {
  g_autoptr(GString) point = g_string_new(NULL);
  FOR_EACH (const Parameter, parameter, parameters) {
    const char *value = g_ptr_array_index(parameter->values, trial_point(trial)[parameter_index]);
    g_string_append_printf(point, "%s%s=%s", point->len ? "\n" : "", parameter->name, value);
  }
  g_autoptr(Query) insertion = rows_insertion(store, "outcomes", "context", error);
  if (!insertion) return false;
  sqlite3_bind_text(insertion, 1, context, -1, SQLITE_STATIC);
  return rows_insert(store, insertion, point->str, trial, error);
}

typedef struct {
  int parameter, value;
} Place;

typedef struct {
  guint dimensions;
  GHashTable *places; /* from "NAME=value" to Place */
  GHashTable *seen;   /* points, borrowed from the trials kept */
} Spelling;

static GHashTable *list_places(const GPtrArray *parameters) {
  GHashTable *places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  FOR_EACH (const Parameter, parameter, parameters)
    FOR_EACH (const char, value, parameter->values) {
      const Place place = {(int)parameter_index, (int)value_index};
      g_hash_table_insert(places, g_strconcat(parameter->name, "=", value, NULL), g_memdup2(&place, sizeof place));
    }
  return places;
}

static bool read_unseen_point(void *context, const char *text, GArray *point) {
  const Spelling *spelling = context;
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  if (g_strv_length(lines) != spelling->dimensions) return false;
  g_array_set_size(point, spelling->dimensions);
  for (char **line = lines; *line; line++) {
    const Place *place = g_hash_table_lookup(spelling->places, *line);
    if (!place) return false;
    g_array_index(point, int, place->parameter) = place->value;
  }
  return !g_hash_table_contains(spelling->seen, point) && g_hash_table_add(spelling->seen, point);
}

GPtrArray *store_outcomes(Store *store, const char *context, const GPtrArray *parameters, GError **error) {
  g_autoptr(Query) query = database_query(store, ROWS_SELECT "outcomes WHERE context = ? ORDER BY id DESC", error);
  if (!query) return NULL;
  sqlite3_bind_text(query, 1, context, -1, SQLITE_STATIC);
  g_autoptr(GHashTable) places = list_places(parameters);
  g_autoptr(GHashTable) seen = g_hash_table_new(point_hash, point_equal);
  g_autoptr(GPtrArray) newest_first = record_list_new();
  if (!rows_read(store, query, read_unseen_point, &(Spelling){parameters->len, places, seen}, newest_first, error))
    return NULL;
  GPtrArray *outcomes = record_list_new();
  while (newest_first->len) g_ptr_array_add(outcomes, g_ptr_array_steal_index(newest_first, newest_first->len - 1));
  return outcomes;
}
