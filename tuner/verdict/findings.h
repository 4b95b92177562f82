/* The writers of findings, by topic. Each adds what it has to say about the run's result of this index. */
#pragma once

#include "model/run.h"

void findings_of_effects(Run *run, int index);  /* effect, edge, same_code */
void findings_of_accuracy(Run *run, int index); /* frontier, tolerance, and what the checks found */
void findings_of_card(Run *run, int index);     /* resources, bandwidth, and the conditions of timing */

static inline const Result *run_result(const Run *run, int index) {
  return g_ptr_array_index(run->results, index);
}

/* The parameters in which `point` differs from `other`, but for the one of index `except`: "layout=aos BLOCK=32". */
char *findings_difference(const Run *run, const GArray *point, const GArray *other, int except);
