/* Made-up runs: their times come from a formula, not from a card. */
#pragma once

#include "model/run.h"

typedef struct {
  int parameters; /* 0 to 15 */
  int variants;   /* for each result; at most as many as the parameters allow */
  int sizes, cards;
  bool all_fail, undecided, replay;
  const char *text; /* if not NULL, it goes everywhere that a user's text can */
} Sample;

Run *sample_run(const Sample *sample);
