/* Puts runs of one sweep on a common footing, whatever their lists of values. */
#pragma once

#include "model/recipe.h"
#include "model/run.h"

/* Copies of `runs` (of Run) that share one list of parameters and one order of problem values, so that their points
 * and sizes compare. They keep only the trials that a header needs: ties, and variants that some run offers.
 * Neither the order of the copies nor that of their values depends on the order of `runs`.
 * NULL when the runs are not of the same source, parameters and problem. */
GPtrArray *merge_runs(const GPtrArray *runs, GError **error);
