/* Order statistics. */
#pragma once

#include <stddef.h>

/* The value that `fraction` of the others lie below, rounding down: the median of two is the lower. NAN when there are
 * none. It reorders `values`. */
double stats_quantile(double *values, size_t count, double fraction);
double stats_median(double *values, size_t count);
