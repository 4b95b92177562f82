/* Each finding: its sentence, and the nearest case in which it must stay silent. */
#include <math.h>

#include "made_up_run.h"
#include "verdict/accuracy.h"
#include "verdict/verdict.h"
#include "verdict/words.h"

/* The messages of this kind, a line each. */
static char *say(Run *run, const char *kind) {
  g_ptr_array_set_size(run->findings, 0);
  verdict_add_findings(run);
  GString *text = g_string_new(NULL);
  FOR_EACH (const Finding, finding, run->findings)
    if (g_str_equal(finding->kind, kind)) g_string_append_printf(text, "%s%s", text->len ? "\n" : "", finding->message);
  return g_string_free(text, FALSE);
}

#define ASSERT_SAYS(run, kind, expected)                                                                               \
  do {                                                                                                                 \
    g_autofree char *said = say(run, kind);                                                                            \
    g_assert_cmpstr(said, ==, expected);                                                                               \
  } while (0)

/* With an interval of `reach` to each side, which may be NAN. */
static void add_effect(Result *result, int parameter, int trial, double reach) {
  const double ratio = result_trial(result, trial)->time_us / result_trial(result, result->pick)->time_us;
  *(Effect *)record_append(result->effects, &effect_schema) =
      (Effect){parameter, trial, ratio, ratio - reach, ratio + reach};
}

/* One letter for each trial. */
static void set_works(Result *result, const char *works) {
  FOR_EACH (Trial, trial, result->trials) {
    g_free(trial->work);
    trial->work = g_strndup(works + trial_index, 1);
  }
}

static Trial *make_wrong(Result *result, int index, Fault fault, double error) {
  Trial *trial = result_trial(result, index);
  trial->status = STATUS_WRONG;
  trial->fault = fault;
  trial->error = error;
  trial->tie = false;
  return trial;
}

static void test_words(void) {
  g_assert_cmpstr(word_time(41.23).text, ==, "41.2 us");
  g_assert_cmpstr(word_time(999.7).text, ==, "1.00 ms");
  g_assert_cmpstr(word_time(1.5e9).text, ==, "1500 s");
  g_assert_cmpstr(word_time(NAN).text, ==, "-");
  g_assert_cmpstr(word_ratio(1.0042).text, ==, "1.004");
  g_assert_cmpstr(word_ratio(14.71).text, ==, "14.7");
  g_assert_cmpstr(word_interval(2.1681, 2.1719).text, ==, "2.168 to 2.172");
  g_assert_cmpstr(word_interval(0.99, 1.2).text, ==, "0.990 to 1.200");
  g_assert_cmpstr(word_percent(0.0004).text, ==, "0.04%");
  g_assert_cmpstr(word_percent(0.123).text, ==, "12%");
}

static void test_a_plain_run_has_no_findings(void) {
  g_autoptr(Run) run = made_up_run("BLOCK=64,128,256");
  MADE_UP_RESULT(run, 1, 30, 20, 25);
  verdict_add_findings(run);
  g_assert_cmpuint(run->findings->len, ==, 0);
}

static void test_effects(void) {
  g_autoptr(Run) run = made_up_run("layout=aos,soa,aosoa32 passing=scalars,struct");
  Result *result = MADE_UP_RESULT(run, 1, 198, 198, 100, 100.1, 110, 110);
  add_effect(result, 0, 0, 0.02);
  add_effect(result, 0, 4, NAN);
  add_effect(result, 1, 3, 0.003);
  ASSERT_SAYS(run, "effect",
              "layout: soa is 1.98x as fast as aos (1.96 to 2.00), about 1.10x as fast as aosoa32\n"
              "passing: no difference above 0.4% between scalars and struct");
}

static void test_effects_claim_no_more_than_was_measured(void) {
  g_autoptr(Run) run = made_up_run("P=a,b,c,d");
  Result *result = MADE_UP_RESULT(run, 1, 100, 102, 150, 100);
  set_works(result, "abca");
  add_effect(result, 0, 1, NAN);
  add_effect(result, 0, 2, 0.6);
  add_effect(result, 0, 3, 0);
  ASSERT_SAYS(
      run, "effect",
      "P: a is 1.50x as fast as c (0.90 to 2.10); no clear difference between a and b; a is the same code as d");
}

static void test_neighbours_that_are_faster_than_the_pick(void) {
  g_autoptr(Run) run = made_up_run("BLOCK=64,128,256");
  Result *result = MADE_UP_RESULT(run, 1, 100, 99.4, 98);
  result->pick = 0;
  add_effect(result, 0, 1, 0.002);
  add_effect(result, 0, 2, 0.002);
  ASSERT_SAYS(run, "effect",
              "BLOCK: 256 is 1.020x as fast as 64 (1.018 to 1.022); no difference above 0.8% between 64 and 128");
}

static void test_an_effect_that_differs_at_the_baseline(void) {
  g_autoptr(Run) run = made_up_run("layout=aos,soa restrict=off,on");
  Result *result = MADE_UP_RESULT(run, 1, 150, 100, 80.1, 80);
  add_effect(result, 1, 2, 0.002);
  ASSERT_SAYS(run, "effect",
              "restrict: no difference above 0.3% between on and off; but with the baseline's layout=aos, on is about "
              "1.50x as fast as off");
  result_trial(result, 2)->time_us = 144;
  g_ptr_array_set_size(result->effects, 0);
  add_effect(result, 1, 2, 0.01);
  ASSERT_SAYS(run, "effect", "restrict: on is 1.80x as fast as off (1.79 to 1.81)");
}

static void test_same_code(void) {
  g_autoptr(Run) run = made_up_run("precision=double,float intrinsics=off,on");
  Result *result = MADE_UP_RESULT(run, 1, 20, 20, 10, 10);
  set_works(result, "aabb");
  ASSERT_SAYS(run, "same_code",
              "intrinsics changes nothing: variants that differ only in it have the same machine code and launch");
  set_works(result, "aabc");
  ASSERT_SAYS(run, "same_code",
              "1 of 4 variants had the same machine code and launch as another, and shared its measurement: "
              "precision=double intrinsics=on is the same as with intrinsics=off");
  set_works(result, "abcd");
  ASSERT_SAYS(run, "same_code", "");
}

static void test_edge(void) {
  g_autoptr(Run) run = made_up_run("ITEMS=2,8,4");
  Result *result = MADE_UP_RESULT(run, 1, 30, 10, 20);
  ASSERT_SAYS(run, "edge", "ITEMS=8 is the largest value in its list: a larger one may be faster still");
  result_trial(result, 2)->tie = true;
  ASSERT_SAYS(run, "edge", "");

  g_autoptr(Run) falling = made_up_run("ITEMS=2,4,8");
  MADE_UP_RESULT(falling, 1, 10, 20, 30);
  ASSERT_SAYS(falling, "edge", "ITEMS=2 is the smallest value in its list: a smaller one may be faster still");

  static const char *const closed[] = {"ITEMS=1,2,4", "BLOCK=32,64,128", "BLOCK=1024,512,256", "T=a,b,c"};
  for (size_t i = 0; i < G_N_ELEMENTS(closed); i++) {
    g_autoptr(Run) other = made_up_run(closed[i]);
    MADE_UP_RESULT(other, 1, 10, 20, 30);
    ASSERT_SAYS(other, "edge", "");
  }
}

static void test_frontier_and_tolerance(void) {
  g_autoptr(Run) run = made_up_run("precision=double,float,half,bfloat16 BLOCK=64,128");
  Result *result = MADE_UP_RESULT(run, 1, 44, 40, 20, 22, 10, 11, 10, 5);
  result->pick = 2;
  result_trial(result, 2)->error = result_trial(result, 3)->error = 1.2e-7;
  make_wrong(result, 4, FAULT_INEXACT, 7e-4);
  make_wrong(result, 5, FAULT_INEXACT, 7e-4);
  make_wrong(result, 6, FAULT_INEXACT, 6e-3); /* no faster than half */
  make_wrong(result, 7, FAULT_INEXACT, 0.9);  /* plainly wrong */
  g_autoptr(GArray) frontier = verdict_frontier(result, run->margin);
  g_assert_cmpmem(frontier->data, frontier->len * sizeof(int), ((int[]){1, 2, 4}), 3 * sizeof(int));
  ASSERT_SAYS(run, "frontier",
              "speed against error: precision=double takes 40.0 us with an error of 0; precision=float takes 20.0 us "
              "with an error of 1.2e-07; precision=half takes 10.0 us with an error of 0.0007 (over the tolerance)");
  ASSERT_SAYS(run, "tolerance", "tolerance = 0.001 would pass precision=half, about 2.00x as fast as the pick");
}

static void test_a_frontier_within_one_precision(void) {
  g_autoptr(Run) run = made_up_run("precision=float FAST=0,1");
  result_trial(MADE_UP_RESULT(run, 1, 40, 20), 1)->error = 3e-6;
  ASSERT_SAYS(run, "frontier",
              "speed against error: precision=float FAST=0 takes 40.0 us with an error of 0; precision=float FAST=1 "
              "takes 20.0 us with an error of 3e-06");
  ASSERT_SAYS(run, "tolerance", "");
  result_trial(run->results->pdata[0], 1)->error = 3e-7;
  ASSERT_SAYS(run, "frontier", "");
}

static void test_faults_with_no_pick(void) {
  g_autoptr(Run) run = made_up_run("P=a,b,c");
  Result *result = MADE_UP_RESULT(run, 1, NAN, NAN, NAN);
  result->pick = -1;
  result->decided = false;
  make_wrong(result, 0, FAULT_NO_OUTPUT, NAN);
  make_wrong(result, 1, FAULT_NO_OUTPUT, NAN);
  make_wrong(result, 2, FAULT_ACCUMULATES, NAN);
  ASSERT_SAYS(run, "no_output",
              "the kernel writes nothing in 2 of 3 variants, so its work was probably optimised away: store its result "
              "in an output");
  ASSERT_SAYS(run, "accumulates",
              "in 1 of 3 variants an `out` buffer's result depends on what it held before: declare it `inout` with "
              "`zeros`");
  g_assert_cmpuint(run->findings->len, ==, 2);
}

static void test_suspect_baseline(void) {
  g_autoptr(Run) run = made_up_run("P=a,b,c,d");
  Result *result = MADE_UP_RESULT(run, 1, 10, 20, 20, 20);
  for (int i = 1; i < 4; i++) make_wrong(result, i, FAULT_MISMATCH, 1)->output = g_strdup("x");
  ASSERT_SAYS(run, "baseline_suspect",
              "3 of 4 variants agree with each other and not with the baseline: the baseline may be the wrong one");
  result_trial(result, 3)->output[0] = 'y';
  ASSERT_SAYS(run, "baseline_suspect", "");

  g_autoptr(Run) lossy = made_up_run("precision=double,float,half,bfloat16");
  Result *rounded = MADE_UP_RESULT(lossy, 1, 10, 20, 20, 20);
  for (int i = 1; i < 4; i++) make_wrong(rounded, i, FAULT_INEXACT, 1e-4)->output = g_strdup("x");
  ASSERT_SAYS(lossy, "baseline_suspect", "");
}

static void test_resources(void) {
  g_autoptr(Run) run = made_up_run("P=a,b");
  Result *result = MADE_UP_RESULT(run, 1, 10, 20);
  Trial *pick = result_trial(result, 0);
  pick->registers = 32;
  pick->occupancy = 0.5;
  ASSERT_SAYS(run, "resources", "the pick uses 32 registers a thread, with no spills, at 50% occupancy");
  pick->shared_bytes = 4096;
  pick->spill_bytes = result_trial(result, 1)->spill_bytes = 16;
  ASSERT_SAYS(run, "resources",
              "the pick uses 32 registers a thread and 4096 bytes of shared memory a block, and spills 16 bytes, at "
              "50% occupancy; 1 other variant spills");
}

static void test_bandwidth_and_the_timers_floor(void) {
  g_autoptr(Run) run = made_up_run("P=a");
  Result *result = MADE_UP_RESULT(run, 1, 50);
  Trial *pick = result_trial(result, 0);
  result->conditions->floor_us = 2.7;
  result->conditions->copy_gbps = 3000;
  pick->bytes_moved = 15000000;
  ASSERT_SAYS(run, "bandwidth", "counting each buffer once, the pick moves 300 GB/s, 10% of a plain copy's 3000 GB/s");
  pick->time_us = 6;
  ASSERT_SAYS(run, "bandwidth",
              "counting each buffer once, the pick moves 2500 GB/s, 83% of a plain copy's 3000 GB/s: memory is its "
              "limit");
  ASSERT_SAYS(run, "timer_floor", "");
  pick->time_us = 4.1;
  ASSERT_SAYS(run, "bandwidth",
              "counting each buffer once, the pick moves 3659 GB/s, 122% of a plain copy's 3000 GB/s: the cache serves "
              "part of that, or it does not touch all of its buffers");
  pick->time_us = 3;
  ASSERT_SAYS(run, "bandwidth", "");
  ASSERT_SAYS(run, "timer_floor",
              "the pick's 3.00 us is close to the 2.70 us that an empty kernel takes, which hides differences: tune at "
              "a larger size");
}

static void test_conditions(void) {
  g_autoptr(Run) run = made_up_run("P=a");
  Conditions *seen = MADE_UP_RESULT(run, 1, 50)->conditions;
  seen->clock_low_mhz = 1965;
  seen->clock_high_mhz = 1980;
  ASSERT_SAYS(run, "clock_ramp", "");
  seen->clock_low_mhz = 1200;
  seen->throttled = run->debug_build = true;
  seen->other_processes = 1;
  seen->self_error = 2.5e-7;
  ASSERT_SAYS(run, "clock_ramp",
              "the card's clock moved between 1200 and 1980 MHz: the finals compare within rounds and allow for that, "
              "but other times are less exact");
  ASSERT_SAYS(
      run, "throttled",
      "the card was throttled by power or heat: the verdict holds for that state, and may differ at full speed");
  ASSERT_SAYS(run, "shared_card", "1 other process was using the card, which can add to any time");
  ASSERT_SAYS(run, "debug_build",
              "the kernel was compiled with -G, which turns optimisation off: these times say little about a release "
              "build");
  ASSERT_SAYS(run, "nondeterministic",
              "the reference differs from itself by 2.5e-07 between runs, as sums by atomics do: a tolerance below "
              "that fails variants by chance");
}

static void test_undecided_and_coverage(void) {
  g_autoptr(Run) run = made_up_run("P=a,b,c");
  Result *result = MADE_UP_RESULT(run, 1, 20, 10, 10);
  result->decided = false;
  result->finals_launches = 900;
  result_trial(result, 2)->tie = true;
  result->valid = 60;
  ASSERT_SAYS(run, "undecided",
              "the time cap ended the finals after 900 launches, with 2 still tied: the pick is the leader so far, "
              "with no promise that it is within 1.0% of the best; raise [timing] finals or margin");
  ASSERT_SAYS(run, "coverage", "3 of 60 valid variants were tried (5.0%): the verdict is about those alone");
}

static void test_sizes(void) {
  g_autoptr(Run) run = made_up_run("WHOLE=0,1");
  const Result *even = MADE_UP_RESULT(run, 1024, 10.4, 10);
  make_wrong(MADE_UP_RESULT(run, 1000, 10, NAN), 1, FAULT_OVERRUN, NAN);
  g_ptr_array_add(run->choices, verdict_choice(run, even->card, result_trial(even, 0)->point));
  ASSERT_SAYS(run, "sizes",
              "WHOLE=1 wins at n=1024 but is wrong at n=1000, so it is no choice for other sizes\n"
              "the best single choice for all 2 sizes on Card A is WHOLE=0: at worst, at n=1024, it takes 4.0% longer "
              "than that size's pick");
}

static void test_what_holds_at_every_size_is_said_once(void) {
  g_autoptr(Run) run = made_up_run("P=a");
  MADE_UP_RESULT(run, 1, 10)->conditions->throttled = true;
  Conditions *second = MADE_UP_RESULT(run, 2, 20)->conditions;
  second->throttled = true;
  second->other_processes = 2;
  verdict_add_findings(run);
  g_assert_cmpuint(run->findings->len, ==, 2);
  FOR_EACH (const Finding, finding, run->findings)
    g_assert_cmpint(finding->result, ==, g_str_equal(finding->kind, "throttled") ? -1 : 1);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/findings/words", test_words);
  g_test_add_func("/findings/a-plain-run-has-no-findings", test_a_plain_run_has_no_findings);
  g_test_add_func("/findings/effects", test_effects);
  g_test_add_func("/findings/effects-claim-no-more-than-was-measured", test_effects_claim_no_more_than_was_measured);
  g_test_add_func("/findings/neighbours-that-are-faster-than-the-pick", test_neighbours_that_are_faster_than_the_pick);
  g_test_add_func("/findings/an-effect-that-differs-at-the-baseline", test_an_effect_that_differs_at_the_baseline);
  g_test_add_func("/findings/same-code", test_same_code);
  g_test_add_func("/findings/edge", test_edge);
  g_test_add_func("/findings/frontier-and-tolerance", test_frontier_and_tolerance);
  g_test_add_func("/findings/a-frontier-within-one-precision", test_a_frontier_within_one_precision);
  g_test_add_func("/findings/faults-with-no-pick", test_faults_with_no_pick);
  g_test_add_func("/findings/suspect-baseline", test_suspect_baseline);
  g_test_add_func("/findings/resources", test_resources);
  g_test_add_func("/findings/bandwidth-and-the-timers-floor", test_bandwidth_and_the_timers_floor);
  g_test_add_func("/findings/conditions", test_conditions);
  g_test_add_func("/findings/undecided-and-coverage", test_undecided_and_coverage);
  g_test_add_func("/findings/sizes", test_sizes);
  g_test_add_func("/findings/what-holds-at-every-size-is-said-once", test_what_holds_at_every_size_is_said_once);
  return g_test_run();
}
