/* Walks in the sweep's order. Each value that a walk binds leads to a valid point, so it meets no dead end. */
#include "space/product.h"

/* Where one parameter stands. */
typedef struct {
  const Group *group;
  guint depth;
  int state; /* in the group's diagram */
  int value; /* -1 before the first */
} Cursor;

struct Walk {
  const Space *space;
  Cursor *cursors;
  Value *environment;
  bool started;

  /* A walk over baselines goes through one narrowed space for each choice of precision and intrinsics. */
  const Space *whole;
  Space *narrowed;
  int choice;
};

static void enter(Walk *walk, const Space *space) {
  walk->space = space;
  walk->started = false;
  memcpy(walk->environment, space->environment, space->slots * sizeof(Value));
  FOR_EACH (const Group, group, space->groups)
    FOR_EACH (const Layer, layer, group->layers)
      walk->cursors[layer->parameter] = (Cursor){.group = group, .depth = layer_index, .value = -1};
}

Walk *space_walk(const Space *space) {
  Walk *walk = g_new0(Walk, 1);
  walk->cursors = g_new0(Cursor, space->parameters->len);
  walk->environment = g_new(Value, space->slots);
  enter(walk, space);
  return walk;
}

Walk *space_walk_baselines(const Space *space) {
  Walk *walk = space_walk(space);
  bool narrows = false;
  FOR_EACH (const Axis, axis, space->parameters)
    narrows |= axis->baseline >= 0 || axis->kind == AXIS_PRECISION || axis->kind == AXIS_INTRINSICS;
  if (space->sweep && narrows) {
    walk->whole = space;
    walk->space = NULL;
  }
  return walk;
}

void walk_free(Walk *walk) {
  if (!walk) return;
  space_free(walk->narrowed);
  g_free(walk->cursors);
  g_free(walk->environment);
  g_free(walk);
}

static bool advance_in_diagram(Walk *walk, Cursor *cursor, const Layer *layer) {
  const Edge *edge = diagram_edge(layer, cursor->state, cursor->value + 1);
  cursor->value = edge ? edge->value : -1;
  if (edge && cursor->depth + 1 < cursor->group->layers->len)
    walk->cursors[group_layer(cursor->group, cursor->depth + 1)->parameter].state = edge->next;
  return edge != NULL;
}

/* Moves the parameter to its next value, or back to before its first. */
static bool advance(Walk *walk, Cursor *cursor) {
  const Layer *layer = group_layer(cursor->group, cursor->depth);
  if (cursor->group->exact) return advance_in_diagram(walk, cursor, layer);
  while (++cursor->value < layer->end)
    if (probe_completes(cursor->group, cursor->depth, cursor->value, walk->environment)) {
      walk->environment[layer->parameter] = layer->axis->values[cursor->value];
      return true;
    }
  cursor->value = -1;
  walk->environment[layer->parameter] = (Value){0};
  return false;
}

static bool step(Walk *walk, int *point) {
  if (!walk->space || walk->space->valid == 0) return false;
  const int dimensions = (int)walk->space->parameters->len;
  int parameter = walk->started ? dimensions - 1 : 0;
  walk->started = true;
  while (parameter >= 0 && parameter < dimensions) parameter += advance(walk, &walk->cursors[parameter]) ? 1 : -1;
  if (parameter < 0) {
    walk->space = NULL;
    return false;
  }
  for (int i = 0; i < dimensions; i++) point[i] = walk->cursors[i].value;
  return true;
}

/* Less is more faithful. */
static double loss(const Axis *axis, int value) {
  Element element;
  if (axis->kind == AXIS_INTRINSICS) return !g_str_equal(axis->texts[value], "off");
  return element_parse(axis->texts[value], &element) ? scalar_tolerance(element.scalar) : 0;
}

static int value_of_rank(const Axis *axis, int rank) {
  for (int value = 0; value < axis->count; value++) {
    int ahead = 0;
    for (int other = 0; other < axis->count; other++)
      ahead += loss(axis, other) < loss(axis, value) || (loss(axis, other) == loss(axis, value) && other < value);
    if (ahead == rank) return value;
  }
  g_assert_not_reached();
}

/* Fixes each open parameter of this kind by a digit of `choice`, and returns the digits that remain. */
static int fix_kind(const Space *space, AxisKind kind, int choice, int *fixed) {
  FOR_EACH (const Axis, axis, space->parameters)
    if (axis->kind == kind && axis->baseline < 0) {
      fixed[axis_index] = value_of_rank(axis, choice % axis->count);
      choice /= axis->count;
    }
  return choice;
}

static bool enter_next_choice(Walk *walk) {
  const Space *whole = walk->whole;
  g_autofree int *fixed = g_new(int, whole->parameters->len);
  FOR_EACH (const Axis, axis, whole->parameters) fixed[axis_index] = axis->baseline;
  if (fix_kind(whole, AXIS_PRECISION, fix_kind(whole, AXIS_INTRINSICS, walk->choice, fixed), fixed) > 0) return false;
  walk->choice++;
  space_free(walk->narrowed);
  walk->narrowed = space_narrow(whole, fixed);
  enter(walk, walk->narrowed);
  return true;
}

bool walk_next(Walk *walk, int *point) {
  while (!step(walk, point))
    if (!walk->whole || !enter_next_choice(walk)) return false;
  return true;
}
