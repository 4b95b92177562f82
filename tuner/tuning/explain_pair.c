/* Finds the two variants to explain. The sweep may have gained values since the run, so they meet by their words. */
#include "model/error.h"
#include "tuning/explain.h"

typedef struct {
  const Sweep *sweep;
  const Run *run;
  const Result *result;
  Value *size;
} Setup;

static char *word(const char *name, const char *value) {
  return g_strconcat(name, "=", value, NULL);
}

static bool assign(const Setup *setup, const char *text, int *point, GError **error) {
  return sweep_assign(setup->sweep, (const char *[]){text, NULL}, point, setup->size, error);
}

static bool assign_trial(const Setup *setup, const Trial *trial, int *point, GError **error) {
  FOR_EACH (const Parameter, parameter, setup->run->parameters) {
    g_autofree char *text = word(parameter->name, run_value(setup->run, trial->point, parameter_index));
    if (!assign(setup, text, point, error)) {
      g_prefix_error(error, "the sweep is not that of this run: ");
      return false;
    }
  }
  return true;
}

/* A comma in a value, as in pair<int, int>, is followed by no NAME=. */
static char **split_words(const char *operand) {
  return g_regex_split_simple("[,\\s]+(?=\\w+=|$)", operand, 0, 0);
}

static bool names_problem_value(const Sweep *sweep, const char *text) {
  FOR_EACH (const Axis, axis, sweep->problem)
    if (g_str_has_prefix(text, axis->name) && text[strlen(axis->name)] == '=') return true;
  return false;
}

/* Takes the problem values out of the operands. Each operand with more to it adds its words to `variants`. */
static bool read_operands(const Setup *setup, const char *const *operands, GPtrArray *variants, GError **error) {
  g_autofree int *unused = g_new0(int, setup->sweep->parameters->len);
  FOR_EACH (const Setting, setting, ((const Result *)setup->run->results->pdata[0])->size) {
    g_autofree char *text = word(setting->name, setting->value);
    if (!assign(setup, text, unused, error)) return false;
  }
  for (; *operands; operands++) {
    if (!g_utf8_validate(*operands, -1, NULL)) return error_set(error, ERROR_INPUT, "a variant is not UTF-8 text");
    g_auto(GStrv) words = split_words(*operands);
    g_autoptr(GStrvBuilder) rest = g_strv_builder_new();
    bool is_variant = false;
    for (char **text = words; *text; text++)
      if (names_problem_value(setup->sweep, *text)) {
        if (!assign(setup, *text, unused, error)) return false;
      } else if (**text) {
        g_strv_builder_add(rest, *text);
        is_variant = true;
      }
    if (is_variant) g_ptr_array_add(variants, g_strv_builder_end(rest));
  }
  return variants->len <= 2 ||
         error_set(error, ERROR_INPUT, "name at most two variants, each as one word such as BLOCK=128,layout=soa");
}

static void add_size_words(const Setup *setup, GStrvBuilder *words) {
  FOR_EACH (const Axis, axis, setup->sweep->problem) {
    g_autofree char *value = value_spell(setup->size[axis_index]);
    g_autofree char *text = word(axis->name, value);
    g_strv_builder_add(words, text);
  }
}

static int find_result(const Setup *setup, GError **error) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  add_size_words(setup, builder);
  g_auto(GStrv) words = g_strv_builder_end(builder);
  g_autofree char *wanted = g_strjoinv(" ", words);
  g_autoptr(GString) known = g_string_new(NULL);
  FOR_EACH (const Result, result, setup->run->results) {
    g_autofree char *size = result_describe_size(result);
    if (g_str_equal(size, wanted)) return (int)result_index;
    g_string_append_printf(known, "%s%s", result_index ? "; " : "", size);
  }
  error_set(error, ERROR_INPUT, "the run has no size %s: it has %s", wanted, known->str);
  return -1;
}

/* The baseline or, where that is the pick, the slowest variant that passed. */
static const Trial *default_rival(const Result *result) {
  if (result->baseline >= 0 && result->baseline != result->pick) return result_trial(result, result->baseline);
  const Trial *pick = result_trial(result, result->pick), *slowest = pick;
  FOR_EACH (const Trial, trial, result->trials)
    if (trial->status == STATUS_OK && (slowest == pick || (trial != pick && trial->time_us > slowest->time_us)))
      slowest = trial;
  return slowest;
}

static bool assign_words(const Setup *setup, char **words, int *point, GError **error) {
  const Trial *baseline = result_trial(setup->result, setup->result->baseline);
  for (; *words; words++) {
    if (g_str_equal(*words, "pick")) continue;
    const bool whole = baseline && g_str_equal(*words, "baseline");
    if (!(whole ? assign_trial(setup, baseline, point, error) : assign(setup, *words, point, error))) return false;
  }
  return true;
}

static bool is_trial_at(const Setup *setup, const Trial *trial, const int *point) {
  FOR_EACH (const Axis, axis, setup->sweep->parameters)
    if (!g_str_equal(axis->texts[point[axis_index]], run_value(setup->run, trial->point, axis_index))) return false;
  return true;
}

static void describe_side(const Setup *setup, const int *point, const int *other, const int *pick, Side *side) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  GString *label = g_string_new(NULL);
  FOR_EACH (const Axis, axis, setup->sweep->parameters) {
    g_autofree char *text = word(axis->name, axis->texts[point[axis_index]]);
    g_strv_builder_add(words, text);
    if (point[axis_index] != other[axis_index] || point[axis_index] != pick[axis_index])
      g_string_append_printf(label, "%s%s", label->len ? " " : "", text);
  }
  add_size_words(setup, words);
  side->words = g_strv_builder_end(words);
  FOR_EACH (const Trial, trial, setup->result->trials)
    if (is_trial_at(setup, trial, point)) {
      side->trial = trial;
      const bool is_pick = (int)trial_index == setup->result->pick;
      if (!is_pick && (int)trial_index != setup->result->baseline) break;
      side->role = is_pick ? "the pick" : "the baseline";
      g_string_append_printf(label, " (%s)", side->role);
    }
  side->label = g_string_free(label, FALSE);
}

static bool choose_sides(const Setup *setup, const GPtrArray *variants, Side *sides, GError **error) {
  const size_t bytes = setup->sweep->parameters->len * sizeof(int);
  g_autofree int *pick = g_malloc0(bytes + 1);
  if (!assign_trial(setup, result_trial(setup->result, setup->result->pick), pick, error)) return false;
  g_autofree int *first = g_memdup2(pick, bytes + 1), *second = g_memdup2(pick, bytes + 1);
  if (variants->len == 2 && !assign_words(setup, variants->pdata[0], first, error)) return false;
  if (!(variants->len ? assign_words(setup, variants->pdata[variants->len - 1], second, error)
                      : assign_trial(setup, default_rival(setup->result), second, error)))
    return false;
  if (memcmp(first, second, bytes) == 0)
    return error_set(error, ERROR_INPUT, "%s: there is nothing to compare",
                     variants->len ? "the two variants are the same" : "only one variant passed");

  describe_side(setup, first, second, pick, &sides[0]);
  describe_side(setup, second, first, pick, &sides[1]);
  for (const Side *side = sides; side < sides + 2; side++)
    if (side->trial && side->trial->status > STATUS_WRONG)
      return error_set(error, ERROR_INPUT, "%s did not run (%s), so there is no time to explain", side->label,
                       status_names[side->trial->status]);
  return true;
}

static bool has_parameters_of(const Sweep *sweep, const Run *run) {
  if (sweep->parameters->len != run->parameters->len) return false;
  FOR_EACH (const Axis, axis, sweep->parameters)
    if (!g_str_equal(axis->name, ((const Parameter *)run->parameters->pdata[axis_index])->name)) return false;
  return true;
}

static bool choose(Explanation *explanation, Setup *setup, const char *const *operands, GError **error) {
  if (!has_parameters_of(setup->sweep, setup->run))
    return error_set(error, ERROR_INPUT, "the parameters of %s are not those of this run: tune it again",
                     setup->sweep->path);
  g_autoptr(GPtrArray) variants = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
  if (!read_operands(setup, operands, variants, error)) return false;
  explanation->result = find_result(setup, error);
  if (explanation->result < 0) return false;
  setup->result = setup->run->results->pdata[explanation->result];
  if (setup->result->pick < 0) return error_set(error, ERROR_FAILED, "no variant passed at this size");
  return choose_sides(setup, variants, explanation->sides, error);
}

Explanation *explanation_new(const Sweep *sweep, const Run *run, const char *const *operands, GError **error) {
  g_autoptr(Explanation) explanation = g_new(Explanation, 1);
  *explanation = (Explanation){.sides = {{.role = "the first"}, {.role = "the second"}},
                               .sentences = g_ptr_array_new_with_free_func(g_free)};
  g_autofree Value *size = sweep_size(sweep, 0);
  Setup setup = {.sweep = sweep, .run = run, .size = size};
  return choose(explanation, &setup, operands, error) ? g_steal_pointer(&explanation) : NULL;
}

void explanation_free(Explanation *explanation) {
  for (int i = 0; i < 2; i++) {
    g_strfreev(explanation->sides[i].words);
    g_free(explanation->sides[i].label);
  }
  g_free(explanation->unprofiled);
  g_ptr_array_unref(explanation->sentences);
  g_free(explanation);
}
