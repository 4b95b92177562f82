/* One size's verdict: the finals, the last checks of those that lead them, and the speed-up. */
#include <math.h>

#include "model/error.h"
#include "process/interrupt.h"
#include "tuning/session.h"
#include "verdict/verdict.h"

enum {
  MOST_CERTIFIED = 8, /* the pick and the fastest of its ties: whatever displaced the others is among them */
  MOST_RESTARTS = 5,  /* of finals that were broken off with no variant to blame */
};

void stage_note_conditions(const Session *session, Stage *stage) {
  const Evaluator *evaluator = session->evaluator;
  g_autoptr(Conditions) now = evaluator->conditions ? evaluator->conditions(evaluator) : NULL;
  if (!now || isnan(now->floor_us)) return;
  conditions_merge_health(now, stage->result->conditions);
  record_unref(stage->result->conditions);
  stage->result->conditions = g_steal_pointer(&now);
}

typedef struct {
  Session *session;
  Stage *stage;
} Finals;

static bool sample(void *context, const int *indexes, int count, double *times_us, GError **error) {
  const Finals *finals = context;
  const Result *result = finals->stage->result;
  if (interrupt_pending()) return error_set(error, ERROR_INTERRUPTED, "interrupted");
  finals->session->options->progress(&(Progress){.result = result,
                                                 .finals = true,
                                                 .done = (int)result->trials->len,
                                                 .failed = finals->stage->failed,
                                                 .total = result->trials->len,
                                                 .seconds_left = NAN});
  g_autofree Trial **trials = g_new(Trial *, count);
  for (int i = 0; i < count; i++) trials[i] = result_trial(result, indexes[i]);
  return finals->session->evaluator->sample(finals->session->evaluator, trials, count, times_us, error);
}

static gboolean same_work(gconstpointer a, gconstpointer b) {
  return g_strcmp0(((const Trial *)a)->work, ((const Trial *)b)->work) == 0;
}

static bool certify_leaders(const Finals *finals, GError **error) {
  Evaluator *evaluator = finals->session->evaluator;
  const Result *result = finals->stage->result;
  if (!evaluator->certify) return true;
  g_autoptr(GPtrArray) ranked = result_fastest_first(result);
  g_autoptr(GPtrArray) leaders = g_ptr_array_new();
  g_ptr_array_add(leaders, result_trial(result, result->pick));
  FOR_EACH (Trial, trial, ranked)
    if (trial->tie && leaders->len < MOST_CERTIFIED &&
        !g_ptr_array_find_with_equal_func(leaders, trial, same_work, NULL))
      g_ptr_array_add(leaders, trial);

  if (!evaluator->certify(evaluator, (Trial *const *)leaders->pdata, (int)leaders->len, error)) return false;
  FOR_EACH (const Trial, leader, leaders)
    if (leader->status != STATUS_OK) return error_set(error, ERROR_CONTENDER, "a finalist failed its checks");
  return true;
}

/* Gives each late failure to the trials that share its work, and keeps them all. Leaves in `standing` the trials (of
 * Trial) that still pass. */
static bool spread_failures(const Finals *finals, GPtrArray *standing, GError **error) {
  g_autoptr(GHashTable) fallen = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH (Trial, trial, standing)
    if (trial->status != STATUS_OK && trial->work) g_hash_table_insert(fallen, trial->work, trial);
  for (guint i = standing->len; i-- > 0;) {
    Trial *trial = standing->pdata[i];
    const Trial *twin = trial->work ? g_hash_table_lookup(fallen, trial->work) : NULL;
    if (twin && trial->status == STATUS_OK) trial_fail(trial, twin->status, twin->fault, twin->message);
    if (trial->status == STATUS_OK) continue;
    g_ptr_array_remove_index_fast(standing, i);
    finals->stage->failed++;
    if (!session_keep(finals->session, finals->stage->context, trial, error)) return false;
  }
  return true;
}

static bool hold_finals(Finals *finals, GError **error) {
  const Session *session = finals->session;
  Result *result = finals->stage->result;
  const Sampler sampler = {sample, finals};
  const uint64_t seed = (uint64_t)session->options->seed;
  g_autoptr(GPtrArray) standing = result_fastest_first(result);

  for (int restarts = 0; result_trial(result, result->baseline)->status == STATUS_OK;) {
    if (verdict_decide(result, &session->timing, seed, &sampler, error) && certify_leaders(finals, error) &&
        verdict_measure(result, &session->timing, seed, &sampler, error))
      return true;
    if (!g_error_matches(*error, WARPTUNE_ERROR, ERROR_CONTENDER)) return false;
    g_clear_error(error);
    const guint before = standing->len;
    if (!spread_failures(finals, standing, error)) return false;
    if (standing->len == before && ++restarts == MOST_RESTARTS)
      return error_set(error, ERROR_NO_CUDA, "the card kept failing during the finals");
  }
  /* The others were checked against a baseline that has now failed, so none of them is a pick. */
  FOR_EACH (Trial, trial, result->trials) trial->tie = false;
  result->pick = -1;
  result->decided = false;
  return true;
}

static int in_sweep_order(gconstpointer a, gconstpointer b) {
  return point_compare((*(Trial *const *)a)->point, (*(Trial *const *)b)->point);
}

/* A digest of all that the verdict depends on. The order in which the variants came is not part of it. */
static char *verdict_key(const Session *session, const Stage *stage) {
  const Timing *timing = &session->timing;
  g_autofree char *size = result_describe_size(stage->result);
  g_autofree char *settings =
      g_strdup_printf("%s %s %s %.17g %.17g %.17g %.17g %d %" G_GINT64_FORMAT, stage->context, size,
                      stage->result->strategy, stage->result->valid, timing->margin, timing->confidence,
                      timing->finals_s, stage->baseline != NULL, session->options->seed);
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  g_checksum_update(checksum, (const guchar *)settings, -1);
  FOR_EACH (const Parameter, parameter, session->parameters) {
    g_autofree char *digest = record_digest(parameter);
    g_checksum_update(checksum, (const guchar *)digest, -1);
  }
  g_autoptr(GPtrArray) trials = g_ptr_array_new();
  g_ptr_array_extend(trials, stage->result->trials, NULL, NULL);
  g_ptr_array_sort(trials, in_sweep_order);
  FOR_EACH (const Trial, trial, trials) {
    g_autofree char *outcome =
        g_strdup_printf("%s %d %d;", trial->identity ? trial->identity : "", trial->status, trial->epoch);
    g_checksum_update(checksum, (const guchar *)trial->point->data, (gssize)(trial->point->len * sizeof(int)));
    g_checksum_update(checksum, (const guchar *)outcome, -1);
  }
  return g_strdup(g_checksum_get_string(checksum));
}

/* The screened trials go first, from the evaluator too, so that a large run is never held twice. */
static bool recall_result(Session *session, Stage *stage, const char *key, GError **error) {
  session->evaluator->begin(session->evaluator, stage->size);
  session->current = NULL;
  g_hash_table_remove_all(stage->seen);
  g_clear_pointer(&stage->result, record_unref);
  return store_find_result(session->store, key, session->parameters, &stage->result, error);
}

bool stage_decide(Session *session, Stage *stage, GError **error) {
  const bool kept = session->store && stage->context;
  g_autofree char *key = kept ? verdict_key(session, stage) : NULL;
  bool stored = false;
  if (kept && !store_has_result(session->store, key, &stored, error)) return false;
  if (stored) return recall_result(session, stage, key, error);
  if (!hold_finals(&(Finals){session, stage}, error)) return false;
  stage_note_conditions(session, stage);
  g_free(key);
  key = kept ? verdict_key(session, stage) : NULL; /* with any late failures, as the next run will find them */
  return !kept || store_add_result(session->store, key, stage->result, error);
}
