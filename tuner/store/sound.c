#include "store/sound.h"

#include "model/recipe.h"

static bool indexes(int index, const GPtrArray *list) {
  return index >= 0 && (guint)index < list->len;
}

static bool indexes_or_none(int index, const GPtrArray *list) {
  return index == -1 || indexes(index, list);
}

static bool card_is_sound(const Card *card) {
  return card && card->name;
}

bool result_is_sound(const Result *result) {
  FOR_EACH (const Setting, setting, result->size)
    if (!setting->name || !setting->value) return false;
  FOR_EACH (const Effect, effect, result->effects)
    if (!indexes(effect->trial, result->trials)) return false;
  return card_is_sound(result->card) && result->conditions && indexes_or_none(result->baseline, result->trials) &&
         indexes_or_none(result->pick, result->trials);
}

static bool point_fits(const GPtrArray *parameters, const GArray *point) {
  if (point->len != parameters->len) return false;
  FOR_EACH (const Parameter, parameter, parameters)
    if (!indexes(g_array_index(point, int, parameter_index), parameter->values)) return false;
  return true;
}

bool result_fits(const Result *result, const GPtrArray *parameters) {
  FOR_EACH (const Trial, trial, result->trials)
    if (!point_fits(parameters, trial->point)) return false;
  FOR_EACH (const Effect, effect, result->effects)
    if (!indexes(effect->parameter, parameters)) return false;
  return true;
}

static bool results_fit(const Run *run, const GPtrArray *results) {
  FOR_EACH (const Result, result, results)
    if (!result_fits(result, run->parameters)) return false;
  return true;
}

bool run_is_sound(const Run *run) {
  FOR_EACH (const Parameter, parameter, run->parameters)
    if (!parameter->name) return false;
  FOR_EACH (const Choice, choice, run->choices)
    if (!card_is_sound(choice->card) || !point_fits(run->parameters, choice->point) ||
        !indexes_or_none(choice->worst_result, run->results))
      return false;
  FOR_EACH (const Finding, finding, run->findings)
    if (!finding->kind || !finding->message || !indexes_or_none(finding->result, run->results)) return false;
  FOR_EACH (const Recipe, recipe, run->recipes)
    if (!card_is_sound(recipe->card) || !point_fits(run->parameters, recipe->point)) return false;
  return run->name && run->sweep_path && results_fit(run, run->results) && results_fit(run, run->probes);
}
