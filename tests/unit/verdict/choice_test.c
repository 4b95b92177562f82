#include "made_up_run.h"
#include "verdict/verdict.h"

static void assert_ranking(const Run *run, const char *expected) {
  g_autoptr(GPtrArray) points = verdict_rank_choices(run->results);
  g_autoptr(GString) values = g_string_new(NULL);
  FOR_EACH (const GArray, point, points) g_string_append(values, run_value(run, point, 0));
  g_assert_cmpstr(values->str, ==, expected);
}

static Choice *choose(const Run *run, int trial) {
  const Result *first = run->results->pdata[0];
  return verdict_choice(run, first->card, result_trial(first, trial)->point);
}

static void test_the_least_worst_loss_wins(void) {
  g_autoptr(Run) run = made_up_run("P=a,b,c");
  MADE_UP_RESULT(run, 1, 10, 10.4, 15);
  MADE_UP_RESULT(run, 2, 1200, 1020, 1000);
  assert_ranking(run, "bac");
  g_autoptr(Choice) choice = choose(run, 1);
  g_assert_cmpfloat_with_epsilon(choice->worst_loss, 0.04, 1e-9);
  g_assert_cmpint(choice->worst_result, ==, 0);
}

static void test_a_pick_goes_before_a_tie_that_reads_faster(void) {
  g_autoptr(Run) run = made_up_run("P=a,b,c");
  MADE_UP_RESULT(run, 1, 9.98, 10, 12)->pick = 1;
  assert_ranking(run, "bac");
  MADE_UP_RESULT(run, 2, 99.9, 100, 110)->pick = 1;
  assert_ranking(run, "bac");
  g_autoptr(Choice) choice = choose(run, 1);
  g_assert_cmpfloat(choice->worst_loss, ==, 0);
}

static void test_a_choice_passed_at_every_size(void) {
  g_autoptr(Run) run = made_up_run("P=a,b,c");
  Result *small = MADE_UP_RESULT(run, 1, 20, 10, 10);
  Result *large = MADE_UP_RESULT(run, 2, 100, 200); /* c was not tried */
  trial_fail(result_trial(large, 1), STATUS_WRONG, FAULT_OVERRUN, "overrun");
  assert_ranking(run, "a");
  trial_fail(result_trial(small, 0), STATUS_CRASH, FAULT_NONE, "crashed");
  assert_ranking(run, "");
}

static void test_other_cards_do_not_count(void) {
  g_autoptr(Run) run = made_up_run("P=a,b");
  MADE_UP_RESULT(run, 1, 10, 11);
  Result *other = MADE_UP_RESULT(run, 1, 30, 10);
  other->card->name[5] = 'B';
  g_autoptr(Choice) choice = choose(run, 0);
  g_assert_cmpfloat(choice->worst_loss, ==, 0);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/choice/the-least-worst-loss-wins", test_the_least_worst_loss_wins);
  g_test_add_func("/choice/a-pick-goes-before-a-tie-that-reads-faster",
                  test_a_pick_goes_before_a_tie_that_reads_faster);
  g_test_add_func("/choice/a-choice-passed-at-every-size", test_a_choice_passed_at_every_size);
  g_test_add_func("/choice/other-cards-do-not-count", test_other_cards_do_not_count);
  return g_test_run();
}
