#include "verdict/entrants.h"

#include "stats/quantile.h"
#include "verdict/timer.h"

/* An anchor this far from its epoch's median, in log-time, shows that the card's speed had changed. */
static const double ANCHOR_MOVED = 0.05;
/* A clear loser's fastest sample trails the leader by the margin and this many standard deviations. */
static const double CLEAR_DEVIATIONS = 2.5;
/* The first few give too poor an idea of the noise, and cost little: they are admitted up to this ratio. */
enum { FRONT_RUNNERS = 5 };
static const double FRONT_REACH = 1.1;
/* A card that is warming up, or throttled for a while, can make the best variant look this many times slower. */
static const double NEAR_MISS = 1.6;
/* The quartiles of a difference of two normal samples are 1.9 of their standard deviations apart. Less is generous. */
static const double QUARTILES_PER_DEVIATION = 1.65;

int entry_compare_times(gconstpointer a, gconstpointer b) {
  const Entry *first = *(Entry *const *)a, *second = *(Entry *const *)b;
  return (first->time_us > second->time_us) - (first->time_us < second->time_us);
}

static double quantile_of(GArray *values, double fraction) {
  return stats_quantile((double *)(void *)values->data, values->len, fraction);
}

/* Maps each epoch to an array of its anchors. */
static GHashTable *anchors_by_epoch(const Result *result) {
  GHashTable *epochs = g_hash_table_new_full(g_int_hash, g_int_equal, NULL, (GDestroyNotify)g_array_unref);
  FOR_EACH (Trial, trial, result->trials) {
    if (!(trial->anchor_us > 0)) continue;
    GArray *anchors = g_hash_table_lookup(epochs, &trial->epoch);
    if (!anchors) g_hash_table_insert(epochs, &trial->epoch, anchors = g_array_new(FALSE, FALSE, sizeof(double)));
    g_array_append_val(anchors, trial->anchor_us);
  }
  GHashTableIter each;
  void *anchors = NULL;
  for (g_hash_table_iter_init(&each, epochs); g_hash_table_iter_next(&each, NULL, &anchors);) {
    const double median = quantile_of(anchors, 0.5);
    g_array_append_val(g_array_set_size(anchors, 0), median);
  }
  return epochs;
}

static double usual_anchor_us(GHashTable *epochs, const Trial *trial) {
  const GArray *anchors = g_hash_table_lookup(epochs, &trial->epoch);
  return anchors ? g_array_index(anchors, double, 0) : NAN;
}

/* Puts a trial's times on the scale on which the anchor takes `scale_us`. The anchor's usual time in the epoch is the
 * steadier yardstick, and its time at that moment the more alert one. */
static void place(Entry *entry, const Trial *trial, double usual_us, double scale_us) {
  double steady = scale_us / usual_us, alert = scale_us / trial->anchor_us;
  if (!isfinite(steady)) steady = 1;
  if (!isfinite(alert)) alert = steady;
  const double screen_us = timer_positive(trial->screen_us);
  entry->time_us = screen_us * (fabs(log(alert / steady)) > ANCHOR_MOVED ? alert : steady);
  entry->hope_us = fmin(screen_us, trial->fastest_us) * fmin(steady, alert);
  entry->doubt_us = screen_us * fmax(steady, alert);
}

static bool represents_better(const Result *result, int trial, int holder) {
  if (holder == result->baseline || trial == result->baseline) return trial == result->baseline;
  return point_compare(result_trial(result, trial)->point, result_trial(result, holder)->point) < 0;
}

static void gather(Entrants *entrants, const Result *result) {
  g_autoptr(GHashTable) epochs = anchors_by_epoch(result);
  g_autoptr(GHashTable) works = g_hash_table_new(g_str_hash, g_str_equal);
  const double scale_us = usual_anchor_us(epochs, result_trial(result, result->baseline));
  FOR_EACH (const Trial, trial, result->trials) {
    const int index = (int)trial_index;
    const bool passed = trial->status == STATUS_OK;
    if (index != result->baseline && (isnan(trial->screen_us) || (!passed && trial->fault != FAULT_INEXACT))) continue;
    Entry *entry = passed && trial->work ? g_hash_table_lookup(works, trial->work) : NULL;
    if (!entry) {
      entry = entry_new(index, NAN);
      place(entry, trial, usual_anchor_us(epochs, trial), scale_us);
      g_ptr_array_add(entrants->entries, entry);
      if (passed) g_ptr_array_add(entrants->ranked, entry);
      if (passed && trial->work) g_hash_table_insert(works, trial->work, entry);
    }
    if (represents_better(result, index, entry->trial)) entry->trial = index;
    entrants->of_trial[index] = entry;
  }
}

Entrants *entrants_new(const Result *result) {
  Entrants *entrants = g_new(Entrants, 1);
  *entrants = (Entrants){.entries = g_ptr_array_new_with_free_func(entry_free),
                         .of_trial = g_new0(Entry *, result->trials->len),
                         .ranked = g_ptr_array_new()};
  gather(entrants, result);
  entrants->baseline = entrants->of_trial[result->baseline];
  g_ptr_array_sort(entrants->ranked, entry_compare_times);

  g_autoptr(GArray) spreads = g_array_new(FALSE, FALSE, sizeof(double));
  const Entry *leader = g_ptr_array_index(entrants->ranked, 0);
  double tick_us = TIMER_COARSEST_TICK_US;
  FOR_EACH (const Entry, entry, entrants->ranked) {
    const Trial *trial = result_trial(result, entry->trial);
    if (entry->time_us > NEAR_MISS * leader->time_us) break;
    if (isfinite(trial->spread)) g_array_append_val(spreads, trial->spread);
    tick_us = timer_refine_tick(tick_us, trial->fastest_us);
  }
  /* Rounding alone gives a standard deviation of up to half a tick. */
  entrants->noise = fmax(quantile_of(spreads, 0.75), tick_us / 2 / leader->time_us);
  return entrants;
}

void entrants_free(Entrants *entrants) {
  g_ptr_array_unref(entrants->entries);
  g_ptr_array_unref(entrants->ranked);
  g_free(entrants->of_trial);
  g_free(entrants);
}

static double clear_ratio(double noise, double margin) {
  return (1 + margin) * exp(CLEAR_DEVIATIONS * noise);
}

static double leading_us(const Entrants *entrants) {
  double least_us = INFINITY;
  FOR_EACH (const Entry, entry, entrants->ranked) least_us = fmin(least_us, entry->doubt_us);
  return least_us;
}

GPtrArray *entrants_admit(const Entrants *entrants, double margin) {
  const double leader_us = leading_us(entrants), ratio = clear_ratio(entrants->noise, margin);
  GPtrArray *admitted = g_ptr_array_new();
  FOR_EACH (Entry, entry, entrants->ranked) {
    const double reach = entry_index < FRONT_RUNNERS ? fmax(ratio, FRONT_REACH) : ratio;
    entry->tie = entry->hope_us <= ratio * leader_us;
    if (entry == entrants->baseline || entry->hope_us <= reach * leader_us) g_ptr_array_add(admitted, entry);
  }
  return admitted;
}

/* Takes the entry's one sample out of its log, since the finals may use none that chose the finalists. */
static double take_sample_us(Entry *entry) {
  g_autoptr(GArray) logs = g_steal_pointer(&entry->logs);
  return exp(g_array_index(logs, double, 0));
}

/* Launches in a row can agree while the card's speed wanders. That shows in how the entries' times have changed since
 * screening: this is a generous standard deviation, from the quartiles of those changes. */
static double noise_between_moments(const GPtrArray *heat, const double *times_us) {
  g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(double));
  FOR_EACH (const Entry, entry, heat) {
    const double change = log(times_us[entry_index] / entry->time_us);
    if (!isnan(change)) g_array_append_val(changes, change);
  }
  return (quantile_of(changes, 0.75) - quantile_of(changes, 0.25)) / QUARTILES_PER_DEVIATION;
}

bool entrants_readmit(const Entrants *entrants, GPtrArray *admitted, double margin, double budget_us, Rounds *rounds,
                      GError **error) {
  g_autoptr(GHashTable) in = g_hash_table_new(NULL, NULL);
  FOR_EACH (Entry, entry, admitted) g_hash_table_add(in, entry);
  const double limit_us = NEAR_MISS * leading_us(entrants);
  g_autoptr(GPtrArray) heat = g_ptr_array_new();
  guint pacers = 0; /* the fastest of the admitted run too, and set the pace */
  FOR_EACH (Entry, entry, entrants->ranked) {
    const bool paces = g_hash_table_contains(in, entry);
    if (entry->hope_us > limit_us || (paces && pacers == FRONT_RUNNERS)) continue;
    budget_us -= timer_cost_us(entry->time_us);
    if (budget_us < 0) break;
    pacers += paces;
    g_ptr_array_add(heat, entry);
  }
  if (heat->len == pacers) return true;
  if (!rounds_take(rounds, heat, 1, error)) return false;

  g_autofree double *times_us = g_new(double, heat->len);
  g_autoptr(GArray) paces = g_array_new(FALSE, FALSE, sizeof(double));
  FOR_EACH (Entry, entry, heat) {
    times_us[entry_index] = take_sample_us(entry);
    if (g_hash_table_contains(in, entry) && !isnan(times_us[entry_index]))
      g_array_append_val(paces, times_us[entry_index]);
  }
  const double noise = fmax(entrants->noise, noise_between_moments(heat, times_us));
  const double pace_us = quantile_of(paces, 0.5) * clear_ratio(noise, margin);
  FOR_EACH (Entry, entry, heat) {
    if (!(times_us[entry_index] <= pace_us) || g_hash_table_contains(in, entry)) continue;
    entry->tie = true;
    g_ptr_array_add(admitted, entry);
  }
  return true;
}
