#include "evaluate/forecast.h"

#include <math.h>

#include "model/trial.h"

typedef struct {
  double log_sum;
  int count;
} Mean;

struct Forecast {
  Mean all;
  GPtrArray *parameters; /* for each, a GArray with a Mean for each of its values */
};

Forecast *forecast_new(void) {
  const Forecast forecast = {.parameters = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
  return g_memdup2(&forecast, sizeof forecast);
}

void forecast_free(Forecast *forecast) {
  g_ptr_array_unref(forecast->parameters);
  g_free(forecast);
}

static void mean_add(Mean *mean, double seconds) {
  mean->log_sum += log(seconds);
  mean->count++;
}

void forecast_add(Forecast *forecast, const GArray *point, double seconds) {
  mean_add(&forecast->all, seconds);
  for (guint i = 0; i < point->len; i++) {
    if (i == forecast->parameters->len) g_ptr_array_add(forecast->parameters, g_array_new(FALSE, TRUE, sizeof(Mean)));
    GArray *values = forecast->parameters->pdata[i];
    const guint value = (guint)point_indexes(point)[i];
    if (value >= values->len) g_array_set_size(values, value + 1);
    mean_add(&g_array_index(values, Mean, value), seconds);
  }
}

double forecast_typical_s(const Forecast *forecast) {
  return forecast->all.count ? exp(forecast->all.log_sum / forecast->all.count) : 0;
}

double forecast_excess(const Forecast *forecast, const GArray *point) {
  double excess = 0;
  FOR_EACH (const GArray, values, forecast->parameters) {
    const guint value = (guint)point_indexes(point)[values_index];
    const Mean *mean = value < values->len ? &g_array_index(values, Mean, value) : NULL;
    if (mean && mean->count) excess += mean->log_sum / mean->count - forecast->all.log_sum / forecast->all.count;
  }
  return excess;
}
