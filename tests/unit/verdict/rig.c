#include "rig.h"

#include <gsl/gsl_randist.h>

#include "verdict/screen.h"
#include "verdict/timer.h"
#include "verdict/verdict.h"

const char *const noise_names[] = {"normal",         "heavy-tailed", "two-peaked", "quantised",
                                   "autocorrelated", "drifting",     "unequal",    "quiet"};

static const double DEVIATION = 0.02, COARSE_TICK_US = 1.024;
static const double LOADING_US = 1500, CALL_US = 100, UNHELD_US = 20;
/* With every core compiling, the host sometimes stalls between the first event and the launch. */
static const double STALL_CHANCE = 0.01, STALL_US = 4000;

Rig *rig_new(int count, double time_us, Noise noise, uint64_t seed) {
  Rig *rig = g_new(Rig, 1);
  *rig = (Rig){.count = count,
               .true_us = g_new(double, count),
               .noise = noise,
               .drifts = noise == NOISE_DRIFT,
               .loudness = g_new(double, count),
               .random = gsl_rng_alloc(gsl_rng_taus2),
               .launches_of = g_new0(int, count)};
  gsl_rng_set(rig->random, seed + 1); /* GSL takes a seed of 0 for 1 */
  rig->shape = gsl_rng_uniform(rig->random);
  rig->memory = gsl_ran_ugaussian(rig->random);
  for (int i = 0; i < count; i++) {
    rig->true_us[i] = time_us;
    rig->loudness[i] = noise == NOISE_UNEQUAL ? 0.2 * pow(10, gsl_rng_uniform(rig->random)) : 1;
  }
  return rig;
}

void rig_free(Rig *rig) {
  gsl_rng_free(rig->random);
  g_free(rig->true_us);
  g_free(rig->loudness);
  g_free(rig->launches_of);
  g_free(rig);
}

static double spike(Rig *rig) {
  return gsl_ran_bernoulli(rig->random, 0.05) ? log1p(gsl_ran_pareto(rig->random, 1.5, 0.05)) : 0;
}

static double second_peak(Rig *rig) {
  const double share = 0.1 + 0.4 * rig->shape;
  return gsl_ran_bernoulli(rig->random, share) / sqrt(share * (1 - share));
}

static double drift(const Rig *rig) {
  const double period_us = 2e4 * pow(100, rig->shape);
  return log1p(0.3 * exp(-rig->clock_us / 1e5)) + 0.03 * sin(2 * G_PI * rig->clock_us / period_us + rig->memory);
}

/* In log-time. */
static double draw_noise(Rig *rig, int variant) {
  const double deviation = DEVIATION * rig->loudness[variant], normal = gsl_ran_gaussian_ziggurat(rig->random, 1);
  switch (rig->noise) {
  case NOISE_NORMAL:
  case NOISE_DRIFT:
  case NOISE_UNEQUAL:
    return deviation * normal;
  case NOISE_HEAVY:
    return deviation * normal + spike(rig);
  case NOISE_TWO_PEAKS:
    return deviation * (0.3 * normal + 0.95 * second_peak(rig));
  case NOISE_QUANTISED:
    return deviation * 0.2 * normal;
  case NOISE_CORRELATED:
    return deviation * (rig->memory = 0.9 * rig->memory + sqrt(1 - 0.9 * 0.9) * normal);
  case NOISE_QUIET:
    return deviation * 0.2 * normal + spike(rig);
  }
  g_assert_not_reached();
}

double rig_launch(Rig *rig, int variant) {
  const double slowness = rig->clock_us < rig->slow_to_us ? rig->slow_ratio : 1;
  const double time_us =
      rig->true_us[variant] * slowness * exp(draw_noise(rig, variant) + (rig->drifts ? drift(rig) : 0));
  rig->clock_us += timer_cost_us(time_us);
  rig->busy_us += timer_cost_us(time_us);
  rig->launches++;
  rig->launches_of[variant]++;
  const double tick_us = rig->noise == NOISE_QUANTISED ? COARSE_TICK_US : TIMER_TICK_US;
  return tick_us * floor(time_us / tick_us + gsl_rng_uniform(rig->random)); /* a launch starts anywhere in a tick */
}

double rig_first_launch(Rig *rig, int variant) {
  rig->clock_us += LOADING_US;
  const double delay_us = gsl_ran_bernoulli(rig->random, STALL_CHANCE) ? STALL_US : UNHELD_US;
  const double excess_us = gsl_ran_exponential(rig->random, delay_us);
  return rig_launch(rig, variant) + excess_us;
}

typedef struct {
  Rig *rig;
  int variant;
} InHand;

static bool time_for_screen(void *context, bool anchor, double *time_us) {
  const InHand *in_hand = context;
  *time_us = rig_launch(in_hand->rig, anchor ? 0 : in_hand->variant);
  return true;
}

Result *rig_screen(Rig *rig) {
  g_autoptr(Card) card = record_new(&card_schema);
  g_autoptr(Screen) screen = screen_new();
  Result *result = result_new(card);
  for (int variant = 0; variant < rig->count; variant++) {
    Trial *trial = trial_new(&variant, 1);
    g_ptr_array_add(result->trials, trial);
    const bool timed =
        screen_variant(screen, trial, rig_first_launch(rig, variant), time_for_screen, &(InHand){rig, variant});
    g_assert_true(timed);
  }
  result->baseline = 0;
  return result;
}

static bool sample(void *context, const int *trials, int count, double *times_us, GError **error G_GNUC_UNUSED) {
  Rig *rig = context;
  rig->clock_us += CALL_US;
  for (int i = 0; i < count; i++) times_us[i] = rig_launch(rig, trials[i]);
  return true;
}

void rig_judge(Rig *rig, Result *result, const Timing *timing) {
  const Sampler sampler = {sample, rig};
  const uint64_t seed = gsl_rng_get(rig->random);
  const bool judged =
      verdict_decide(result, timing, seed, &sampler, NULL) && verdict_measure(result, timing, seed, &sampler, NULL);
  g_assert_true(judged);
}

Result *rig_tune(Rig *rig) {
  Result *result = rig_screen(rig);
  rig_judge(rig, result, &default_timing);
  return result;
}
