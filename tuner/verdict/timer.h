/* What screening and the verdict assume of the card's timer. */
#pragma once

#include <math.h>

/* CUDA events count in steps of 32 ns. */
#define TIMER_TICK_US 0.032

/* A sample of 0 was under one tick; this keeps its logarithm finite. */
static inline double timer_positive(double time_us) {
  return fmax(time_us, TIMER_TICK_US);
}

/* The card's time that one launch takes up, with setting the cache's state and holding the stream. Budgets are counted
 * in this and not by the wall clock, so that the same samples always give the same verdict. */
static inline double timer_cost_us(double time_us) {
  return time_us + 80;
}
