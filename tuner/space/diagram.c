/* A group's valid points as paths through a layered graph, which counts, tests and samples them exactly. */
#include "model/trial.h"
#include "space/group.h"

/* Past this much memory, prefixes are still compared with the known ones but no longer remembered. */
enum { MOST_KEY_BYTES = 32 << 20, KEY_OVERHEAD_BYTES = 32 };
/* Intervals cost far more than a try. A layer at which so many in a row have dropped nothing takes only one in a
 * stride, until one does. The stride is prime, so that it does not keep meeting the same value. */
enum { MOST_IDLE_INTERVALS = 256, IDLE_STRIDE = 37 };
/* The states that a layer remembers by their edges, so that a new one with the same edges is not stored. */
enum { RECENT_STATES = 256 };

/* All that the layers from some depth on can tell about the ones before. */
typedef struct {
  int state;
  guint count;
  bool faulty;
  Value values[];
} Key;

typedef struct {
  GPtrArray *parts; /* of Expr: the bound pieces of the constraints that are still open */
  GHashTable *known;
  Key *key;
  int idle; /* the values since intervals last dropped one */
  int recent[RECENT_STATES];
} Memory;

typedef struct {
  Group *group;
  Value *environment;
  Memory *memories; /* one for each layer */
  int tries_left;   /* negative once it has given up */
  int tries_per_interval;
  size_t key_bytes;
} Build;

static uint64_t mix(uint64_t hash, int64_t integer) {
  hash = (hash ^ (uint64_t)integer) * 0x9e3779b97f4a7c15; /* 2^64 over the golden ratio */
  return hash ^ hash >> 32;
}

static guint key_hash(const void *data) {
  const Key *key = data;
  uint64_t hash = key->faulty;
  for (guint i = 0; i < key->count; i++) hash = mix(hash, key->values[i].integer);
  return (guint)hash;
}

static gboolean key_equal(const void *first, const void *second) {
  const Key *a = first, *b = second;
  for (guint i = 0; i < a->count; i++)
    if (a->values[i].kind != b->values[i].kind || a->values[i].integer != b->values[i].integer) return false;
  return a->faulty == b->faulty;
}

static size_t key_size(const Memory *memory) {
  return sizeof(Key) + memory->parts->len * sizeof(Value);
}

static Memory *memories_new(const Group *group, const Value *environment, int slots) {
  g_autofree bool *bound = g_new(bool, slots);
  for (int slot = 0; slot < slots; slot++) bound[slot] = environment[slot].kind != VALUE_UNBOUND;
  g_autoptr(GHashTable) open = g_hash_table_new(NULL, NULL);
  Memory *memories = g_new0(Memory, group->layers->len);
  FOR_EACH (const Layer, layer, group->layers) {
    Memory *memory = &memories[layer_index];
    memory->parts = g_ptr_array_new_with_free_func((GDestroyNotify)expr_unref);
    FOR_EACH (const Expr, constraint, group->constraints)
      if (g_hash_table_contains(open, constraint)) expr_add_parts(constraint, bound, memory->parts);
    memory->known = g_hash_table_new_full(key_hash, key_equal, g_free, NULL);
    memory->key = g_malloc0(key_size(memory));
    memory->key->count = memory->parts->len;

    bound[layer->parameter] = true;
    FOR_EACH (Expr, constraint, layer->open) g_hash_table_add(open, constraint);
    FOR_EACH (Expr, constraint, layer->finished) g_hash_table_remove(open, constraint);
  }
  return memories;
}

/* False when a part has no one value, so that the prefix is like no other. */
static bool make_key(Memory *memory, const Value *environment, bool faulty) {
  memory->key->faulty = faulty;
  FOR_EACH (const Expr, part, memory->parts)
    if (!expr_evaluate(part, environment, &memory->key->values[part_index], NULL)) return false;
  return true;
}

static guint start_of(const Layer *layer, int state) {
  return g_array_index(layer->starts, guint, state);
}

static const Edge *edge_at(const Layer *layer, guint index) {
  return &g_array_index(layer->edges, Edge, index);
}

static double points_from(const Group *group, guint depth, int state) {
  if (state == STATE_DEAD) return 0;
  if (depth == group->layers->len) return 1;
  const Layer *layer = group_layer(group, depth);
  return edge_at(layer, start_of(layer, state + 1) - 1)->through;
}

/* A layer has one state under construction at a time: that of the edges after the last start. */
static bool has_open_edges(const Layer *layer) {
  return layer->edges->len > start_of(layer, (int)layer->starts->len - 1);
}

static void add_edge(Group *group, guint depth, int value, int next) {
  Layer *layer = group_layer(group, depth);
  const double before = has_open_edges(layer) ? edge_at(layer, layer->edges->len - 1)->through : 0;
  const Edge edge = {before + points_from(group, depth + 1, next), value, next};
  g_array_append_val(layer->edges, edge);
}

static int close_state(Layer *layer) {
  if (!has_open_edges(layer)) return STATE_DEAD;
  g_array_append_val(layer->starts, layer->edges->len);
  return (int)layer->starts->len - 2;
}

/* Closes the open state, or drops it for a recent one with the same edges. */
static int merge_state(Layer *layer, Memory *memory) {
  if (!has_open_edges(layer)) return STATE_DEAD;
  const int open = (int)layer->starts->len - 1;
  const guint start = start_of(layer, open), count = layer->edges->len - start;
  uint64_t hash = count;
  for (guint i = start; i < layer->edges->len; i++)
    hash = mix(mix(hash, edge_at(layer, i)->value), edge_at(layer, i)->next);
  int *twin = &memory->recent[hash % RECENT_STATES];
  bool same = *twin < open && start_of(layer, *twin + 1) - start_of(layer, *twin) == count;
  for (guint i = 0; same && i < count; i++) {
    const Edge *old = edge_at(layer, start_of(layer, *twin) + i), *fresh = edge_at(layer, start + i);
    same = old->value == fresh->value && old->next == fresh->next;
  }
  if (same)
    g_array_set_size(layer->edges, start);
  else
    *twin = close_state(layer);
  return *twin;
}

static bool is_worth_following(Build *build, const Layer *layer, Memory *memory) {
  if (!layer->open->len || (++memory->idle > MOST_IDLE_INTERVALS && memory->idle % IDLE_STRIDE)) return true;
  build->tries_left -= build->tries_per_interval * (int)layer->open->len;
  if (group_may_complete(build->group, layer, build->environment)) return true;
  memory->idle = 0;
  return false;
}

static int build_state(Build *build, guint depth, bool faulty) {
  Group *group = build->group;
  if (depth == group->layers->len) {
    if (faulty) group_keep_fault(group, build->environment);
    if (group_is_refused(group)) build->tries_left = -1;
    return faulty ? STATE_DEAD : 0;
  }
  Memory *memory = &build->memories[depth];
  const bool keyed = make_key(memory, build->environment, faulty);
  const Key *known = keyed ? g_hash_table_lookup(memory->known, memory->key) : NULL;
  if (known) return known->state;

  Layer *layer = group_layer(group, depth);
  for (int value = layer->first; value < layer->end && --build->tries_left >= 0; value++) {
    bool now_faulty = faulty;
    if (!layer_bind(layer, value, build->environment, &now_faulty) || !is_worth_following(build, layer, memory))
      continue;
    const int next = build_state(build, depth + 1, now_faulty);
    if (next != STATE_DEAD) add_edge(group, depth, value, next);
  }
  build->environment[layer->parameter] = (Value){0};

  memory->key->state = merge_state(layer, memory);
  if (keyed && build->key_bytes < MOST_KEY_BYTES) {
    build->key_bytes += key_size(memory) + KEY_OVERHEAD_BYTES;
    g_hash_table_add(memory->known, g_memdup2(memory->key, key_size(memory)));
  }
  return memory->key->state;
}

void diagram_build(Group *group, Value *environment, int slots, int most_tries) {
  double combinations = 1;
  FOR_EACH (const Layer, layer, group->layers) combinations *= layer->end - layer->first;
  Build build = {.group = group,
                 .environment = environment,
                 .memories = memories_new(group, environment, slots),
                 .tries_left = most_tries,
                 .tries_per_interval = 2 * combinations <= most_tries ? 0 : TRIES_PER_INTERVAL};
  group->valid = points_from(group, 0, build_state(&build, 0, false));
  group->exact = build.tries_left >= 0;
  FOR_EACH (Layer, layer, group->layers) {
    g_ptr_array_unref(build.memories[layer_index].parts);
    g_hash_table_unref(build.memories[layer_index].known);
    g_free(build.memories[layer_index].key);
    if (group->exact) continue;
    g_free(g_array_steal(layer->edges, NULL));
    g_free(g_array_steal(layer->starts, NULL));
    g_array_set_size(layer->starts, 1);
  }
  g_free(build.memories);
}

/* `points` are in order, and agree before `depth`. */
static int state_of_points(Group *group, guint depth, GArray *const *points, guint count) {
  if (depth == group->layers->len) return count ? 0 : STATE_DEAD;
  for (guint first = 0, end = 0; first < count; first = end) {
    const int value = g_array_index(points[first], int, depth);
    while (end < count && g_array_index(points[end], int, depth) == value) end++;
    add_edge(group, depth, value, state_of_points(group, depth + 1, points + first, end - first));
  }
  return close_state(group_layer(group, depth));
}

static int compare_points(const void *a, const void *b) {
  return point_compare(*(GArray *const *)a, *(GArray *const *)b);
}

void diagram_from_points(Group *group, const GPtrArray *points) {
  g_autoptr(GPtrArray) sorted = g_ptr_array_new();
  g_ptr_array_extend(sorted, (GPtrArray *)points, NULL, NULL);
  g_ptr_array_sort(sorted, compare_points);
  group->valid = points_from(group, 0, state_of_points(group, 0, (GArray *const *)sorted->pdata, sorted->len));
  group->exact = true;
}

/* The first edge of the state that has at least this value and more than so many points through it, or NULL. */
static const Edge *find_edge(const Layer *layer, int state, int value, double points) {
  const guint end = start_of(layer, state + 1);
  guint low = start_of(layer, state), high = end;
  while (low < high) {
    const guint middle = low + (high - low) / 2;
    if (edge_at(layer, middle)->value >= value && edge_at(layer, middle)->through > points)
      high = middle;
    else
      low = middle + 1;
  }
  return low < end ? edge_at(layer, low) : NULL;
}

const Edge *diagram_edge(const Layer *layer, int state, int value) {
  return find_edge(layer, state, value, 0);
}

bool diagram_contains(const Group *group, const int *point) {
  if (group->valid == 0) return false;
  int state = 0;
  FOR_EACH (const Layer, layer, group->layers) {
    const Edge *edge = diagram_edge(layer, state, point[layer->parameter]);
    if (!edge || edge->value != point[layer->parameter]) return false;
    state = edge->next;
  }
  return true;
}

void diagram_sample(const Group *group, gsl_rng *random, int *point) {
  int state = 0;
  FOR_EACH (const Layer, layer, group->layers) {
    const Edge *edge = find_edge(layer, state, 0, gsl_rng_uniform(random) * points_from(group, layer_index, state));
    point[layer->parameter] = edge->value;
    state = edge->next;
  }
}
