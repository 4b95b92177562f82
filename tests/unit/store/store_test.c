#include <math.h>

#include "fixture.h"

static void assert_same(const void *got, const void *want) {
  g_autoptr(json_t) first = record_to_json(got);
  g_autoptr(json_t) second = record_to_json(want);
  g_assert_true(json_equal(first, second));
}

static void keep_outcomes(const Fixture *fixture, const char *context) {
  g_autoptr(Store) store = fixture_open(fixture);
  FOR_EACH (const Trial, trial, fixture->result->trials)
    g_assert_true(store_add_outcome(store, context, fixture->run->parameters, trial, NULL));
}

static void test_newest_run_comes_back(Fixture *fixture) {
  fixture_keep_run(fixture);
  fixture->run->seed = G_MAXINT64;
  g_ptr_array_add(fixture->run->probes, result_new(fixture->result->card));
  g_ptr_array_add(fixture->run->probes, record_ref(fixture->result));
  fixture_keep_run(fixture);
  g_autoptr(Run) from_folder = store_read_run(fixture->folder, NULL);
  g_autoptr(Run) from_file = store_read_run(fixture->path, NULL);
  assert_same(from_folder, fixture->run);
  assert_same(from_file, fixture->run);
  g_assert_cmpint(fixture_sql(fixture, "SELECT count(*) FROM runs"), ==, 2);
}

static void test_closes_to_one_plain_file(Fixture *fixture) {
  fixture_keep_run(fixture);
  g_autofree char *snapshot = fixture_snapshot(fixture);
  g_assert_true(g_regex_match_simple("^run.db \\w+$", snapshot, 0, 0));
  g_assert_true(fixture_sql(fixture, "SELECT journal_mode = 'delete' FROM pragma_journal_mode"));
}

static void test_results_by_key(Fixture *fixture) {
  g_autoptr(Store) store = fixture_open(fixture);
  const Result *newer = g_ptr_array_index(fixture->run->results, 1);
  g_assert_true(store_add_result(store, "key", fixture->result, NULL) && store_add_result(store, "key", newer, NULL));
  g_assert_true(store_add_result(store, "another", fixture->result, NULL));
  g_autoptr(Result) found = NULL;
  g_assert_true(store_find_result(store, "absent", fixture->run->parameters, &found, NULL));
  g_assert_null(found);
  g_assert_true(store_find_result(store, "key", fixture->run->parameters, &found, NULL));
  assert_same(found, newer);
}

static void test_repeat_adds_no_trials(Fixture *fixture) {
  result_trial(fixture->result, 1)->spread = -NAN;
  result_trial(fixture->result, 2)->error = -0.0;
  result_trial(fixture->result, 3)->error = INFINITY;
  fixture_keep_run(fixture);
  g_autoptr(Run) again = store_read_run(fixture->folder, NULL);
  fixture->run = again;
  fixture_keep_run(fixture);
  g_assert_cmpint(fixture_sql(fixture, "SELECT count(*) FROM trials"), ==, 400);
  result_trial(again->results->pdata[0], 5)->tie ^= true;
  fixture_keep_run(fixture);
  g_assert_cmpint(fixture_sql(fixture, "SELECT count(*) FROM trials"), ==, 600);
}

static void test_newest_outcome_of_each(Fixture *fixture) {
  keep_outcomes(fixture, "context");
  FOR_EACH (Trial, trial, fixture->result->trials) trial->launches = 9;
  keep_outcomes(fixture, "context");
  g_autoptr(GPtrArray) outcomes = fixture_outcomes(fixture, "context");
  g_autoptr(GPtrArray) others = fixture_outcomes(fixture, "another");
  g_assert_cmpuint(outcomes->len, ==, 200);
  g_assert_cmpuint(others->len, ==, 0);
  FOR_EACH (const Trial, trial, outcomes) assert_same(trial, fixture->result->trials->pdata[trial_index]);
}

static void test_outcomes_outlive_edits(Fixture *fixture) {
  keep_outcomes(fixture, "context");
  GPtrArray *parameters = fixture->run->parameters;
  Parameter *block = g_ptr_array_steal_index(parameters, 0);
  g_autoptr(GPtrArray) without_block = fixture_outcomes(fixture, "context");
  g_assert_cmpuint(without_block->len, ==, 0);

  g_ptr_array_add(parameters, block);
  g_ptr_array_insert(block->values, 0, g_strdup("16"));
  g_ptr_array_remove_index(block->values, block->values->len - 1);
  g_autoptr(GPtrArray) outcomes = fixture_outcomes(fixture, "context");
  int next = 0;
  FOR_EACH (const Trial, before, fixture->result->trials) {
    if (trial_point(before)[0] == 5) continue;
    const Trial *after = g_ptr_array_index(outcomes, next++);
    g_assert_cmpstr(after->identity, ==, before->identity);
    g_assert_cmpint(trial_point(after)[4], ==, trial_point(before)[0] + 1);
    g_assert_cmpint(trial_point(after)[0], ==, trial_point(before)[1]);
  }
  g_assert_cmpint(next, ==, outcomes->len);
}

static void test_no_parameters(Fixture *fixture) {
  g_ptr_array_set_size(fixture->run->parameters, 0);
  keep_outcomes(fixture, "context");
  g_autoptr(GPtrArray) outcomes = fixture_outcomes(fixture, "context");
  g_assert_cmpuint(outcomes->len, ==, 1);
}

static void test_log_is_kept_once(Fixture *fixture) {
  g_autofree char *log = g_strnfill(20000, '\'');
  FOR_EACH (Trial, trial, fixture->result->trials) trial_fail(trial, STATUS_COMPILE_ERROR, FAULT_NONE, log);
  keep_outcomes(fixture, "context");
  g_assert_cmpint(fixture_sql(fixture, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"), <,
                  20000 * 15);
  g_autoptr(GPtrArray) outcomes = fixture_outcomes(fixture, "context");
  g_assert_cmpstr(((Trial *)outcomes->pdata[199])->message, ==, log);
}

static void test_other_columns(Fixture *fixture) {
  fixture_keep_run(fixture);
  fixture_sql(fixture, "ALTER TABLE trials DROP occupancy; ALTER TABLE trials ADD later REAL DEFAULT 1;"
                       "UPDATE runs SET record = json_remove(record, '$.seconds')");
  g_autoptr(Run) older = store_read_run(fixture->folder, NULL);
  const Trial *trial = result_trial(older->results->pdata[0], 0);
  g_assert_true(isnan(trial->occupancy) && isnan(older->seconds));
  g_assert_cmpfloat(trial->time_us, ==, result_trial(fixture->result, 0)->time_us);

  FOR_EACH (Result, result, fixture->run->results) result_trial(result, 0)->launches++;
  fixture_keep_run(fixture);
  g_autoptr(Run) newer = store_read_run(fixture->folder, NULL);
  assert_same(newer, fixture->run);
}

int main(int count, char **words) {
  g_test_init(&count, &words, NULL);
  fixture_add("/store/newest-run-comes-back", test_newest_run_comes_back);
  fixture_add("/store/closes-to-one-plain-file", test_closes_to_one_plain_file);
  fixture_add("/store/results-by-key", test_results_by_key);
  fixture_add("/store/repeat-adds-no-trials", test_repeat_adds_no_trials);
  fixture_add("/store/newest-outcome-of-each", test_newest_outcome_of_each);
  fixture_add("/store/outcomes-outlive-edits", test_outcomes_outlive_edits);
  fixture_add("/store/no-parameters", test_no_parameters);
  fixture_add("/store/log-is-kept-once", test_log_is_kept_once);
  fixture_add("/store/other-columns", test_other_columns);
  return g_test_run();
}
