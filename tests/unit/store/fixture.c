#include "fixture.h"

#include <glib/gstdio.h>
#include <sqlite3.h>

#include "sample_run.h"

typedef struct {
  void (*run)(Fixture *);
} Test;

static void run_test(gconstpointer test) {
  g_autofree char *folder = g_dir_make_tmp("warptune store é?%41-XXXXXX", NULL);
  g_autofree char *path = g_build_filename(folder, "run.db", NULL);
  g_autoptr(Run) run = sample_run(&(Sample){.parameters = 5, .variants = 200, .sizes = 2, .cards = 1});
  ((const Test *)test)->run(&(Fixture){folder, path, run, run->results->pdata[0]});
  g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
  for (const char *name = g_dir_read_name(files); name; name = g_dir_read_name(files)) {
    g_autofree char *file = g_build_filename(folder, name, NULL);
    g_remove(file);
  }
  g_rmdir(folder);
}

void fixture_add(const char *name, void (*test)(Fixture *)) {
  g_test_add_data_func_full(name, g_memdup2(&(Test){test}, sizeof(Test)), run_test, g_free);
}

Store *fixture_open(const Fixture *fixture) {
  g_autoptr(GError) error = NULL;
  Store *store = store_open(fixture->folder, &error);
  g_assert_no_error(error);
  return store;
}

void fixture_keep_run(const Fixture *fixture) {
  g_autoptr(Store) store = fixture_open(fixture);
  g_assert_true(store_add_run(store, fixture->run, NULL));
}

GPtrArray *fixture_outcomes(const Fixture *fixture, const char *context) {
  g_autoptr(Store) store = fixture_open(fixture);
  g_autoptr(GError) error = NULL;
  GPtrArray *outcomes = store_outcomes(store, context, fixture->run->parameters, &error);
  g_assert_no_error(error);
  return outcomes;
}

static int keep_number(void *number, G_GNUC_UNUSED int count, char **values, G_GNUC_UNUSED char **names) {
  *(int64_t *)number = g_ascii_strtoll(values[0], NULL, 10);
  return 0;
}

int64_t fixture_sql(const Fixture *fixture, const char *sql) {
  sqlite3 *database = NULL;
  int64_t number = 0;
  sqlite3_open(fixture->path, &database);
  sqlite3_exec(database, sql, keep_number, &number, NULL);
  g_assert_cmpstr(sqlite3_errmsg(database), ==, "not an error");
  sqlite3_close(database);
  return number;
}

char *fixture_snapshot(const Fixture *fixture) {
  GString *snapshot = g_string_new(NULL);
  g_autoptr(GDir) files = g_dir_open(fixture->folder, 0, NULL);
  for (const char *name = g_dir_read_name(files); name; name = g_dir_read_name(files)) {
    g_autofree char *path = g_build_filename(fixture->folder, name, NULL);
    g_autofree char *contents = NULL;
    gsize length = 0;
    g_assert_true(g_file_get_contents(path, &contents, &length, NULL));
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)contents, length);
    g_string_append_printf(snapshot, "%s %s\n", name, digest);
  }
  return g_string_free(snapshot, FALSE);
}

void assert_says(GError **error, ErrorCode code, const char *words) {
  g_assert_error(*error, WARPTUNE_ERROR, (int)code);
  if (!strstr((*error)->message, words)) g_assert_cmpstr((*error)->message, ==, words);
  g_clear_error(error);
}
