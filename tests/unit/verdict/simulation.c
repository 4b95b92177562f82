#include "simulation.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

const char *const lineup_names[] = {"identical", "3% lead", "1.2% lead", "graded", "plateau", "wide"};

typedef struct {
  int pick;
  bool decided, best_ties;
  double speedup_low, speedup_high;
} Answer;

static double draw_ratio(Lineup lineup, gsl_rng *random) {
  const double draw = gsl_rng_uniform(random);
  switch (lineup) {
  case LINEUP_IDENTICAL:
    return 1;
  case LINEUP_LEAD:
    return 1.03;
  case LINEUP_CLOSE:
    return 1.012;
  case LINEUP_GRADED:
    return 1 + 0.2 * draw;
  case LINEUP_PLATEAU:
    return draw < 0.5 ? 1 + 0.08 * draw : pow(4, 2 * draw - 1);
  case LINEUP_WIDE:
    return pow(4, draw);
  }
  g_assert_not_reached();
}

/* Returns the best variant. */
static int line_up(Rig *rig, Lineup lineup) {
  const double scale = 0.96 + 0.08 * gsl_rng_uniform(rig->random);
  const int best = lineup == LINEUP_IDENTICAL ? 0 : 1 + (int)gsl_rng_uniform_int(rig->random, rig->count - 1);
  for (int i = 0; i < rig->count; i++) rig->true_us[i] *= scale * (i == best ? 1 : draw_ratio(lineup, rig->random));
  return best;
}

static Answer ask_warptune(Rig *rig, int best) {
  g_autoptr(Result) result = rig_tune(rig);
  return (Answer){result->pick, result->decided, result_trial(result, best)->tie, result->speedup_low,
                  result->speedup_high};
}

/* One launch to warm up, then seven. The interval is Student's, from the same samples. */
static Answer ask_mean_of_7(Rig *rig, int best) {
  enum { SAMPLES = 7 };
  g_autofree double *means_us = g_new0(double, rig->count);
  g_autofree double *variances = g_new0(double, rig->count); /* of the mean's logarithm */
  for (int variant = 0; variant < rig->count; variant++) {
    double times_us[SAMPLES];
    rig_first_launch(rig, variant);
    for (int i = 0; i < SAMPLES; i++) times_us[i] = rig_launch(rig, variant);
    means_us[variant] = gsl_stats_mean(times_us, 1, SAMPLES);
    variances[variant] = gsl_stats_variance(times_us, 1, SAMPLES) / SAMPLES / pow(means_us[variant], 2);
  }
  const int pick = (int)gsl_stats_min_index(means_us, 1, rig->count);
  const double speedup = means_us[0] / means_us[pick];
  const double critical = gsl_cdf_tdist_Qinv((1 - default_timing.confidence) / 2, 2 * (SAMPLES - 1));
  const double reach = exp(critical * sqrt(variances[0] + variances[pick]));
  return (Answer){pick, true, pick == best, speedup / reach, speedup * reach};
}

static Tally score(const Rig *rig, int best, Answer answer) {
  const double picked_us = rig->true_us[answer.pick], speedup = rig->true_us[0] / picked_us;
  const bool within_margin = picked_us <= (1 + default_timing.margin) * rig->true_us[best];
  return (Tally){.runs = 1,
                 .displaced = answer.pick != 0,
                 .found = answer.pick == best,
                 .decided = answer.decided,
                 .sound = answer.decided && answer.best_ties && within_margin,
                 .covered = answer.pick != 0 && answer.speedup_low <= speedup && speedup <= answer.speedup_high,
                 .launches = (double)rig->launches,
                 .busy_s = rig->busy_us / 1e6};
}

void tally_add(Tally *into, const Tally *from) {
  into->runs += from->runs;
  into->displaced += from->displaced;
  into->found += from->found;
  into->decided += from->decided;
  into->sound += from->sound;
  into->covered += from->covered;
  into->launches += from->launches;
  into->busy_s += from->busy_s;
}

Tally simulate(Scenario scenario, Method method, int runs) {
  g_autofree char *name = g_strdup_printf("%d %d %d", scenario.lineup, scenario.noise, scenario.variants);
  g_autoptr(GRand) seeds = g_rand_new_with_seed(g_str_hash(name));
  Tally total = {0};
  for (int run = 0; run < runs; run++) {
    g_autoptr(Rig) rig = rig_new(scenario.variants, scenario.time_us, scenario.noise, g_rand_int(seeds));
    const int best = line_up(rig, scenario.lineup);
    const Tally one = score(rig, best, (method == METHOD_WARPTUNE ? ask_warptune : ask_mean_of_7)(rig, best));
    tally_add(&total, &one);
  }
  return total;
}
