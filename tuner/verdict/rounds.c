#include "verdict/rounds.h"

#include <gsl/gsl_randist.h>

#include "verdict/timer.h"

/* Rounds are joined into calls of about this length, beside which a call's fixed cost is small. */
static const double CALL_US = 20000;

Entry *entry_new(int trial, double time_us) {
  Entry *entry = g_new(Entry, 1);
  *entry = (Entry){.trial = trial, .time_us = time_us, .tick_us = TIMER_COARSEST_TICK_US};
  return entry;
}

void entry_free(void *entry) {
  g_clear_pointer(&((Entry *)entry)->logs, g_array_unref);
  g_free(entry);
}

Rounds rounds_begin(const Sampler *sampler, uint64_t seed) {
  Rounds rounds = {.sampler = sampler, .random = gsl_rng_alloc(gsl_rng_mt19937)};
  gsl_rng_set(rounds.random, seed);
  return rounds;
}

void rounds_end(Rounds *rounds) {
  gsl_rng_free(rounds->random);
}

double rounds_cost_us(const GPtrArray *entries) {
  double cost_us = 0;
  FOR_EACH (const Entry, entry, entries) cost_us += timer_cost_us(entry->time_us);
  return cost_us;
}

static void record(Rounds *rounds, Entry *entry, double time_us) {
  const double value = isnan(time_us) ? NAN : log(timer_positive(time_us));
  if (!entry->logs) entry->logs = g_array_new(FALSE, FALSE, sizeof(double));
  g_array_append_val(entry->logs, value);
  if (isnan(time_us)) {
    rounds->dry = true;
  } else {
    rounds->spent_us += timer_cost_us(time_us);
    rounds->launches++;
    entry->tick_us = timer_refine_tick(entry->tick_us, time_us);
  }
}

static bool take_in_one_call(Rounds *rounds, const GPtrArray *entries, int count, GError **error) {
  const guint total = entries->len * (guint)count;
  g_autofree Entry **order = g_new(Entry *, total);
  g_autofree int *trials = g_new(int, total);
  g_autofree double *times_us = g_new(double, total);
  for (guint i = 0; i < total; i++) order[i] = g_ptr_array_index(entries, i % entries->len);
  for (guint i = 0; i < total; i += entries->len)
    gsl_ran_shuffle(rounds->random, order + i, entries->len, sizeof(Entry *));
  for (guint i = 0; i < total; i++) trials[i] = order[i]->trial;
  if (!rounds->sampler->sample(rounds->sampler->context, trials, (int)total, times_us, error)) return false;
  for (guint i = 0; i < total; i++) record(rounds, order[i], times_us[i]);
  return true;
}

bool rounds_take(Rounds *rounds, const GPtrArray *entries, int count, GError **error) {
  const int per_call = (int)ceil(CALL_US / rounds_cost_us(entries));
  rounds->dry = false;
  for (int taken = 0; taken < count && !rounds->dry; taken += per_call)
    if (!take_in_one_call(rounds, entries, MIN(per_call, count - taken), error)) return false;
  return true;
}

/* How many rounds all these entries have completed. */
static int rounds_complete(const GPtrArray *entries) {
  guint complete = G_MAXINT;
  FOR_EACH (const Entry, entry, entries) {
    guint length = 0;
    while (entry->logs && length < entry->logs->len && !isnan(g_array_index(entry->logs, double, length))) length++;
    complete = MIN(complete, length);
  }
  return (int)complete;
}

Blocks *rounds_fit(const GPtrArray *entries) {
  const int complete = rounds_complete(entries);
  if (complete < FEWEST_ROUNDS) return NULL;
  g_autofree const double **rows = g_new(const double *, entries->len);
  double least_us = INFINITY, tick_us = INFINITY;
  FOR_EACH (const Entry, entry, entries) {
    rows[entry_index] = &g_array_index(entry->logs, double, 0);
    least_us = fmin(least_us, entry->time_us);
    tick_us = fmin(tick_us, entry->tick_us);
  }
  return blocks_fit(rows, (int)entries->len, complete, tick_us / least_us);
}
