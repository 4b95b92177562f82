/* Trials that differ from one trial in one parameter alone. */
#pragma once

#include "model/run.h"

/* Whether the two are one measurement. */
bool trials_share_work(const Trial *a, const Trial *b);
/* The one parameter in which the points differ; -1 when they are equal or differ in more. */
int neighbour_parameter(const GArray *a, const GArray *b);
/* The indexes (int) of the timed trials that passed and differ from `centre` in `parameter` alone, in the order of its
 * values. */
GArray *neighbours_find(const Result *result, int centre, int parameter);

static inline int point_value(const GArray *point, int parameter) {
  return g_array_index(point, int, parameter);
}
