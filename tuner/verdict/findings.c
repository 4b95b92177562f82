#include "verdict/findings.h"

#include <math.h>

#include "verdict/neighbours.h"
#include "verdict/verdict.h"
#include "verdict/words.h"

char *findings_difference(const Run *run, const GArray *point, const GArray *other, int except) {
  GString *text = g_string_new(NULL);
  FOR_EACH (const Parameter, parameter, run->parameters) {
    const int at = (int)parameter_index;
    if (at == except || point_value(point, at) == point_value(other, at)) continue;
    g_string_append_printf(text, "%s%s=%s", text->len ? " " : "", parameter->name,
                           run_value(run, point, parameter_index));
  }
  return g_string_free(text, FALSE);
}

static void add_undecided(Run *run, int index) {
  const Result *result = run_result(run, index);
  if (result->pick < 0 || result->decided) return;
  int ties = 0;
  FOR_EACH (const Trial, trial, result->trials) ties += trial->tie;
  const char *pick = result->pick == result->baseline ? "the baseline stays" : "the pick is the leader so far";
  run_add_finding(
      run, index, "undecided",
      "%s the finals after %" G_GINT64_FORMAT " launches, with %d still tied: %s, with no promise that it is "
      "within %s of the best%s",
      run->replay ? "the recorded samples or the time cap ran out in" : "the time cap ended", result->finals_launches,
      ties, pick, word_percent(run->margin).text, run->replay ? "" : "; raise [timing] finals or margin");
}

static void add_coverage(Run *run, int index) {
  const Result *result = run_result(run, index);
  if (!(result->trials->len < result->valid)) return;
  const double share = result->trials->len / result->valid;
  run_add_finding(run, index, "coverage",
                  "%u of %s%.0f valid variants were tried (%s): the verdict is about those alone", result->trials->len,
                  result->valid_exact ? "" : "about ", result->valid,
                  share < 1e-4 ? "under 0.01%" : word_percent(share).text);
}

/* Says so if the pick failed in one of `others` (of Result). */
static bool add_failure_elsewhere(Run *run, int index, const GPtrArray *others) {
  const Result *result = run_result(run, index);
  const GArray *point = result_trial(result, result->pick)->point;
  FOR_EACH (const Result, other, others) {
    if (result->card && other->card && g_strcmp0(result->card->name, other->card->name) != 0) continue;
    const Trial *trial = result_trial(other, result_find(other, point));
    if (!trial || trial->status == STATUS_OK ||
        (others == run->probes && trial == result_trial(other, other->baseline)))
      continue;
    g_autofree char *variant = run_describe(run, point);
    g_autofree char *here = result_describe_size(result);
    g_autofree char *there = result_describe_size(other);
    run_add_finding(run, index, "sizes", "%s wins at %s but %s at %s, so it is no choice for other sizes", variant,
                    here, trial->status == STATUS_WRONG ? "is wrong" : "fails", there);
    return true;
  }
  return false;
}

static void add_fragile_baseline(Run *run) {
  FOR_EACH (const Result, probe, run->probes) {
    const Trial *baseline = result_trial(probe, probe->baseline);
    if (!baseline || !trial_misbehaved(baseline)) continue;
    g_autofree char *size = result_describe_size(probe);
    run_add_finding(run, -1, "fragile_baseline",
                    "the baseline is wrong at %s, a size that the tuner added, so the header's lookup gives only the "
                    "tuned sizes: %s. If the kernel needs a multiple of something, say so in [constraints]",
                    size, baseline->message);
    return;
  }
}

static void add_choice(Run *run, const Choice *choice) {
  int sizes = 0;
  FOR_EACH (const Result, result, run->results) sizes += g_strcmp0(result->card->name, choice->card->name) == 0;
  if (sizes < 2 || choice->worst_result < 0) return;
  g_autofree char *variant = run_describe(run, choice->point);
  g_autofree char *worst = result_describe_size(run_result(run, choice->worst_result));
  g_autofree char *loss = choice->worst_loss > 0
                              ? g_strdup_printf("at worst, at %s, it takes %s longer than that size's pick", worst,
                                                word_percent(choice->worst_loss).text)
                              : g_strdup("it loses nothing at any of them");
  run_add_finding(run, -1, "sizes", "the best single choice for all %d sizes on %s is %s: %s", sizes,
                  choice->card->name, variant, loss);
}

/* What was said of every result is said once, of the whole run. */
static void merge_repeats(Run *run) {
  g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  FOR_EACH (const Finding, finding, run->findings) {
    guint *count = g_hash_table_lookup(counts, finding->message);
    if (!count) g_hash_table_insert(counts, g_strdup(finding->message), count = g_new0(guint, 1));
    *count += finding->result >= 0;
  }
  g_autoptr(GPtrArray) all = g_steal_pointer(&run->findings);
  run->findings = record_list_new();
  FOR_EACH (Finding, finding, all) {
    const guint *count = g_hash_table_lookup(counts, finding->message);
    if (!count) continue;
    if (*count == run->results->len) {
      finding->result = -1;
      g_hash_table_remove(counts, finding->message);
    }
    g_ptr_array_add(run->findings, record_ref(finding));
  }
}

void verdict_add_findings(Run *run) {
  if (run->debug_build)
    run_add_finding(run, -1, "debug_build",
                    "the kernel was compiled with -G, which turns optimisation off: these times say little about a "
                    "release build");
  FOR_EACH (const Result, result, run->results) {
    const int index = (int)result_index;
    add_undecided(run, index);
    findings_of_effects(run, index);
    findings_of_accuracy(run, index);
    findings_of_card(run, index);
    add_coverage(run, index);
    if (result->pick >= 0 && !add_failure_elsewhere(run, index, run->results))
      add_failure_elsewhere(run, index, run->probes);
  }
  add_fragile_baseline(run);
  FOR_EACH (const Choice, choice, run->choices) add_choice(run, choice);
  if (run->results->len > 1) merge_repeats(run);
}
