/* The finals: samples and repeated checks, all on one card. */
#include "evaluate/live_state.h"

#include <math.h>
#include <string.h>

#include "model/error.h"

/* A Candidate for each trial, with its code. */
static GPtrArray *build_all(Live *live, Trial *const *trials, guint count, BuildMode mode, GError **error) {
  g_autoptr(GPtrArray) candidates = record_list_new();
  live_wake(live);
  for (guint i = 0; i < count; i++) {
    Candidate *candidate = candidate_new(live->subject->generator, trials[i]->point, live->size, error);
    if (!candidate) return NULL;
    g_ptr_array_add(candidates, candidate);
    candidate_request_build(candidate, live->subject, live->foundry, mode);
  }
  FOR_EACH (Candidate, candidate, candidates) {
    if (!foundry_await(live->foundry, candidate->build, error) ||
        !live_same_code(live, trials[candidate_index], candidate->build, error))
      return NULL;
    candidate_take_build(candidate, live->subject);
  }
  return g_steal_pointer(&candidates);
}

/* Makes `arena` a card that is set up. Its contenders are forgotten if its worker has changed. */
static bool find_arena(Live *live, GError **error) {
  live_wake(live);
  while (live_step(live, error) && (live->set_up || channels_wait(error))) {
    if (!live->set_up) continue;
    if (!live->arena || station_failure(live->arena) || station_generation(live->arena) != live->generation) {
      live->arena = live_idlest_station(live);
      live->generation = station_generation(live->arena);
      g_ptr_array_set_size(live->contenders, 0);
      g_hash_table_remove_all(live->numbers);
    }
    return true;
  }
  return false;
}

static bool run_errand(Live *live, Errand *errand, GError **error) {
  station_submit(live->arena, errand);
  while (!errand->done)
    if (!live_step(live, error) || (!errand->done && !channels_wait(error))) return false;
  return !errand->reply || live_take_reply(live, errand, error);
}

/* Gives a trial the failure that `later` met. */
static void condemn(Trial *trial, const Trial *later) {
  const bool passed_once = !isnan(trial->screen_us);
  g_autofree char *message = g_strconcat(passed_once ? "it passed once and failed later: " : "", later->message, NULL);
  trial_fail(trial, later->status, passed_once && later->status == STATUS_WRONG ? FAULT_UNSTABLE : later->fault,
             message);
  trial->error = later->error;
  if (!later->identity) g_clear_pointer(&trial->identity, g_free);
}

static bool contender_failed(GError **error) {
  return error_set(error, ERROR_CONTENDER, "the finals were broken off");
}

/* Adds the jobs of the trials that the arena does not know, and every trial's number. */
static bool enter(Live *live, Trial *const *trials, int count, Errand *errand, GError **error) {
  const guint known = live->contenders->len;
  errand->request->first_contender = (int)known;
  for (int i = 0; i < count; i++) {
    if (!g_hash_table_contains(live->numbers, trials[i])) {
      g_ptr_array_add(live->contenders, trials[i]);
      g_hash_table_insert(live->numbers, trials[i], GUINT_TO_POINTER(live->contenders->len));
    }
    const int number = GPOINTER_TO_INT(g_hash_table_lookup(live->numbers, trials[i])) - 1;
    g_array_append_val(errand->request->order, number);
  }
  Trial **newcomers = (Trial **)live->contenders->pdata + known;
  g_autoptr(GPtrArray) candidates = build_all(live, newcomers, live->contenders->len - known, live->mode, error);
  if (!candidates) return false;
  FOR_EACH (const Candidate, candidate, candidates) {
    if (candidate->trial->status != STATUS_OK) {
      condemn(newcomers[candidate_index], candidate->trial);
      return contender_failed(error);
    }
    errand_add_job(errand, candidate->plan, candidate->build->binary, candidate->build->cubin);
  }
  return true;
}

static bool sample(Live *live, Trial *const *trials, int count, double *times_us, GError **error) {
  const Station *earlier_arena = live->contenders->len ? live->arena : NULL;
  g_autoptr(Errand) errand = errand_new(REQUEST_SAMPLE);
  if (!find_arena(live, error)) return false;
  /* A new worker has other addresses, so its samples cannot join the old one's. */
  if (earlier_arena && !live->contenders->len) return contender_failed(error);
  if (!enter(live, trials, count, errand, error) || !run_errand(live, errand, error)) return false;

  const Reply *reply = errand->reply;
  if (reply && reply->trial->status == STATUS_OK) {
    memcpy(times_us, g_bytes_get_data(reply->times_us, NULL), (size_t)count * sizeof *times_us);
    return true;
  }
  if (reply) {
    Trial *culprit = live->contenders->pdata[reply->culprit];
    reply->trial->identity = reply->transient ? NULL : g_strdup(culprit->identity);
    condemn(culprit, reply->trial);
  }
  return contender_failed(error);
}

bool live_sample(Evaluator *self, Trial *const *trials, int count, double *times_us, GError **error) {
  Live *live = (Live *)self;
  if (!count || sample(live, trials, count, times_us, error)) return true;
  live->arena = NULL;
  return false;
}

static bool recheck(Live *live, Candidate *candidate, GError **error) {
  while (candidate->trial->status == STATUS_OK) {
    g_autoptr(Errand) errand = errand_new(REQUEST_RECHECK);
    errand_add_job(errand, candidate->plan, candidate->build->binary, candidate->build->cubin);
    if (!find_arena(live, error) || !run_errand(live, errand, error)) return false;
    if (!errand->reply) continue;
    candidate_take_outcome(candidate, errand->reply->trial, errand->reply->transient);
    break;
  }
  return true;
}

bool live_certify(Evaluator *self, Trial *const *trials, int count, GError **error) {
  Live *live = (Live *)self;
  g_autoptr(GPtrArray) candidates = build_all(live, trials, (guint)count, BUILD_APART, error);
  if (!candidates) return false;
  FOR_EACH (Candidate, candidate, candidates) {
    Trial *trial = trials[candidate_index];
    if (!recheck(live, candidate, error)) return false;
    if (!trial->identity) trial->identity = g_strdup(candidate->trial->identity);
    if (candidate->trial->status != STATUS_OK)
      condemn(trial, candidate->trial);
    else
      trial->error = fmax(trial->error, candidate->trial->error);
  }
  return true;
}
