/* Whether what was read can be followed safely: every index in range, every name present. Private to this folder. */
#pragma once

#include "model/run.h"

bool result_is_sound(const Result *result);
bool result_fits(const Result *result, const GPtrArray *parameters);
/* Its results and probes must be sound already. */
bool run_is_sound(const Run *run);
