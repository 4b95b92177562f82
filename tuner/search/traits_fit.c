/* Fits the traits' weights by their posterior: the Gaussian process's marginal likelihood, with its scale at its best,
 * times a standard normal prior on the logarithm of each weight over its prior. */
#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>

#include "search/traits.h"

/* Each fit starts from the last, so a few steps do. */
enum { STEPS = 4 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_matrix, gsl_matrix_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_vector, gsl_vector_free)

/* `levels` has a row for each trait and a column for each point. */
static void fill_covariance(gsl_matrix *covariance, const GArray *traits, const float *levels) {
  const size_t count = covariance->size1;
  gsl_matrix_set_zero(covariance);
  for (size_t i = 0; i < count; i++) {
    double *row = gsl_matrix_ptr(covariance, i, 0);
    for (guint t = 0; t < traits->len; t++) {
      const double weight = g_array_index(traits, Trait, t).weight;
      for (size_t j = 0; j < i; j++) row[j] += weight * trait_distance(levels[t * count + i], levels[t * count + j]);
    }
    for (size_t j = 0; j < i; j++) row[j] = exp(-row[j]);
    row[i] = 1 + TARGET_NOISE;
  }
}

static void step(GArray *traits, const float *levels, const gsl_vector *targets) {
  const size_t count = targets->size;
  g_autoptr(gsl_matrix) covariance = gsl_matrix_alloc(count, count);
  g_autoptr(gsl_matrix) inverse = gsl_matrix_alloc(count, count);
  g_autoptr(gsl_vector) solved = gsl_vector_alloc(count);
  fill_covariance(covariance, traits, levels);
  gsl_matrix_memcpy(inverse, covariance);
  gsl_linalg_cholesky_decomp1(inverse);
  gsl_linalg_cholesky_solve(inverse, targets, solved);
  gsl_linalg_cholesky_invert(inverse);
  double misfit;
  gsl_blas_ddot(solved, targets, &misfit);

  for (guint t = 0; t < traits->len; t++) {
    /* The slopes, in the weight, of the fit to the targets and of the log-determinant. */
    double fit = 0;
    double volume = 0;
    for (size_t i = 1; i < count; i++)
      for (size_t j = 0; j < i; j++) {
        const double slope =
            -covariance->data[i * count + j] * trait_distance(levels[t * count + i], levels[t * count + j]);
        fit += slope * solved->data[i] * solved->data[j];
        volume += slope * inverse->data[i * count + j];
      }
    Trait *trait = &g_array_index(traits, Trait, t);
    const double gradient =
        trait->weight * (fit * (double)count / misfit - volume) - log(trait->weight / trait->prior_weight);
    const double curvature = 1 + fabs(trait->weight * volume);
    trait->weight *= exp(CLAMP(gradient / curvature, -1, 1));
  }
}

void traits_fit(GArray *traits, const int *const *points, const double *targets, int count) {
  g_autofree int *told = g_new(int, count);
  size_t told_count = 0;
  for (int i = 0; i < count; i++)
    if (!isnan(targets[i])) told[told_count++] = i;
  g_autoptr(gsl_vector) known = gsl_vector_alloc(told_count);
  g_autofree float *levels = g_new0(float, told_count * traits->len);
  for (size_t i = 0; i < told_count; i++) {
    gsl_vector_set(known, i, targets[told[i]]);
    for (guint t = 0; t < traits->len; t++)
      levels[t * told_count + i] = trait_level(&g_array_index(traits, Trait, t), points[told[i]]);
  }
  for (int i = 0; i < STEPS && !gsl_vector_isnull(known); i++) step(traits, levels, known);
}
