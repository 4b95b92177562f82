/* The variants that meet a sweep's constraints at one size. Large spaces are sampled, never listed. */
#pragma once

#include <gsl/gsl_rng.h>

#include "expr/expr.h"
#include "model/sweep.h"

typedef struct Space Space;

/* `sweep` must outlive the space. A constraint that cannot be evaluated, at a point that no other constraint excludes,
 * is an error with its line and the values. */
Space *space_new(const Sweep *sweep, const Value *size, GError **error);
/* The same sweep's space at another size. It shares with `sibling` whatever the size leaves alone. */
Space *space_at(const Space *sibling, const Value *size, GError **error);
/* As space_new, but only to find the baseline with: a large space is not counted, so space_valid tells only whether it
 * is empty, it cannot be sampled, and a constraint's fault may go unseen. */
Space *space_sketch(const Sweep *sweep, const Value *size, GError **error);
/* The space of exactly these points (GArray of int each) over `parameters` (of Axis), which must outlive it. */
Space *space_from_points(const GPtrArray *parameters, const GPtrArray *points);
void space_free(Space *space);

const GPtrArray *space_parameters(const Space *space); /* of Axis */
double space_combinations(const Space *space);
double space_valid(const Space *space);
bool space_valid_is_exact(const Space *space);
/* How many combinations the sweep's constraint of this index removes, of those that the earlier ones leave. */
double space_removed(Space *space, int constraint);
bool space_removed_is_exact(Space *space, int constraint);

bool space_contains(const Space *space, const int *point);
/* The first constraint that `point` breaks, or NULL. */
const Formula *space_broken_constraint(const Space *space, const int *point);
/* A valid point, drawn uniformly; nearly so where the count is an estimate. False when none can be found. */
bool space_sample(Space *space, gsl_rng *random, int *point);

/* A walk over the valid points in the sweep's order. */
typedef struct Walk Walk;
Walk *space_walk(const Space *space);
/* A walk over the variants that may be the baseline, best claim first: those with the values that [baseline] states,
 * and for the rest the highest precision and intrinsics off before the others, then in the sweep's order. A space of
 * given points is walked whole. */
Walk *space_walk_baselines(const Space *space);
/* False at the end. */
bool walk_next(Walk *walk, int *point);
void walk_free(Walk *walk);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Space, space_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Walk, walk_free)
