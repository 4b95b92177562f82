#include "space/product.h"

/* A hundred times an ordinary constraint's, so that only those which loop at each point are rationed. */
enum { FREE_STEPS = 10000, MOST_COSTLY_STEPS = 100000000 };
/* A sketch takes a few milliseconds a group. What the constraints remove from an estimated space is itself an estimate,
 * and gets a part of the tries. */
enum { SKETCH_TRIES = 1 << 14, ROUGH_PART = 16 };

static Space *allocate(const Sweep *sweep, const GPtrArray *parameters, int slots) {
  Space *space = g_new0(Space, 1);
  space->sweep = sweep;
  space->parameters = parameters;
  space->slots = slots;
  space->environment = g_new0(Value, slots);
  space->intervals = g_rc_box_alloc0(slots * sizeof(Interval));
  space->groups = g_ptr_array_new_with_free_func(group_unref);
  return space;
}

void space_free(Space *space) {
  if (!space) return;
  g_ptr_array_unref(space->groups);
  g_free(space->environment);
  g_rc_box_release(space->intervals);
  g_clear_pointer(&space->counts, g_hash_table_unref);
  g_free(space->left);
  g_free(space);
}

static Interval interval_of(const Axis *axis) {
  Interval interval = {0};
  for (int i = 0; i < axis->count; i++) {
    const Value value = axis->values[i];
    if (!value_is_number(value)) return (Interval){0};
    if (i == 0 || value_order(value, interval.low) < 0) interval.low = value;
    if (i == 0 || value_order(value, interval.high) > 0) interval.high = value;
  }
  return interval;
}

static Expr *constraint_at(const Space *space, guint index) {
  return ((const Formula *)g_ptr_array_index(space->sweep->constraints, index))->expr;
}

static int leader_of(int *leaders, int parameter) {
  while (leaders[parameter] != parameter) parameter = leaders[parameter] = leaders[leaders[parameter]];
  return parameter;
}

/* Joins the unbound parameters that the constraint reads under the first of them, which it returns; -1 for none. */
static int tie(const Space *space, const Expr *constraint, int *leaders) {
  int first = -1;
  for (int parameter = 0; parameter < (int)space->parameters->len; parameter++) {
    if (space->environment[parameter].kind != VALUE_UNBOUND || !expr_uses(constraint, parameter)) continue;
    if (first < 0) first = parameter;
    leaders[leader_of(leaders, parameter)] = leader_of(leaders, first);
  }
  return first;
}

static Group *add_group(Space *space) {
  Group *group = group_new(space->intervals);
  g_ptr_array_add(space->groups, group);
  return group;
}

/* The first group has no layers. It holds the constraints that read no parameter with a choice. */
static void form_groups(Space *space, const int *fixed, guint constraints) {
  const guint dimensions = space->parameters->len;
  g_autofree int *leaders = g_new(int, dimensions);
  g_autofree int *homes = g_new(int, constraints);
  g_autofree Group **groups = g_new0(Group *, dimensions);
  for (guint parameter = 0; parameter < dimensions; parameter++) leaders[parameter] = (int)parameter;
  for (guint i = 0; i < constraints; i++) homes[i] = tie(space, constraint_at(space, i), leaders);

  Group *settled = add_group(space);
  FOR_EACH (const Axis, axis, space->parameters) {
    Group **group = &groups[leader_of(leaders, (int)axis_index)];
    if (!*group) *group = add_group(space);
    group_add_layer(*group, (int)axis_index, axis, fixed ? fixed[axis_index] : -1);
  }
  for (guint i = 0; i < constraints; i++)
    group_add_constraint(homes[i] < 0 ? settled : groups[leader_of(leaders, homes[i])], constraint_at(space, i));
}

static Value *environment_copy(const Space *space, Value *copy) {
  return memcpy(copy, space->environment, space->slots * sizeof(Value));
}

static void count_group(const Space *space, Group *group) {
  Value *environment = environment_copy(space, g_newa(Value, space->slots));
  if (group->layers->len == 0) {
    group->exact = true;
    if (constraints_allow(group->constraints, environment, &(bool){0})) {
      group_keep_fault(group, environment);
      group->valid = !group->fault;
    }
    return;
  }
  if (space->effort.sketch) {
    diagram_build(group, environment, space->slots, SKETCH_TRIES);
    if (group->exact || group_is_refused(group)) return;
    group->valid = 1;
    if (probe_finds_first(group, environment, SKETCH_TRIES)) return;
  }
  diagram_build(group, environment, space->slots, space->effort.tries);
  if (!group->exact && !group_is_refused(group)) probe_estimate(group, environment, space->effort.tries);
}

/* A space whose groups are not yet counted, for the sweep's first `constraints`. `fixed` and `sibling` may be NULL. */
static Space *outline(const Sweep *sweep, const Value *size, const int *fixed, guint constraints, const Space *sibling,
                      Effort effort) {
  Space *space = allocate(sweep, sweep->parameters, sweep_slots(sweep));
  space->effort = effort;
  space->counts =
      sibling ? g_hash_table_ref(sibling->counts) : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  for (guint i = 0; i < sweep->problem->len; i++) space->environment[sweep->parameters->len + i] = size[i];
  FOR_EACH (const Axis, axis, sweep->parameters) {
    const int only = axis->count == 1 ? 0 : fixed ? fixed[axis_index] : -1;
    if (only >= 0) space->environment[axis_index] = axis->values[only];
    space->intervals[axis_index] = sibling ? sibling->intervals[axis_index] : interval_of(axis);
  }
  form_groups(space, fixed, constraints);
  return space;
}

/* Counts the group at this index, or puts the sibling's equal in its place. */
static Group *settle_group(Space *space, guint index, const Space *sibling, bool strict) {
  Group *group = space->groups->pdata[index];
  g_autofree char *key = group_key(group, space->environment, space->slots);
  for (guint i = 0; sibling && i < sibling->groups->len; i++) {
    Group *other = sibling->groups->pdata[i];
    if (g_strcmp0(other->key, key) != 0) continue;
    group_unref(group);
    return space->groups->pdata[index] = g_rc_box_acquire(other);
  }
  group->strict = strict;
  count_group(space, group);
  if (!group->fault) group->key = g_steal_pointer(&key);
  return group;
}

static void count_groups(Space *space, const Space *sibling, bool strict) {
  space->valid = 1;
  space->exact = true;
  for (guint i = 0; i < space->groups->len; i++) {
    const Group *group = settle_group(space, i, sibling, strict);
    space->valid *= group->valid;
    space->exact &= group->exact;
    if (group->valid == 0 && !group->fault) { /* it excludes every point, so that no fault of another matters */
      space->exact = group->exact;
      FOR_EACH (Group, other, space->groups) g_clear_error(&other->fault);
      break;
    }
  }
}

Space *space_build(const Sweep *sweep, const Value *size, const Space *sibling, Effort effort, GError **error) {
  g_autoptr(Space) space = outline(sweep, size, NULL, sweep->constraints->len, sibling, effort);
  Ration ration = {FREE_STEPS, effort.costly_steps, "it takes too many steps to evaluate for every combination"};
  expr_ration_begin(&ration);
  count_groups(space, sibling, true);
  expr_ration_end();
  FOR_EACH (Group, group, space->groups)
    if (group->fault) {
      g_propagate_error(error, g_steal_pointer(&group->fault));
      return NULL;
    }
  return g_steal_pointer(&space);
}

Space *space_narrow(const Space *whole, const int *fixed) {
  Space *space = outline(whole->sweep, space_size(whole), fixed, whole->sweep->constraints->len, whole, whole->effort);
  count_groups(space, whole, false);
  return space;
}

Space *space_new(const Sweep *sweep, const Value *size, GError **error) {
  return space_build(sweep, size, NULL, (Effort){MOST_TRIES, MOST_COSTLY_STEPS, .sketch = false}, error);
}

Space *space_sketch(const Sweep *sweep, const Value *size, GError **error) {
  return space_build(sweep, size, NULL, (Effort){MOST_TRIES, MOST_COSTLY_STEPS, .sketch = true}, error);
}

Space *space_at(const Space *sibling, const Value *size, GError **error) {
  return space_build(sibling->sweep, size, sibling, sibling->effort, error);
}

Space *space_from_points(const GPtrArray *parameters, const GPtrArray *points) {
  Space *space = allocate(NULL, parameters, (int)parameters->len + 1);
  Group *group = add_group(space);
  FOR_EACH (const Axis, axis, parameters) group_add_layer(group, (int)axis_index, axis, -1);
  diagram_from_points(group, points);
  space->valid = group->valid;
  space->exact = true;
  return space;
}

const GPtrArray *space_parameters(const Space *space) {
  return space->parameters;
}

double space_combinations(const Space *space) {
  double combinations = 1;
  FOR_EACH (const Axis, axis, space->parameters) combinations *= axis->count;
  return combinations;
}

double space_valid(const Space *space) {
  return space->valid;
}

bool space_valid_is_exact(const Space *space) {
  return space->exact;
}

/* The points that the sweep's first `constraints` leave, where one that cannot be evaluated is not met. */
static Count count_prefix(const Space *space, guint constraints) {
  Effort effort = space->effort;
  FOR_EACH (const Group, group, space->groups)
    if (group->key && !group->exact) effort.tries = space->effort.tries / ROUGH_PART;
  g_autoptr(Space) prefix = outline(space->sweep, space_size(space), NULL, constraints, space, effort);
  Count whole = {1, true};
  FOR_EACH (const Group, group, prefix->groups) {
    g_autofree char *points = group_key(group, prefix->environment, prefix->slots);
    g_autofree char *key = g_strdup_printf("%sin %d", points, effort.tries);
    Count *count = g_hash_table_lookup(space->counts, key);
    if (!count) {
      const Group *settled = settle_group(prefix, group_index, space, false);
      count = g_memdup2(&(Count){settled->valid, settled->exact}, sizeof *count);
      g_hash_table_insert(space->counts, g_steal_pointer(&key), count);
    }
    if (count->valid == 0) return *count;
    whole = (Count){whole.valid * count->valid, whole.exact && count->exact};
  }
  return whole;
}

/* Estimates are kept in order, so that what the constraints remove adds up. */
static void count_prefixes(Space *space) {
  const guint constraints = space->sweep->constraints->len;
  Count *left = space->left = g_new0(Count, constraints + 1);
  left[0] = (Count){space_combinations(space), true};
  for (guint i = 1; i < constraints; i++) {
    const Count count = count_prefix(space, i);
    const double valid = CLAMP(count.valid, space->valid, left[i - 1].valid);
    left[i] = (Count){valid, count.exact && valid == count.valid};
  }
  left[constraints] = (Count){space->valid, space->exact};
}

double space_removed(Space *space, int constraint) {
  if (!space->left) count_prefixes(space);
  return space->left[constraint].valid - space->left[constraint + 1].valid;
}

bool space_removed_is_exact(Space *space, int constraint) {
  if (!space->left) count_prefixes(space);
  return space->left[constraint].exact && space->left[constraint + 1].exact;
}

bool space_contains(const Space *space, const int *point) {
  if (space->valid == 0 && space->exact) return false;
  if (!space->exact) {
    FOR_EACH (const Axis, axis, space->parameters)
      if (point[axis_index] < 0 || point[axis_index] >= axis->count) return false;
    return !space_broken_constraint(space, point);
  }
  FOR_EACH (const Group, group, space->groups)
    if (!diagram_contains(group, point)) return false;
  return true;
}

const Formula *space_broken_constraint(const Space *space, const int *point) {
  if (!space->sweep) return NULL;
  Value *environment = environment_copy(space, g_newa(Value, space->slots));
  FOR_EACH (const Axis, axis, space->parameters) environment[axis_index] = axis->values[point[axis_index]];
  Value holds;
  FOR_EACH (const Formula, constraint, space->sweep->constraints)
    if (!expr_evaluate(constraint->expr, environment, &holds, NULL) || !value_is_true(holds)) return constraint;
  return NULL;
}

bool space_sample(Space *space, gsl_rng *random, int *point) {
  if (space->valid == 0) return false;
  FOR_EACH (const Group, group, space->groups)
    if (group->exact)
      diagram_sample(group, random, point);
    else
      probe_sample(group, random, point, space->environment);
  return true;
}
