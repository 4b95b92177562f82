/* One size's screening: finding the baseline, resuming from the store, and keeping the evaluator fed. */
#include <math.h>

#include "model/error.h"
#include "process/interrupt.h"
#include "tuning/session.h"
#include "verdict/screen.h"

/* When a search skips about, the sweep's order may hold a long run of variants that all fail. */
enum { MOST_BASELINES_IN_ORDER = 32 };

typedef struct {
  Session *session;
  Stage *stage;
  Evaluator *evaluator;
  const GPtrArray *points; /* to try before the search's */
  guint points_used;
  gint64 start_us, deadline_us;
  int measured; /* in this call, and not recalled */
} Screening;

static bool is_seen(const Stage *stage, const GArray *point) {
  return g_hash_table_contains(stage->seen, point);
}

static bool is_adaptive(const Stage *stage) {
  return g_strcmp0(stage->result->strategy, "model") == 0;
}

static bool has_budget(const Stage *stage) {
  return (int)g_hash_table_size(stage->seen) < stage->budget;
}

static void add_trial(Stage *stage, Trial *trial) {
  g_ptr_array_add(stage->result->trials, record_ref(trial));
  g_hash_table_replace(stage->seen, g_array_ref(trial->point), trial);
  stage->failed += trial->status != STATUS_OK;
  if (stage->search) search_tell(stage->search, trial_point(trial), screen_cost(trial));
}

static bool submit(const Screening *screening, const GArray *point, GError **error) {
  Stage *stage = screening->stage;
  g_hash_table_insert(stage->seen, point_new(point_indexes(point), (int)point->len), NULL);
  stage->in_flight++;
  return screening->evaluator->submit(screening->evaluator, point, error);
}

/* Submits a point that the search did not propose, unless it has been seen. */
static bool impose(const Screening *screening, const GArray *point, GError **error) {
  Stage *stage = screening->stage;
  if (is_seen(stage, point) || !space_contains(stage->space, point_indexes(point))) return true;
  if (stage->search) search_reserve(stage->search, point_indexes(point));
  return submit(screening, point, error);
}

static bool feed(Screening *screening, GError **error) {
  Stage *stage = screening->stage;
  const Evaluator *evaluator = screening->evaluator;
  g_autoptr(GArray) point = point_zeros(space_parameters(stage->space)->len);
  while (stage->in_flight <
         (evaluator->backlog && !is_adaptive(stage) ? evaluator->backlog(evaluator) : evaluator->capacity(evaluator))) {
    if (screening->points_used < screening->points->len) {
      if (!impose(screening, screening->points->pdata[screening->points_used++], error)) return false;
    } else if (stage->search && has_budget(stage) && g_get_monotonic_time() < screening->deadline_us &&
               search_ask(stage->search, point_indexes(point))) {
      if (!submit(screening, point, error)) return false;
    } else {
      break;
    }
  }
  return true;
}

static void report_progress(const Screening *screening) {
  const Stage *stage = screening->stage;
  const gint64 now_us = g_get_monotonic_time();
  Progress progress = {.result = stage->result, .done = (int)stage->result->trials->len, .failed = stage->failed};
  progress.total = MAX(MIN(stage->budget, stage->result->valid), g_hash_table_size(stage->seen));
  const double pace_us = screening->measured ? (double)(now_us - screening->start_us) / screening->measured : NAN;
  const double limit_us =
      screening->deadline_us == G_MAXINT64 ? NAN : fmax((double)(screening->deadline_us - now_us), 0);
  progress.seconds_left = fmin(pace_us * (progress.total - progress.done), limit_us) / G_USEC_PER_SEC;
  screening->session->options->progress(&progress);
}

/* Feeds the evaluator, and takes one trial if one comes soon. */
static bool step(Screening *screening, GError **error) {
  Stage *stage = screening->stage;
  if (interrupt_pending()) return error_set(error, ERROR_INTERRUPTED, "interrupted");
  if (!feed(screening, error)) return false;
  g_autoptr(Trial) trial = stage->in_flight ? screening->evaluator->next(screening->evaluator, error) : NULL;
  if (*error) return false;
  if (trial) {
    if (stage->context)
      trial->found_s = (double)(g_get_monotonic_time() - screening->session->start_us) / G_USEC_PER_SEC;
    stage->in_flight--;
    screening->measured++;
    add_trial(stage, trial);
    if (!session_keep(screening->session, stage->context, trial, error)) return false;
  }
  report_progress(screening);
  return true;
}

/* Outcomes are kept for each baseline. Unless it is known to pass, only those that owe nothing to it count. A stated
 * baseline that failed is tried again, since without it the run can give nothing. */
static bool resume(const Screening *screening, const GArray *baseline, GError **error) {
  Stage *stage = screening->stage;
  if (!screening->evaluator->context) return true;
  g_free(stage->context);
  stage->context = screening->evaluator->context(screening->evaluator, baseline, error);
  g_autoptr(GPtrArray) known = stage->context ? session_recall(screening->session, stage->context, error) : NULL;
  if (!known) return false;
  bool passed = false;
  FOR_EACH (const Trial, trial, known) passed |= trial->status == STATUS_OK && point_equal(trial->point, baseline);
  FOR_EACH (Trial, trial, known) {
    const bool doubtful = point_equal(trial->point, baseline)
                              ? stage->baseline != NULL
                              : trial->status == STATUS_OK || trial->status == STATUS_WRONG;
    if ((passed || !doubtful) && !is_seen(stage, trial->point) && space_contains(stage->space, trial_point(trial)))
      add_trial(stage, trial);
  }
  return true;
}

static bool screen_baseline(Screening *screening, const GArray *point, GError **error) {
  const Stage *stage = screening->stage;
  if (!resume(screening, point, error)) return false;
  const Trial *known = g_hash_table_lookup(stage->seen, point);
  if (known && known->status != STATUS_OK) return true;
  if (!screening->evaluator->adopt(screening->evaluator, point, known, error) || !impose(screening, point, error))
    return false;
  while (!g_hash_table_lookup(stage->seen, point))
    if (!step(screening, error)) return false;
  return true;
}

/* Until one passes, the result's baseline is the first that was tried. */
static bool try_baseline(Screening *screening, const GArray *point, GError **error) {
  Stage *stage = screening->stage;
  if (!g_hash_table_lookup(stage->seen, point) && !screen_baseline(screening, point, error)) return false;
  stage->settled = ((const Trial *)g_hash_table_lookup(stage->seen, point))->status == STATUS_OK;
  if (stage->settled || stage->result->baseline < 0) stage->result->baseline = result_find(stage->result, point);
  return true;
}

/* Of the points in flight, the first with `model`'s precision and intrinsics; else the first. */
static bool choose_in_flight(const Screening *screening, const GArray *model, GArray *point) {
  const GArray *best = NULL;
  int least_unlike = 0;
  GHashTableIter walk;
  g_hash_table_iter_init(&walk, screening->stage->seen);
  for (void *key, *trial; g_hash_table_iter_next(&walk, &key, &trial);) {
    int unlike = 0;
    FOR_EACH (const Parameter, parameter, screening->session->parameters)
      unlike += parameter->lossy && point_indexes(key)[parameter_index] != point_indexes(model)[parameter_index];
    if (trial || (best && (unlike != least_unlike ? unlike > least_unlike : point_compare(key, best) > 0))) continue;
    best = key;
    least_unlike = unlike;
  }
  if (best) g_array_append_vals(g_array_set_size(point, 0), best->data, best->len);
  return best;
}

static bool find_baseline(Screening *screening, GError **error) {
  Stage *stage = screening->stage;
  if (stage->baseline) return try_baseline(screening, stage->baseline, error);
  g_autoptr(Walk) walk = space_walk_baselines(stage->space);
  g_autoptr(GArray) point = point_zeros(space_parameters(stage->space)->len);
  g_autoptr(GArray) first = NULL;
  const bool exhaustive = g_strcmp0(stage->result->strategy, "exhaustive") == 0;
  for (int tries = 0; !stage->settled && (!tries || g_get_monotonic_time() < screening->deadline_us); tries++) {
    const bool in_order = (exhaustive || tries < MOST_BASELINES_IN_ORDER) && walk_next(walk, point_indexes(point)) &&
                          (has_budget(stage) || is_seen(stage, point));
    if (!first) first = g_array_copy(point);
    if (!in_order && !feed(screening, error)) return false;
    if (!in_order && !choose_in_flight(screening, first, point)) break;
    if (!try_baseline(screening, point, error)) return false;
  }
  return true;
}

static gboolean is_in_flight(gpointer point G_GNUC_UNUSED, gpointer trial, gpointer unused G_GNUC_UNUSED) {
  return !trial;
}

/* Takes the trials of the points in flight; past the deadline, or with no baseline, only of those that are on a card.
 */
static bool drain(Screening *screening, GError **error) {
  Stage *stage = screening->stage;
  Evaluator *evaluator = screening->evaluator;
  if (!stage->settled) {
    screening->deadline_us = 1;
    screening->points_used = screening->points->len;
  }
  do {
    if (screening->deadline_us && g_get_monotonic_time() >= screening->deadline_us && evaluator->cancel)
      stage->in_flight -= evaluator->cancel(evaluator);
    if (!step(screening, error) || !feed(screening, error)) return false;
  } while (stage->in_flight);
  g_hash_table_foreach_remove(stage->seen, is_in_flight, NULL);
  return true;
}

bool stage_screen(Session *session, Stage *stage, const GPtrArray *points, gint64 deadline_us, GError **error) {
  Evaluator *evaluator = session->evaluator;
  Screening screening = {.session = session,
                         .stage = stage,
                         .evaluator = evaluator,
                         .points = points,
                         .start_us = g_get_monotonic_time(),
                         .deadline_us = deadline_us};
  if (session->current != stage) {
    const Trial *baseline = stage->settled ? result_trial(stage->result, stage->result->baseline) : NULL;
    session->current = stage;
    evaluator->begin(evaluator, stage->size);
    if (!(baseline ? evaluator->adopt(evaluator, baseline->point, true, error) : find_baseline(&screening, error)))
      return false;
  }
  if (!drain(&screening, error)) return false;
  stage_note_conditions(session, stage);
  return true;
}
