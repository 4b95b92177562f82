/* The inside of a space. */
#pragma once

#include "space/group.h"

struct Space {
  const Sweep *sweep; /* NULL for a space of given points */
  const GPtrArray *parameters;
  int slots;
  Value *environment;  /* the size, and the parameters that have one value; the others are unbound */
  Interval *intervals; /* of each parameter's values */
  GPtrArray *groups;   /* of Group */
  double valid;
  bool exact;
  double *left; /* for each number of constraints, the points that so many leave; NULL until it is needed */
};

/* The points that meet the sweep's first `constraints`, where a constraint that cannot be evaluated is not met.
 * `fixed` may be NULL; otherwise a parameter whose entry is not -1 takes only that value. */
Space *space_build(const Sweep *sweep, const Value *size, const int *fixed, guint constraints);

static inline const Value *space_size(const Space *space) {
  return space->environment + space->parameters->len;
}
