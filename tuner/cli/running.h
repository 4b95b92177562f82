/* What the commands that measure have in common. */
#pragma once

#include "cli/command.h"
#include "tuning/tuning.h"

/* The options of a run that reports here. It borrows from `options`. */
TuningOptions tuning_options(const Options *options);
/* Prints a run that has just ended and where its files are. False if some size has no pick. */
bool conclude_run(const Run *run, const Options *options, GError **error);
