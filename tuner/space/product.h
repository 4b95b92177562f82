/* The inside of a space. */
#pragma once

#include "space/group.h"

/* What building a space may spend. */
typedef struct {
  int tries;        /* on each group's diagram, and again on its estimate */
  int costly_steps; /* on constraints that loop */
  bool sketch;      /* a large group whose first valid point is near is left uncounted */
} Effort;

typedef struct {
  double valid;
  bool exact;
} Count;

struct Space {
  const Sweep *sweep; /* NULL for a space of given points */
  const GPtrArray *parameters;
  int slots;
  Value *environment;  /* the size, and the parameters that have one value; the others are unbound */
  Interval *intervals; /* of each parameter's values; a g_rc_box */
  GPtrArray *groups;   /* of Group */
  Effort effort;
  GHashTable *counts; /* from a group's key to its Count; shared by the spaces of a sweep */
  double valid;
  bool exact;
  Count *left; /* for each number of constraints, the points that so many leave; NULL until it is needed */
};

/* As space_at, where `sibling` may be NULL. */
Space *space_build(const Sweep *sweep, const Value *size, const Space *sibling, Effort effort, GError **error);
/* The points at which each parameter whose entry in `fixed` is not -1 has that value. */
Space *space_narrow(const Space *whole, const int *fixed);

static inline const Value *space_size(const Space *space) {
  return space->environment + space->parameters->len;
}
