/* The sentences that the text report and the page both say. */
#include <math.h>

#include "emit/report_parts.h"
#include "verdict/words.h"

char *words_count(double count) {
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%.0f", count);
  for (gssize at = (gssize)text->len - 3; at > 0; at -= 3) g_string_insert_c(text, at, ',');
  return g_string_free(text, FALSE);
}

static bool has_several_cards(const Run *run) {
  FOR_EACH (const Result, result, run->results)
    if (strcmp(result->card->name, ((const Result *)run->results->pdata[0])->card->name) != 0) return true;
  return false;
}

char *words_place(const Run *run, const Result *result) {
  g_autofree char *size = result_describe_size(result);
  return has_several_cards(run) ? g_strconcat(size, *size ? " on " : "", result->card->name, NULL)
                                : g_steal_pointer(&size);
}

char *words_conditions(const Run *run, const Result *result) {
  if (run->replay) return g_strdup_printf("replay of times recorded on %s; nothing was launched", result->card->name);
  GString *text = g_string_new(result->card->name);
  g_string_append_printf(text, ", %s cache", cache_state_names[run->cache]);
  if (isfinite(result->conditions->floor_us))
    g_string_append_printf(text, "; times include the timer's floor of %s",
                           word_time(result->conditions->floor_us).text);
  return g_string_free(text, FALSE);
}

static void append_statuses(GString *text, const Result *result) {
  static const char *const fates[] = {"passed", "wrong", "did not compile", "did not launch", "crashed", "timed out"};
  guint counts[G_N_ELEMENTS(fates)] = {0};
  FOR_EACH (const Trial, trial, result->trials) counts[trial->status]++;
  const char *separator = ": ";
  for (size_t status = 0; status < G_N_ELEMENTS(fates); status++) {
    if (!counts[status]) continue;
    g_autofree char *count = words_count(counts[status]);
    g_string_append_printf(text, "%s%s %s", separator, count, fates[status]);
    separator = ", ";
  }
}

char *words_coverage(const Result *result) {
  const guint seen = result->trials->len;
  g_autofree char *count = words_count(seen);
  GString *text = g_string_new(NULL);
  if (result->valid > seen) {
    g_autofree char *valid = words_count(result->valid);
    const double percent = 100.0 * seen / result->valid;
    g_string_printf(text, "%s of %s%s variants (%.*g%%%s%s%s)", count, result->valid_exact ? "" : "an estimated ",
                    valid, percent < 10 ? 2 : 3, MIN(percent, 99.9), result->strategy ? ", " : "",
                    result->strategy ? result->strategy : "", result->strategy ? " search" : "");
  } else {
    g_string_printf(text, seen == 1 ? "the only variant" : "all %s variants", count);
  }
  append_statuses(text, result);
  return g_string_free(text, FALSE);
}

char *words_gain(const Run *run, const Result *result) {
  if (result->pick == result->baseline)
    return g_strdup(result->decided ? "none, as nothing beat the baseline by a clear gain"
                                    : "none so far, as nothing has beaten the baseline by a clear gain");
  if (!isfinite(result->speedup)) return g_strdup("not measured");
  const Word speedup = word_ratio(result->speedup);
  if (!isfinite(result->speedup_high - result->speedup_low))
    return g_strdup_printf("%sx over the baseline (too few samples for an interval)", speedup.text);
  return g_strdup_printf("%sx over the baseline (%g%% interval %s)", speedup.text, 100 * run->confidence,
                         word_interval(result->speedup_low, result->speedup_high).text);
}

char *words_ties(const Run *run, const Result *result) {
  guint ties = 0;
  FOR_EACH (const Trial, trial, result->trials) ties += trial->tie && (int)trial_index != result->pick;
  if (!ties) return g_strdup("none");
  g_autofree char *count = words_count(ties);
  return g_strdup_printf("%s other %s not shown to be more than %g%% slower than the best", count,
                         ties == 1 ? "variant was" : "variants were", 100 * run->margin);
}

char *words_order(const Run *run, const Result *result) {
  if (!result->decided || result->pick == result->baseline) return NULL;
  FOR_EACH (const Trial, trial, result->trials)
    if (trial->tie && trial->time_us < result_trial(result, result->pick)->time_us)
      return g_strdup_printf("of those shown to be within %g%% of the best, the pick is the first in the sweep's order",
                             100 * run->margin);
  return NULL;
}

const char *words_undecided(const Run *run) {
  return run->replay ? "the record's samples ran out first, so the leader comes with no promise"
                     : "the finals hit their cap ([timing] finals), so the leader comes with no promise";
}

char *words_choice(const Run *run, const Choice *choice) {
  if (!(choice->worst_loss > 0) || choice->worst_result < 0) return g_strdup("it loses nothing at any size");
  g_autofree char *size = result_describe_size(g_ptr_array_index(run->results, choice->worst_result));
  return g_strdup_printf("at worst it takes %s longer than a size's own pick, at %s",
                         word_percent(choice->worst_loss).text, size);
}

Tone finding_tone(const Finding *finding) {
  static const char *const answers[] = {"undecided", "coverage", NULL};
  static const char *const cautions[] = {"debug_build",      "no_output",   "accumulates", "nondeterministic",
                                         "baseline_suspect", "timer_floor", "clock_ramp",  "throttled",
                                         "shared_card",      "sizes",       "edge",        "all_zero",
                                         "fragile_baseline", NULL};
  const bool is_choice = finding->result < 0 && strcmp(finding->kind, "sizes") == 0;
  if (is_choice || g_strv_contains(answers, finding->kind)) return TONE_SAID;
  return g_strv_contains(cautions, finding->kind) ? TONE_CAUTION : TONE_PLAIN;
}

const char *finding_words(const Run *run, guint index) {
  const Finding *finding = run->findings->pdata[index], *before = index ? run->findings->pdata[index - 1] : NULL;
  const char *colon = strcmp(finding->kind, "explain") == 0 ? strstr(finding->message, ": ") : NULL;
  const size_t opening = colon ? (size_t)(colon - finding->message) + strlen(": ") : 0;
  const bool repeats =
      before && before->result == finding->result && strncmp(before->message, finding->message, opening) == 0;
  return finding->message + (repeats ? opening : 0);
}
