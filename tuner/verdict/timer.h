/* What screening and the verdict assume of the card's timer. */
#pragma once

#include <math.h>

/* CUDA events count in steps of 32 ns, or on some cards of a power of two times that. */
#define TIMER_TICK_US 0.032
#define TIMER_COARSEST_TICK_US 2.048

/* The coarsest step, up to `tick_us`, of a timer that could have given this sample. */
static inline double timer_refine_tick(double tick_us, double time_us) {
  while (tick_us > TIMER_TICK_US && fabs(remainder(time_us, tick_us)) > TIMER_TICK_US / 4) tick_us /= 2;
  return tick_us;
}

/* A sample of 0 was under one tick; this keeps its logarithm finite. */
static inline double timer_positive(double time_us) {
  return fmax(time_us, TIMER_TICK_US);
}

/* The card's time that one launch takes up, with setting the cache's state and holding the stream. Budgets are counted
 * in this and not by the wall clock, so that the same samples always give the same verdict. */
static inline double timer_cost_us(double time_us) {
  return time_us + 80;
}
