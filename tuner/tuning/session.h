/* The loop that every kind of run shares: search, screen, and hold the finals, at each size on one evaluator. */
#pragma once

#include "evaluate/evaluator.h"
#include "search/search.h"
#include "store/store.h"
#include "tuning/tuning.h"

/* One size. */
typedef struct {
  const Value *size;
  Space *space;
  Result *result;
  const GArray *baseline; /* the one variant that may be the baseline; NULL for the first in the space that passes */

  bool settled; /* its baseline has passed */
  Search *search;
  int budget;
  GHashTable *seen; /* a point to its trial, or to NULL while it is in flight */
  int in_flight, failed;
  char *context; /* under which its outcomes are stored */
} Stage;

typedef struct {
  const TuningOptions *options;
  Evaluator *evaluator;
  Store *store;                /* NULL to keep nothing */
  const GPtrArray *parameters; /* of Parameter */
  Timing timing;
  gint64 start_us;
  GPtrArray *stages;
  const Stage *current;
} Session;

/* It takes the evaluator. */
Session *session_new(const TuningOptions *options, Evaluator *evaluator, Store *store, const GPtrArray *parameters,
                     const Timing *timing);
void session_free(Session *session);
/* It takes the result, and borrows the rest. */
Stage *session_add_stage(Session *session, const Value *size, Space *space, Result *result, const GArray *baseline);

/* Screens every stage within the budget and `time_limit_s` (0 for none), then holds each one's finals. */
bool session_run(Session *session, double time_limit_s, GError **error);

/* Finds the baseline, and screens `points` (of GArray) and then the search's proposals, until the stage's budget is
 * spent or the monotonic clock reaches `deadline_us`. It may be called again with more points and a deadline of 0,
 * which asks the search for nothing. */
bool stage_screen(Session *session, Stage *stage, const GPtrArray *points, gint64 deadline_us, GError **error);
/* Reaches the stage's verdict on the evaluator, which stage_screen has left at that size. */
bool stage_decide(Session *session, Stage *stage, GError **error);

/* Brings the result's conditions up to date with what the card has shown. */
void stage_note_conditions(const Session *session, Stage *stage);

/* Keeps an outcome, if the session keeps any. */
bool session_keep(Session *session, const char *context, const Trial *trial, GError **error);
/* The outcomes (of Trial) kept under `context` that are still current. */
GPtrArray *session_recall(Session *session, const char *context, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)
