/* From screened trials to a pick, its ties and its speed-up. */
#pragma once

#include "model/run.h"

typedef struct {
  /* Times the result's trials at these indexes once each, in this order, on one card. A time is NAN when the variant
   * has no more samples, as in a replay. False with `error` ends the verdict with that error. A call has a fixed cost
   * of about 100 us, and each launch up to 100 us beside its own time. */
  bool (*sample)(void *context, const int *trials, int count, double *times_us, GError **error);
  void *context;
} Sampler;

/* Runs the finals among the trials that screening leaves, the baseline always among them. Trials that share `work` are
 * one contender. Sets the result's pick, decided and finals_launches, and each trial's time_us, bounds, finalist and
 * tie. It may be called again on the same result, and then starts afresh. The baseline must have passed. */
bool verdict_decide(Result *result, const Timing *timing, uint64_t seed, const Sampler *sampler, GError **error);

/* After the pick, on fresh samples: sets the result's speed-up with its interval, and its effects. */
bool verdict_measure(Result *result, const Timing *timing, uint64_t seed, const Sampler *sampler, GError **error);

/* The points (GArray, borrowed from the trials) that passed in every one of `results` (of Result, one model of card),
 * the best single choice first. With one result, that is its pick. */
GPtrArray *verdict_rank_choices(const GPtrArray *results);
/* The choice of `point` for the run's results on `card`, with its worst-case loss. */
Choice *verdict_choice(const Run *run, const Card *card, const GArray *point);

/* Adds the findings that the run's results, probes and choices support. */
void verdict_add_findings(Run *run);
