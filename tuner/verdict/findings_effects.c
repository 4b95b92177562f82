/* What each parameter is worth. */
#include <math.h>

#include "verdict/findings.h"
#include "verdict/neighbours.h"
#include "verdict/words.h"

/* A parameter is worth something else at the baseline when the two ratios differ by this much. Those at the baseline
 * come from screening, whose error is a few percent. */
static const double INTERACTION = 1.1;
/* Times from screening that are closer than this ratio count as equal. */
static const double SCREENING_BLUR = 1.03;
/* A range needs an inside to have an edge. */
enum { FEWEST_RANGE_VALUES = 3 };
/* A warp, and the most threads in a block: no range of block sizes can go further. */
static const double FEWEST_THREADS = 32, MOST_THREADS = 1024;

static const Parameter *run_parameter(const Run *run, int parameter) {
  return g_ptr_array_index(run->parameters, parameter);
}

static const char *value_of(const Run *run, const Trial *trial, int parameter) {
  const char *value = run_value(run, trial->point, (guint)parameter);
  return *value ? value : "\"\"";
}

/* Whether some trials differ in this parameter alone, and all that do share their work. */
static bool is_inert(const Result *result, int parameter) {
  g_autoptr(GHashTable) lines = g_hash_table_new_full(point_hash, point_equal, (GDestroyNotify)g_array_unref, NULL);
  bool compared = false;
  FOR_EACH (Trial, trial, result->trials) {
    if (!trial->work) continue;
    g_autoptr(GArray) line = g_array_copy(trial->point);
    g_array_index(line, int, parameter) = 0;
    const Trial *first = g_hash_table_lookup(lines, line);
    if (first && !trials_share_work(first, trial)) return false;
    compared |= first != NULL;
    if (!first) g_hash_table_insert(lines, g_steal_pointer(&line), trial);
  }
  return compared;
}

/* Trials that share their work for another reason than an inert parameter. */
static void add_same_variants(Run *run, int index, const bool *inert) {
  const Result *result = run_result(run, index);
  g_autoptr(GHashTable) works = g_hash_table_new(g_str_hash, g_str_equal);
  const Trial *copy = NULL, *original = NULL;
  int copies = 0;
  FOR_EACH (Trial, trial, result->trials) {
    if (!trial->work) continue;
    const Trial *first = g_hash_table_lookup(works, trial->work);
    if (!first) g_hash_table_insert(works, trial->work, trial);
    copies += first != NULL;
    for (int parameter = 0; first && !copy && parameter < (int)run->parameters->len; parameter++) {
      if (inert[parameter] || point_value(first->point, parameter) == point_value(trial->point, parameter)) continue;
      copy = trial;
      original = first;
    }
  }
  if (!copy) return;
  g_autofree char *whole = run_describe(run, original->point);
  g_autofree char *change = findings_difference(run, copy->point, original->point, -1);
  run_add_finding(run, index, "same_code",
                  "%d of %u variants %s the same machine code and launch as another, and shared its measurement: %s "
                  "changes nothing in %s",
                  copies, result->trials->len, copies > 1 ? "have" : "has", change, whole);
}

static bool is_a_difference(const Effect *effect, double margin) {
  if (isnan(effect->low)) return fabs(log(effect->ratio)) > log(SCREENING_BLUR);
  return (effect->low > 1 || effect->high < 1) && fabs(effect->ratio - 1) > margin / 2;
}

static void append_item(GString *list, const char *item) {
  g_string_append_printf(list, "%s%s", list->len ? ", " : "", item);
}

/* "soa is 1.98x aos (1.96 to 2.00) in speed; no difference above 0.4% from aosoa32". */
static void describe_near_pick(const Run *run, const Result *result, int parameter, GString *text) {
  const Trial *pick = result_trial(result, result->pick);
  g_autoptr(GString) different = g_string_new(NULL);
  g_autoptr(GString) alike = g_string_new(NULL);
  g_autoptr(GString) same = g_string_new(NULL);
  double bound = 0;
  FOR_EACH (const Effect, effect, result->effects) {
    if (effect->parameter != parameter) continue;
    const Trial *other = result_trial(result, effect->trial);
    const char *value = value_of(run, other, parameter);
    if (trials_share_work(other, pick)) {
      append_item(same, value);
    } else if (is_a_difference(effect, run->margin)) {
      append_item(different, isnan(effect->low) ? "about " : "");
      g_string_append_printf(different, "%sx %s", word_ratio(effect->ratio).text, value);
      if (!isnan(effect->low))
        g_string_append_printf(different, " (%s to %s)", word_ratio(effect->low).text, word_ratio(effect->high).text);
    } else {
      append_item(alike, value);
      bound = fmax(bound, isnan(effect->low) ? SCREENING_BLUR - 1 : fmax(effect->high, 1 / effect->low) - 1);
    }
  }
  const char *own = value_of(run, pick, parameter);
  if (different->len) g_string_append_printf(text, "%s is %s in speed", own, different->str);
  if (alike->len)
    g_string_append_printf(text, "%sno difference above %s between %s and %s", text->len ? "; " : "",
                           word_percent(bound).text, own, alike->str);
  if (same->len) g_string_append_printf(text, "%s%s is the same code as %s", text->len ? "; " : "", own, same->str);
}

/* How many times faster the trials at `centre` get when the parameter goes from value `from` to value `to`. */
static double gain_at(const Result *result, int centre, const GArray *neighbours, int parameter, int from, int to) {
  double from_us = NAN, to_us = NAN;
  for (guint i = 0; i <= neighbours->len; i++) {
    const Trial *trial = result_trial(result, i < neighbours->len ? g_array_index(neighbours, int, i) : centre);
    if (point_value(trial->point, parameter) == from) from_us = trial->time_us;
    if (point_value(trial->point, parameter) == to) to_us = trial->time_us;
  }
  return from_us / to_us;
}

/* Adds the one comparison that comes out most differently at the baseline, if any does. */
static void describe_at_baseline(const Run *run, const Result *result, int parameter, GString *text) {
  const Trial *pick = result_trial(result, result->pick), *baseline = result_trial(result, result->baseline);
  g_autoptr(GArray) neighbours = neighbours_find(result, result->baseline, parameter);
  const Trial *other = NULL;
  double gain = NAN, widest = log(INTERACTION);
  FOR_EACH (const Effect, effect, result->effects) {
    if (effect->parameter != parameter) continue;
    const Trial *trial = result_trial(result, effect->trial);
    const double there = gain_at(result, result->baseline, neighbours, parameter, point_value(trial->point, parameter),
                                 point_value(pick->point, parameter));
    if (!(fabs(log(there / effect->ratio)) > widest)) continue;
    widest = fabs(log(there / effect->ratio));
    gain = there;
    other = trial;
  }
  g_autofree char *setting = findings_difference(run, baseline->point, pick->point, parameter);
  if (!other || !*setting) return;
  const char *faster = value_of(run, gain > 1 ? pick : other, parameter);
  const char *slower = value_of(run, gain > 1 ? other : pick, parameter);
  g_string_append_printf(text, "; but with the baseline's %s, ", setting);
  if (fabs(log(gain)) < log(SCREENING_BLUR))
    g_string_append_printf(text, "%s and %s are alike", faster, slower);
  else
    g_string_append_printf(text, "%s is about %sx %s", faster, word_ratio(fmax(gain, 1 / gain)).text, slower);
}

static void add_effect(Run *run, int index, int parameter) {
  g_autoptr(GString) text = g_string_new(NULL);
  describe_near_pick(run, run_result(run, index), parameter, text);
  if (!text->len) return;
  describe_at_baseline(run, run_result(run, index), parameter, text);
  run_add_finding(run, index, "effect", "%s: %s", run_parameter(run, parameter)->name, text->str);
}

static double number_of(const Run *run, const Trial *trial, int parameter) {
  return g_ascii_strtod(value_of(run, trial, parameter), NULL);
}

static void add_edge(Run *run, int index, int parameter) {
  const Result *result = run_result(run, index);
  const Parameter *axis = run_parameter(run, parameter);
  if (!axis->numeric || axis->values->len < FEWEST_RANGE_VALUES) return;
  double least = INFINITY, most = -INFINITY;
  FOR_EACH (const char, value, axis->values) {
    least = fmin(least, g_ascii_strtod(value, NULL));
    most = fmax(most, g_ascii_strtod(value, NULL));
  }
  const Trial *pick = result_trial(result, result->pick);
  const double picked = number_of(run, pick, parameter);
  /* Nothing lies below a count of 1 or 0 either. */
  const bool at_top = picked == most && most != MOST_THREADS;
  const bool at_bottom = picked == least && least != FEWEST_THREADS && least != 1 && least != 0;
  if (!at_top && !at_bottom) return;
  bool compared = false;
  FOR_EACH (const Trial, trial, result->trials) {
    if (trial->status != STATUS_OK || point_value(trial->point, parameter) == point_value(pick->point, parameter))
      continue;
    if (trial->tie) return;
    compared = true;
  }
  if (compared)
    run_add_finding(run, index, "edge", "%s=%s is the %s value in its list: a %s one may be faster still", axis->name,
                    value_of(run, pick, parameter), at_top ? "largest" : "smallest", at_top ? "larger" : "smaller");
}

void findings_of_effects(Run *run, int index) {
  const Result *result = run_result(run, index);
  g_autofree bool *inert = g_new0(bool, run->parameters->len + 1);
  FOR_EACH (const Parameter, axis, run->parameters) {
    const int parameter = (int)axis_index;
    inert[parameter] = axis->values->len > 1 && is_inert(result, parameter);
    if (inert[parameter])
      run_add_finding(run, index, "same_code", "%s changes nothing: its values give the same machine code and launch",
                      axis->name);
    else if (result->pick >= 0)
      add_effect(run, index, parameter);
  }
  add_same_variants(run, index, inert);
  for (int parameter = 0; result->pick >= 0 && parameter < (int)run->parameters->len; parameter++)
    add_edge(run, index, parameter);
}
