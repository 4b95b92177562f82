#include <errno.h>
#include <signal.h>
#include <sqlite3.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fixture.h"

/* Neither a reader nor a writer takes the store, and neither changes it. */
static void assert_refused(const Fixture *fixture, ErrorCode code, const char *words) {
  g_autofree char *before = fixture_snapshot(fixture);
  g_autoptr(GError) error = NULL;
  g_assert_null(store_read_run(fixture->folder, &error));
  assert_says(&error, code, words);
  g_assert_null(store_open(fixture->folder, &error));
  assert_says(&error, code, words);
  g_autofree char *after = fixture_snapshot(fixture);
  g_assert_cmpstr(after, ==, before);
}

static void test_newer_and_foreign(Fixture *fixture) {
  fixture_keep_run(fixture);
  fixture_sql(fixture, "PRAGMA user_version = 2");
  assert_refused(fixture, ERROR_INPUT, "format version 2");
  fixture_sql(fixture, "PRAGMA application_id = 0");
  assert_refused(fixture, ERROR_INPUT, "not a warptune store");
}

static void test_damaged_file(Fixture *fixture) {
  fixture_keep_run(fixture);
  g_assert_no_errno(truncate(fixture->path, 70000));
  assert_refused(fixture, ERROR_FAILED, "is damaged");
  g_assert_true(g_file_set_contents(fixture->path, "BLOCK,time\n32,41.2\n", -1, NULL));
  assert_refused(fixture, ERROR_FAILED, "is damaged");
}

static void test_damaged_content(Fixture *fixture) {
  static const char *const edits[] = {
      "DELETE FROM trials WHERE id = 400",
      "UPDATE trials SET point = '0 0 0 0 7' WHERE id = 3",
      "UPDATE trials SET point = '0 0' WHERE id = 3",
      "UPDATE trials SET status = 'fine' WHERE id = 3",
      "UPDATE runs SET record = substr(record, 1, 99)",
      "UPDATE runs SET record = json_set(record, '$.results[0].pick', 200)",
      "UPDATE runs SET record = json_set(record, '$.findings[0].result', 2)",
      "UPDATE runs SET record = json_remove(record, '$.results[1].card')",
      "DROP TABLE lists",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
    unlink(fixture->path);
    fixture_keep_run(fixture);
    fixture_sql(fixture, edits[i]);
    g_autoptr(GError) error = NULL;
    g_assert_null(store_read_run(fixture->folder, &error));
    assert_says(&error, ERROR_FAILED, "is damaged");
  }
}

static void test_no_run(Fixture *fixture) {
  g_autoptr(GError) error = NULL;
  g_assert_null(store_read_run(fixture->folder, &error));
  assert_says(&error, ERROR_INPUT, "No such file");
  store_close(fixture_open(fixture));
  g_assert_null(store_read_run(fixture->folder, &error));
  assert_says(&error, ERROR_INPUT, "no finished run");
}

static void test_in_use(Fixture *fixture) {
  g_autoptr(Store) first = fixture_open(fixture);
  g_autoptr(GError) error = NULL;
  g_assert_null(store_open(fixture->folder, &error));
  assert_says(&error, ERROR_FAILED, "in use by another run");
  g_assert_null(store_read_run(fixture->folder, &error));
  assert_says(&error, ERROR_FAILED, "in use by another run");
  g_assert_true(store_add_run(first, fixture->run, NULL));
}

static bool add_numbered_outcome(const Fixture *fixture, Store *store, int number, GError **error) {
  Trial *trial = result_trial(fixture->result, number % 200);
  trial->launches = number;
  return store_add_outcome(store, "context", fixture->run->parameters, trial, error);
}

static void assert_holds_outcomes(const Fixture *fixture, int count) {
  store_close(fixture_open(fixture));
  g_assert_cmpint(fixture_sql(fixture, "SELECT count(DISTINCT launches) FROM outcomes"), >=, count);
}

/* It opens, writes and closes over and over, so that a kill may land in any of them. */
static void write_until_killed(const Fixture *fixture, int *finished) {
  for (;;) {
    g_autoptr(Store) store = fixture_open(fixture);
    for (int i = 0; i < 50; i++) {
      g_assert_true(add_numbered_outcome(fixture, store, *finished, NULL));
      g_atomic_int_inc(finished);
    }
    FOR_EACH (Result, result, fixture->run->results) result_trial(result, 0)->epoch = *finished;
    g_assert_true(store_add_run(store, fixture->run, NULL));
  }
}

static void test_kills(Fixture *fixture) {
  int *finished = mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  fixture_keep_run(fixture);
  for (int kills = 0; kills < 30 || *finished == 0; kills++) {
    const pid_t writer = fork();
    if (writer == 0) write_until_killed(fixture, finished);
    g_usleep((gulong)g_rand_int_range(random, 0, 80000));
    int status = 0;
    kill(writer, SIGKILL);
    waitpid(writer, &status, 0);
    g_assert_cmpint(WTERMSIG(status), ==, SIGKILL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = store_read_run(fixture->folder, &error);
    g_assert_no_error(error);
  }
  assert_holds_outcomes(fixture, *finished);
}

/* In a process of its own, which may end with no clean-up. */
static void in_child(const Fixture *fixture, void (*work)(const Fixture *)) {
  const pid_t child = fork();
  if (child == 0) {
    work(fixture);
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  g_assert_cmpint(status, ==, 0);
}

static void keep_run_and_vanish(const Fixture *fixture) {
  g_assert_true(store_add_run(fixture_open(fixture), fixture->run, NULL));
}

static void use_read_only_folder(const Fixture *fixture) {
  enum { NOBODY = 65534 }; /* root may write anywhere */
  if (geteuid() == 0) g_assert_no_errno(setuid(NOBODY));
  g_autoptr(GError) error = NULL;
  g_autoptr(Run) run = store_read_run(fixture->folder, &error);
  g_assert_no_error(error);
  g_assert_null(store_open(fixture->folder, &error));
  assert_says(&error, ERROR_FAILED, "Permission denied");
}

static void test_read_only_after_a_kill(Fixture *fixture) {
  umask(022);
  in_child(fixture, keep_run_and_vanish);
  g_autofree char *before = fixture_snapshot(fixture);
  g_assert_nonnull(strstr(before, "run.db-wal"));
  record_unref(store_read_run(fixture->folder, NULL));
  chmod(fixture->folder, 0555);
  in_child(fixture, use_read_only_folder);
  chmod(fixture->folder, 0700);
  g_autofree char *after = fixture_snapshot(fixture);
  g_assert_cmpstr(after, ==, before);
}

static int writes_left;

static ssize_t write_until_full(int file, const void *bytes, size_t size, off_t offset) {
  if (writes_left-- > 0) return pwrite(file, bytes, size, offset);
  errno = ENOSPC;
  return -1;
}

static void test_full_disk(Fixture *fixture) {
  Store *store = fixture_open(fixture);
  sqlite3_vfs *files = sqlite3_vfs_find(NULL);
  writes_left = 100;
  files->xSetSystemCall(files, "pwrite", (sqlite3_syscall_ptr)write_until_full);
  files->xSetSystemCall(files, "pwrite64", (sqlite3_syscall_ptr)write_until_full);
  g_autoptr(GError) error = NULL;
  int finished = 0;
  while (finished < 200 && add_numbered_outcome(fixture, store, finished, &error)) finished++;
  assert_says(&error, ERROR_FAILED, "the disk is full");
  g_assert_false(store_add_run(store, fixture->run, &error));
  assert_says(&error, ERROR_FAILED, "the disk is full");
  store_close(store);
  files->xSetSystemCall(files, NULL, NULL);
  g_assert_cmpint(finished, >, 0);
  assert_holds_outcomes(fixture, finished);
  g_assert_cmpint(fixture_sql(fixture, "SELECT count(*) FROM trials"), ==, 0);
}

int main(int count, char **words) {
  g_test_init(&count, &words, NULL);
  fixture_add("/store/newer-and-foreign", test_newer_and_foreign);
  fixture_add("/store/damaged-file", test_damaged_file);
  fixture_add("/store/damaged-content", test_damaged_content);
  fixture_add("/store/no-run", test_no_run);
  fixture_add("/store/in-use", test_in_use);
  fixture_add("/store/kills", test_kills);
  fixture_add("/store/read-only-after-a-kill", test_read_only_after_a_kill);
  fixture_add("/store/full-disk", test_full_disk);
  return g_test_run();
}
