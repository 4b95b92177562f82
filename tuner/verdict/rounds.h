/* Fresh samples of several trials, in rounds of random order. */
#pragma once

#include <gsl/gsl_rng.h>

#include "stats/blocks.h"
#include "verdict/verdict.h"

/* One distinct piece of work, and what is known of its time. */
typedef struct {
  int trial;         /* the index of the trial that represents it */
  double time_us;    /* the best estimate so far */
  double hope_us;    /* the least that screening makes plausible */
  double doubt_us;   /* what screening shows it to achieve, on the less kind reading of the anchor */
  GArray *logs;      /* of double: a log-time for each round; NULL before the first */
  double tick_us;    /* the coarsest timer that could have given those */
  double half_width; /* of the finals' interval for its log-time; 0 until they give one */
  bool tie;
  bool outrun; /* the finals have shown that it is not the best */
} Entry;

Entry *entry_new(int trial, double time_us);
void entry_free(void *entry);

typedef struct {
  const Sampler *sampler;
  gsl_rng *random;
  double spent_us;
  int64_t launches;
  bool dry; /* some trial had no more samples */
} Rounds;

Rounds rounds_begin(const Sampler *sampler, uint64_t seed);
void rounds_end(Rounds *rounds);

/* What one round of these entries (of Entry) will cost. */
double rounds_cost_us(const GPtrArray *entries);
/* Adds `count` rounds to the entries' logs, or fewer and sets `dry`. Where a sample was missing the log has NAN. */
bool rounds_take(Rounds *rounds, const GPtrArray *entries, int count, GError **error);
/* The entries as rows, over their complete rounds. NULL when those are too few to tell noise from a difference. */
Blocks *rounds_fit(const GPtrArray *entries);

enum { FEWEST_ROUNDS = 3 };

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rounds, rounds_end)
