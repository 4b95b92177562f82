/* The SQLite connection behind a Store, and its failures in the user's terms. Private to this folder. */
#pragma once

#include <sqlite3.h>

#include "store/store.h"

struct Store {
  char *path;
  sqlite3 *database;
  GHashTable *statements; /* from SQL to sqlite3_stmt */
  int lock;               /* a reader's locked descriptor; -1 in a writer */
  bool logging;           /* in write-ahead mode, which closing ends */
};

/* A prepared statement on loan from the store. g_autoptr resets it for its next use. */
typedef sqlite3_stmt Query;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, sqlite3_reset)

/* Opens a run folder or a run.db file that holds tables, and changes nothing on disk. */
Store *database_open_reader(const char *path, GError **error);

Query *database_query(Store *store, const char *sql, GError **error);
/* True for a row. False at the end, and with `error` set on a failure. */
bool database_next(Store *store, Query *query, GError **error);
/* Runs a query that gives no rows. */
bool database_finish(Store *store, Query *query, GError **error);
bool database_execute(Store *store, const char *sql, GError **error);
/* Commits the open transaction if `succeeded`; otherwise, or if that fails, rolls it back. */
bool database_settle(Store *store, bool succeeded, GError **error);

/* Both set `error` and return false. */
bool database_damaged(const Store *store, const char *cause, GError **error);
bool database_no_run(const Store *store, GError **error);
