/* A writer holds the file's lock from open to close and appends to a write-ahead log. With the lock held throughout,
 * SQLite keeps the log's index in this process, so it needs none of the shared memory that network file systems lack.
 * Closing folds the log back in, which leaves one plain file. */
#include "store/database.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "model/error.h"
#include "model/resource.h"
#include "store/rows.h"

#define FILE_NAME "run.db"
#define APPLICATION_ID 0x5754554E /* "WTUN" */
#define FORMAT_VERSION 1

/* About a second in all: enough for a report to finish reading. Random pauses part two runs that start together. */
enum { LOCK_TRIES = 20, LOCK_PAUSE_MAX_US = 100000 };

/* Entering or leaving write-ahead mode rewrites a few bytes of the first sector. That needs no rollback journal, and
 * one left by a kill would shut readers out. */
#define LEAVE_LOG "PRAGMA journal_mode = OFF;"
/* NORMAL syncs only at checkpoints: a commit survives the process at once, and a power cut costs the last few. */
#define ENTER_LOG "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 4096;"

bool database_damaged(const Store *store, const char *cause, GError **error) {
  return error_set(error, ERROR_FAILED, "%s is damaged (%s). It is left as it is: move it away to start afresh",
                   store->path, cause);
}

bool database_no_run(const Store *store, GError **error) {
  return error_set(error, ERROR_INPUT, "%s holds no finished run: `warptune tune` goes on from where it stopped",
                   store->path);
}

static bool fail_in_use(const Store *store, GError **error) {
  return error_set(error, ERROR_FAILED, "%s is in use by another run: wait for that to end%s", store->path,
                   store->lock < 0 ? ", or choose another folder with --out" : "");
}

static bool fail(const Store *store, GError **error) {
  const char *cause = sqlite3_errmsg(store->database);
  const int system_error = sqlite3_system_errno(store->database);
  switch (sqlite3_errcode(store->database)) {
  case SQLITE_BUSY:
    return fail_in_use(store, error);
  case SQLITE_ERROR: /* a table is missing */
  case SQLITE_CORRUPT:
  case SQLITE_NOTADB:
    return database_damaged(store, cause, error);
  case SQLITE_FULL:
    return error_set(error, ERROR_FAILED, "cannot write %s: the disk is full. Make room and run again to go on",
                     store->path);
  default:
    return error_set(error, ERROR_FAILED, "cannot %s %s: %s", store->lock < 0 ? "write" : "read", store->path,
                     system_error ? g_strerror(system_error) : cause);
  }
}

bool database_execute(Store *store, const char *sql, GError **error) {
  return sqlite3_exec(store->database, sql, NULL, NULL, NULL) == SQLITE_OK || fail(store, error);
}

Query *database_query(Store *store, const char *sql, GError **error) {
  Query *query = g_hash_table_lookup(store->statements, sql);
  if (query) return query;
  if (sqlite3_prepare_v2(store->database, sql, -1, &query, NULL) == SQLITE_OK)
    g_hash_table_insert(store->statements, g_strdup(sql), query);
  else
    fail(store, error);
  return query;
}

bool database_next(Store *store, Query *query, GError **error) {
  const int code = sqlite3_step(query);
  return code == SQLITE_ROW || (code != SQLITE_DONE && fail(store, error));
}

bool database_finish(Store *store, Query *query, GError **error) {
  return sqlite3_step(query) == SQLITE_DONE || fail(store, error);
}

bool database_settle(Store *store, bool succeeded, GError **error) {
  if (succeeded && database_execute(store, "COMMIT", error)) return true;
  database_execute(store, "ROLLBACK", NULL);
  return false;
}

static void finalize(void *query) {
  sqlite3_finalize(query);
}

static Store *store_new(const char *path) {
  Store *store = g_new0(Store, 1);
  store->path = g_strdup(path);
  store->statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize);
  store->lock = -1;
  return store;
}

void store_close(Store *store) {
  if (!store) return;
  g_hash_table_unref(store->statements);
  if (store->logging) database_execute(store, LEAVE_LOG, NULL); /* on a full disk the log stays, and still counts */
  sqlite3_close(store->database);
  if (store->lock >= 0) close(store->lock);
  g_free(store->path);
  g_free(store);
}

static bool attach(Store *store, int flags, const char *file_system, GError **error) {
  /* SQLite would take a path that starts with "file:" for a URI. */
  g_autofree char *path = g_build_filename(g_path_is_absolute(store->path) ? "" : ".", store->path, NULL);
  sqlite3_close(store->database);
  if (sqlite3_open_v2(path, &store->database, flags | SQLITE_OPEN_NOMUTEX, file_system) != SQLITE_OK)
    return fail(store, error);
  sqlite3_db_config(store->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL); /* a refused file stays untouched */
  return database_execute(store, "PRAGMA locking_mode = EXCLUSIVE", error);
}

static bool attach_writer(Store *store, GError **error) {
  for (int tries = 1; attach(store, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, NULL, error); tries++) {
    if (database_execute(store, "BEGIN EXCLUSIVE; ROLLBACK", NULL)) return true;
    if (sqlite3_errcode(store->database) != SQLITE_BUSY || tries == LOCK_TRIES) return fail(store, error);
    sqlite3_close(g_steal_pointer(&store->database));
    g_usleep((gulong)g_random_int_range(0, LOCK_PAUSE_MAX_US));
  }
  return false;
}

static bool check_format(Store *store, bool *empty, GError **error) {
  g_autoptr(Query) query = database_query(
      store, "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version", error);
  if (!query || !database_next(store, query, error)) return false;
  const int application = sqlite3_column_int(query, 0);
  const int version = sqlite3_column_int(query, 1);
  *empty = application == 0 && sqlite3_column_int(query, 2) == 0;
  if (!*empty && application != APPLICATION_ID)
    return error_set(error, ERROR_INPUT, "%s is another program's database, not a warptune store", store->path);
  if (version > FORMAT_VERSION)
    return error_set(error, ERROR_INPUT, "%s has format version %d, and this warptune reads up to %d: use a newer one",
                     store->path, version, FORMAT_VERSION);
  return true;
}

/* Damage is best found before a night's measurements are added to it. */
static bool check_pages(Store *store, GError **error) {
  g_autoptr(Query) query = database_query(store, "PRAGMA quick_check(1)", error);
  if (!query || !database_next(store, query, error)) return false;
  return g_strcmp0((const char *)sqlite3_column_text(query, 0), "ok") == 0 ||
         database_damaged(store, "its pages do not fit together", error);
}

static bool create_tables(Store *store, GError **error) {
  g_autofree char *sql = g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d; %s", APPLICATION_ID,
                                         FORMAT_VERSION, resource_text("store/resources/tables.sql"));
  return database_execute(store, sql, error);
}

Store *store_open(const char *folder, GError **error) {
  g_autofree char *path = g_build_filename(folder, FILE_NAME, NULL);
  if (g_mkdir_with_parents(folder, 0777) != 0 || access(folder, W_OK) != 0 ||
      (access(path, W_OK) != 0 && errno != ENOENT)) {
    error_set(error, ERROR_FAILED, "cannot write %s: %s. Choose another folder with --out", path, g_strerror(errno));
    return NULL;
  }
  g_autoptr(Store) store = store_new(path);
  bool empty = false;
  if (!attach_writer(store, error) || !check_format(store, &empty, error) || !check_pages(store, error)) return NULL;
  g_autofree char *journal = g_strconcat(path, "-journal", NULL);
  unlink(journal); /* locking a new file leaves a spent one */
  store->logging = true;
  if (!database_execute(store, LEAVE_LOG ENTER_LOG "BEGIN", error)) return NULL;
  const bool ready = (!empty || create_tables(store, error)) && rows_add_columns(store, "outcomes", error) &&
                     rows_add_columns(store, "trials", error);
  return database_settle(store, ready, error) ? g_steal_pointer(&store) : NULL;
}

/* SQLite reads a killed run's log only with shared memory or with a write lock, and a read-only folder allows neither.
 * So a reader takes its own read lock, which a writer's excludes, and turns SQLite's locking off. */
static bool attach_reader(Store *store, GError **error) {
  store->lock = open(store->path, O_RDONLY | O_CLOEXEC);
  if (store->lock < 0)
    return error_set(error, ERROR_INPUT, "cannot read %s: %s. Name a folder that `warptune tune` or `replay` wrote",
                     store->path, g_strerror(errno));
  struct flock whole_file = {.l_type = F_RDLCK};
  if (fcntl(store->lock, F_OFD_SETLK, &whole_file) != 0 && errno == EAGAIN) return fail_in_use(store, error);
  return attach(store, SQLITE_OPEN_READONLY, "unix-none", error);
}

char *store_path(const char *path) {
  return g_build_filename(path, g_file_test(path, G_FILE_TEST_IS_DIR) ? FILE_NAME : NULL, NULL);
}

Store *database_open_reader(const char *path, GError **error) {
  g_autofree char *file = store_path(path);
  g_autoptr(Store) store = store_new(file);
  bool empty = false;
  if (!attach_reader(store, error) || !check_format(store, &empty, error)) return NULL;
  return !empty || database_no_run(store, error) ? g_steal_pointer(&store) : NULL;
}
