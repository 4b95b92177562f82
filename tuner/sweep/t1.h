/* T1, the Auto-Tuning Association's JSON format for a tuning problem, read by translating it into a Document. */
#pragma once

#include "sweep/sweep.h"

/* As sweep_load, for a file whose text has been read. */
Sweep *t1_load(const char *path, const char *text, const char *const *overrides, const Card *card, GError **error);
