#include "model/run.h"

#include <math.h>

#include "model/recipe.h"

SCHEMA(parameter_schema, Parameter, FIELD(Parameter, name, TEXT), FIELD(Parameter, values, TEXTS),
       FIELD(Parameter, numeric, BOOL), FIELD(Parameter, lossy, BOOL));

SCHEMA(setting_schema, Setting, FIELD(Setting, name, TEXT), FIELD(Setting, value, TEXT), FIELD(Setting, numeric, BOOL));

SCHEMA(effect_schema, Effect, FIELD(Effect, parameter, INT), FIELD(Effect, trial, INT), FIELD(Effect, ratio, REAL),
       FIELD(Effect, low, REAL), FIELD(Effect, high, REAL));

SCHEMA(conditions_schema, Conditions, FIELD(Conditions, floor_us, REAL), FIELD(Conditions, copy_gbps, REAL),
       FIELD(Conditions, tolerance, REAL), FIELD(Conditions, self_error, REAL), FIELD(Conditions, unwritten, INT64),
       FIELD(Conditions, all_zero, BOOL), FIELD(Conditions, clock_low_mhz, INT), FIELD(Conditions, clock_high_mhz, INT),
       FIELD(Conditions, throttled, BOOL), FIELD(Conditions, other_processes, INT));

SCHEMA(result_schema, Result, FIELD_OF(Result, card, RECORD, card_schema), FIELD_OF(Result, size, LIST, setting_schema),
       FIELD_OF(Result, trials, LIST, trial_schema), FIELD_OF(Result, conditions, RECORD, conditions_schema),
       FIELD(Result, strategy, TEXT), FIELD(Result, valid, REAL), FIELD(Result, valid_exact, BOOL),
       FIELD(Result, baseline, INT), FIELD(Result, pick, INT), FIELD(Result, decided, BOOL),
       FIELD(Result, speedup, REAL), FIELD(Result, speedup_low, REAL), FIELD(Result, speedup_high, REAL),
       FIELD(Result, finals_launches, INT64), FIELD_OF(Result, effects, LIST, effect_schema));

SCHEMA(choice_schema, Choice, FIELD_OF(Choice, card, RECORD, card_schema), FIELD(Choice, point, INTS),
       FIELD(Choice, worst_loss, REAL), FIELD(Choice, worst_result, INT));

SCHEMA(finding_schema, Finding, FIELD(Finding, kind, TEXT), FIELD(Finding, message, TEXT), FIELD(Finding, result, INT));

SCHEMA(run_schema, Run, FIELD(Run, name, TEXT), FIELD(Run, sweep_path, TEXT), FIELD(Run, overrides, TEXTS),
       FIELD(Run, replay, BOOL), FIELD(Run, compiler, TEXT), FIELD(Run, source_digest, TEXT),
       FIELD(Run, debug_build, BOOL), FIELD_ENUM(Run, cache, cache_state_names), FIELD(Run, margin, REAL),
       FIELD(Run, confidence, REAL), FIELD(Run, seed, INT64), FIELD(Run, seconds, REAL), FIELD(Run, compiled, INT),
       FIELD_OF(Run, parameters, LIST, parameter_schema), FIELD_OF(Run, results, LIST, result_schema),
       FIELD_OF(Run, probes, LIST, result_schema), FIELD_OF(Run, choices, LIST, choice_schema),
       FIELD_OF(Run, findings, LIST, finding_schema), FIELD_OF(Run, recipes, LIST, recipe_schema));

Conditions *conditions_new(void) {
  Conditions *conditions = record_new(&conditions_schema);
  conditions->floor_us = conditions->copy_gbps = conditions->tolerance = conditions->self_error = NAN;
  return conditions;
}

void conditions_merge_health(Conditions *into, const Conditions *from) {
  if (from->clock_low_mhz && (!into->clock_low_mhz || from->clock_low_mhz < into->clock_low_mhz))
    into->clock_low_mhz = from->clock_low_mhz;
  into->clock_high_mhz = MAX(into->clock_high_mhz, from->clock_high_mhz);
  into->throttled |= from->throttled;
  into->other_processes = MAX(into->other_processes, from->other_processes);
}

Result *result_new(const Card *card) {
  Result *result = record_new(&result_schema);
  result->card = record_ref(card);
  result->conditions = conditions_new();
  result->baseline = result->pick = -1;
  result->speedup = result->speedup_low = result->speedup_high = NAN;
  return result;
}

Trial *result_trial(const Result *result, int index) {
  return index < 0 ? NULL : g_ptr_array_index(result->trials, index);
}

int result_find(const Result *result, const GArray *point) {
  FOR_EACH (const Trial, trial, result->trials)
    if (point_equal(trial->point, point)) return (int)trial_index;
  return -1;
}

static int by_time(gconstpointer a, gconstpointer b) {
  const double first = fmin((*(Trial *const *)a)->time_us, INFINITY); /* NAN comes last */
  const double second = fmin((*(Trial *const *)b)->time_us, INFINITY);
  return (first > second) - (first < second);
}

GPtrArray *result_fastest_first(const Result *result) {
  GPtrArray *ranked = g_ptr_array_new();
  FOR_EACH (Trial, trial, result->trials)
    if (trial->status == STATUS_OK) g_ptr_array_add(ranked, trial);
  g_ptr_array_sort(ranked, by_time);
  return ranked;
}

char *result_describe_size(const Result *result) {
  GString *text = g_string_new(NULL);
  FOR_EACH (const Setting, setting, result->size)
    g_string_append_printf(text, "%s%s=%s", text->len ? " " : "", setting->name, setting->value);
  return g_string_free(text, FALSE);
}

const char *run_value(const Run *run, const GArray *point, guint parameter) {
  const Parameter *axis = g_ptr_array_index(run->parameters, parameter);
  return g_ptr_array_index(axis->values, g_array_index(point, int, parameter));
}

char *run_describe(const Run *run, const GArray *point) {
  GString *text = g_string_new(NULL);
  FOR_EACH (const Parameter, parameter, run->parameters)
    g_string_append_printf(text, "%s%s=%s", text->len ? " " : "", parameter->name,
                           run_value(run, point, parameter_index));
  return g_string_free(text, FALSE);
}

void run_add_finding(Run *run, int result, const char *kind, const char *format, ...) {
  Finding *finding = record_append(run->findings, &finding_schema);
  va_list arguments;
  va_start(arguments, format);
  finding->message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  finding->kind = g_strdup(kind);
  finding->result = result;
}
