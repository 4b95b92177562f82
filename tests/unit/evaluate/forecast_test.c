#include "evaluate/forecast.h"

#include <math.h>

#include "model/trial.h"

static void add(Forecast *forecast, int first, int second, double seconds) {
  g_autoptr(GArray) point = point_new((const int[]){first, second}, 2);
  forecast_add(forecast, point, seconds);
}

static double guess_s(const Forecast *forecast, int first, int second) {
  g_autoptr(GArray) point = point_new((const int[]){first, second}, 2);
  return forecast_typical_s(forecast) * exp(forecast_excess(forecast, point));
}

static void test_factors(void) {
  g_autoptr(Forecast) forecast = forecast_new();
  g_assert_cmpfloat(guess_s(forecast, 0, 0), ==, 0);
  add(forecast, 0, 0, 1);
  add(forecast, 0, 2, 4);
  add(forecast, 1, 0, 9);
  g_assert_cmpfloat(guess_s(forecast, 1, 2), >, guess_s(forecast, 1, 0));
  add(forecast, 1, 2, 36);
  g_assert_cmpfloat_with_epsilon(guess_s(forecast, 1, 2), 36, 1e-9);
  g_assert_cmpfloat_with_epsilon(guess_s(forecast, 0, 1), 2, 1e-9);
  g_assert_cmpfloat_with_epsilon(guess_s(forecast, 7, 1), 6, 1e-9);
}

int main(int count, char **arguments) {
  g_test_init(&count, &arguments, NULL);
  g_test_add_func("/forecast/factors", test_factors);
  return g_test_run();
}
