/* Guesses how long a variant will take to compile, from those that have: each parameter's value is a factor. */
#pragma once

#include <glib.h>

typedef struct Forecast Forecast;

Forecast *forecast_new(void);
void forecast_free(Forecast *forecast);

void forecast_add(Forecast *forecast, const GArray *point, double seconds);
/* The geometric mean so far; 0 before the first. */
double forecast_typical_s(const Forecast *forecast);
/* The logarithm of the point's time over the typical one. A value not yet seen counts as typical. */
double forecast_excess(const Forecast *forecast, const GArray *point);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Forecast, forecast_free)
