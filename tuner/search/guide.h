/* The model strategy: proposes the candidate whose expected improvement under a Gaussian process is greatest. */
#pragma once

#include "search/history.h"
#include "space/space.h"

typedef struct Guide Guide;

/* All three must outlive the guide, which follows the history by itself. */
Guide *guide_new(Space *space, const History *history, gsl_rng *random);
void guide_free(Guide *guide);

/* A valid point that is not in the history. False when the history is empty, or no candidate is left. */
bool guide_propose(Guide *guide, int *point);
