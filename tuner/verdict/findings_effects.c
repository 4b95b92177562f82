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
  g_autofree char *whole = run_describe(run, copy->point);
  g_autofree char *change = findings_difference(run, original->point, copy->point, -1);
  run_add_finding(run, index, "same_code",
                  "%d of %u variants had the same machine code and launch as another, and shared its measurement: %s%s "
                  "is the same as with %s",
                  copies, result->trials->len, copies > 1 ? "for example, " : "", whole, change);
}

/* A large ratio is worth stating even when its interval holds 1. A tie that is a little faster than the pick is not. */
static bool is_a_difference(const Effect *effect, double margin) {
  if (fabs(log(effect->ratio)) > log(SCREENING_BLUR)) return true;
  return (effect->low > 1 && effect->ratio > 1 + margin / 2) || (effect->high < 1 && effect->ratio * (1 + margin) < 1);
}

static GString *separate(GString *text, const char *separator) {
  return text->len ? g_string_append(text, separator) : text;
}

static void append_ratio(GString *text, double ratio, double low, double high, const char *value) {
  g_string_append_printf(text, "%s%sx as fast as %s", isnan(low) ? "about " : "", word_ratio(ratio).text, value);
  if (!isnan(low)) g_string_append_printf(text, " (%s)", word_interval(low, high).text);
}

/* "soa is 1.98x as fast as aos (1.96 to 2.00); no difference above 0.4% between soa and aosoa32". */
static void describe_near_pick(const Run *run, const Result *result, int parameter, GString *text) {
  const Trial *pick = result_trial(result, result->pick);
  const char *own = value_of(run, pick, parameter);
  g_autoptr(GString) slower = g_string_new(NULL);
  g_autoptr(GString) alike = g_string_new(NULL);
  g_autoptr(GString) same = g_string_new(NULL);
  double bound = 0;
  FOR_EACH (const Effect, effect, result->effects) {
    if (effect->parameter != parameter) continue;
    const Trial *other = result_trial(result, effect->trial);
    const char *value = value_of(run, other, parameter);
    if (trials_share_work(other, pick)) {
      g_string_append(separate(same, " and "), value);
    } else if (!is_a_difference(effect, run->margin)) {
      g_string_append(separate(alike, " or "), value);
      bound = fmax(bound, isnan(effect->low) ? INFINITY : fmax(effect->high, 1 / effect->low) - 1);
    } else if (effect->ratio > 1) {
      append_ratio(separate(slower, ", "), effect->ratio, effect->low, effect->high, value);
    } else {
      g_string_append_printf(separate(text, "; "), "%s is ", value);
      append_ratio(text, 1 / effect->ratio, 1 / effect->high, 1 / effect->low, own);
    }
  }
  if (slower->len) g_string_append_printf(separate(text, "; "), "%s is %s", own, slower->str);
  if (alike->len && isinf(bound))
    g_string_append_printf(separate(text, "; "), "no clear difference between %s and %s", own, alike->str);
  else if (alike->len)
    g_string_append_printf(separate(text, "; "), "no difference above %s between %s and %s", word_percent(bound).text,
                           own, alike->str);
  if (same->len) g_string_append_printf(separate(text, "; "), "%s is the same code as %s", own, same->str);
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

/* Adds the one comparison that comes out most differently at the baseline, if half of its gain or more is at stake. */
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
    const double change = fabs(log(there / effect->ratio));
    if (!(change > widest) || 2 * change < fmax(fabs(log(there)), fabs(log(effect->ratio)))) continue;
    widest = change;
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
    g_string_append_printf(text, "%s is about %sx as fast as %s", faster, word_ratio(fmax(gain, 1 / gain)).text,
                           slower);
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
      run_add_finding(run, index, "same_code",
                      "%s changes nothing: variants that differ only in it have the same machine code and launch",
                      axis->name);
    else if (result->pick >= 0)
      add_effect(run, index, parameter);
  }
  add_same_variants(run, index, inert);
  for (int parameter = 0; result->pick >= 0 && parameter < (int)run->parameters->len; parameter++)
    add_edge(run, index, parameter);
}
