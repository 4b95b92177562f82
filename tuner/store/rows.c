#include "store/rows.h"

#include <math.h>

/* Compilers repeat themselves at length, so each distinct message is kept once and rows refer to it. */
static bool is_message(const Field *field) {
  return field->offset == offsetof(Trial, message);
}

static const char *column_type(const Field *field) {
  if (is_message(field)) return "INTEGER REFERENCES messages";
  if (field->kind == FIELD_REAL) return "REAL";
  return field->kind == FIELD_TEXT || field->kind == FIELD_INTS || field->names ? "TEXT" : "INTEGER";
}

bool rows_add_columns(Store *store, const char *table, GError **error) {
  for (const Field *field = trial_schema.fields; field->name; field++) {
    if (sqlite3_table_column_metadata(store->database, NULL, table, field->name, NULL, NULL, NULL, NULL, NULL) ==
        SQLITE_OK)
      continue;
    g_autofree char *sql = g_strdup_printf("ALTER TABLE %s ADD \"%s\" %s", table, field->name, column_type(field));
    if (!database_execute(store, sql, error)) return false;
  }
  return true;
}

Query *rows_insertion(Store *store, const char *table, const char *owner, GError **error) {
  g_autoptr(GString) sql = g_string_new(NULL);
  g_string_printf(sql, "INSERT INTO %s (%s", table, owner);
  for (const Field *field = trial_schema.fields; field->name; field++)
    g_string_append(g_string_append(g_string_append(sql, ", \""), field->name), "\"");
  g_string_append(sql, ") VALUES (?");
  for (const Field *field = trial_schema.fields; field->name; field++) g_string_append(sql, ", ?");
  return database_query(store, g_string_append(sql, ")")->str, error);
}

/* The message's row, added if need be; 0 on failure. */
static int64_t keep_message(Store *store, const char *text, GError **error) {
  g_autofree char *digest = text_digest(text, NULL);
  g_autoptr(Query) known = database_query(store, "SELECT id FROM messages WHERE digest = ?", error);
  if (!known) return 0;
  sqlite3_bind_text(known, 1, digest, -1, SQLITE_STATIC);
  if (sqlite3_step(known) == SQLITE_ROW) return sqlite3_column_int64(known, 0);
  g_autoptr(Query) insertion = database_query(store, "INSERT INTO messages (digest, text) VALUES (?, ?)", error);
  if (!insertion) return 0;
  sqlite3_bind_text(insertion, 1, digest, -1, SQLITE_STATIC);
  sqlite3_bind_text(insertion, 2, text, -1, SQLITE_STATIC);
  return database_finish(store, insertion, error) ? sqlite3_last_insert_rowid(store->database) : 0;
}

static int64_t integer_of(const Field *field, const void *member) {
  if (field->kind == FIELD_BOOL) return *(const bool *)member;
  return field->kind == FIELD_INT ? *(const int *)member : *(const int64_t *)member;
}

/* SQLite takes NAN for NULL. */
static void bind_field(Query *query, int place, const Field *field, const void *member) {
  if (field->kind == FIELD_REAL)
    sqlite3_bind_double(query, place, *(const double *)member);
  else if (field->kind == FIELD_TEXT)
    sqlite3_bind_text(query, place, *(char *const *)member, -1, SQLITE_STATIC);
  else if (field->names)
    sqlite3_bind_text(query, place, field->names[*(const int *)member], -1, SQLITE_STATIC);
  else
    sqlite3_bind_int64(query, place, integer_of(field, member));
}

bool rows_insert(Store *store, Query *insertion, const char *point, const Trial *trial, GError **error) {
  const int64_t message = trial->message ? keep_message(store, trial->message, error) : 0;
  if (trial->message && !message) return false;
  sqlite3_reset(insertion);
  int place = 2;
  for (const Field *field = trial_schema.fields; field->name; field++, place++) {
    if (field->kind == FIELD_INTS)
      sqlite3_bind_text(insertion, place, point, -1, SQLITE_STATIC);
    else if (is_message(field) && message)
      sqlite3_bind_int64(insertion, place, message);
    else
      bind_field(insertion, place, field, G_STRUCT_MEMBER_P(trial, field->offset));
  }
  return database_finish(store, insertion, error);
}

/* For each field, the query's first column of that name, or -1. */
static GArray *find_columns(Query *query) {
  GArray *columns = g_array_new(FALSE, FALSE, sizeof(int));
  for (const Field *field = trial_schema.fields; field->name; field++) {
    int found = -1;
    for (int column = sqlite3_column_count(query) - 1; column >= 0; column--)
      if (g_strcmp0(sqlite3_column_name(query, column), field->name) == 0) found = column;
    g_array_append_val(columns, found);
  }
  return columns;
}

/* False when the value is none of the enum's names. */
static bool read_field(sqlite3_value *value, const Field *field, void *member) {
  if (field->names) {
    int *index = member;
    while (field->names[*index] && g_strcmp0(field->names[*index], (const char *)sqlite3_value_text(value)) != 0)
      ++*index;
    return field->names[*index] != NULL;
  }
  if (field->kind == FIELD_BOOL) *(bool *)member = sqlite3_value_int(value) != 0;
  if (field->kind == FIELD_INT) *(int *)member = sqlite3_value_int(value);
  if (field->kind == FIELD_INT64) *(int64_t *)member = sqlite3_value_int64(value);
  if (field->kind == FIELD_REAL) *(double *)member = sqlite3_value_double(value);
  if (field->kind == FIELD_TEXT) *(char **)member = g_strdup((const char *)sqlite3_value_text(value));
  return true;
}

bool rows_read(Store *store, Query *query, PointReader read_point, void *context, GPtrArray *trials, GError **error) {
  g_autoptr(GArray) columns = find_columns(query);
  g_autoptr(GError) failure = NULL;
  while (!failure && database_next(store, query, &failure)) {
    g_autoptr(Trial) trial = trial_new(NULL, 0);
    bool wanted = false;
    for (guint i = 0; i < columns->len && !failure; i++) {
      const Field *field = &trial_schema.fields[i];
      const int column = g_array_index(columns, int, i);
      sqlite3_value *value = column < 0 ? NULL : sqlite3_column_value(query, column);
      if (!value || sqlite3_value_type(value) == SQLITE_NULL) continue;
      if (field->kind == FIELD_INTS)
        wanted = read_point(context, (const char *)sqlite3_value_text(value), trial->point);
      else if (!read_field(value, field, G_STRUCT_MEMBER_P(trial, field->offset)))
        database_damaged(store, "a trial has an unknown status", &failure);
    }
    if (wanted) g_ptr_array_add(trials, g_steal_pointer(&trial));
  }
  if (!failure) return true;
  g_propagate_error(error, g_steal_pointer(&failure));
  return false;
}

static void digest_field(GChecksum *checksum, const Field *field, const void *member) {
  if (field->kind == FIELD_INTS) {
    const GArray *point = *(GArray *const *)member;
    g_checksum_update(checksum, (const guchar *)point->data, (gssize)(point->len * sizeof(int)));
  } else if (field->kind == FIELD_TEXT) {
    const char *text = *(char *const *)member ? *(char *const *)member : "";
    g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
  } else {
    double number = field->kind == FIELD_REAL ? *(const double *)member : (double)integer_of(field, member);
    number = isnan(number) ? NAN : number + 0.0; /* SQLite keeps the sign of neither NAN nor zero */
    g_checksum_update(checksum, (const guchar *)&number, sizeof number);
  }
}

char *rows_digest(const GPtrArray *trials) {
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  FOR_EACH (const Trial, trial, trials)
    for (const Field *field = trial_schema.fields; field->name; field++)
      digest_field(checksum, field, G_STRUCT_MEMBER_P(trial, field->offset));
  return g_strdup(g_checksum_get_string(checksum));
}
