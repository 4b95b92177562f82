#include "search/surrogate.h"

#include <gsl/gsl_cblas.h>
#include <string.h>

struct Surrogate {
  const GArray *traits;
  int dimensions, rows;
  float *levels;                       /* for each row, one for each trait */
  double factor[MOST_ROWS][MOST_ROWS]; /* the covariance's lower Cholesky factor */
  double whitened[MOST_ROWS];          /* its inverse times the targets */
};

Surrogate *surrogate_new(const GArray *traits, int dimensions) {
  Surrogate *surrogate = g_new0(Surrogate, 1);
  surrogate->traits = traits;
  surrogate->dimensions = dimensions;
  surrogate->levels = g_new(float, (size_t)MOST_ROWS * traits->len);
  return surrogate;
}

void surrogate_free(Surrogate *surrogate) {
  g_free(surrogate->levels);
  g_free(surrogate);
}

/* Multiplies by the factor's inverse a vector that is zero before `first`. */
static void whiten(const Surrogate *surrogate, int first, double *vector) {
  cblas_dtrsv(CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, surrogate->rows - first,
              &surrogate->factor[first][first], MOST_ROWS, vector + first, 1);
}

void surrogate_add_row(Surrogate *surrogate, const int *point) {
  const int row = surrogate->rows;
  const size_t count = surrogate->traits->len;
  const Trait *traits = (const void *)surrogate->traits->data;
  float *levels = surrogate->levels + row * count;
  for (size_t t = 0; t < count; t++) levels[t] = trait_level(&traits[t], point);
  double *factor = surrogate->factor[row];
  for (int other = 0; other < row; other++) {
    double sum = 0;
    for (size_t t = 0; t < count; t++)
      sum += traits[t].weight * trait_distance(levels[t], surrogate->levels[other * count + t]);
    factor[other] = exp(-sum);
  }
  whiten(surrogate, 0, factor);
  factor[row] = sqrt(fmax(TARGET_NOISE, 1 + TARGET_NOISE - cblas_ddot(row, factor, 1, factor, 1)));
  surrogate->rows++;
}

static void project_out(int length, const double *unit, double *vector) {
  cblas_daxpy(length, -cblas_ddot(length, unit, 1, vector, 1), unit, 1, vector, 1);
}

/* A point in flight takes the value that the others predict for it. That is the value for which the whitened targets
 * are shortest, so its direction is projected out of them. */
void surrogate_set_targets(Surrogate *surrogate, const double *targets) {
  const int rows = surrogate->rows;
  for (int row = 0; row < rows; row++) surrogate->whitened[row] = isnan(targets[row]) ? 0 : targets[row];
  whiten(surrogate, 0, surrogate->whitened);
  g_autoptr(GPtrArray) directions = g_ptr_array_new_with_free_func(g_free);
  for (int row = rows - 1; row >= 0; row--) {
    if (!isnan(targets[row])) continue;
    double *direction = g_new0(double, rows);
    direction[row] = 1;
    whiten(surrogate, row, direction);
    FOR_EACH (const double, later, directions) project_out(rows - row, later + row, direction + row);
    cblas_dscal(rows, 1 / cblas_dnrm2(rows, direction, 1), direction, 1);
    project_out(rows, direction, surrogate->whitened);
    g_ptr_array_add(directions, direction);
  }
}

Batch *batch_new(const Surrogate *surrogate) {
  Batch *batch = g_new(Batch, 1);
  batch->count = batch->rows = 0;
  batch->points = g_new(int, (size_t)BATCH * surrogate->dimensions);
  batch->levels = g_new0(float, (size_t)BATCH * surrogate->traits->len);
  for (int i = 0; i < BATCH; i++) batch->variance[i] = 1;
  return batch;
}

void batch_free(Batch *batch) {
  g_free(batch->points);
  g_free(batch->levels);
  g_free(batch);
}

void batch_add(Batch *batch, const Surrogate *surrogate, const int *point) {
  memcpy(batch->points + (size_t)batch->count * surrogate->dimensions, point, sizeof(int) * surrogate->dimensions);
  batch->unround[batch->count] = 0;
  for (guint t = 0; t < surrogate->traits->len; t++) {
    const Trait *trait = &g_array_index(surrogate->traits, Trait, t);
    const float level = batch->levels[t * BATCH + batch->count] = trait_level(trait, point);
    if (trait->kind == TRAIT_ROUND) batch->unround[batch->count] += 1 - level;
  }
  batch->count++;
}

/* sum += the weighted sum of the batch's first `rows` solved rows. Nearly all the time of a search is spent here. */
static void add_rows(float *restrict sum, const Batch *batch, const double *weights, int rows) {
  for (int row = 0; row < rows; row++) {
    const float weight = (float)weights[row];
    for (int i = 0; i < BATCH; i++) sum[i] += weight * batch->solved[row][i];
  }
}

static void solve_row(Batch *batch, const Surrogate *surrogate, int row) {
  const size_t count = surrogate->traits->len;
  float sum[BATCH] = {0};
  for (size_t t = 0; t < count; t++) {
    const float weight = (float)g_array_index(surrogate->traits, Trait, t).weight;
    const float level = surrogate->levels[row * count + t];
    for (int i = 0; i < BATCH; i++) sum[i] += weight * trait_distance(level, batch->levels[t * BATCH + i]);
  }
  for (int i = 0; i < BATCH; i++) sum[i] = -expf(-sum[i]);
  add_rows(sum, batch, surrogate->factor[row], row);
  const float scale = (float)(-1 / surrogate->factor[row][row]);
  for (int i = 0; i < BATCH; i++) {
    batch->solved[row][i] = scale * sum[i];
    batch->variance[i] -= batch->solved[row][i] * batch->solved[row][i];
  }
}

void batch_predict(Batch *batch, const Surrogate *surrogate) {
  for (; batch->rows < surrogate->rows; batch->rows++) solve_row(batch, surrogate, batch->rows);
  float mean[BATCH] = {0};
  add_rows(mean, batch, surrogate->whitened, surrogate->rows);
  memcpy(batch->mean, mean, sizeof mean);
}
