#include "stats/quantile.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

double stats_quantile(double *values, size_t count, double fraction) {
  return count ? gsl_stats_select(values, 1, count, (size_t)(fraction * (double)(count - 1))) : NAN;
}

double stats_median(double *values, size_t count) {
  return stats_quantile(values, count, 0.5);
}
