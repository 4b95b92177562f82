#include "tuning/probe.h"

#include "model/error.h"
#include "verdict/verdict.h"

enum {
  LEAST_RAGGED = 32, /* a smaller problem value is more likely a setting than a size */
  MOST_SHIFT = 12,   /* constraints may ask for multiples of up to 2^12 */
  MOST_CANDIDATES = 32,
  SMALL_SIZE = 4096, /* here a sum that drops its last few terms is beyond the tolerance, as at 2^24 it is not */
};

typedef struct {
  Session *session;
  const Result *tuned; /* one of the sizes that were */
  Value *size;
  Space *space;
  Result *result;
  char *context;
  GPtrArray *known; /* of Trial */
} Probe;

static void probe_clear(Probe *probe) {
  g_clear_pointer(&probe->size, g_free);
  g_clear_pointer(&probe->space, space_free);
  g_clear_pointer(&probe->result, record_unref);
  g_clear_pointer(&probe->context, g_free);
  g_clear_pointer(&probe->known, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Probe, probe_clear)

/* A little smaller than `size`, or than SMALL_SIZE, with each large value an odd multiple of 2^shift. NULL if none can
 * be, or if it is no smaller for being `small`. */
static Value *ragged_size(const Sweep *sweep, const Value *size, bool small, int shift) {
  g_autofree Value *ragged = g_memdup2(size, (sweep->problem->len + 1) * sizeof *size);
  bool changed = false;
  for (guint i = 0; i < sweep->problem->len; i++) {
    const int64_t value = size[i].kind == VALUE_INT && size[i].integer >= LEAST_RAGGED ? size[i].integer : 0;
    const int64_t units = (small ? MIN(value, SMALL_SIZE) : value) >> shift;
    if (units < 4) continue;
    ragged[i].integer = ((units - units / 16 - 2) | 1) << shift;
    changed |= !small || value > 2 * SMALL_SIZE;
  }
  return changed ? g_steal_pointer(&ragged) : NULL;
}

/* The most ragged size at which the constraints and the sweep's files allow the baseline. */
static bool find_size(Probe *probe, const Project *project, const GArray *baseline, bool small) {
  Evaluator *evaluator = probe->session->evaluator;
  for (int shift = 0; shift <= MOST_SHIFT; shift++)
    FOR_EACH (const Value, size, project->sizes) {
      probe_clear(probe);
      probe->size = ragged_size(project->sweep, size, small, shift);
      probe->space = probe->size ? space_new(project->sweep, probe->size, NULL) : NULL;
      if (!probe->space || !space_contains(probe->space, point_indexes(baseline))) continue;
      evaluator->begin(evaluator, probe->size);
      g_autofree char *context = evaluator->context(evaluator, baseline, NULL);
      if (!context || !evaluator->adopt(evaluator, baseline, false, NULL)) continue;
      probe->context = text_digest(context, "probe", NULL);
      return true;
    }
  return false;
}

static Trial *check_point(Probe *probe, const GArray *point, GError **error) {
  FOR_EACH (Trial, known, probe->known)
    if (point_equal(known->point, point)) return record_ref(known);
  g_autoptr(Trial) trial = trial_new(point_indexes(point), (int)point->len);
  Evaluator *evaluator = probe->session->evaluator;
  if (!evaluator->certify(evaluator, &trial, 1, error)) {
    if (g_error_matches(*error, WARPTUNE_ERROR, ERROR_INTERRUPTED) ||
        g_error_matches(*error, WARPTUNE_ERROR, ERROR_NO_CUDA))
      return NULL;
    /* The sweep's expressions and reference were not written for this size, and their failure here is not the run's. */
    trial_fail(trial, STATUS_LAUNCH_ERROR, FAULT_NONE, (*error)->message);
    g_clear_error(error);
  }
  g_autoptr(Conditions) seen = evaluator->conditions(evaluator);
  if (trial->status == STATUS_OK && seen->unwritten && !probe->tuned->conditions->unwritten) {
    g_autofree char *message = g_strdup_printf(
        "%" G_GINT64_FORMAT " values of its outputs stay unwritten, and none do at the tuned size", seen->unwritten);
    trial_fail(trial, STATUS_WRONG, FAULT_MISMATCH, message);
  }
  return session_keep(probe->session, probe->context, trial, error) ? g_steal_pointer(&trial) : NULL;
}

/* Sets `*passed`. A point that the constraints exclude here passes, since a header applies them too. */
static bool try_point(Probe *probe, const GArray *point, bool *passed, GError **error) {
  *passed = true;
  if (!space_contains(probe->space, point_indexes(point))) return true;
  Trial *trial = result_trial(probe->result, result_find(probe->result, point));
  if (!trial) {
    if (!(trial = check_point(probe, point, error))) return false;
    g_ptr_array_add(probe->result->trials, trial);
  }
  *passed = trial->status == STATUS_OK;
  return true;
}

/* Drops points from the front of `ranking` until one passes. It leaves them when the baseline itself fails here, for
 * then the kernel was never meant for such a size. */
static bool run_probe(Probe *probe, const Run *run, GPtrArray *ranking, const GArray *baseline, GError **error) {
  bool passed = false;
  probe->result->baseline = 0;
  if (!(probe->known = session_recall(probe->session, probe->context, error)) ||
      !try_point(probe, baseline, &passed, error))
    return false;
  if (!passed) return true;
  FOR_EACH (const Result, result, run->results)
    if (result->pick >= 0 && !try_point(probe, result_trial(result, result->pick)->point, &passed, error)) return false;
  guint first = 0;
  for (; first < ranking->len; first++) {
    if (first >= MOST_CANDIDATES && !point_equal(ranking->pdata[first], baseline)) continue;
    if (!try_point(probe, ranking->pdata[first], &passed, error)) return false;
    if (passed) break;
  }
  g_ptr_array_remove_range(ranking, 0, first);
  return true;
}

bool probe_choose(Session *session, const Project *project, const Card *card, Run *run, GError **error) {
  g_autoptr(GPtrArray) decided = g_ptr_array_new();
  bool every_size = true;
  FOR_EACH (Result, result, run->results) {
    if (!record_equal(result->card, card)) continue;
    every_size &= result->pick >= 0;
    if (result->pick >= 0) g_ptr_array_add(decided, result);
  }
  if (!decided->len) return true;
  g_autoptr(GPtrArray) ranking = verdict_rank_choices(decided);
  const Result *first = decided->pdata[0];
  const GArray *baseline = result_trial(first, first->baseline)->point;

  for (int small = 0; project && small < 2; small++) {
    g_auto(Probe) probe = {.session = session, .tuned = first};
    if (!find_size(&probe, project, baseline, small)) continue;
    probe.result = project_result(project, probe.size, card);
    g_ptr_array_add(run->probes, record_ref(probe.result));
    if (!run_probe(&probe, run, ranking, baseline, error)) return false;
    if (result_trial(probe.result, 0)->status != STATUS_OK) break;
  }
  if (ranking->len && every_size) g_ptr_array_add(run->choices, verdict_choice(run, card, ranking->pdata[0]));
  return true;
}
