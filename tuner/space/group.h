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

/* The values that one diagram, estimate or branch of a walk may try. They take about a second. */
enum { MOST_TRIES = 1 << 22 };
/* What a diagram or an estimate pays, in tries, for the interval of one open constraint. */
enum { TRIES_PER_INTERVAL = 3 };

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
  Interval *intervals;    /* a reference */
  char *key;              /* once it is counted: equal in groups that have the same points */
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

/* Spaces share a group, which does not change once it is counted. It and `intervals` are g_rc_boxes. */
Group *group_new(Interval *intervals);
void group_unref(void *data);
/* With `fixed` not -1, the parameter takes only that value. */
void group_add_layer(Group *group, int parameter, const Axis *axis, int fixed);
/* Once all the layers are there. */
void group_add_constraint(Group *group, Expr *constraint);
/* Spells all that its points depend on, within one sweep. */
char *group_key(const Group *group, const Value *environment, int slots);

static inline Layer *group_layer(const Group *group, guint depth) {
  return g_ptr_array_index(group->layers, depth);
}

/* Whether none of these (of Expr) is false. `faulty` is set if one could not be evaluated. */
bool constraints_allow(const GPtrArray *constraints, const Value *environment, bool *faulty);
/* Binds the layer's parameter, and says in the same way whether its finished constraints allow that. */
bool layer_bind(const Layer *layer, int value, Value *environment, bool *faulty);
/* After that: false if no values of the later parameters, which must be unbound, could meet its open constraints. */
bool group_may_complete(const Group *group, const Layer *layer, const Value *environment);
/* Keeps the first error of a constraint in this environment, unless the group has one. */
void group_keep_fault(Group *group, const Value *environment);

/* Those below that take an environment need the group's parameters unbound in it, and leave them so. */

/* Sets `valid` and `exact`. It gives up after so many tries, but never with under half as many combinations. */
void diagram_build(Group *group, Value *environment, int slots, int most_tries);
/* The diagram of exactly these points (GArray of int each), for a group with a layer for every parameter. */
void diagram_from_points(Group *group, const GPtrArray *points);
/* The edge of the state with the least value that is at least `value`, or NULL. */
const Edge *diagram_edge(const Layer *layer, int state, int value);
bool diagram_contains(const Group *group, const int *point);
void diagram_sample(const Group *group, gsl_rng *random, int *point);

/* Estimates `valid`, and finds seeds. */
void probe_estimate(Group *group, Value *environment, int most_tries);
/* Whether so many tries reach the first valid point. */
bool probe_finds_first(const Group *group, Value *environment, int most_tries);
void probe_sample(const Group *group, gsl_rng *random, int *point, Value *environment);
/* Whether, with the layers before `depth` bound, this value leads to a valid point that MOST_TRIES can find. */
bool probe_completes(const Group *group, guint depth, int value, Value *environment);
