/* The quick form of benchmarks/verdict_benchmark.c. */
#include "simulation.h"

#include <math.h>

static const double KERNEL_US = 25;

/* Over each kind of noise in turn. */
static Tally simulate_noises(Lineup lineup, int variants, int runs) {
  Tally total = {0};
  for (Noise noise = NOISE_NORMAL; noise <= NOISE_UNEQUAL; noise++) {
    const Tally tally = simulate((Scenario){lineup, noise, variants, KERNEL_US}, METHOD_WARPTUNE, runs);
    tally_add(&total, &tally);
  }
  return total;
}

static double rate(int part, int whole) {
  return (double)part / whole;
}

/* An exact interval covers in 95% of runs only on average, so this allows 2.5 standard errors. */
static void assert_covered(Tally tally) {
  g_assert_cmpfloat(rate(tally.covered, tally.displaced), >=, 0.95 - 2.5 * sqrt(0.95 * 0.05 / tally.displaced));
}

static void test_two_variants(gconstpointer data) {
  Scenario scenario = {LINEUP_IDENTICAL, GPOINTER_TO_INT(data), 2, KERNEL_US};
  const Tally identical = simulate(scenario, METHOD_WARPTUNE, 300);
  g_assert_cmpfloat(rate(identical.displaced, identical.runs), <=, 0.01);
  scenario.lineup = LINEUP_CLOSE;
  const Tally close = simulate(scenario, METHOD_WARPTUNE, 60);
  g_assert_cmpint(close.decided, ==, close.runs);
  g_assert_cmpfloat(rate(close.sound, close.decided), >=, 0.95);
  scenario.lineup = LINEUP_LEAD;
  const Tally lead = simulate(scenario, METHOD_WARPTUNE, 150);
  g_assert_cmpfloat(rate(lead.found, lead.runs), >=, 0.95);
  assert_covered(lead);
}

static void test_fifty_variants(void) {
  g_assert_cmpint(simulate_noises(LINEUP_IDENTICAL, 50, 1).displaced, ==, 0);
  const Tally lead = simulate_noises(LINEUP_LEAD, 50, 4), close = simulate_noises(LINEUP_CLOSE, 50, 2);
  g_assert_cmpfloat(rate(lead.found, lead.runs), >=, 0.95);
  g_assert_cmpint(close.sound, ==, close.runs);
}

/* Screening meets its hardest test here: launches in a row agree, and the leader is the luckiest of 2,000. */
static void test_two_thousand_variants(void) {
  const Tally lead = simulate((Scenario){LINEUP_LEAD, NOISE_CORRELATED, 2000, KERNEL_US}, METHOD_WARPTUNE, 1);
  g_assert_cmpint(lead.found, ==, 1);
  g_assert_cmpint(lead.sound, ==, 1);
  const Tally identical = simulate((Scenario){LINEUP_IDENTICAL, NOISE_DRIFT, 2000, KERNEL_US}, METHOD_WARPTUNE, 1);
  g_assert_cmpint(identical.displaced, ==, 0);
  g_assert_cmpfloat(identical.busy_s, <, 15);
}

static void test_long_kernels(void) {
  const Tally identical = simulate((Scenario){LINEUP_IDENTICAL, NOISE_NORMAL, 2, 2e5}, METHOD_WARPTUNE, 500);
  g_assert_cmpfloat(rate(identical.displaced, identical.runs), <=, 0.01);
  const Tally graded = simulate((Scenario){LINEUP_GRADED, NOISE_NORMAL, 2, 2e5}, METHOD_WARPTUNE, 500);
  g_assert_cmpfloat(rate(graded.sound, graded.decided), >=, 0.95);
  assert_covered(graded);
}

static void test_launches_are_spent_sparingly(void) {
  const Scenario slow = {LINEUP_WIDE, NOISE_QUIET, 100, 2e4};
  const Tally ours = simulate(slow, METHOD_WARPTUNE, 20);
  g_assert_cmpint(ours.sound, ==, ours.runs);
  g_assert_cmpfloat(3 * ours.busy_s, <, simulate(slow, METHOD_MEAN_OF_7, 20).busy_s);
  const Tally light = simulate((Scenario){LINEUP_PLATEAU, NOISE_QUIET, 512, 50}, METHOD_WARPTUNE, 5);
  g_assert_cmpint(light.sound, ==, light.runs);
  g_assert_cmpfloat(light.busy_s / light.runs, <, 1);
}

/* The scoring can tell a bad method from a good one. */
static void test_lowest_mean_of_7_fails(void) {
  const Tally identical = simulate((Scenario){LINEUP_IDENTICAL, NOISE_NORMAL, 50, KERNEL_US}, METHOD_MEAN_OF_7, 100);
  g_assert_cmpint(identical.displaced, >, 90);
  const Tally close = simulate((Scenario){LINEUP_CLOSE, NOISE_NORMAL, 50, KERNEL_US}, METHOD_MEAN_OF_7, 100);
  g_assert_cmpint(close.sound, <, 50);
  g_assert_cmpint(close.covered, <, 0.95 * close.displaced);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (Noise noise = NOISE_NORMAL; noise <= NOISE_UNEQUAL; noise++) {
    g_autofree char *path = g_strconcat("/guarantees/two-variants/", noise_names[noise], NULL);
    g_test_add_data_func(path, GINT_TO_POINTER(noise), test_two_variants);
  }
  g_test_add_func("/guarantees/fifty-variants", test_fifty_variants);
  g_test_add_func("/guarantees/two-thousand-variants", test_two_thousand_variants);
  g_test_add_func("/guarantees/long-kernels", test_long_kernels);
  g_test_add_func("/guarantees/launches-are-spent-sparingly", test_launches_are_spent_sparingly);
  g_test_add_func("/guarantees/lowest-mean-of-7-fails", test_lowest_mean_of_7_fails);
  return g_test_run();
}
