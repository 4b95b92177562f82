/* A run's beginning and end: its record, and the files in its folder. */
#pragma once

#include "store/store.h"
#include "tuning/tuning.h"

Run *outcome_begin(const char *name, const char *path, const TuningOptions *options, const Timing *timing);
/* Moves the results, probes, choices and recipes of `part`, whose parameters may list other values, into `run`. */
void outcome_merge(Run *run, Run *part);
/* Adds the findings, keeps the run, and writes its page and, if anything passed, its header. */
bool outcome_publish(Run *run, Store *store, const TuningOptions *options, gint64 start_us, GError **error);
