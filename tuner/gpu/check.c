#include "gpu/check.h"

#include <math.h>
#include <string.h>

const char no_output_message[] = "the kernel writes nothing to its outputs, so the compiler may have removed its work";

/* An error beyond this is a different answer, not a less exact one. */
static const double MOST_INEXACT = 0.2;

double tally_error(const Tally *tally) {
  double error = 0;
  memcpy(&error, &tally->error, sizeof error);
  return error;
}

static const Buffer *buffer_of(const Kernel *kernel, const Target *target) {
  return kernel->plan->buffers->pdata[target->buffer];
}

/* With `earlier` tallies, it also describes the first position at which each found a difference. */
static Tally *compare(Bench *bench, const Kernel *kernel, const GArray *targets, Poison poison, const Tally *earlier,
                      GError **error) {
  CUdeviceptr tallies = 0;
  if (!bench_start_tallies(bench, targets->len, &tallies, error)) return NULL;
  for (guint i = 0; i < targets->len; i++) {
    const Target *target = &g_array_index(targets, Target, i);
    const Buffer *buffer = buffer_of(kernel, target);
    const CompareTask task = {
        .got = view_of(buffer->layout, target->strand, workspace_address(bench->workspace, target->buffer)),
        .want = target->want,
        .got_poison = buffer->fill == FILL_POISON ? poison : POISON_NONE,
        .want_poison = target->poison,
        .scale = target->scale,
        .tolerance = target->tolerance,
        .describe = earlier != NULL,
        .position = earlier ? ~earlier[i].first : 0,
        .tally = tallies + i * sizeof(Tally)};
    if (!gpu_queue_helper(bench->gpu, HELPER_COMPARE, &task, task.want.rows * task.want.columns, error)) return NULL;
  }
  return bench_read_tallies(bench, targets->len, error);
}

Tally *check_compare(Bench *bench, const Kernel *kernel, const GArray *targets, Poison poison, GError **error) {
  return compare(bench, kernel, targets, poison, NULL, error);
}

static char *describe_value(double value, bool unwritten) {
  return unwritten ? g_strdup("unwritten") : g_strdup_printf("%.9g", value);
}

static char *describe_difference(const Buffer *buffer, const Target *target, const Tally *tally, double error,
                                 bool inexact) {
  g_autofree char *where = position_name(buffer, target->layout, target->strand, ~tally->first);
  g_autofree char *got = describe_value(tally->got, tally->got_unwritten);
  g_autofree char *want = describe_value(tally->want, tally->want_unwritten);
  GString *message = g_string_new(NULL);
  g_string_printf(message, "%s is %s and should be %s (%llu of %llu values differ)", where, got, want,
                  tally->faults + tally->inexact, target->want.rows * target->want.columns * (Word)target->want.lanes);
  if (buffer->layout->rows * buffer->layout->columns != target->layout->rows * target->layout->columns)
    g_string_append_printf(
        message, "; %s is not the size of the reference's: if it holds no result, declare it as scratch", buffer->name);
  else if (inexact)
    g_string_append_printf(message,
                           "; the largest error is %.2g against a tolerance of %.2g, so tolerance = %g would pass",
                           error, target->tolerance, passing_tolerance(error));
  return g_string_free(message, FALSE);
}

static bool fail_trial(Bench *bench, const Kernel *kernel, const GArray *targets, Poison poison, const Tally *found,
                       Trial *trial, GError **error) {
  g_autofree Tally *tallies = compare(bench, kernel, targets, poison, found, error);
  if (!tallies) return false;
  guint worst = 0;
  Word written = 0;
  g_autoptr(GString) signature = g_string_new(NULL);
  for (guint i = 0; i < targets->len; i++) {
    if (!tallies[worst].faults && (tallies[i].faults || (tallies[i].inexact && !tallies[worst].inexact))) worst = i;
    written += tallies[i].written;
    g_string_append_printf(signature, "%llu %.4g;", tallies[i].written, tallies[i].signature);
  }
  const Target *target = &g_array_index(targets, Target, worst);
  const bool inexact = !tallies[worst].faults && trial->error < MOST_INEXACT;
  g_autofree char *message =
      describe_difference(buffer_of(kernel, target), target, &tallies[worst], trial->error, inexact);
  trial_fail(trial, STATUS_WRONG,
             !written  ? FAULT_NO_OUTPUT
             : inexact ? FAULT_INEXACT
                       : FAULT_MISMATCH,
             written ? message : no_output_message);
  if (tallies[worst].faults) trial->error = NAN;
  g_free(trial->output);
  trial->output = text_digest(signature->str, NULL);
  return true;
}

bool check_variant(Bench *bench, Kernel *kernel, const GArray *targets, Poison poison, Trial *trial,
                   bool *targets_spoiled, GError **error) {
  if (!bench_launch(bench, kernel, poison, error) || !bench_check_bounds(bench, kernel, trial, error)) return false;
  g_autofree Tally *tallies = check_compare(bench, kernel, targets, poison, error);
  if (!tallies) return false;
  bool differs = false;
  double worst = 0;
  for (guint i = 0; i < targets->len; i++) {
    *targets_spoiled |= tallies[i].checksum != g_array_index(targets, Target, i).checksum;
    differs |= tallies[i].faults || tallies[i].inexact;
    worst = fmax(worst, tally_error(&tallies[i]));
  }
  if (trial->status != STATUS_OK) return true;
  if (*targets_spoiled) {
    trial_fail(trial, STATUS_WRONG, FAULT_OVERRUN, "it writes far outside its buffers");
    return true;
  }
  trial->error = fmax(trial->error, worst);
  return !differs || fail_trial(bench, kernel, targets, poison, tallies, trial, error);
}
