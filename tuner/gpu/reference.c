#include "gpu/reference.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

enum {
  SURVEY_THREADS = 32 * HELPER_BLOCK,
  FEW_MAGNITUDES = 8,
  REPEATS = 6, /* a sum by atomics can agree with itself once by chance */
  QUICK_KERNEL_US = 2000,
};
/* Variants order a sum differently, and stray further from the reference than its few repeats do. */
static const double SELF_ERROR_ALLOWANCE = 8;
/* Rounding does not explain more than this. */
static const double MOST_SELF_ERROR = 1e-2;

/* The default tolerance is at most this share of the change that the kernel makes to an inout buffer, unless that is
 * under a few roundings. */
static const double SHARE_OF_UPDATE = 0.125, LEAST_ROUNDINGS = 2;

static void release_copy(void *memory) {
  memory_release(memory);
}

void reference_free(Reference *reference) {
  g_array_unref(reference->targets);
  g_array_unref(reference->copies);
  record_unref(reference->plan);
  g_free(reference);
}

static Target *target_at(const Reference *reference, guint index) {
  return &g_array_index(reference->targets, Target, index);
}

static const Buffer *buffer_at(const Plan *plan, guint index) {
  return plan->buffers->pdata[index];
}

static Scalar scalar_of(const Plan *plan, const Target *target) {
  return ((const Strand *)buffer_at(plan, target->buffer)->layout->strands->pdata[target->strand])->scalar;
}

/* Moves the distinct values that are not negative to the front, in order, and counts them. */
static size_t keep_distinct(double *values, size_t count) {
  gsl_sort(values, 1, count);
  size_t distinct = 0;
  for (size_t i = 0; i < count; i++)
    if (values[i] >= 0 && (!distinct || values[i] > values[distinct - 1])) values[distinct++] = values[i];
  return distinct;
}

/* The lower median of the distinct magnitudes. Neither outliers nor a sentinel that fills most of a buffer move it. */
static bool measure_scale(const Bench *bench, Target *target, GError **error) {
  const size_t count = 2 * (size_t)SURVEY_THREADS;
  g_autofree double *magnitudes = g_new(double, count);
  Memory memory = {0};
  bool surveyed = memory_reserve(&memory, count * sizeof *magnitudes, "the checks", error);
  const SurveyTask task = {.view = target->want, .poison = target->poison, .magnitudes = memory.address};
  surveyed = surveyed && gpu_queue_helper(bench->gpu, HELPER_SURVEY, &task, SURVEY_THREADS, error) &&
             gpu_download(bench->gpu, magnitudes, memory.address, memory.bytes, error);
  memory_release(&memory);
  if (!surveyed) return false;

  size_t distinct = keep_distinct(magnitudes, SURVEY_THREADS);
  if (distinct < FEW_MAGNITUDES)
    distinct = keep_distinct(magnitudes, count); /* the draws may have met only sentinels */
  target->finite = distinct;
  target->scale = distinct ? magnitudes[(distinct - 1) / 2] : 0;
  if (distinct == 2 && !target->scale) target->scale = magnitudes[1];
  return true;
}

/* Points the buffer's targets at its copy, which holds values in this layout. */
static bool aim_targets(Reference *reference, const Bench *bench, guint buffer, Layout *layout, Poison poison,
                        GError **error) {
  for (guint i = 0; i < reference->targets->len; i++) {
    Target *target = target_at(reference, i);
    if (target->buffer != buffer) continue;
    target->layout = layout;
    target->want = view_of(layout, target->strand, g_array_index(reference->copies, Memory, buffer).address);
    target->poison = poison;
    if (!measure_scale(bench, target, error)) return false;
  }
  return true;
}

static bool keep_outputs(Reference *reference, const Bench *bench, GError **error) {
  FOR_EACH (const Buffer, buffer, reference->plan->buffers) {
    if (buffer->role != ROLE_OUT && buffer->role != ROLE_INOUT) continue;
    for (guint strand = 0; strand < buffer->layout->strands->len; strand++)
      g_array_append_vals(reference->targets,
                          &(Target){.buffer = buffer_index, .strand = strand, .tolerance = INFINITY}, 1);
    Memory *copy = &g_array_index(reference->copies, Memory, buffer_index);
    const size_t bytes = (size_t)buffer->layout->bytes;
    if (!memory_reserve(copy, MAX(bytes, 1), "the reference's output", error) ||
        !CU(MemcpyDtoDAsync, copy->address, workspace_address(bench->workspace, buffer_index), bytes,
            bench->gpu->stream) ||
        !aim_targets(reference, bench, buffer_index, buffer->layout,
                     buffer->fill == FILL_POISON ? POISON_NAN : POISON_NONE, error))
      return false;
  }
  return true;
}

static bool use_expected_files(Reference *reference, const Bench *bench, GError **error) {
  FOR_EACH (const Buffer, buffer, reference->plan->buffers) {
    if (!buffer->expected) continue;
    Memory *copy = &g_array_index(reference->copies, Memory, buffer_index);
    GBytes *bytes = g_hash_table_lookup(bench->files, buffer->expected->digest);
    if (!memory_reserve(copy, g_bytes_get_size(bytes), "the expected output", error) ||
        !gpu_upload(bench->gpu, copy->address, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error) ||
        !aim_targets(reference, bench, buffer_index, buffer->expected->layout, POISON_NONE, error))
      return false;
  }
  return true;
}

static double error_or_infinity(const Tally *tally) {
  return tally->faults ? INFINITY : tally_error(tally);
}

/* Launches again, and raises each target's entry in `errors` to how far it moved: infinitely, for an exact mismatch. */
static bool repeat(Reference *reference, Bench *bench, Kernel *kernel, Poison poison, double *errors, GError **error) {
  g_autofree Tally *tallies = bench_launch(bench, kernel, poison, error)
                                  ? check_compare(bench, kernel, reference->targets, poison, error)
                                  : NULL;
  for (guint i = 0; tallies && i < reference->targets->len; i++) {
    errors[i] = fmax(errors[i], error_or_infinity(&tallies[i]));
    if (poison == POISON_FINITE) reference->unwritten += (int64_t)tallies[i].skipped;
  }
  return tallies;
}

/* Sets the target's tolerance, or fails the trial. */
static void judge_repeats(Reference *reference, Target *target, const Plan *baseline, double self_error,
                          double poison_error, Trial *trial) {
  const Buffer *buffer = buffer_at(baseline, target->buffer);
  const double usual = scalar_tolerance(scalar_of(baseline, target));
  const double rounding = fmax(usual, SELF_ERROR_ALLOWANCE * self_error);
  target->tolerance = isnan(buffer->tolerance) ? rounding : buffer->tolerance;
  reference->self_error = fmax(reference->self_error, self_error);

  g_autofree char *message = NULL;
  if (self_error > fmax(fmax(MOST_SELF_ERROR, usual), buffer->tolerance)) {
    g_autofree char *amount =
        isfinite(self_error) ? g_strdup_printf("by %.2g", self_error) : g_strdup("in values that must be exact");
    message = g_strdup_printf(
        "%s differs from one run to the next, %s: there is a race, or its order is left to atomics; if its "
        "contents need no check, declare it as scratch",
        buffer->name, amount);
    trial_fail(trial, STATUS_WRONG, FAULT_UNSTABLE, message);
  } else if (poison_error > fmax(rounding, target->tolerance) && buffer->fill == FILL_POISON) {
    message = g_strdup_printf(
        "%s is declared `out`, but its result depends on what it held before; if the kernel adds to it, "
        "declare it `inout` with `zeros`; if not, it reads shared or scratch memory that it never wrote",
        buffer->name);
    trial_fail(trial, STATUS_WRONG, FAULT_ACCUMULATES, message);
  }
}

static bool test_against_itself(Reference *reference, Bench *bench, Kernel *kernel, const Plan *baseline, Trial *trial,
                                GError **error) {
  const guint count = reference->targets->len;
  g_autofree double *poison_errors = g_new0(double, count + 1);
  g_autofree double *self_errors = g_new0(double, count + 1);
  if (!repeat(reference, bench, kernel, POISON_FINITE, poison_errors, error)) return false;
  bool differed = false;
  for (guint i = 0; i < count; i++) differed |= poison_errors[i] > 0;
  for (int i = 0; i < REPEATS && (differed || !(kernel->last_us > QUICK_KERNEL_US)); i++)
    if (!repeat(reference, bench, kernel, POISON_NAN, self_errors, error)) return false;
  for (guint i = 0; i < count && trial->status == STATUS_OK; i++)
    judge_repeats(reference, target_at(reference, i), baseline, self_errors[i], poison_errors[i], trial);
  return true;
}

/* Tightens a default tolerance under which the buffer would pass untouched, as after `w -= 1e-6 * gradient`. */
static void fit_to_update(const Reference *reference, Target *target, const Plan *baseline, double update) {
  const double least =
      fmax(LEAST_ROUNDINGS * scalar_epsilon(scalar_of(baseline, target)), SELF_ERROR_ALLOWANCE * reference->self_error);
  if (update > 0 && isnan(buffer_at(baseline, target->buffer)->tolerance))
    target->tolerance = fmin(target->tolerance, fmax(SHARE_OF_UPDATE * update, least));
}

/* Holds the buffers as they are before a launch against the targets, for a kernel that does nothing must not pass. */
static bool test_against_idleness(Reference *reference, Bench *bench, const Kernel *kernel, const Plan *baseline,
                                  Trial *trial, GError **error) {
  g_autoptr(Call) unused = workspace_prepare(bench->workspace, kernel, POISON_NAN, error);
  g_autofree Tally *tallies = unused ? check_compare(bench, kernel, reference->targets, POISON_NAN, error) : NULL;
  if (!tallies) return false;
  bool wrote = false, noticed = false, finite = false;
  reference->all_zero = true;
  for (guint i = 0; i < reference->targets->len; i++) {
    Target *target = target_at(reference, i);
    const double update = error_or_infinity(&tallies[i]);
    target->checksum = tallies[i].checksum;
    fit_to_update(reference, target, baseline, update);
    if (scalar_is_real(scalar_of(baseline, target)))
      reference->tolerance = fmax(reference->tolerance, target->tolerance);
    if (update == 0) continue;
    wrote = true;
    noticed |= update > target->tolerance;
    finite |= target->finite;
    reference->all_zero &= target->scale == 0;
  }
  if (!wrote)
    trial_fail(trial, STATUS_WRONG, FAULT_NO_OUTPUT, no_output_message);
  else if (!noticed)
    trial_fail(trial, STATUS_WRONG, FAULT_UNCHECKABLE,
               "it changes its outputs by less than the tolerance, so a variant that did nothing would pass: give data "
               "or arguments that make the change larger, or a tighter tolerance");
  else if (!finite)
    trial_fail(trial, STATUS_WRONG, FAULT_UNCHECKABLE,
               "all that it writes is infinite or NaN, so a wrong variant could pass: give data in the range that the "
               "kernel is meant for");
  return true;
}

Reference *reference_new(Bench *bench, Kernel *kernel, const Plan *baseline, Trial *trial, GError **error) {
  g_autoptr(Reference) reference = g_new(Reference, 1);
  *reference = (Reference){.targets = g_array_new(FALSE, TRUE, sizeof(Target)),
                           .copies = g_array_new(FALSE, TRUE, sizeof(Memory)),
                           .plan = record_ref(kernel->plan)};
  g_array_set_size(reference->copies, kernel->plan->buffers->len);
  g_array_set_clear_func(reference->copies, release_copy);

  const bool sound =
      bench_launch(bench, kernel, POISON_NAN, error) && bench_check_bounds(bench, kernel, trial, error) &&
      trial->status == STATUS_OK && keep_outputs(reference, bench, error) &&
      test_against_itself(reference, bench, kernel, baseline, trial, error) && trial->status == STATUS_OK &&
      use_expected_files(reference, bench, error) &&
      test_against_idleness(reference, bench, kernel, baseline, trial, error) && trial->status == STATUS_OK;
  return sound ? g_steal_pointer(&reference) : NULL;
}
