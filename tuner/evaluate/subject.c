#include "evaluate/subject.h"

#include <string.h>

#include "gpu/gpu.h"
#include "model/error.h"

SCHEMA(candidate_schema, Candidate, FIELD_OF(Candidate, trial, RECORD, trial_schema),
       FIELD_OF(Candidate, unit, RECORD, unit_schema), FIELD_OF(Candidate, plan, RECORD, plan_schema),
       FIELD(Candidate, plan_digest, TEXT), FIELD_OF(Candidate, build, RECORD, build_schema));

enum { HELPERS_TIMEOUT_S = 600 };

Build *request_helpers(Foundry *foundry, const Card *card) {
  g_autoptr(Unit) unit = gpu_helpers_unit();
  g_autofree char *arch = card_arch_name(card);
  return foundry_request(foundry, unit, NULL, arch, HELPERS_TIMEOUT_S, BUILD_URGENT);
}

bool helpers_compiled(const Build *helpers, GError **error) {
  return helpers->cubin ||
         error_set(error, ERROR_NO_CUDA, "NVRTC cannot compile for this card: %s", helpers->binary->log);
}

GBytes *data_file_map(const DataFile *file, GError **error) {
  g_autoptr(GMappedFile) mapped = g_mapped_file_new(file->path, FALSE, NULL);
  g_autoptr(GBytes) bytes = mapped ? g_mapped_file_get_bytes(mapped) : NULL;
  g_autofree char *digest = bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes) : NULL;
  if (g_strcmp0(digest, file->digest) == 0) return g_steal_pointer(&bytes);
  error_set(error, ERROR_INPUT, "%s changed during the run", file->path);
  return NULL;
}

Subject *subject_new(Sweep *sweep, const Card *card, GError **error) {
  g_autoptr(Subject) subject = g_new0(Subject, 1);
  subject->sweep = sweep;
  subject->arch = sweep->arch || !card ? g_strdup(sweep->arch) : card_arch_name(card);
  if (!(subject->generator = generator_new(sweep, &sweep->program, error))) return NULL;
  if (sweep->reference && !(subject->reference = generator_new(sweep, sweep->reference, error))) return NULL;
  return g_steal_pointer(&subject);
}

void subject_free(Subject *subject) {
  g_clear_pointer(&subject->generator, generator_free);
  g_clear_pointer(&subject->reference, generator_free);
  g_free(subject->arch);
  g_free(subject);
}

/* Data files count by their contents, so that a project can be moved to another folder. */
static char *digest_plan(const Plan *plan) {
  bool has_files = false;
  FOR_EACH (const Buffer, buffer, plan->buffers) has_files |= buffer->file || buffer->expected;
  g_autoptr(Plan) pathless = has_files ? record_copy(plan) : record_ref(plan);
  FOR_EACH (Buffer, buffer, pathless->buffers) {
    if (buffer->file) g_clear_pointer(&buffer->file->path, g_free);
    if (buffer->expected) g_clear_pointer(&buffer->expected->path, g_free);
  }
  return record_digest(pathless);
}

Candidate *candidate_new(Generator *generator, const GArray *point, const Value *size, GError **error) {
  g_autoptr(Candidate) candidate = record_new(&candidate_schema);
  Trial *trial = candidate->trial = trial_new(point_indexes(point), (int)point->len);
  if (!(candidate->unit = variant_unit(generator, trial_point(trial), error)) ||
      !(candidate->plan = variant_plan(generator, trial_point(trial), size, error)))
    return NULL;
  candidate->plan_digest = digest_plan(candidate->plan);
  trial->identity = text_digest(candidate->unit->key, candidate->plan_digest, NULL);
  if (candidate->plan->refusal) trial_fail(trial, STATUS_LAUNCH_ERROR, FAULT_NONE, candidate->plan->refusal);
  return g_steal_pointer(&candidate);
}

void candidate_request_build(Candidate *candidate, const Subject *subject, Foundry *foundry, BuildMode mode) {
  record_unref(candidate->build);
  candidate->build = foundry_request(foundry, candidate->unit, candidate->trial->point, subject->arch,
                                     subject->sweep->timing.compile_timeout_s, mode);
}

void candidate_take_build(Candidate *candidate, const Subject *subject) {
  Trial *trial = candidate->trial;
  const Binary *binary = candidate->build->binary;
  if (candidate->build->status != STATUS_OK) {
    g_autofree char *hint = variant_compile_hint(subject->generator, binary->log);
    g_autofree char *message = g_strjoin("\n", hint ? hint : binary->log, hint ? binary->log : NULL, NULL);
    trial_fail(trial, candidate->build->status, FAULT_NONE, message);
    if (candidate->build->transient) g_clear_pointer(&trial->identity, g_free);
    return;
  }
  g_free(trial->code);
  g_free(trial->work);
  trial->code = g_strdup(binary->code);
  trial->work = text_digest(binary->code, candidate->plan_digest, NULL);
  trial->registers = binary->registers;
  trial->spill_bytes = binary->spill_bytes;
  trial->stack_bytes = binary->stack_bytes;
  trial->shared_bytes = binary->shared_bytes;
}

void candidate_take_outcome(Candidate *candidate, const Trial *outcome, bool transient) {
  Trial *trial = candidate->trial;
  if (outcome->status != STATUS_OK) trial_fail(trial, outcome->status, outcome->fault, outcome->message);
  trial->error = outcome->error;
  trial->output = g_strdup(outcome->output);
  trial->shared_bytes = MAX(trial->shared_bytes, outcome->shared_bytes);
  trial->occupancy = outcome->occupancy;
  trial->bytes_moved = outcome->bytes_moved;
  trial->screen_us = outcome->screen_us;
  trial->fastest_us = outcome->fastest_us;
  trial->spread = outcome->spread;
  trial->anchor_us = outcome->anchor_us;
  trial->launches = outcome->launches;
  trial->epoch = outcome->epoch;
  if (transient) g_clear_pointer(&trial->identity, g_free);
}

bool candidate_arguments_fit(const Candidate *candidate, GError **error) {
  const char *log = candidate->build->binary->log;
  const char *start = log ? strstr(log, ARGUMENT_MISMATCH) : NULL;
  if (!start) return true;
  start += strlen(ARGUMENT_MISMATCH);
  int length = (int)strcspn(start, "\n");
  if (length && start[length - 1] == '"') length--;
  return error_set(error, ERROR_INPUT, "%.*s", length, start);
}
