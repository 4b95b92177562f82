#include "verdict/neighbours.h"

#include <math.h>

bool trials_share_work(const Trial *a, const Trial *b) {
  return a == b || (a->work && g_strcmp0(a->work, b->work) == 0);
}

int neighbour_parameter(const GArray *a, const GArray *b) {
  int found = -1;
  for (int parameter = 0; parameter < (int)a->len; parameter++) {
    if (point_value(a, parameter) == point_value(b, parameter)) continue;
    if (found >= 0) return -1;
    found = parameter;
  }
  return found;
}

static int compare_order(gconstpointer a, gconstpointer b, gpointer result) {
  return point_compare(result_trial(result, *(const int *)a)->point, result_trial(result, *(const int *)b)->point);
}

GArray *neighbours_find(const Result *result, int centre, int parameter) {
  GArray *found = g_array_new(FALSE, FALSE, sizeof(int));
  const GArray *point = result_trial(result, centre)->point;
  FOR_EACH (const Trial, trial, result->trials)
    if (trial->status == STATUS_OK && !isnan(trial->time_us) && neighbour_parameter(point, trial->point) == parameter)
      g_array_append_val(found, trial_index);
  g_array_sort_with_data(found, compare_order, (gpointer)result);
  return found;
}
