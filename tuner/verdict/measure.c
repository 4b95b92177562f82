/* What is measured after the pick. The number of rounds is fixed beforehand, so plain intervals hold. */
#include "verdict/entrants.h"
#include "verdict/neighbours.h"
#include "verdict/timer.h"

/* The card's time for the speed-up, and the bounds on its rounds. */
static const double SPEEDUP_US = 20000;
enum { SPEEDUP_ROUNDS_LEAST = 4, MOST_ROUNDS = 64 };
/* The card's time for effects: a fixed part, and as many launches of the pick as fit in a further time, within bounds.
 */
static const double EFFECTS_US = 60000, EFFECTS_FURTHER_US = 500000;
enum { EFFECTS_LAUNCHES_LEAST = 20, EFFECTS_LAUNCHES_MOST = 60 };
/* With more values than this beside the pick's, only the baseline's, the best and the worst are measured. */
enum { FEW_VALUES = 4 };
/* A neighbour this many times slower than the pick is not launched again: screening says enough. */
static const double HOPELESS = 50;

typedef struct {
  double ratio, low, high;
} Ratio;

/* The time of `other` over that of `pick`. Where a record has run out of samples it comes from the finals. */
static Ratio compare(const Result *result, Entry *other, Entry *pick, double confidence) {
  g_autoptr(GPtrArray) pair = g_ptr_array_new();
  g_ptr_array_add(pair, other);
  g_ptr_array_add(pair, pick);
  g_autoptr(Blocks) blocks = rounds_fit(pair);
  if (!blocks) {
    const Trial *above = result_trial(result, other->trial), *below = result_trial(result, pick->trial);
    return (Ratio){above->time_us / below->time_us, above->time_low_us / below->time_high_us,
                   above->time_high_us / below->time_low_us};
  }
  const Estimate gap = blocks_difference(blocks, 0, 1);
  const double half_width = estimate_reach(gap, (1 - confidence) / 2);
  return (Ratio){exp(gap.estimate), exp(gap.estimate - half_width), exp(gap.estimate + half_width)};
}

static Entry *enter(GPtrArray *entries, const Result *result, int trial) {
  Entry *entry = entry_new(trial, result_trial(result, trial)->time_us);
  g_ptr_array_add(entries, entry);
  return entry;
}

static int rounds_within(double budget_us, const GPtrArray *entries, int least) {
  const double fitting = floor(budget_us / rounds_cost_us(entries));
  return (int)CLAMP(fitting, least, MOST_ROUNDS);
}

static bool measure_speedup(Result *result, double confidence, Rounds *rounds, GError **error) {
  Ratio speedup = {1, 1, 1};
  if (!trials_share_work(result_trial(result, result->pick), result_trial(result, result->baseline))) {
    g_autoptr(GPtrArray) pair = g_ptr_array_new_with_free_func(entry_free);
    Entry *baseline = enter(pair, result, result->baseline), *pick = enter(pair, result, result->pick);
    if (!rounds_take(rounds, pair, rounds_within(SPEEDUP_US, pair, SPEEDUP_ROUNDS_LEAST), error)) return false;
    speedup = compare(result, baseline, pick, confidence);
  }
  result->speedup = speedup.ratio;
  result->speedup_low = speedup.low;
  result->speedup_high = speedup.high;
  return true;
}

/* Adds to `wanted` (of Entry) the pick's neighbours in this parameter that are worth a measurement. */
static void want_neighbours(const Result *result, int parameter, GPtrArray *wanted) {
  g_autoptr(GArray) neighbours = neighbours_find(result, result->pick, parameter);
  const Trial *best = NULL, *worst = NULL;
  for (guint i = 0; i < neighbours->len; i++) {
    const Trial *trial = result_trial(result, g_array_index(neighbours, int, i));
    if (!best || trial->time_us < best->time_us) best = trial;
    if (!worst || trial->time_us > worst->time_us) worst = trial;
  }
  const int baseline_value = point_value(result_trial(result, result->baseline)->point, parameter);
  for (guint i = 0; i < neighbours->len; i++) {
    const int index = g_array_index(neighbours, int, i);
    const Trial *trial = result_trial(result, index);
    if (neighbours->len <= FEW_VALUES || trial == best || trial == worst ||
        point_value(trial->point, parameter) == baseline_value)
      enter(wanted, result, index);
  }
}

static bool measure_effects(Result *result, double confidence, Rounds *rounds, GError **error) {
  const Trial *picked = result_trial(result, result->pick);
  g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(entry_free);
  Entry *pick = enter(wanted, result, result->pick);
  for (int parameter = 0; parameter < (int)picked->point->len; parameter++) want_neighbours(result, parameter, wanted);

  /* The pick runs with as many others as the budget holds, the cheapest first. */
  const double budget_us = EFFECTS_US + CLAMP(EFFECTS_FURTHER_US, EFFECTS_LAUNCHES_LEAST * picked->time_us,
                                              EFFECTS_LAUNCHES_MOST * picked->time_us);
  double round_us = budget_us / FEWEST_ROUNDS - timer_cost_us(picked->time_us);
  g_autoptr(GPtrArray) by_time = g_ptr_array_new();
  g_ptr_array_extend(by_time, wanted, NULL, NULL);
  g_ptr_array_sort(by_time, entry_compare_times);
  g_autoptr(GPtrArray) running = g_ptr_array_new();
  g_ptr_array_add(running, pick);
  FOR_EACH (Entry, entry, by_time) {
    if (trials_share_work(result_trial(result, entry->trial), picked) || entry->time_us > HOPELESS * pick->time_us)
      continue;
    round_us -= timer_cost_us(entry->time_us);
    if (round_us >= 0) g_ptr_array_add(running, entry);
  }
  if (running->len > 1 && !rounds_take(rounds, running, rounds_within(budget_us, running, FEWEST_ROUNDS), error))
    return false;

  FOR_EACH (Entry, entry, wanted) {
    if (entry == pick) continue;
    const Trial *trial = result_trial(result, entry->trial);
    const Ratio ratio = trials_share_work(trial, picked) ? (Ratio){1, 1, 1} : compare(result, entry, pick, confidence);
    *(Effect *)record_append(result->effects, &effect_schema) =
        (Effect){neighbour_parameter(picked->point, trial->point), entry->trial, ratio.ratio, ratio.low, ratio.high};
  }
  return true;
}

bool verdict_measure(Result *result, const Timing *timing, uint64_t seed, const Sampler *sampler, GError **error) {
  g_auto(Rounds) rounds = rounds_begin(sampler, ~seed);
  g_ptr_array_set_size(result->effects, 0);
  return result->pick < 0 || (measure_speedup(result, timing->confidence, &rounds, error) &&
                              measure_effects(result, timing->confidence, &rounds, error));
}
