#include "search/surrogate.h"

#include <gsl/gsl_linalg.h>

enum { ROWS = 5 };

static float levels[] = {0, 0.1F, 0.2F, 0.3F, 0.4F, 0.5F, 0.6F, 0.7F, 0.8F, 0.9F};
static const int rows[ROWS] = {0, 7, 3, 9, 4};
static const double WEIGHT = 2;

static double covariance(int a, int b) {
  return exp(-WEIGHT * trait_distance(levels[a], levels[b]));
}

/* The textbook k' K^-1 values, over the rows whose value is not NAN. */
static double condition(int point, const double *values) {
  int kept[ROWS];
  double solved[ROWS];
  size_t count = 0;
  for (int row = 0; row < ROWS; row++)
    if (!isnan(values[row])) {
      kept[count] = rows[row];
      solved[count++] = values[row];
    }
  double cells[ROWS * ROWS];
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < count; j++) cells[i * count + j] = covariance(kept[i], kept[j]) + (i == j) * TARGET_NOISE;
  gsl_matrix_view matrix = gsl_matrix_view_array(cells, count, count);
  gsl_vector_view vector = gsl_vector_view_array(solved, count);
  gsl_linalg_cholesky_decomp1(&matrix.matrix);
  gsl_linalg_cholesky_svx(&matrix.matrix, &vector.vector);
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += covariance(point, kept[i]) * solved[i];
  return sum;
}

/* Points in flight lower the variance as if told, and the mean is that of the others alone. */
static void test_predictions(void) {
  g_autoptr(GArray) traits = g_array_new(FALSE, FALSE, sizeof(Trait));
  g_array_append_vals(traits, &(Trait){.kind = TRAIT_SIZE, .levels = {levels}, .weight = WEIGHT}, 1);
  const double targets[ROWS] = {1, NAN, -0.5, 0.25, NAN};
  Surrogate *surrogate = surrogate_new(traits, 1);
  Batch *batch = batch_new(surrogate);
  for (int point = 0; point < (int)G_N_ELEMENTS(levels); point++) batch_add(batch, surrogate, &point);
  for (int row = 0; row < ROWS; row++) {
    surrogate_add_row(surrogate, &rows[row]);
    surrogate_set_targets(surrogate, targets);
    if (row % 2 == 0) batch_predict(batch, surrogate);
  }
  for (int point = 0; point < batch->count; point++) {
    double covariances[ROWS];
    for (int row = 0; row < ROWS; row++) covariances[row] = covariance(point, rows[row]);
    g_assert_cmpfloat_with_epsilon(batch->mean[point], condition(point, targets), 1e-5);
    g_assert_cmpfloat_with_epsilon(batch->variance[point], 1 - condition(point, covariances), 1e-5);
  }
  batch_free(batch);
  surrogate_free(surrogate);
}

static void test_fit_finds_what_matters(void) {
  enum { POINTS = 40 };
  g_autoptr(GArray) traits = g_array_new(FALSE, FALSE, sizeof(Trait));
  for (int i = 0; i < 2; i++)
    g_array_append_vals(traits, &(Trait){.parameters = {i}, .levels = {levels}, .prior_weight = 1, .weight = 1}, 1);
  int indexes[POINTS][2];
  const int *points[POINTS];
  double targets[POINTS];
  for (int i = 0; i < POINTS; i++) {
    indexes[i][0] = i / 4;
    indexes[i][1] = i * 3 % 10;
    points[i] = indexes[i];
    targets[i] = i == 5 ? NAN : sin(indexes[i][0]);
  }
  traits_fit(traits, points, targets, POINTS);
  g_assert_cmpfloat(g_array_index(traits, Trait, 0).weight, >, 5 * g_array_index(traits, Trait, 1).weight);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/surrogate/predictions", test_predictions);
  g_test_add_func("/surrogate/fit-finds-what-matters", test_fit_finds_what_matters);
  return g_test_run();
}
