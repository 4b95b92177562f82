/* What can be learnt of a sweep's variants without a card. */
#pragma once

#include "tuning/project.h"
#include "tuning/tuning.h"

/* Makes the plans of the variants, or in a large space of the first few hundred at each size, so that a launch
 * expression that fails for some of them shows. */
bool survey_plans(const Project *project, GError **error);

/* Compiles each variant that is valid at some size, up to the options' budget. It gives their trials, in order. */
GPtrArray *survey_compile(const Project *project, const TuningOptions *options, GError **error);
