/* Speed against error, and what the checks found. */
#include "verdict/accuracy.h"

#include <math.h>

#include "verdict/findings.h"
#include "verdict/words.h"

/* Variants outside the finals have only screening times, so a gain below this ratio is not worth a sentence. */
static const double NOTABLE_GAIN = 1.05;
/* An error this large is a wrong answer, which no sane tolerance would let through. */
static const double LOOSEST_TOLERANCE = 0.1;
/* A few units in the last place of a float. */
static const double ROUNDING_ERROR = 1e-6;
/* A sentence names at most this many points of the frontier. */
enum { MOST_NAMED = 4 };

static int compare_accuracy(gconstpointer a, gconstpointer b, gpointer result) {
  const Trial *first = result_trial(result, *(const int *)a), *second = result_trial(result, *(const int *)b);
  if (first->error != second->error) return first->error < second->error ? -1 : 1;
  return (first->time_us > second->time_us) - (first->time_us < second->time_us);
}

GArray *verdict_frontier(const Result *result, double margin) {
  g_autoptr(GArray) timed = g_array_new(FALSE, FALSE, sizeof(int));
  FOR_EACH (const Trial, trial, result->trials) {
    const bool near = trial->fault == FAULT_INEXACT && trial->error < LOOSEST_TOLERANCE;
    if ((trial->status == STATUS_OK || near) && isfinite(trial->error) && isfinite(trial->time_us))
      g_array_append_val(timed, trial_index);
  }
  g_array_sort_with_data(timed, compare_accuracy, (gpointer)result);
  GArray *frontier = g_array_new(FALSE, FALSE, sizeof(int));
  double least_us = INFINITY;
  for (guint i = 0; i < timed->len; i++) {
    const double time_us = result_trial(result, g_array_index(timed, int, i))->time_us;
    if (time_us * (1 + margin) >= least_us) continue;
    least_us = time_us;
    g_array_append_val(frontier, g_array_index(timed, int, i));
  }
  return frontier;
}

static const Trial *frontier_trial(const Result *result, const GArray *frontier, guint place) {
  return result_trial(result, g_array_index(frontier, int, place));
}

static bool equally_lossy(const Run *run, const Trial *a, const Trial *b) {
  FOR_EACH (const Parameter, parameter, run->parameters)
    if (parameter->lossy && trial_point(a)[parameter_index] != trial_point(b)[parameter_index]) return false;
  return true;
}

/* A variant by its lossy parameters, where those tell it from the rest of the frontier. */
static char *describe_accuracy(const Run *run, const Result *result, const GArray *frontier, const Trial *trial) {
  for (guint i = 0; i < frontier->len; i++) {
    const Trial *other = frontier_trial(result, frontier, i);
    if (other != trial && equally_lossy(run, trial, other)) return run_describe(run, trial->point);
  }
  GString *text = g_string_new(NULL);
  FOR_EACH (const Parameter, parameter, run->parameters)
    if (parameter->lossy && parameter->values->len > 1)
      g_string_append_printf(text, "%s%s=%s", text->len ? " " : "", parameter->name,
                             run_value(run, trial->point, parameter_index));
  return g_string_free(text, FALSE);
}

/* Variants that only round differently trade nothing for their speed. */
static bool trades_accuracy(const Run *run, const Result *result, const GArray *frontier) {
  const Trial *first = frontier_trial(result, frontier, 0), *last = frontier_trial(result, frontier, frontier->len - 1);
  return last->status != STATUS_OK || last->error > ROUNDING_ERROR || !equally_lossy(run, first, last);
}

static void add_frontier(Run *run, int index, const GArray *frontier) {
  g_autoptr(GString) text = g_string_new("speed against error:");
  for (guint i = 0; i < frontier->len; i++) {
    if (i > 0 && i + MOST_NAMED <= frontier->len) continue;
    const Trial *trial = frontier_trial(run_result(run, index), frontier, i);
    g_autofree char *name = describe_accuracy(run, run_result(run, index), frontier, trial);
    g_string_append_printf(text, "%s %s takes %s with an error of %.2g%s", i ? ";" : "", name,
                           word_time(trial->time_us).text, trial->error,
                           trial->status == STATUS_OK ? "" : " (over the tolerance)");
  }
  run_add_finding(run, index, "frontier", "%s", text->str);
}

static void add_looser_tolerances(Run *run, int index, const GArray *frontier, const Trial *pick) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0, named = 0; i < frontier->len && named < MOST_NAMED; i++) {
    const Trial *trial = frontier_trial(run_result(run, index), frontier, i);
    const double gain = pick->time_us / trial->time_us;
    if (trial->status == STATUS_OK || gain < NOTABLE_GAIN || !(trial->error > 0)) continue;
    g_autofree char *name = describe_accuracy(run, run_result(run, index), frontier, trial);
    g_string_append_printf(text, "%stolerance = %g would pass %s, about %sx as fast as the pick", named++ ? "; " : "",
                           passing_tolerance(trial->error), name, word_ratio(gain).text);
  }
  if (text->len) run_add_finding(run, index, "tolerance", "%s", text->str);
}

static int count_faults(const Result *result, Fault fault) {
  int count = 0;
  FOR_EACH (const Trial, trial, result->trials) count += trial->status == STATUS_WRONG && trial->fault == fault;
  return count;
}

static void add_faults(Run *run, int index) {
  const Result *result = run_result(run, index);
  const int silent = count_faults(result, FAULT_NO_OUTPUT), accumulating = count_faults(result, FAULT_ACCUMULATES);
  if (silent)
    run_add_finding(run, index, "no_output",
                    "the kernel writes nothing in %d of %u variants, so its work was probably optimised away: store "
                    "its result in an output",
                    silent, result->trials->len);
  if (accumulating)
    run_add_finding(run, index, "accumulates",
                    "in %d of %u variants an `out` buffer's result depends on what it held before: declare it `inout` "
                    "with `zeros`",
                    accumulating, result->trials->len);
  const Conditions *seen = result->conditions;
  if (seen && seen->all_zero && result->pick >= 0)
    run_add_finding(run, index, "all_zero",
                    "the reference writes only zeros, which a wrong variant could match: unless that is the kernel's "
                    "job, give it data that leads to other values");
  if (seen && seen->self_error > 0)
    run_add_finding(run, index, "nondeterministic",
                    "the reference differs from itself by %.2g between runs, as sums by atomics do: a tolerance below "
                    "that fails variants by chance",
                    seen->self_error);
}

/* Variants at another precision agree with each other too, and are no witnesses against the baseline. */
static bool is_witness(const Run *run, const Trial *trial, const Trial *baseline) {
  if (trial->status != STATUS_WRONG || !trial->output) return false;
  if (trial->fault != FAULT_INEXACT) return trial->fault == FAULT_MISMATCH;
  return equally_lossy(run, trial, baseline) || trial->error >= LOOSEST_TOLERANCE;
}

static void add_baseline_suspect(Run *run, int index) {
  const Result *result = run_result(run, index);
  g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  int ran = 0, most = 0;
  FOR_EACH (const Trial, trial, result->trials) {
    ran += trial->status == STATUS_OK || trial->status == STATUS_WRONG;
    if (!is_witness(run, trial, result_trial(result, result->baseline))) continue;
    int *count = g_hash_table_lookup(counts, trial->output);
    if (!count) g_hash_table_insert(counts, trial->output, count = g_new0(int, 1));
    ++*count;
    most = MAX(most, *count);
  }
  if (most > 1 && 2 * most > ran)
    run_add_finding(run, index, "baseline_suspect",
                    "%d of %d variants agree with each other and not with the baseline: the baseline may be the wrong "
                    "one",
                    most, ran);
}

void findings_of_accuracy(Run *run, int index) {
  const Result *result = run_result(run, index);
  add_faults(run, index);
  if (result->pick < 0) return;
  add_baseline_suspect(run, index);
  g_autoptr(GArray) frontier = verdict_frontier(result, NOTABLE_GAIN - 1);
  if (frontier->len < 2 || !trades_accuracy(run, result, frontier)) return;
  add_frontier(run, index, frontier);
  add_looser_tolerances(run, index, frontier, result_trial(result, result->pick));
}
