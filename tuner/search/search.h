/* Strategies that choose the next variant, behind one ask/tell interface. */
#pragma once

#include "space/space.h"

typedef struct Search Search;

/* "exhaustive", "random", "model", then NULL. */
const char *const *search_strategies(void);

/* `space` must outlive the search. The same seed and the same calls give the same proposals. */
Search *search_new(const char *strategy, Space *space, uint64_t seed);
void search_free(Search *search);

/* A valid point that was never asked, reserved or told before. False when there is none left. Any number of
 * proposals may be in flight. */
bool search_ask(Search *search, int *point);
/* Puts a point that the caller chose in flight, as if it had been asked. */
void search_reserve(Search *search, const int *point);
/* The outcome of a point, asked or not. Lower costs are better, and a failure costs INFINITY. */
void search_tell(Search *search, const int *point, double cost);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Search, search_free)
