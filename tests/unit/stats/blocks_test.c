#include "stats/blocks.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "stats/quantile.h"

enum { MOST_ROWS = 8, MOST_ROUNDS = 40 };
typedef double Table[MOST_ROWS][MOST_ROUNDS];

static const double FINE = 1e-9;

static Blocks *fit(Table table, int count, int rounds, double resolution) {
  const double *rows[MOST_ROWS];
  for (int row = 0; row < count; row++) rows[row] = table[row];
  return blocks_fit(rows, count, rounds, resolution);
}

/* Row r has the mean r, and a standard deviation of 1. */
static void fill(Table table, gsl_rng *random) {
  for (int row = 0; row < MOST_ROWS; row++)
    for (int round = 0; round < MOST_ROUNDS; round++) table[row][round] = row + gsl_ran_ugaussian(random);
}

static void fill_once(Table table) {
  gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
  fill(table, random);
  gsl_rng_free(random);
}

static void test_quantiles(void) {
  double values[] = {9, 1, 7, 3, 5};
  g_assert_cmpfloat(stats_quantile(values, 5, 0), ==, 1);
  g_assert_cmpfloat(stats_quantile(values, 5, 0.8), ==, 7);
  g_assert_cmpfloat(stats_quantile(values, 5, 1), ==, 9);
  g_assert_cmpfloat(stats_median(values, 5), ==, 5);
  g_assert_cmpfloat(stats_median((double[]){4, 2}, 2), ==, 2);
  g_assert_true(isnan(stats_median(NULL, 0)));
}

/* The differences are 1, 3, 2, 4 and 0: a mean of 2 and a variance of 2.5. */
static void test_two_rows_are_a_paired_t_test(void) {
  Table table = {{11, 23, 32, 44, 50}, {10, 20, 30, 40, 50}};
  g_autoptr(Blocks) blocks = fit(table, 2, 5, FINE);
  const Estimate gap = blocks_difference(blocks, 0, 1);
  g_assert_cmpfloat_with_epsilon(gap.estimate, 2, 1e-12);
  g_assert_cmpfloat_with_epsilon(gap.error, sqrt(2.5 / 5), 1e-12);
  g_assert_cmpfloat_with_epsilon(estimate_reach(gap, 0.025) / gap.error, 2.776, 1e-3);
  g_assert_cmpfloat(blocks_difference(blocks, 1, 0).estimate, ==, -gap.estimate);
}

static void test_what_a_round_adds_to_all_is_taken_out(void) {
  Table table;
  fill_once(table);
  g_autoptr(Blocks) calm = fit(table, MOST_ROWS, MOST_ROUNDS, FINE);
  for (int row = 0; row < MOST_ROWS; row++)
    for (int round = 0; round < 10; round++) table[row][round] += 50;
  g_autoptr(Blocks) disturbed = fit(table, MOST_ROWS, MOST_ROUNDS, FINE);
  const Estimate before = blocks_difference(calm, 3, 0), after = blocks_difference(disturbed, 3, 0);
  g_assert_cmpfloat_with_epsilon(after.estimate, before.estimate, 0.02);
  g_assert_cmpfloat_with_epsilon(after.error, before.error, 0.02);
  g_assert_cmpfloat_with_epsilon(blocks_level(disturbed, 3).estimate, 3, 0.6);
}

static void test_a_spike_counts_little(void) {
  Table table;
  fill_once(table);
  g_autoptr(Blocks) calm = fit(table, 2, MOST_ROUNDS, FINE);
  table[1][7] += 1000;
  g_autoptr(Blocks) spiked = fit(table, 2, MOST_ROUNDS, FINE);
  const Estimate before = blocks_difference(calm, 1, 0), after = blocks_difference(spiked, 1, 0);
  g_assert_cmpfloat_with_epsilon(after.estimate, before.estimate, before.error);
  g_assert_cmpfloat(after.error, <, 1.5 * before.error);
}

static void test_a_large_second_peak_counts_in_full(void) {
  Table table = {0};
  for (int round = 0; round < MOST_ROUNDS; round++) table[0][round] = table[1][(round + 1) % MOST_ROUNDS] = round % 2;
  for (int round = 0; round < MOST_ROUNDS; round++) table[1][round] += round % 4 ? 0 : 2;
  g_autoptr(Blocks) blocks = fit(table, 2, MOST_ROUNDS, FINE);
  g_assert_cmpfloat_with_epsilon(blocks_difference(blocks, 1, 0).estimate, 0.5, 1e-12);
}

static void test_steps_of_the_resolution_are_no_spikes(void) {
  Table table = {0};
  g_autoptr(Blocks) flat = fit(table, 2, MOST_ROUNDS, 1);
  g_assert_cmpfloat_with_epsilon(blocks_difference(flat, 0, 1).error, sqrt(2.0 / 12 / MOST_ROUNDS), 1e-12);
  g_assert_cmpfloat(blocks_level(flat, 0).error, >, 0);
  table[0][3] = table[0][17] = 1;
  g_autoptr(Blocks) stepped = fit(table, 2, MOST_ROUNDS, 1);
  g_assert_cmpfloat_with_epsilon(blocks_difference(stepped, 0, 1).estimate, 2.0 / MOST_ROUNDS, 1e-12);
}

/* The share of 95% intervals for row 1 less row 0 that hold the truth. */
static double coverage(int count, int rounds, double deviation_of_row_0) {
  enum { RUNS = 2000 };
  gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
  int covered = 0;
  for (int run = 0; run < RUNS; run++) {
    Table table;
    fill(table, random);
    for (int round = 0; round < rounds; round++) table[0][round] *= deviation_of_row_0;
    g_autoptr(Blocks) blocks = fit(table, count, rounds, FINE);
    const Estimate gap = blocks_difference(blocks, 1, 0);
    covered += fabs(gap.estimate - 1) <= estimate_reach(gap, 0.025);
  }
  gsl_rng_free(random);
  return (double)covered / RUNS;
}

/* 2,000 runs measure a rate of 95% to within 1%. */
static void test_intervals_cover(void) {
  g_assert_cmpfloat_with_epsilon(coverage(2, 3, 1), 0.95, 0.01);
  g_assert_cmpfloat_with_epsilon(coverage(2, 6, 1), 0.95, 0.01);
  g_assert_cmpfloat_with_epsilon(coverage(2, 30, 1), 0.95, 0.01);
  g_assert_cmpfloat(coverage(MOST_ROWS, 4, 1), >, 0.94);
}

/* Four rounds cannot always show that a row is ten times as noisy as the rest, so there the rate falls a little short.
 */
static void test_a_noisy_row_among_quiet_ones(void) {
  g_assert_cmpfloat(coverage(MOST_ROWS, 4, 10), >, 0.92);
  g_assert_cmpfloat(coverage(MOST_ROWS, 12, 10), >, 0.94);
}

static void test_many_rounds(void) {
  enum { ROUNDS = 13733 };
  g_autofree double *zeros = g_new0(double, ROUNDS);
  g_autoptr(Blocks) blocks = blocks_fit((const double *[]){zeros, zeros, zeros}, 3, ROUNDS, 1);
  const Estimate gap = blocks_difference(blocks, 0, 1);
  g_assert_cmpfloat_with_epsilon(estimate_reach(gap, 1e-9) / gap.error, 6, 0.01);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/stats/quantiles", test_quantiles);
  g_test_add_func("/stats/two-rows-are-a-paired-t-test", test_two_rows_are_a_paired_t_test);
  g_test_add_func("/stats/what-a-round-adds-to-all-is-taken-out", test_what_a_round_adds_to_all_is_taken_out);
  g_test_add_func("/stats/a-spike-counts-little", test_a_spike_counts_little);
  g_test_add_func("/stats/a-large-second-peak-counts-in-full", test_a_large_second_peak_counts_in_full);
  g_test_add_func("/stats/steps-of-the-resolution-are-no-spikes", test_steps_of_the_resolution_are_no_spikes);
  g_test_add_func("/stats/intervals-cover", test_intervals_cover);
  g_test_add_func("/stats/a-noisy-row-among-quiet-ones", test_a_noisy_row_among_quiet_ones);
  g_test_add_func("/stats/many-rounds", test_many_rounds);
  return g_test_run();
}
