/* Speed against error. */
#pragma once

#include "model/run.h"

/* The indexes (int) of the trials on the frontier, the most accurate first: each is faster, by more than `margin`, than
 * all that are more accurate. Trials that failed only by their error (FAULT_INEXACT) take part. */
GArray *verdict_frontier(const Result *result, double margin);
