#include "space/product.h"

/* A hundred times an ordinary constraint's, so that only those which loop at each point are rationed. */
enum { FREE_STEPS = 10000, MOST_COSTLY_STEPS = 100000000 };

static Space *allocate(const Sweep *sweep, const GPtrArray *parameters, int slots) {
  Space *space = g_new0(Space, 1);
  space->sweep = sweep;
  space->parameters = parameters;
  space->slots = slots;
  space->environment = g_new0(Value, slots);
  space->intervals = g_new0(Interval, slots);
  space->groups = g_ptr_array_new_with_free_func(group_free);
  return space;
}

void space_free(Space *space) {
  if (!space) return;
  g_ptr_array_unref(space->groups);
  g_free(space->environment);
  g_free(space->intervals);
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
  diagram_build(group, environment, space->slots);
  if (!group->exact && !group_is_refused(group)) probe_estimate(group, environment);
}

Space *space_build(const Sweep *sweep, const Value *size, const int *fixed, guint constraints) {
  Space *space = allocate(sweep, sweep->parameters, sweep_slots(sweep));
  for (guint i = 0; i < sweep->problem->len; i++) space->environment[sweep->parameters->len + i] = size[i];
  FOR_EACH (const Axis, axis, sweep->parameters) {
    const int only = axis->count == 1 ? 0 : fixed ? fixed[axis_index] : -1;
    if (only >= 0) space->environment[axis_index] = axis->values[only];
    space->intervals[axis_index] = interval_of(axis);
  }
  form_groups(space, fixed, constraints);

  space->valid = 1;
  space->exact = true;
  FOR_EACH (Group, group, space->groups) {
    group->strict = !fixed && constraints == sweep->constraints->len;
    count_group(space, group);
    space->valid *= group->valid;
    space->exact &= group->exact;
    if (group->valid == 0 && !group->fault) { /* it excludes every point, so that no fault of another matters */
      space->exact = group->exact;
      FOR_EACH (Group, other, space->groups) g_clear_error(&other->fault);
      break;
    }
  }
  return space;
}

Space *space_new(const Sweep *sweep, const Value *size, GError **error) {
  Ration ration = {FREE_STEPS, MOST_COSTLY_STEPS, "it takes too many steps to evaluate for every combination"};
  expr_ration_begin(&ration);
  g_autoptr(Space) space = space_build(sweep, size, NULL, sweep->constraints->len);
  expr_ration_end();
  FOR_EACH (Group, group, space->groups)
    if (group->fault) {
      g_propagate_error(error, g_steal_pointer(&group->fault));
      return NULL;
    }
  return g_steal_pointer(&space);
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

/* Estimates are kept in order, so that what the constraints remove adds up. */
static void count_prefixes(Space *space) {
  const guint constraints = space->sweep->constraints->len;
  space->left = g_new(double, constraints + 1);
  space->left[0] = space_combinations(space);
  for (guint i = 1; i < constraints; i++) {
    g_autoptr(Space) prefix = space_build(space->sweep, space_size(space), NULL, i);
    space->left[i] = CLAMP(prefix->valid, space->valid, space->left[i - 1]);
  }
  space->left[constraints] = space->valid;
}

double space_removed(Space *space, int constraint) {
  if (!space->left) count_prefixes(space);
  return space->left[constraint] - space->left[constraint + 1];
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
