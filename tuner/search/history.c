#include "search/history.h"

#include <math.h>

#include "model/trial.h"

static void visit_free(void *visit) {
  g_array_unref(((Visit *)visit)->point);
  g_free(visit);
}

History *history_new(int dimensions) {
  History *history = g_new(History, 1);
  *history = (History){dimensions, g_ptr_array_new_with_free_func(visit_free), g_ptr_array_new(),
                       g_hash_table_new(point_hash, point_equal)};
  return history;
}

void history_free(History *history) {
  g_hash_table_unref(history->by_point);
  g_ptr_array_unref(history->ranked);
  g_ptr_array_unref(history->visits);
  g_free(history);
}

static Visit *find(const History *history, const int *point) {
  const GArray key = {(char *)point, (guint)history->dimensions};
  return g_hash_table_lookup(history->by_point, &key);
}

bool history_has(const History *history, const int *point) {
  return find(history, point) != NULL;
}

Visit *history_visit(History *history, const int *point) {
  Visit *visit = find(history, point);
  if (visit) return visit;
  visit = g_new(Visit, 1);
  *visit = (Visit){point_new(point, history->dimensions), NAN};
  g_ptr_array_add(history->visits, visit);
  g_hash_table_insert(history->by_point, visit->point, visit);
  return visit;
}

guint history_rank(const History *history, double cost) {
  guint low = 0;
  for (guint high = history->ranked->len; low < high;) {
    const guint middle = low + (high - low) / 2;
    const Visit *visit = g_ptr_array_index(history->ranked, middle);
    if (visit->cost < cost)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void history_tell(History *history, const int *point, double cost) {
  Visit *visit = history_visit(history, point);
  if (!isnan(visit->cost)) g_ptr_array_remove(history->ranked, visit);
  visit->cost = isnan(cost) ? INFINITY : cost;
  g_ptr_array_insert(history->ranked, (int)history_rank(history, visit->cost), visit);
}
