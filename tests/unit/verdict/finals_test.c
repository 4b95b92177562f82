/* Screening and the finals, on the cases that trouble other tuners and on each rule of the pick. */
#include <math.h>

#include "model/error.h"
#include "rig.h"
#include "verdict/screen.h"
#include "verdict/verdict.h"

static Timing capped(double finals_s) {
  Timing timing = default_timing;
  timing.finals_s = finals_s;
  return timing;
}

/* A quiet card whose variants take these times. */
#define QUIET_RIG(seed, ...)                                                                                           \
  quiet_rig(seed, (const double[]){__VA_ARGS__}, G_N_ELEMENTS(((const double[]){__VA_ARGS__})))
static Rig *quiet_rig(uint64_t seed, const double *times_us, int count) {
  Rig *rig = rig_new(count, NAN, NOISE_QUIET, seed);
  for (int i = 0; i < count; i++) rig->true_us[i] = times_us[i];
  return rig;
}

static int count_ties(const Result *result) {
  int ties = 0;
  FOR_EACH (const Trial, trial, result->trials) ties += trial->tie;
  return ties;
}

static void assert_finite(const Result *result) {
  g_assert_true(isfinite(result->speedup_low) && isfinite(result->speedup_high));
  g_assert_true(result->speedup_low <= result->speedup && result->speedup <= result->speedup_high);
  FOR_EACH (const Trial, trial, result->trials) {
    g_assert_true(isfinite(trial->time_us) && isfinite(screen_cost(trial)));
    if (trial->tie) g_assert_true(trial->time_low_us > 0 && isfinite(trial->time_high_us));
  }
  FOR_EACH (const Effect, effect, result->effects) g_assert_true(effect->ratio > 0 && isfinite(effect->ratio));
}

/* With the baseline among the 15 it stays. With a slower baseline the first of them is picked. */
static void test_equal_block_sizes(gconstpointer slower_baseline) {
  enum { RUNS = 20 };
  const int first = GPOINTER_TO_INT(slower_baseline);
  int usual = 0;
  for (int run = 0; run < RUNS; run++) {
    g_autoptr(Rig) rig = rig_new(first + 15, 25, NOISE_NORMAL, run);
    for (int i = 0; i < rig->count; i++) rig->loudness[i] = 2.5;
    if (first) rig->true_us[0] = 40;
    g_autoptr(Result) result = rig_tune(rig);
    usual += result->pick == first && count_ties(result) == 15;
  }
  g_assert_cmpint(usual, >=, 0.95 * RUNS);
}

/* A short cap means fewer looks, each of them less strict. */
static void test_one_kernel_under_fifty_labels(void) {
  const Timing timing = capped(0.1);
  int displaced = 0;
  for (int run = 0; run < 100; run++) {
    g_autoptr(Rig) rig = rig_new(50, 25, NOISE_TWO_PEAKS, run);
    rig->drifts = true;
    g_autoptr(Result) result = rig_screen(rig);
    rig_judge(rig, result, &timing);
    displaced += result->pick != 0;
  }
  g_assert_cmpint(displaced, <=, 1);
}

/* The best is the baseline, or comes right after it. The card gets up to speed half way through screening. */
static void test_a_slow_start(void) {
  for (int run = 0; run < 20; run++) {
    const int best = run % 2;
    g_autoptr(Rig) rig = rig_new(150 + 5 * run, 25, NOISE_QUIET, run);
    for (int i = 0; i < rig->count; i++) rig->true_us[i] *= i == best ? 1 : 1.03 + 0.02 * (i % 10);
    rig->slow_ratio = 1.3;
    rig->slow_to_us = 2e5;
    g_autoptr(Result) result = rig_tune(rig);
    g_assert_cmpint(result->pick, ==, best);
    g_assert_true(result->decided);
    g_assert_cmpfloat_with_epsilon(result_trial(result, best)->time_us, 25, 0.25);
  }
}

static void test_a_variant_that_was_unlucky_in_screening(void) {
  g_autoptr(Rig) rig = QUIET_RIG(1, 110, 105, 140, 106);
  g_autoptr(Result) result = rig_screen(rig);
  rig->true_us[2] = 100;
  rig_judge(rig, result, &default_timing);
  g_assert_cmpint(result->pick, ==, 2);
}

static void test_a_tiny_kernel(void) {
  g_autoptr(Rig) rig = QUIET_RIG(1, 3.1, 3.1, 3, 3.2);
  g_autoptr(Result) result = rig_tune(rig);
  g_assert_true(result->decided);
  g_assert_cmpint(result->pick, ==, 2);
  assert_finite(result);
}

/* Under one tick of the timer, samples are 0: some of them, or all. */
static void test_samples_of_zero(void) {
  static const double times_us[] = {0.02, 0};
  for (size_t i = 0; i < G_N_ELEMENTS(times_us); i++) {
    g_autoptr(Rig) rig = rig_new(3, times_us[i], NOISE_NORMAL, 1);
    g_autoptr(Result) result = rig_screen(rig);
    const Timing timing = capped(0.2);
    rig_judge(rig, result, &timing);
    g_assert_cmpint(result->pick, ==, 0);
    g_assert_false(result->decided);
    g_assert_cmpfloat(rig->busy_us, <, 0.25e6);
    assert_finite(result);
  }
}

static void test_the_cap_ends_the_finals_undecided(void) {
  g_autoptr(Rig) rig = rig_new(40, 3, NOISE_HEAVY, 1);
  g_autoptr(Result) result = rig_screen(rig);
  const Timing timing = capped(0.05);
  rig_judge(rig, result, &timing);
  g_assert_false(result->decided);
  g_assert_cmpint(result->finals_launches, <=, 0.05e6 / 83);
  g_assert_cmpint(count_ties(result), >, 1);
  assert_finite(result);
}

static void test_a_clock_that_stays_throttled(void) {
  g_autoptr(Rig) rig = QUIET_RIG(1, 50, 40, 45);
  g_autoptr(Result) result = rig_screen(rig);
  rig->slow_ratio = 2;
  rig->slow_to_us = INFINITY;
  rig_judge(rig, result, &default_timing);
  g_assert_true(result->decided);
  g_assert_cmpint(result->pick, ==, 1);
  g_assert_cmpfloat(rig->busy_us, <, 0.2e6);
  g_assert_cmpfloat_with_epsilon(result->speedup, 1.25, 0.01);
  g_assert_cmpfloat_with_epsilon(result_trial(result, 1)->time_us, 80, 1);
}

static void test_a_hopeless_variant_runs_once(void) {
  g_autoptr(Rig) rig = QUIET_RIG(1, 1000, 1e6, 900);
  g_autoptr(Result) result = rig_tune(rig);
  g_assert_cmpint(rig->launches_of[1], ==, 1);
  g_assert_false(result_trial(result, 1)->finalist);
  g_assert_cmpfloat_with_epsilon(result_trial(result, 1)->time_us, 1e6, 1e5);

  g_autoptr(Rig) tiny = QUIET_RIG(1, 3, 3000, 2.8);
  g_autoptr(Result) tiny_result = rig_tune(tiny);
  g_assert_cmpint(tiny->launches_of[1], <=, 2);
}

static void test_the_rules_of_the_pick(void) {
  static const struct {
    double times_us[4];
    int pick;
  } cases[] = {
      {{100.2, 100, 100, 120}, 0}, /* a gain under half the margin leaves the baseline */
      {{100.9, 100, 120, 120}, 1}, /* a larger one displaces it */
      {{120, 103, 100, 100}, 2},   /* of equals, the first in the sweep's order */
      {{100, 300, 400, 500}, 0},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Rig) rig = quiet_rig(i, cases[i].times_us, 4);
    g_autoptr(Result) result = rig_tune(rig);
    g_assert_true(result->decided);
    g_assert_cmpint(result->pick, ==, cases[i].pick);
    FOR_EACH (const Trial, trial, result->trials)
      if (rig->true_us[trial_index] != 100.9) g_assert_cmpint(trial->tie, ==, rig->true_us[trial_index] < 101);
    if (result->pick == 0) g_assert_true(result->speedup_low == 1 && result->speedup_high == 1);
  }
}

static void test_one_noisy_variant_among_quiet_equals(void) {
  int displaced = 0;
  for (int run = 0; run < 200; run++) {
    g_autoptr(Rig) rig = rig_new(6, 2e4, NOISE_NORMAL, run);
    for (int i = 0; i < rig->count; i++) rig->loudness[i] = i == 3 ? 1 : 0.05;
    g_autoptr(Result) result = rig_tune(rig);
    displaced += result->pick != 0;
  }
  g_assert_cmpint(displaced, <=, 2);
}

static void test_shared_work_is_one_contender(void) {
  g_autoptr(Rig) rig = QUIET_RIG(1, 105, 100, 100, 105);
  g_autoptr(Result) result = rig_screen(rig);
  FOR_EACH (Trial, trial, result->trials) trial->work = g_strdup_printf("%g", rig->true_us[trial_index]);
  result->baseline = 3;
  const int before = rig->launches_of[2];
  rig_judge(rig, result, &default_timing);
  g_assert_cmpint(result->pick, ==, 1);
  g_assert_true(result_trial(result, 2)->tie);
  g_assert_cmpfloat(result_trial(result, 2)->time_us, ==, result_trial(result, 1)->time_us);
  g_assert_cmpint(rig->launches_of[2], ==, before);
}

static void test_a_wrong_variant_is_never_ranked(void) {
  g_autoptr(Rig) rig = QUIET_RIG(1, 100, 50, 60, 90);
  g_autoptr(Result) result = rig_screen(rig);
  trial_fail(result_trial(result, 1), STATUS_WRONG, FAULT_INEXACT, "inexact");
  trial_fail(result_trial(result, 2), STATUS_WRONG, FAULT_OVERRUN, "overrun");
  rig_judge(rig, result, &default_timing);
  g_assert_cmpint(result->pick, ==, 3);
  g_assert_cmpint(count_ties(result), ==, 1);
  g_assert_cmpfloat_with_epsilon(result_trial(result, 1)->time_us, 50, 2);
  g_assert_true(isnan(result_trial(result, 2)->time_us));
  g_assert_true(isinf(screen_cost(result_trial(result, 1))));
}

/* Variant 2 was screened by another worker, on a card that took twice as long over everything. */
static void test_epochs_meet_through_the_anchor(void) {
  g_autoptr(Rig) rig = QUIET_RIG(1, 100, 95, 90);
  g_autoptr(Result) result = rig_screen(rig);
  Trial *elsewhere = result_trial(result, 2);
  elsewhere->epoch = 1;
  elsewhere->screen_us *= 2;
  elsewhere->fastest_us *= 2;
  elsewhere->anchor_us *= 2;
  g_assert_cmpfloat_with_epsilon(screen_cost(elsewhere), 0.9, 0.02);
  rig_judge(rig, result, &default_timing);
  g_assert_cmpint(result->pick, ==, 2);
}

static void test_effects(void) {
  g_autoptr(Rig) rig = QUIET_RIG(1, 200, 100, 150);
  g_autoptr(Result) result = rig_tune(rig);
  g_assert_cmpuint(result->effects->len, ==, 2);
  FOR_EACH (const Effect, effect, result->effects) {
    g_assert_cmpfloat_with_epsilon(effect->ratio, rig->true_us[effect->trial] / 100, 0.01);
    g_assert_true(effect->low < effect->ratio && effect->ratio < effect->high && effect->high < 1.02 * effect->low);
  }
}

static bool sample_nothing(void *context G_GNUC_UNUSED, const int *trials G_GNUC_UNUSED, int count, double *times_us,
                           GError **error G_GNUC_UNUSED) {
  for (int i = 0; i < count; i++) times_us[i] = NAN;
  return true;
}

static void test_a_record_with_no_more_samples(void) {
  g_autoptr(Rig) rig = QUIET_RIG(1, 200, 100, 104, 101);
  g_autoptr(Result) result = rig_screen(rig);
  const Sampler sampler = {sample_nothing, NULL};
  g_assert_true(verdict_decide(result, &default_timing, 1, &sampler, NULL));
  g_assert_true(verdict_measure(result, &default_timing, 1, &sampler, NULL));
  g_assert_false(result->decided);
  g_assert_cmpint(result->pick, ==, 1);
  g_assert_cmpint(result->finals_launches, ==, 0);
  FOR_EACH (const Trial, trial, result->trials) g_assert_cmpint(trial->tie, ==, trial_index % 2);
  g_assert_cmpfloat_with_epsilon(result->speedup, 2, 0.05);
  g_assert_true(isnan(result->speedup_low));
}

static bool sample_fails(void *context G_GNUC_UNUSED, const int *trials G_GNUC_UNUSED, int count G_GNUC_UNUSED,
                         double *times_us G_GNUC_UNUSED, GError **error) {
  return error_set(error, ERROR_INTERRUPTED, "interrupted");
}

static void test_broken_finals_can_start_afresh(void) {
  g_autoptr(Rig) rig = QUIET_RIG(1, 110, 100, 140);
  g_autoptr(Result) result = rig_screen(rig);
  g_autoptr(GError) error = NULL;
  g_assert_false(verdict_decide(result, &default_timing, 1, &(Sampler){sample_fails, NULL}, &error));
  g_assert_error(error, WARPTUNE_ERROR, ERROR_INTERRUPTED);
  g_assert_cmpint(result->pick, ==, -1);
  rig_judge(rig, result, &default_timing);
  g_assert_cmpint(result->pick, ==, 1);
  trial_fail(result_trial(result, 1), STATUS_CRASH, FAULT_NONE, "crashed");
  rig_judge(rig, result, &default_timing);
  g_assert_cmpint(result->pick, ==, 0);
  g_assert_cmpint(count_ties(result), ==, 1);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/finals/equal-block-sizes", GINT_TO_POINTER(0), test_equal_block_sizes);
  g_test_add_data_func("/finals/equal-block-sizes-and-a-slow-baseline", GINT_TO_POINTER(1), test_equal_block_sizes);
  g_test_add_func("/finals/one-kernel-under-fifty-labels", test_one_kernel_under_fifty_labels);
  g_test_add_func("/finals/a-slow-start", test_a_slow_start);
  g_test_add_func("/finals/a-variant-that-was-unlucky-in-screening", test_a_variant_that_was_unlucky_in_screening);
  g_test_add_func("/finals/a-tiny-kernel", test_a_tiny_kernel);
  g_test_add_func("/finals/samples-of-zero", test_samples_of_zero);
  g_test_add_func("/finals/the-cap-ends-the-finals-undecided", test_the_cap_ends_the_finals_undecided);
  g_test_add_func("/finals/a-clock-that-stays-throttled", test_a_clock_that_stays_throttled);
  g_test_add_func("/finals/a-hopeless-variant-runs-once", test_a_hopeless_variant_runs_once);
  g_test_add_func("/finals/the-rules-of-the-pick", test_the_rules_of_the_pick);
  g_test_add_func("/finals/one-noisy-variant-among-quiet-equals", test_one_noisy_variant_among_quiet_equals);
  g_test_add_func("/finals/shared-work-is-one-contender", test_shared_work_is_one_contender);
  g_test_add_func("/finals/a-wrong-variant-is-never-ranked", test_a_wrong_variant_is_never_ranked);
  g_test_add_func("/finals/epochs-meet-through-the-anchor", test_epochs_meet_through_the_anchor);
  g_test_add_func("/finals/effects", test_effects);
  g_test_add_func("/finals/a-record-with-no-more-samples", test_a_record_with_no_more_samples);
  g_test_add_func("/finals/broken-finals-can-start-afresh", test_broken_finals_can_start_afresh);
  return g_test_run();
}
