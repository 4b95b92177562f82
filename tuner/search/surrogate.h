/* A Gaussian process over a bounded number of points, its rows, with predictions for batches of candidates.
 * The covariance of two points is exp(-sum of weight * distance) over their traits. */
#pragma once

#include "search/traits.h"

enum {
  MOST_ROWS = 192, /* a prediction costs a step for each row, and a new candidate one for each pair of rows */
  BATCH = 64,      /* candidates that are predicted together, so that the loops over them vectorise */
};

typedef struct Surrogate Surrogate;

typedef struct {
  int count;
  int *points;          /* `count` of them, end to end */
  float *levels;        /* BATCH for each trait */
  float unround[BATCH]; /* how many of its values could be a power of two, and are not */
  float mean[BATCH], variance[BATCH];
  int rows;                       /* how many of the surrogate's rows `solved` and `variance` cover */
  float solved[MOST_ROWS][BATCH]; /* the inverse Cholesky factor times the covariance with the rows */
} Batch;

/* `traits` must outlive it, and keep their weights. */
Surrogate *surrogate_new(const GArray *traits, int dimensions);
void surrogate_free(Surrogate *surrogate);
void surrogate_add_row(Surrogate *surrogate, const int *point);
/* One target for each row. A NAN marks a point in flight, which lowers the variance near it and moves no mean. */
void surrogate_set_targets(Surrogate *surrogate, const double *targets);

/* An empty batch, which serves this surrogate alone. */
Batch *batch_new(const Surrogate *surrogate);
void batch_free(Batch *batch);
void batch_add(Batch *batch, const Surrogate *surrogate, const int *point);
/* Brings the batch's means and variances up to date. */
void batch_predict(Batch *batch, const Surrogate *surrogate);
