/* The live evaluator's sizes and baselines, and how its cards are set up for them. */
#include "evaluate/live_state.h"

#include "gpu/gpu.h"
#include "model/error.h"

enum {
  SPARE_PER_STATION = 2, /* points in flight beside those being compiled, so that no card waits */
  BACKLOG_FACTOR = 32,   /* two full groups for each compiler */
  BACKLOG_BYTES = 24 << 20,
};

static void forget_baseline(Live *live) {
  g_clear_pointer(&live->baseline, record_unref);
  g_clear_pointer(&live->reference, record_unref);
  g_clear_pointer(&live->set_up, record_unref);
  live->settled = false;
  live->arena = NULL;
}

static void live_begin(Evaluator *self, const Value *size) {
  Live *live = (Live *)self;
  forget_baseline(live);
  g_hash_table_remove_all(live->measured);
  record_unref(live->conditions);
  live->conditions = conditions_new();
  live->size = size;
}

static bool live_adopt(Evaluator *self, const GArray *point, bool passed, GError **error) {
  Live *live = (Live *)self;
  forget_baseline(live);
  live->settled = passed;
  const Subject *subject = live->subject;
  if (!(live->baseline = candidate_new(subject->generator, point, live->size, error))) return false;
  if (subject->reference && !(live->reference = candidate_new(subject->reference, point, live->size, error)))
    return false;
  if (!passed) live_wake(live);
  return true;
}

void live_wake(Live *live) {
  if (!live->baseline || live->baseline->build) return;
  FOR_EACH (Station, station, live->stations) station_open(station);
  if (!live->helpers) live->helpers = request_helpers(live->foundry, live->card);
  candidate_request_build(live->baseline, live->subject, live->foundry, BUILD_URGENT);
  if (live->reference) candidate_request_build(live->reference, live->subject, live->foundry, BUILD_URGENT);
}

void live_settle(Live *live) {
  live->settled = true;
  FOR_EACH (Station, station, live->stations) station_trust(station);
}

static bool reference_failed(const char *message, GError **error) {
  return error_set(error, ERROR_FAILED, "the reference kernel failed: %s", message);
}

/* Once their code is there, tells the cards the baseline and the reference. */
static bool set_up_stations(Live *live, GError **error) {
  Candidate *baseline = live->baseline;
  Candidate *reference = live->reference;
  if (live->set_up || !baseline || !baseline->build || !baseline->build->done || !live->helpers->done ||
      (reference && !reference->build->done))
    return true;
  if (!helpers_compiled(live->helpers, error)) return false;
  if (reference && !candidate_arguments_fit(reference, error)) return false;
  if (!baseline->build->cubin || baseline->plan->refusal)
    return !live->settled ||
           error_set(error, ERROR_FAILED, "the baseline no longer compiles: %s", baseline->build->binary->log);
  if (reference) candidate_take_build(reference, live->subject);
  if (reference && reference->trial->status != STATUS_OK) return reference_failed(reference->trial->message, error);

  Errand *errand = live->set_up = errand_new(REQUEST_SET_UP);
  errand->request->helpers = g_bytes_ref(live->helpers->cubin);
  errand->request->cache = live->subject->sweep->timing.cache;
  errand->request->timeout_s = live->subject->sweep->timing.timeout_s;
  errand_add_job(errand, baseline->plan, baseline->build->binary, baseline->build->cubin);
  if (reference) errand_add_job(errand, reference->plan, reference->build->binary, reference->build->cubin);
  FOR_EACH (Station, station, live->stations) station_set_up(station, errand);
  if (live->settled) live_settle(live);
  return true;
}

Station *live_idlest_station(const Live *live) {
  Station *idlest = NULL;
  FOR_EACH (Station, station, live->stations)
    if (!station_failure(station) && (!idlest || station_load(station) < station_load(idlest))) idlest = station;
  return idlest;
}

bool live_step(Live *live, GError **error) {
  if (!foundry_step(live->foundry, error) || !set_up_stations(live, error)) return false;
  FOR_EACH (Station, station, live->stations) {
    station_step(station);
    const GError *failure = station_failure(station);
    if (failure && (failure->code == ERROR_INPUT || !live_idlest_station(live)))
      return error_set(error, failure->code, "%s", failure->message);
  }
  return true;
}

bool live_take_reply(Live *live, const Errand *errand, GError **error) {
  const Reply *reply = errand->reply;
  if (reply->conditions) {
    Conditions *merged = record_copy(reply->conditions);
    conditions_merge_health(merged, live->conditions);
    record_unref(live->conditions);
    live->conditions = merged;
  }
  return !(errand->set_up_failed && reply->culprit) || reference_failed(reply->trial->message, error);
}

bool live_same_code(const Live *live, const Trial *trial, const Build *build, GError **error) {
  return live->mode == BUILD_APART || !trial->code || g_strcmp0(trial->code, build->binary->code) == 0 ||
         error_set(error, ERROR_REGROUP, "a variant compiles differently alone and beside others");
}

static int live_capacity(const Evaluator *self) {
  const Live *live = (const Live *)self;
  return foundry_workers(live->foundry) + SPARE_PER_STATION * (int)live->stations->len;
}

static int live_backlog(const Evaluator *self) {
  const int capacity = live_capacity(self);
  const int affordable = (int)(BACKLOG_BYTES / (((const Live *)self)->unit_bytes + 1));
  return CLAMP(affordable, 2 * capacity, BACKLOG_FACTOR * capacity);
}

static char *live_context(Evaluator *self, const GArray *point, GError **error) {
  const Live *live = (const Live *)self;
  const Subject *subject = live->subject;
  g_autoptr(Candidate) baseline = candidate_new(subject->generator, point, live->size, error);
  g_autoptr(Candidate) reference =
      baseline && subject->reference ? candidate_new(subject->reference, point, live->size, error) : NULL;
  if (!baseline || (subject->reference && !reference)) return NULL;
  const Timing *timing = &subject->sweep->timing;
  g_autofree char *settings = g_strdup_printf("%s %d %d %g %g", subject->arch, live->mode, timing->cache,
                                              timing->timeout_s, timing->compile_timeout_s);
  g_autofree char *card = record_digest(live->card);
  g_autoptr(Unit) checks = gpu_helpers_unit();
  return text_digest(settings, card, live->compiler->digest, checks->key, baseline->trial->identity,
                     reference ? reference->trial->identity : "", NULL);
}

static bool live_recall(Evaluator *self, Trial *trial, bool *current, GError **error) {
  const Live *live = (const Live *)self;
  g_autoptr(Candidate) candidate = candidate_new(live->subject->generator, trial->point, live->size, error);
  if (!candidate) return false;
  *current = g_strcmp0(trial->identity, candidate->trial->identity) == 0;
  if (*current && trial->work) g_hash_table_replace(live->measured, trial->work, record_ref(trial));
  return true;
}

static Conditions *live_conditions(const Evaluator *self) {
  return record_copy(((const Live *)self)->conditions);
}

static void live_free(Evaluator *self) {
  Live *live = (Live *)self;
  foundry_cancel(live->foundry);
  FOR_EACH (Station, station, live->stations) station_reset(station);
  live_forget_tasks(live);
  forget_baseline(live);
  record_unref(live->helpers);
  record_unref(live->conditions);
  g_hash_table_unref(live->measured);
  g_hash_table_unref(live->measuring);
  g_hash_table_unref(live->numbers);
  g_ptr_array_unref(live->contenders);
  g_ptr_array_unref(live->stations);
  g_free(live);
}

Evaluator *live_new(Rig *rig, const Card *card, const Subject *subject, BuildMode mode, GError **error) {
  const CompilerIdentity *compiler = foundry_identity(rig->foundry, error);
  if (!compiler) return NULL;
  Live *live = g_new(Live, 1);
  *live = (Live){.evaluator = {.begin = live_begin,
                               .adopt = live_adopt,
                               .capacity = live_capacity,
                               .submit = live_submit,
                               .next = live_next,
                               .sample = live_sample,
                               .backlog = live_backlog,
                               .cancel = live_cancel,
                               .context = live_context,
                               .recall = live_recall,
                               .certify = live_certify,
                               .conditions = live_conditions,
                               .free = live_free},
                 .foundry = rig->foundry,
                 .compiler = compiler,
                 .stations = g_ptr_array_new(),
                 .card = card,
                 .subject = subject,
                 .mode = mode,
                 .measured = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, record_unref),
                 .measuring = g_hash_table_new(g_str_hash, g_str_equal),
                 .contenders = g_ptr_array_new(),
                 .numbers = g_hash_table_new(NULL, NULL)};
  FOR_EACH (Station, station, rig->stations)
    if (record_equal(station_device(station)->card, card)) g_ptr_array_add(live->stations, station);
  return &live->evaluator;
}
