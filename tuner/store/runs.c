/* Results and runs. Each is a JSON record in which `trials` is the number of a list. Lists are found by their content,
 * so a run that repeats another adds no rows of trials. */
#include "store/rows.h"
#include "store/sound.h"

static bool insert_trials(Store *store, int64_t list, const GPtrArray *trials, GError **error) {
  g_autoptr(Query) insertion = rows_insertion(store, "trials", "list", error);
  if (!insertion) return false;
  sqlite3_bind_int64(insertion, 1, list);
  g_autoptr(GString) point = g_string_new(NULL);
  FOR_EACH (const Trial, trial, trials) {
    g_string_truncate(point, 0);
    for (guint i = 0; i < trial->point->len; i++)
      g_string_append_printf(point, "%s%d", i ? " " : "", trial_point(trial)[i]);
    if (!rows_insert(store, insertion, point->str, trial, error)) return false;
  }
  return true;
}

/* The number of the list with these trials, added if need be; 0 on failure. */
static int64_t keep_list(Store *store, const GPtrArray *trials, GError **error) {
  g_autofree char *digest = rows_digest(trials);
  g_autoptr(Query) known = database_query(store, "SELECT id FROM lists WHERE digest = ?", error);
  if (!known) return 0;
  sqlite3_bind_text(known, 1, digest, -1, SQLITE_STATIC);
  if (sqlite3_step(known) == SQLITE_ROW) return sqlite3_column_int64(known, 0);
  g_autoptr(Query) insertion = database_query(store, "INSERT INTO lists (digest, count) VALUES (?, ?)", error);
  if (!insertion) return 0;
  sqlite3_bind_text(insertion, 1, digest, -1, SQLITE_STATIC);
  sqlite3_bind_int64(insertion, 2, trials->len);
  if (!database_finish(store, insertion, error)) return 0;
  const int64_t list = sqlite3_last_insert_rowid(store->database);
  return insert_trials(store, list, trials, error) ? list : 0;
}

static bool link_trials(Store *store, const Result *result, json_t *record, GError **error) {
  const int64_t list = keep_list(store, result->trials, error);
  json_object_set_new(record, "trials", json_integer(list));
  return list != 0;
}

static bool link_results(Store *store, const GPtrArray *results, const json_t *records, GError **error) {
  FOR_EACH (const Result, result, results)
    if (!link_trials(store, result, json_array_get(records, result_index), error)) return false;
  return true;
}

/* `sql` takes the record, and may take the key. */
static bool insert_record(Store *store, const char *sql, const json_t *record, const char *key, GError **error) {
  g_autoptr(Query) insertion = database_query(store, sql, error);
  if (!insertion) return false;
  sqlite3_bind_text(insertion, 1, json_dumps(record, JSON_COMPACT), -1, free);
  if (key) sqlite3_bind_text(insertion, 2, key, -1, SQLITE_STATIC);
  return database_finish(store, insertion, error);
}

bool store_add_result(Store *store, const char *key, const Result *result, GError **error) {
  g_autoptr(json_t) record = record_outline(result, &trial_schema);
  const bool added = database_execute(store, "BEGIN", error) && link_trials(store, result, record, error) &&
                     insert_record(store, "INSERT INTO results (record, key) VALUES (?, ?)", record, key, error);
  return database_settle(store, added, error);
}

bool store_add_run(Store *store, const Run *run, GError **error) {
  g_autoptr(json_t) record = record_outline(run, &trial_schema);
  const bool added = database_execute(store, "BEGIN", error) &&
                     link_results(store, run->results, json_object_get(record, "results"), error) &&
                     link_results(store, run->probes, json_object_get(record, "probes"), error) &&
                     insert_record(store, "INSERT INTO runs (record) VALUES (?)", record, NULL, error);
  return database_settle(store, added, error);
}

static bool read_indexes(G_GNUC_UNUSED void *context, const char *text, GArray *point) {
  for (char *end = NULL; *text; text = end) {
    const int index = (int)strtol(text, &end, 10);
    if (end == text) return false;
    g_array_append_val(point, index);
  }
  return true;
}

static bool read_trials(Store *store, Result *result, const json_t *record, GError **error) {
  g_autoptr(Query) count = database_query(store, "SELECT total(count) FROM lists WHERE id = ?", error);
  g_autoptr(Query) rows = count ? database_query(store, ROWS_SELECT "trials WHERE list = ? ORDER BY id", error) : NULL;
  if (!rows) return false;
  const int64_t list = json_integer_value(json_object_get(record, "trials"));
  sqlite3_bind_int64(count, 1, list);
  sqlite3_bind_int64(rows, 1, list);
  if (!database_next(store, count, error) || !rows_read(store, rows, read_indexes, NULL, result->trials, error))
    return false;
  return (sqlite3_column_int64(count, 0) == result->trials->len && result_is_sound(result)) ||
         database_damaged(store, "a result does not fit its trials", error);
}

static bool read_results(Store *store, const GPtrArray *results, const json_t *records, GError **error) {
  FOR_EACH (Result, result, results)
    if (!read_trials(store, result, json_array_get(records, result_index), error)) return false;
  return true;
}

/* `sql` gives one row, and may take the key. `*record` stays NULL when that row is NULL. */
static bool read_record(Store *store, const char *sql, const char *key, json_t **record, GError **error) {
  g_autoptr(Query) query = database_query(store, sql, error);
  if (!query) return false;
  if (key) sqlite3_bind_text(query, 1, key, -1, SQLITE_STATIC);
  if (!database_next(store, query, error)) return false;
  const char *text = (const char *)sqlite3_column_text(query, 0);
  *record = text ? json_loads(text, 0, NULL) : NULL;
  return !text || json_is_object(*record) || database_damaged(store, "a record is not JSON", error);
}

static bool read_result_record(Store *store, const char *key, json_t **record, GError **error) {
  return read_record(store, "SELECT record, max(id) FROM results WHERE key = ?", key, record, error);
}

bool store_has_result(Store *store, const char *key, bool *found, GError **error) {
  g_autoptr(json_t) record = NULL;
  const bool read = read_result_record(store, key, &record, error);
  *found = record;
  return read;
}

bool store_find_result(Store *store, const char *key, const GPtrArray *parameters, Result **result, GError **error) {
  *result = NULL;
  g_autoptr(json_t) record = NULL;
  if (!read_result_record(store, key, &record, error)) return false;
  g_autoptr(Result) found = record_from_json(&result_schema, record);
  if (found && !read_trials(store, found, record, error)) return false;
  if (found && !result_fits(found, parameters))
    return database_damaged(store, "a result does not fit its sweep", error);
  *result = g_steal_pointer(&found);
  return true;
}

Run *store_newest_run(Store *store, GError **error) {
  g_autoptr(json_t) record = NULL;
  if (!read_record(store, "SELECT record, max(id) FROM runs", NULL, &record, error)) return NULL;
  g_autoptr(Run) run = record_from_json(&run_schema, record);
  if (!run) database_no_run(store, error);
  const bool whole = run && read_results(store, run->results, json_object_get(record, "results"), error) &&
                     read_results(store, run->probes, json_object_get(record, "probes"), error) &&
                     (run_is_sound(run) || database_damaged(store, "a run does not fit its results", error));
  return whole ? g_steal_pointer(&run) : NULL;
}

Run *store_read_run(const char *path, GError **error) {
  g_autoptr(Store) store = database_open_reader(path, error);
  return store ? store_newest_run(store, error) : NULL;
}
