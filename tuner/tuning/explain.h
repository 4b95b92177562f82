/* Why two variants of a stored run differ in time. */
#pragma once

#include "model/run.h"
#include "sweep/sweep.h"
#include "tuning/explain_counters.h"

typedef struct {
  char **words;       /* NAME=VALUE for every parameter, then for every problem value */
  char *label;        /* the values that set it apart from the other variant or from the pick */
  const char *role;   /* "the pick", "the baseline", "the first" or "the second" */
  const Trial *trial; /* the run's; NULL when it was not tried */
  Counters counters;
} Side;

typedef struct {
  int result; /* an index into the run's results */
  Side sides[2];
  char *unprofiled;     /* why there are no counters; NULL when there are */
  GPtrArray *sentences; /* of char *: the times, then the reasons, biggest first */
} Explanation;

/* Chooses the size and the two variants. Each of `operands`, which ends in NULL, is like "BLOCK=128,layout=soa": values
 * over the pick's, where `baseline` stands for all of the baseline's. A problem value in any of them names the size. */
Explanation *explanation_new(const Sweep *sweep, const Run *run, const char *const *operands, GError **error);
void explanation_free(Explanation *explanation);

/* Profiles `launcher`, which ends in NULL, followed by each side's words, and fills in the sentences. */
void explanation_measure(Explanation *explanation, const Run *run, const char *const *launcher);
/* Makes the sentences findings of the run, in place of earlier ones on this pair. Without counters it replaces nothing.
 * False when the run is unchanged. */
bool explanation_record(const Explanation *explanation, Run *run);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explanation, explanation_free)
