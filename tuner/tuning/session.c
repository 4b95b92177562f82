#include "tuning/session.h"

#include <math.h>

#include "verdict/screen.h"

enum {
  MOST_EXHAUSTIVE = 20000, /* beyond this a live run would take hours for most kernels */
  DEFAULT_BUDGET = 2000,
  SHARED_LEADERS = 4, /* of each size, tried at the others so that one choice can be judged for all */
};

static void stage_free(void *data) {
  Stage *stage = data;
  record_unref(stage->result);
  g_clear_pointer(&stage->search, search_free);
  g_hash_table_unref(stage->seen);
  g_free(stage->context);
  g_free(stage);
}

Session *session_new(const TuningOptions *options, Evaluator *evaluator, Store *store, const GPtrArray *parameters,
                     const Timing *timing) {
  const Session session = {.options = options,
                           .evaluator = evaluator,
                           .store = store,
                           .parameters = parameters,
                           .timing = *timing,
                           .start_us = g_get_monotonic_time(),
                           .stages = g_ptr_array_new_with_free_func(stage_free)};
  return g_memdup2(&session, sizeof session);
}

void session_free(Session *session) {
  evaluator_free(session->evaluator);
  g_ptr_array_unref(session->stages);
  g_free(session);
}

Stage *session_add_stage(Session *session, const Value *size, Space *space, Result *result, const GArray *baseline) {
  const Stage stage = {.size = size,
                       .space = space,
                       .result = result,
                       .baseline = baseline,
                       .seen = g_hash_table_new_full(point_hash, point_equal, (GDestroyNotify)g_array_unref, NULL)};
  result->valid = space_valid(space);
  result->valid_exact = space_valid_is_exact(space);
  g_ptr_array_add(session->stages, g_memdup2(&stage, sizeof stage));
  return session->stages->pdata[session->stages->len - 1];
}

bool session_keep(Session *session, const char *context, const Trial *trial, GError **error) {
  return !session->store || !context || store_add_outcome(session->store, context, session->parameters, trial, error);
}

GPtrArray *session_recall(Session *session, const char *context, GError **error) {
  g_autoptr(GPtrArray) current = record_list_new();
  if (!session->store || !context || session->options->fresh) return g_steal_pointer(&current);
  g_autoptr(GPtrArray) stored = store_outcomes(session->store, context, session->parameters, error);
  if (!stored) return NULL;
  FOR_EACH (Trial, trial, stored) {
    bool is_current = false;
    /* A variant that the constraints now exclude may have no plan at all. */
    if (session->evaluator->recall(session->evaluator, trial, &is_current, NULL) && is_current)
      g_ptr_array_add(current, record_ref(trial));
  }
  return g_steal_pointer(&current);
}

static void choose_strategy(const Session *session, Stage *stage) {
  const TuningOptions *options = session->options;
  const double valid = stage->result->valid;
  const bool live = session->evaluator->context;
  const bool unbounded = !options->budget && !(options->time_limit_s > 0);
  const bool too_large =
      valid > MOST_EXHAUSTIVE && live && unbounded && g_strcmp0(options->strategy, "exhaustive") != 0;
  stage->budget = too_large ? DEFAULT_BUDGET : options->budget ? options->budget : G_MAXINT;
  const bool covers_all = stage->budget >= valid && !(options->time_limit_s > 0);
  stage->result->strategy = g_strdup(options->strategy ? options->strategy : covers_all ? "exhaustive" : "model");
  stage->search = search_new(stage->result->strategy, stage->space, (uint64_t)options->seed);
  if (!too_large || stage != session->stages->pdata[0]) return;
  g_autofree char *note =
      g_strdup_printf("%.0f variants are too many to try them all, so the search will try %d; --budget, "
                      "--time-limit or --strategy exhaustive changes that",
                      valid, DEFAULT_BUDGET);
  options->note(note);
}

static int cheapest_first(gconstpointer a, gconstpointer b) {
  const double first = screen_cost(*(Trial *const *)a);
  const double second = screen_cost(*(Trial *const *)b);
  return (first > second) - (first < second);
}

static void add_leaders(const Stage *stage, GPtrArray *leaders) {
  g_autoptr(GPtrArray) ranked = result_fastest_first(stage->result);
  g_ptr_array_sort(ranked, cheapest_first);
  for (guint i = 0; i < MIN(ranked->len, SHARED_LEADERS); i++)
    g_ptr_array_add(leaders, g_array_ref(((Trial *)ranked->pdata[i])->point));
}

bool session_run(Session *session, double time_limit_s, GError **error) {
  g_autoptr(GPtrArray) leaders = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  const guint count = session->stages->len;
  FOR_EACH (Stage, stage, session->stages) {
    const double share_s = time_limit_s * (stage_index + 1) / count;
    choose_strategy(session, stage);
    if (!stage_screen(session, stage, leaders,
                      time_limit_s > 0 ? session->start_us + (gint64)(share_s * G_USEC_PER_SEC) : G_MAXINT64, error))
      return false;
    if (count > 1) add_leaders(stage, leaders);
  }
  /* From the last, at whose size the evaluator still is. */
  for (guint i = count; i-- > 0;) {
    Stage *stage = session->stages->pdata[i];
    if (stage->settled && !(stage_screen(session, stage, leaders, 0, error) && stage_decide(session, stage, error)))
      return false;
  }
  return true;
}
