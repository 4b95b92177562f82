/* Parameters that constraints tie together. A space is the product of its groups.
 *
 * A group binds its parameters in the sweep's order, one to a layer, and applies each constraint as soon as it can.
 * Where that is affordable it is held as a diagram: a graph whose paths are the valid points, and in which prefixes
 * with the same future share a state. Otherwise it is probed at random. */
#pragma once

#include "expr/partial.h"
#include "space/space.h"

/* A state of a diagram is an index into its layer's `starts`. */
enum { STATE_DEAD = -1 };

/* The values that one diagram, estimate or branch of a walk may try. They take a second or two. */
enum { MOST_TRIES = 1 << 22 };

typedef struct {
  double through; /* the valid points that follow this edge or an earlier one of its state */
  int value;
  int next; /* a state of the next layer */
} Edge;

typedef struct {
  int parameter;
  const Axis *axis;
  int first, end;      /* the indexes of the values that it may take */
  GPtrArray *finished; /* of Expr, borrowed: the constraints whose last parameter this is */
  GPtrArray *open;     /* of Expr, borrowed: those that read it and a later one */
  GArray *starts;      /* of guint: state s has the edges from starts[s] to starts[s + 1] */
  GArray *edges;       /* of Edge */
} Layer;

typedef struct {
  GPtrArray *layers;      /* of Layer */
  GPtrArray *constraints; /* of Expr, borrowed */
  const Interval *intervals;
  double valid;
  bool exact; /* it has a diagram, which starts at state 0 */

  /* Without a diagram: valid points, one index for each layer, and the running sum of their weights. */
  GArray *seeds, *seed_weights;
  GError *fault; /* from a constraint, at a point that none of the others excludes */
  bool strict;   /* a fault ends the counting, since the space will be refused */
} Group;

static inline bool group_is_refused(const Group *group) {
  return group->strict && group->fault;
}

/* `intervals` must outlive the group. */
Group *group_new(const Interval *intervals);
void group_free(void *data);
/* With `fixed` not -1, the parameter takes only that value. */
void group_add_layer(Group *group, int parameter, const Axis *axis, int fixed);
/* Once all the layers are there. */
void group_add_constraint(Group *group, Expr *constraint);

static inline Layer *group_layer(const Group *group, guint depth) {
  return g_ptr_array_index(group->layers, depth);
}

/* Whether none of these (of Expr) is false. `faulty` is set if one could not be evaluated. */
bool constraints_allow(const GPtrArray *constraints, const Value *environment, bool *faulty);
/* Binds the layer's parameter, and says in the same way whether that is allowed. Later ones must be unbound. */
bool group_bind(const Group *group, const Layer *layer, int value, Value *environment, bool *faulty);
/* Keeps the first error of a constraint in this environment, unless the group has one. */
void group_keep_fault(Group *group, const Value *environment);

/* Those below that take an environment need the group's parameters unbound in it, and leave them so. */

/* Sets `valid` and `exact`. It gives up after MOST_TRIES. */
void diagram_build(Group *group, Value *environment, int slots);
/* The diagram of exactly these points (GArray of int each), for a group with a layer for every parameter. */
void diagram_from_points(Group *group, const GPtrArray *points);
/* The edge of the state with the least value that is at least `value`, or NULL. */
const Edge *diagram_edge(const Layer *layer, int state, int value);
bool diagram_contains(const Group *group, const int *point);
void diagram_sample(const Group *group, gsl_rng *random, int *point);

/* Estimates `valid`, and finds seeds. */
void probe_estimate(Group *group, Value *environment);
void probe_sample(const Group *group, gsl_rng *random, int *point, Value *environment);
/* Whether, with the layers before `depth` bound, this value leads to a valid point that MOST_TRIES can find. */
bool probe_completes(const Group *group, guint depth, int value, Value *environment);
