#include "gpu/reference.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

enum {
  SURVEY_THREADS = 32 * HELPER_BLOCK,
  REPEATS = 6, /* a sum by atomics can agree with itself once by chance */
  QUICK_KERNEL_US = 2000,
};
/* Variants order a sum differently, and stray further from the reference than its few repeats do. */
static const double SELF_ERROR_ALLOWANCE = 8;
/* Rounding does not explain more than this. */
static const double MOST_SELF_ERROR = 1e-2;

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

/* The lower median of the distinct magnitudes. Neither outliers nor a sentinel that fills most of a buffer move it. */
static bool measure_scale(const Bench *bench, Target *target, GError **error) {
  g_autofree double *magnitudes = g_new(double, SURVEY_THREADS);
  const size_t bytes = SURVEY_THREADS * sizeof *magnitudes;
  Memory memory = {0};
  bool surveyed = memory_reserve(&memory, bytes, "the checks", error);
  const SurveyTask task = {.view = target->want, .poison = target->poison, .magnitudes = memory.address};
  surveyed = surveyed && gpu_queue_helper(bench->gpu, HELPER_SURVEY, &task, SURVEY_THREADS, error) &&
             gpu_download(bench->gpu, magnitudes, memory.address, bytes, error);
  memory_release(&memory);
  if (!surveyed) return false;

  gsl_sort(magnitudes, 1, SURVEY_THREADS);
  size_t distinct = 0;
  for (size_t i = 0; i < SURVEY_THREADS; i++)
    if (magnitudes[i] >= 0 && (!distinct || magnitudes[i] > magnitudes[distinct - 1]))
      magnitudes[distinct++] = magnitudes[i];
  target->scale = distinct ? magnitudes[(distinct - 1) / 2] : 0;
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
    if (scalar_is_real(target->want.scalar) && !measure_scale(bench, target, error)) return false;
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

/* Whether the launch just made, over POISON_NAN, changed any output. */
static bool find_output(const Reference *reference, Bench *bench, const Kernel *kernel, bool *wrote, GError **error) {
  CUdeviceptr tally = 0;
  if (!bench_start_tallies(bench, 1, &tally, error)) return false;
  for (guint i = 0; i < reference->targets->len; i++)
    if (!workspace_count_changes(bench->workspace, kernel, target_at(reference, i)->buffer,
                                 target_at(reference, i)->strand, tally, error))
      return false;
  g_autofree Tally *changes = bench_read_tallies(bench, 1, error);
  *wrote = changes && changes->faults;
  return changes;
}

/* Launches again, and raises each target's entry in `errors` to how far it moved: infinitely, for an exact mismatch. */
static bool repeat(const Reference *reference, Bench *bench, Kernel *kernel, Poison poison, double *errors,
                   GError **error) {
  g_autofree Tally *tallies = bench_launch(bench, kernel, poison, error)
                                  ? check_compare(bench, kernel, reference->targets, poison, error)
                                  : NULL;
  for (guint i = 0; tallies && i < reference->targets->len; i++)
    errors[i] = fmax(errors[i], tallies[i].faults ? INFINITY : tally_error(&tallies[i]));
  return tallies;
}

/* Sets the target's tolerance, or fails the trial. */
static void judge_repeats(Reference *reference, Target *target, const Plan *baseline, double self_error,
                          double poison_error, Trial *trial) {
  const Buffer *buffer = buffer_at(baseline, target->buffer);
  const double usual = scalar_tolerance(((const Strand *)buffer->layout->strands->pdata[target->strand])->scalar);
  const double rounding = fmax(usual, SELF_ERROR_ALLOWANCE * self_error);
  target->tolerance = isnan(buffer->tolerance) ? rounding : buffer->tolerance;
  reference->tolerance = fmax(reference->tolerance, usual > 0 ? target->tolerance : 0);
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
        "declare it `inout` with `zeros`",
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

static bool take_checksums(const Reference *reference, Bench *bench, const Kernel *kernel, GError **error) {
  g_autofree Tally *tallies = check_compare(bench, kernel, reference->targets, POISON_NAN, error);
  for (guint i = 0; tallies && i < reference->targets->len; i++)
    target_at(reference, i)->checksum = tallies[i].checksum;
  return tallies;
}

Reference *reference_new(Bench *bench, Kernel *kernel, const Plan *baseline, Trial *trial, GError **error) {
  g_autoptr(Reference) reference = g_new(Reference, 1);
  *reference = (Reference){.targets = g_array_new(FALSE, TRUE, sizeof(Target)),
                           .copies = g_array_new(FALSE, TRUE, sizeof(Memory)),
                           .plan = record_ref(kernel->plan)};
  g_array_set_size(reference->copies, kernel->plan->buffers->len);
  g_array_set_clear_func(reference->copies, release_copy);

  bool wrote = false;
  if (!bench_launch(bench, kernel, POISON_NAN, error) || !bench_check_bounds(bench, kernel, trial, error) ||
      trial->status != STATUS_OK || !keep_outputs(reference, bench, error) ||
      !find_output(reference, bench, kernel, &wrote, error) ||
      !test_against_itself(reference, bench, kernel, baseline, trial, error) || trial->status != STATUS_OK)
    return NULL;
  if (!wrote) {
    trial_fail(trial, STATUS_WRONG, FAULT_NO_OUTPUT, no_output_message);
    return NULL;
  }
  return use_expected_files(reference, bench, error) && take_checksums(reference, bench, kernel, error)
             ? g_steal_pointer(&reference)
             : NULL;
}
