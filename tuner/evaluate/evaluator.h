/* Gives trials and samples for points: from workers on real cards, or from a recording. */
#pragma once

#include "expr/value.h"
#include "model/run.h"

typedef struct Evaluator Evaluator;

/* A function that returns false or NULL has set `error`, and the run ends. A variant's failure is no error: it is in
 * its trial. The exception is `sample`, which marks the trial and gives ERROR_CONTENDER. */
struct Evaluator {
  /* Turns to a size. Nothing may be in flight. Submitted points may be compiled, but wait for `adopt` to run. */
  void (*begin)(Evaluator *self, const Value *size);
  /* Names the baseline: the anchor of screening and, unless the sweep names another, the reference for checks.
   * Until `next` has given its trial, no other trial that needs a launch comes. If it failed, none does until another
   * is adopted. `passed` says that it is known to pass and will not be submitted. */
  bool (*adopt)(Evaluator *self, const GArray *point, bool passed, GError **error);
  /* How many points in flight keep it busy. */
  int (*capacity)(const Evaluator *self);
  bool (*submit)(Evaluator *self, const GArray *point, GError **error);
  /* The trial of some submitted point. Gives NULL with no error when none came for a while. */
  Trial *(*next)(Evaluator *self, GError **error);
  /* As Sampler in verdict/verdict.h. */
  bool (*sample)(Evaluator *self, Trial *const *trials, int count, double *times_us, GError **error);

  /* The rest is NULL in a replay, whose outcomes are neither stored for reuse nor open to doubt. */

  /* How many points in flight save it time, when their choice does not depend on the outcomes. */
  int (*backlog)(const Evaluator *self);
  /* Drops the points in flight that have not reached a card, and says how many that was. */
  int (*cancel)(Evaluator *self);
  /* A digest of all that an outcome at this size, with this baseline, depends on beside the variant's identity. */
  char *(*context)(Evaluator *self, const GArray *baseline, GError **error);
  /* Sets `*current` to whether a stored trial's identity is still its variant's; if so, variants that do the same work
   * will share its measurement. */
  bool (*recall)(Evaluator *self, Trial *trial, bool *current, GError **error);
  /* Compiles these trials alone and checks each several times, marking those that fail. They need not have been
   * screened. */
  bool (*certify)(Evaluator *self, Trial *const *trials, int count, GError **error);
  /* What the card has shown at this size so far. */
  Conditions *(*conditions)(const Evaluator *self);

  void (*free)(Evaluator *self);
};

static inline void evaluator_free(Evaluator *evaluator) {
  evaluator->free(evaluator);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evaluator, evaluator_free)
