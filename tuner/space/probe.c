/* Groups that are too large for a diagram. */
#include "space/group.h"

#include <math.h>

/* A probe binds each layer to a random one of the values that are still possible. The product of their numbers is an
 * unbiased estimate of the valid points (Knuth, 1975). Probing ends when so many have ended in a valid point. */
enum { MOST_SEEDS = 8192 };
/* An estimate of 0 leaves nothing to tune, so the first valid point is given so many times the tries. */
enum { EMPTY_PATIENCE = 4 };
/* A sample is the first valid one of so many blind draws; failing that, a seed after so many moves a layer. */
enum { BLIND_DRAWS = 16, MOVES_PER_LAYER = 2 };

static void unbind(const Group *group, Value *environment) {
  FOR_EACH (const Layer, layer, group->layers) environment[layer->parameter] = (Value){0};
}

/* The probe's weight, or 0 at a dead end. */
static double probe(Group *group, gsl_rng *random, Value *environment, int *seed, int64_t *tries) {
  double weight = 1;
  bool faulty = false;
  FOR_EACH (const Layer, layer, group->layers) {
    unsigned long possible = 0;
    seed[layer_index] = layer->first;
    for (int value = layer->first; value < layer->end; value++)
      if (layer_bind(layer, value, environment, &(bool){0}) && group_may_complete(group, layer, environment) &&
          gsl_rng_uniform_int(random, ++possible) == 0)
        seed[layer_index] = value;
    *tries += (int64_t)(layer->end - layer->first) * (1 + TRIES_PER_INTERVAL * layer->open->len);
    if (possible == 0) return 0;
    weight *= (double)possible;
    layer_bind(layer, seed[layer_index], environment, &faulty);
  }
  if (faulty) group_keep_fault(group, environment);
  return faulty ? 0 : weight;
}

void probe_estimate(Group *group, Value *environment, int most_tries) {
  gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937); /* with its default seed, so that a count never changes */
  g_autofree int *seed = g_new(int, group->layers->len);
  double total = 0;
  int probes = 0;
  for (int64_t tries = 0; tries < (total > 0 ? 1 : EMPTY_PATIENCE) * (int64_t)most_tries &&
                          group->seed_weights->len < MOST_SEEDS && !group_is_refused(group);
       probes++) {
    const double weight = probe(group, random, environment, seed, &tries);
    unbind(group, environment);
    if (weight == 0) continue;
    total += weight;
    g_array_append_vals(group->seeds, seed, group->layers->len);
    g_array_append_val(group->seed_weights, total);
  }
  group->valid = ceil(total / probes);
  gsl_rng_free(random);
}

static bool probe_contains(const Group *group, const int *point, Value *environment) {
  FOR_EACH (const Layer, layer, group->layers)
    environment[layer->parameter] = layer->axis->values[point[layer->parameter]];
  bool faulty = false;
  const bool holds = constraints_allow(group->constraints, environment, &faulty) && !faulty;
  unbind(group, environment);
  return holds;
}

static int random_value(const Layer *layer, gsl_rng *random) {
  return layer->first + (int)gsl_rng_uniform_int(random, layer->end - layer->first);
}

static const int *random_seed(const Group *group, gsl_rng *random) {
  const double *sums = &g_array_index(group->seed_weights, double, 0);
  size_t low = 0, high = group->seed_weights->len - 1;
  const double drawn = gsl_rng_uniform(random) * sums[high];
  while (low < high) {
    const size_t middle = (low + high) / 2;
    if (sums[middle] > drawn)
      high = middle;
    else
      low = middle + 1;
  }
  return &g_array_index(group->seeds, int, low * group->layers->len);
}

void probe_sample(const Group *group, gsl_rng *random, int *point, Value *environment) {
  for (int draw = 0; draw < BLIND_DRAWS; draw++) {
    FOR_EACH (const Layer, layer, group->layers) point[layer->parameter] = random_value(layer, random);
    if (probe_contains(group, point, environment)) return;
  }
  const int *seed = random_seed(group, random);
  FOR_EACH (const Layer, layer, group->layers) point[layer->parameter] = seed[layer_index];
  for (guint move = 0; move < MOVES_PER_LAYER * group->layers->len; move++) {
    const Layer *layer = group_layer(group, move % group->layers->len);
    const int before = point[layer->parameter];
    point[layer->parameter] = random_value(layer, random);
    if (!probe_contains(group, point, environment)) point[layer->parameter] = before;
  }
}

static bool completes(const Group *group, guint depth, int value, Value *environment, int *tries_left) {
  const Layer *layer = group_layer(group, depth);
  bool faulty = false, found = false;
  if (layer_bind(layer, value, environment, &faulty) && !faulty && group_may_complete(group, layer, environment)) {
    found = depth + 1 == group->layers->len;
    const Layer *next = found ? layer : group_layer(group, depth + 1);
    for (int other = next->first; !found && other < next->end && --*tries_left >= 0; other++)
      found = completes(group, depth + 1, other, environment, tries_left);
  }
  environment[layer->parameter] = (Value){0};
  return found;
}

bool probe_completes(const Group *group, guint depth, int value, Value *environment) {
  return completes(group, depth, value, environment, &(int){MOST_TRIES});
}

bool probe_finds_first(const Group *group, Value *environment, int most_tries) {
  const Layer *layer = group_layer(group, 0);
  for (int value = layer->first; value < layer->end && --most_tries >= 0; value++)
    if (completes(group, 0, value, environment, &most_tries)) return true;
  return false;
}
