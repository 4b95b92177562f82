#include "stats/blocks.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "stats/quantile.h"

/* A value is a spike when it lies further above its row's median than 2.5 times the distance that holds 80% of all
 * values: 3.2 standard deviations of normal noise. A second peak with over a fifth of the values is thus no spike. */
static const double BULK = 0.8, BULK_REACH = 2.5;
/* A row that is noisier than the rest is held to its own median distance instead: about 3 standard deviations. */
static const double OWN_REACH = 4.5;
/* Few values give a poor idea of those distances, so the reach grows as Student's t does at this risk. A quantile of
 * polished residuals counts for this share of their degrees of freedom; with more, intervals from few rounds fall
 * short. */
static const double SPIKE_RISK = 0.005, QUANTILE_EFFICIENCY = 0.2;
/* Disturbances add time, so a low value is more likely the truth than a high one, and is given more room. */
static const double LOW_ROOM = 4;
/* How many degrees of freedom a pair may borrow from the other rows. More would trust them to be equally noisy. */
static const double MOST_BORROWED = 12;
/* A pair borrows none when two typical rows would be as noisy as it is with less than this probability. */
static const double ODD_PAIR_RISK = 0.001;

struct Blocks {
  int count, rounds;
  double *values; /* row by row, less the round's effect, winsorised */
  bool *clipped;
  double *means;
  double typical_round;
  double variance, least_variance; /* of one value, pooled over the rows; and that of rounding alone */
  double borrowed, odd_variance;   /* of a pair's differences */
};

static double *row_of(const Blocks *blocks, int row) {
  return blocks->values + (size_t)row * (size_t)blocks->rounds;
}

static void find_medians(const Blocks *blocks, double *medians, double *scratch) {
  for (int row = 0; row < blocks->count; row++) {
    memcpy(scratch, row_of(blocks, row), (size_t)blocks->rounds * sizeof *scratch);
    medians[row] = gsl_stats_median(scratch, 1, (size_t)blocks->rounds);
  }
}

/* One sweep of Tukey's median polish. Returns the median effect. */
static double remove_rounds(Blocks *blocks, const double *medians, double *scratch) {
  g_autofree double *effects = g_new(double, blocks->rounds);
  for (int round = 0; round < blocks->rounds; round++) {
    for (int row = 0; row < blocks->count; row++) scratch[row] = row_of(blocks, row)[round] - medians[row];
    effects[round] = stats_median(scratch, (size_t)blocks->count);
    for (int row = 0; row < blocks->count; row++) row_of(blocks, row)[round] -= effects[round];
  }
  return stats_median(effects, (size_t)blocks->rounds);
}

static void winsorise(Blocks *blocks, const double *medians, double resolution, double *distances) {
  const size_t rounds = (size_t)blocks->rounds, total = (size_t)blocks->count * rounds;
  g_autofree double *own = g_new(double, blocks->count);
  for (int row = 0; row < blocks->count; row++) {
    double *distance = distances + (size_t)row * rounds;
    for (size_t round = 0; round < rounds; round++) distance[round] = fabs(row_of(blocks, row)[round] - medians[row]);
    own[row] = stats_median(distance, rounds);
  }
  const double common = BULK_REACH * fmax(stats_quantile(distances, total, BULK), resolution);
  const double freedom = QUANTILE_EFFICIENCY * (blocks->count - 1) * (blocks->rounds - 1);
  const double caution =
      freedom < 1 ? INFINITY : gsl_cdf_tdist_Qinv(SPIKE_RISK, freedom) / gsl_cdf_ugaussian_Qinv(SPIKE_RISK);
  for (int row = 0; row < blocks->count; row++) {
    const double reach = caution * fmax(common, OWN_REACH * own[row]);
    for (size_t i = (size_t)row * rounds; i < (size_t)(row + 1) * rounds; i++) {
      const double value = fmax(medians[row] - LOW_ROOM * reach, fmin(blocks->values[i], medians[row] + reach));
      blocks->clipped[i] = value != blocks->values[i];
      blocks->values[i] = value;
    }
  }
}

/* The residual mean square of a two-way analysis of variance. */
static double pool_variance(const Blocks *blocks, double *scratch) {
  double sum = 0;
  for (int round = 0; round < blocks->rounds; round++) {
    for (int row = 0; row < blocks->count; row++) scratch[row] = row_of(blocks, row)[round] - blocks->means[row];
    sum += gsl_stats_variance(scratch, 1, (size_t)blocks->count);
  }
  return sum / (blocks->rounds - 1);
}

/* The typical pair is found among neighbouring rows, whose differences no round's effect touches. */
static double find_odd_variance(const Blocks *blocks, double *scratch) {
  g_autofree double *variances = g_new(double, blocks->count - 1);
  for (int row = 0; row + 1 < blocks->count; row++) {
    for (int round = 0; round < blocks->rounds; round++)
      scratch[round] = row_of(blocks, row)[round] - row_of(blocks, row + 1)[round];
    variances[row] = gsl_stats_variance(scratch, 1, (size_t)blocks->rounds);
  }
  const double typical = fmax(stats_median(variances, (size_t)blocks->count - 1), 2 * blocks->least_variance);
  /* A quantile of chi-squared over its median, after Wilson and Hilferty: GSL's inverse fails beyond 2,000 rounds. */
  const double spread = 2.0 / 9 / (blocks->rounds - 1);
  return typical * pow(1 + gsl_cdf_ugaussian_Qinv(ODD_PAIR_RISK) * sqrt(spread) / (1 - spread), 3);
}

Blocks *blocks_fit(const double *const *rows, int count, int rounds, double resolution) {
  const size_t total = (size_t)count * (size_t)rounds;
  Blocks *blocks = g_new(Blocks, 1);
  *blocks = (Blocks){.count = count,
                     .rounds = rounds,
                     .values = g_new(double, total),
                     .clipped = g_new(bool, total),
                     .means = g_new(double, count),
                     .least_variance = resolution * resolution / 12,
                     .borrowed = fmin(MOST_BORROWED, (count - 2.0) * (rounds - 1))};
  for (int row = 0; row < count; row++) memcpy(row_of(blocks, row), rows[row], (size_t)rounds * sizeof(double));

  g_autofree double *scratch = g_new(double, total);
  g_autofree double *medians = g_new(double, count);
  find_medians(blocks, medians, scratch);
  for (int sweep = 0; sweep < 2; sweep++) {
    blocks->typical_round += remove_rounds(blocks, medians, scratch);
    find_medians(blocks, medians, scratch);
  }
  winsorise(blocks, medians, resolution, scratch);
  for (int row = 0; row < count; row++) blocks->means[row] = gsl_stats_mean(row_of(blocks, row), 1, (size_t)rounds);
  blocks->variance = pool_variance(blocks, scratch);
  blocks->odd_variance = find_odd_variance(blocks, scratch);
  return blocks;
}

void blocks_free(Blocks *blocks) {
  if (!blocks) return;
  g_free(blocks->values);
  g_free(blocks->clipped);
  g_free(blocks->means);
  g_free(blocks);
}

Estimate blocks_level(const Blocks *blocks, int row) {
  const double own = gsl_stats_variance(row_of(blocks, row), 1, (size_t)blocks->rounds);
  const double variance = fmax(fmax(own, blocks->variance), blocks->least_variance);
  return (Estimate){blocks->means[row] + blocks->typical_round, sqrt(variance / blocks->rounds),
                    blocks->rounds - 1 + blocks->borrowed};
}

Estimate blocks_difference(const Blocks *blocks, int a, int b) {
  const double mean = blocks->means[a] - blocks->means[b], rounds = blocks->rounds;
  double squares = 0, clipped = 0;
  for (int round = 0; round < blocks->rounds; round++) {
    const double deviation = row_of(blocks, a)[round] - row_of(blocks, b)[round] - mean;
    squares += deviation * deviation;
    clipped += blocks->clipped[(size_t)a * (size_t)blocks->rounds + (size_t)round] ||
               blocks->clipped[(size_t)b * (size_t)blocks->rounds + (size_t)round];
  }
  /* The pool may raise a pair's variance, and never lowers it. */
  const double own = squares / (rounds - 1), borrowed = own > blocks->odd_variance ? 0 : blocks->borrowed;
  const double moderated = (squares + borrowed * 2 * blocks->variance) / (rounds - 1 + borrowed);
  const double variance = fmax(fmax(own, moderated), 2 * blocks->least_variance);
  /* Huber's correction: a clipped value carries no information. */
  return (Estimate){mean, sqrt(variance * rounds) / fmax(rounds - clipped, 1), rounds - 1 + borrowed};
}

double estimate_reach(Estimate estimate, double risk) {
  return gsl_cdf_tdist_Qinv(risk, estimate.freedom) * estimate.error;
}
