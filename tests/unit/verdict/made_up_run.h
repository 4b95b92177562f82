/* Runs written out by hand, for the tests of choices and findings. */
#pragma once

#include "model/run.h"

/* `parameters` reads "BLOCK=32,64 layout=aos,soa". Those named precision or intrinsics are lossy. */
Run *made_up_run(const char *parameters);
/* Adds a decided result at n = `size`, with one passing trial for each of the times, in the sweep's order. The first is
 * the baseline, and the fastest is the pick. */
Result *made_up_result(Run *run, int size, const double *times_us, int count);
#define MADE_UP_RESULT(run, size, ...)                                                                                 \
  made_up_result(run, size, (const double[]){__VA_ARGS__}, G_N_ELEMENTS(((const double[]){__VA_ARGS__})))
