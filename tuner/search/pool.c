#include "search/pool.h"

#include <gsl/gsl_randist.h>
#include <string.h>

#include "model/trial.h"

enum {
  MOST_LISTED = 8192, /* a proposal among so many takes about a millisecond */
  SAMPLES = 2048,
  NEIGHBOUR_TRIES = 8 * BATCH, /* constraints turn most neighbours down in some spaces */
};
/* A neighbour's parent is the best point with this chance, else the next with the same, and so on. */
static const double PARENT_CHANCE = 0.3;
/* After each change to the parent, the chance that it was the last. */
static const double LAST_CHANGE_CHANCE = 0.5;

static void add(Pool *pool, const int *point) {
  if (history_has(pool->history, point)) return;
  if (!g_hash_table_add(pool->points, point_new(point, pool->history->dimensions))) return;
  Batch *batch = pool->batches->len ? g_ptr_array_index(pool->batches, pool->batches->len - 1) : NULL;
  if (!batch || batch->count == BATCH || batch->rows > 0) {
    batch = batch_new(pool->surrogate);
    g_ptr_array_add(pool->batches, batch);
  }
  batch_add(batch, pool->surrogate, point);
}

Pool *pool_new(Space *space, const History *history, const Surrogate *surrogate, gsl_rng *random) {
  Pool *pool = g_new(Pool, 1);
  *pool = (Pool){.space = space,
                 .history = history,
                 .surrogate = surrogate,
                 .random = random,
                 .whole = space_valid_is_exact(space) && space_valid(space) <= MOST_LISTED,
                 .batches = g_ptr_array_new_with_free_func((GDestroyNotify)batch_free),
                 .points = g_hash_table_new_full(point_hash, point_equal, (GDestroyNotify)g_array_unref, NULL)};
  g_autofree int *point = g_new(int, history->dimensions);
  if (pool->whole) {
    g_autoptr(Walk) walk = space_walk(space);
    while (walk_next(walk, point)) add(pool, point);
  } else {
    for (int i = 0; i < SAMPLES && space_sample(space, random, point); i++) add(pool, point);
  }
  return pool;
}

void pool_free(Pool *pool) {
  g_ptr_array_unref(pool->batches);
  g_hash_table_unref(pool->points);
  g_free(pool);
}

/* Moves one parameter along its list, by a step whose logarithm is uniform: near values are likely, and any may come.
 * Some parameter must have two values. */
static void change(const Pool *pool, int *point) {
  const GPtrArray *parameters = space_parameters(pool->space);
  gulong parameter;
  int count;
  do {
    parameter = gsl_rng_uniform_int(pool->random, parameters->len);
    count = ((const Axis *)g_ptr_array_index(parameters, parameter))->count;
  } while (count == 1);
  const int step = (int)pow(count, gsl_rng_uniform(pool->random));
  point[parameter] = (point[parameter] + (gsl_ran_bernoulli(pool->random, 0.5) ? step : count - step)) % count;
}

void pool_add_neighbours(Pool *pool) {
  const History *history = pool->history;
  if (pool->whole || history->ranked->len == 0) return;
  g_autofree int *point = g_new(int, history->dimensions);
  const guint goal = g_hash_table_size(pool->points) + BATCH;
  for (int i = 0; i < NEIGHBOUR_TRIES && g_hash_table_size(pool->points) < goal; i++) {
    const guint rank = (gsl_ran_geometric(pool->random, PARENT_CHANCE) - 1) % history->ranked->len;
    const Visit *parent = g_ptr_array_index(history->ranked, rank);
    memcpy(point, parent->point->data, sizeof(int) * history->dimensions);
    for (guint left = gsl_ran_geometric(pool->random, LAST_CHANGE_CHANCE); left > 0; left--) change(pool, point);
    if (space_contains(pool->space, point)) add(pool, point);
  }
}
