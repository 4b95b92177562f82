/* The screened trials as distinct pieces of work on one scale of time, and which of them go to the finals. */
#pragma once

#include "verdict/rounds.h"

typedef struct {
  GPtrArray *entries; /* of Entry: one for each distinct work that has a time, passed or not */
  Entry **of_trial;   /* for each trial, its entry or NULL */
  GPtrArray *ranked;  /* of Entry, borrowed: those that passed, fastest first */
  Entry *baseline;
  double noise; /* a generous standard deviation of one log-time */
} Entrants;

Entrants *entrants_new(const Result *result);
void entrants_free(Entrants *entrants);

/* The entries (borrowed) that screening does not show to be clear losers, and the baseline. Those that
 * screening cannot tell from the leader start as ties. */
GPtrArray *entrants_admit(const Entrants *entrants, double margin);
/* Spends up to `budget_us` on one more launch of the near misses, long after their screening, and adds to `admitted`
 * those that keep up. A variant is thus dropped only if it was slow at two separate moments. */
bool entrants_readmit(const Entrants *entrants, GPtrArray *admitted, double margin, double budget_us, Rounds *rounds,
                      GError **error);

/* Orders an array of Entry, fastest first. */
int entry_compare_times(gconstpointer a, gconstpointer b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entrants, entrants_free)
