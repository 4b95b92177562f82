#include "search/guide.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "model/trial.h"
#include "search/surrogate.h"

enum {
  FIRST_RESULTS = 8, /* random points before the model has a say */
  KEPT_BEST = 64,
  KEPT_LATEST = 64,
  LISTED = 8192,
  SAMPLED = 2048,
  TRIES = 8 * BATCH,
};

static const double WEIGHTS[TRAIT_KINDS] = {0.15, 0.075, 0.3, 0.075, 0.03};

struct Guide {
  Space *space;
  const History *history;
  gsl_rng *random;
  GArray *traits;
  Surrogate *surrogate;
  GPtrArray *rows;        /* of Visit */
  guint followed;         /* how many of the history's visits have been seen */
  GPtrArray *batches;     /* of Batch */
  GHashTable *candidates; /* the batches' points */
};

Guide *guide_new(Space *space, const History *history, gsl_rng *random) {
  Guide *guide = g_new(Guide, 1);
  *guide = (Guide){.space = space,
                   .history = history,
                   .random = random,
                   .traits = traits_new(space),
                   .rows = g_ptr_array_new(),
                   .batches = g_ptr_array_new_with_free_func((GDestroyNotify)batch_free),
                   .candidates = g_hash_table_new_full(point_hash, point_equal, (GDestroyNotify)g_array_unref, NULL)};
  for (guint t = 0; t < guide->traits->len; t++) {
    Trait *trait = &g_array_index(guide->traits, Trait, t);
    trait->weight = WEIGHTS[trait->kind];
  }
  return guide;
}

void guide_free(Guide *guide) {
  g_hash_table_unref(guide->candidates);
  g_ptr_array_unref(guide->batches);
  g_ptr_array_unref(guide->rows);
  g_clear_pointer(&guide->surrogate, surrogate_free);
  g_array_unref(guide->traits);
  g_free(guide);
}

static void add_row(Guide *guide, Visit *visit) {
  if (g_ptr_array_find(guide->rows, visit, NULL)) return;
  g_ptr_array_add(guide->rows, visit);
  surrogate_add_row(guide->surrogate, (const void *)visit->point->data);
}

static void add_candidate(Guide *guide, const int *point) {
  if (history_has(guide->history, point)) return;
  if (!g_hash_table_add(guide->candidates, point_new(point, guide->history->dimensions))) return;
  Batch *batch = guide->batches->len ? g_ptr_array_index(guide->batches, guide->batches->len - 1) : NULL;
  if (!batch || batch->count == BATCH || batch->rows > 0)
    g_ptr_array_add(guide->batches, batch = batch_new(guide->surrogate));
  batch_add(batch, guide->surrogate, point);
}

static void add_neighbours(Guide *guide, int *point) {
  const History *history = guide->history;
  const guint goal = g_hash_table_size(guide->candidates) + BATCH;
  for (int i = 0; i < TRIES && g_hash_table_size(guide->candidates) < goal; i++) {
    const guint rank = gsl_ran_geometric(guide->random, 0.3) - 1;
    const Visit *parent = g_ptr_array_index(history->ranked, rank % history->ranked->len);
    memcpy(point, parent->point->data, sizeof(int) * history->dimensions);
    for (guint changes = gsl_ran_geometric(guide->random, 0.5); changes > 0; changes--) {
      const guint parameter = gsl_rng_uniform_int(guide->random, history->dimensions);
      const Axis *axis = g_ptr_array_index(space_parameters(guide->space), parameter);
      point[parameter] = (int)gsl_rng_uniform_int(guide->random, axis->count);
    }
    if (space_contains(guide->space, point)) add_candidate(guide, point);
  }
}

static void rebuild(Guide *guide, int *point) {
  const History *history = guide->history;
  g_clear_pointer(&guide->surrogate, surrogate_free);
  guide->surrogate = surrogate_new(guide->traits, history->dimensions);
  g_ptr_array_set_size(guide->rows, 0);
  g_ptr_array_set_size(guide->batches, 0);
  g_hash_table_remove_all(guide->candidates);
  for (guint i = 0; i < MIN(history->ranked->len, KEPT_BEST); i++)
    add_row(guide, g_ptr_array_index(history->ranked, i));
  guide->followed = history->visits->len - MIN(history->visits->len, KEPT_LATEST);
  if (space_valid(guide->space) <= LISTED) {
    g_autoptr(Walk) walk = space_walk(guide->space);
    for (int i = 0; i < LISTED && walk_next(walk, point); i++) add_candidate(guide, point);
  } else {
    for (int i = 0; i < SAMPLED && space_sample(guide->space, guide->random, point); i++) add_candidate(guide, point);
  }
}

static double set_targets(Guide *guide) {
  double targets[MOST_ROWS];
  double told[MOST_ROWS];
  size_t count = 0;
  FOR_EACH (const Visit, visit, guide->rows) {
    targets[visit_index] = NAN;
    if (!isnan(visit->cost)) told[count++] = targets[visit_index] = log1p(history_rank(guide->history, visit->cost));
  }
  const double mean = gsl_stats_mean(told, 1, count);
  const double spread = fmax(gsl_stats_sd_m(told, 1, count, mean), 1e-9);
  for (guint row = 0; row < guide->rows->len; row++) targets[row] = (targets[row] - mean) / spread;
  surrogate_set_targets(guide->surrogate, targets);
  return -mean / spread;
}

bool guide_propose(Guide *guide, int *point) {
  const History *history = guide->history;
  if (history->ranked->len < FIRST_RESULTS) return false;
  if (!guide->surrogate || guide->rows->len + history->visits->len - guide->followed > MOST_ROWS) rebuild(guide, point);
  while (guide->followed < history->visits->len) add_row(guide, g_ptr_array_index(history->visits, guide->followed++));
  if (space_valid(guide->space) > LISTED) add_neighbours(guide, point);
  const double best = set_targets(guide);
  double most = -1;
  FOR_EACH (Batch, batch, guide->batches) {
    batch_predict(batch, guide->surrogate);
    for (int i = 0; i < batch->count; i++) {
      const double spread = sqrt(fmax(batch->variance[i], 1e-9));
      const double z = (best - batch->mean[i]) / spread;
      const double gain = spread * (z * gsl_cdf_ugaussian_P(z) + gsl_ran_ugaussian_pdf(z));
      const int *candidate = batch->points + (size_t)i * history->dimensions;
      if (gain <= most || history_has(history, candidate)) continue;
      most = gain;
      memcpy(point, candidate, sizeof(int) * history->dimensions);
    }
  }
  return most > -1;
}
