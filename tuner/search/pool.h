/* The candidates among which the model chooses: all of a small space; samples and neighbours of the best in others. */
#pragma once

#include "search/history.h"
#include "search/surrogate.h"

typedef struct {
  Space *space;
  const History *history;
  const Surrogate *surrogate;
  gsl_rng *random;
  bool whole;         /* it holds every point that the history lacked when it was made */
  GPtrArray *batches; /* of Batch */
  GHashTable *points; /* theirs */
} Pool;

/* All four must outlive the pool. */
Pool *pool_new(Space *space, const History *history, const Surrogate *surrogate, gsl_rng *random);
void pool_free(Pool *pool);
/* Adds up to a batch of points that differ a little from the best so far. */
void pool_add_neighbours(Pool *pool);
