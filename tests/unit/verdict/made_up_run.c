#include "made_up_run.h"

Run *made_up_run(const char *parameters) {
  Run *run = record_new(&run_schema);
  run->margin = default_timing.margin;
  g_auto(GStrv) lists = g_strsplit(parameters, " ", -1);
  for (char **list = lists; *list; list++) {
    g_auto(GStrv) words = g_strsplit_set(*list, "=,", -1);
    Parameter *parameter = record_append(run->parameters, &parameter_schema);
    parameter->name = g_strdup(words[0]);
    parameter->numeric = g_ascii_isdigit(*words[1]);
    parameter->lossy = g_str_equal(words[0], "precision") || g_str_equal(words[0], "intrinsics");
    for (char **value = words + 1; *value; value++) g_ptr_array_add(parameter->values, g_strdup(*value));
  }
  return run;
}

static Trial *nth_trial(const Run *run, int place) {
  g_autoptr(GArray) point = point_zeros(run->parameters->len);
  for (guint i = point->len; i-- > 0;) {
    const int values = (int)((const Parameter *)run->parameters->pdata[i])->values->len;
    point_indexes(point)[i] = place % values;
    place /= values;
  }
  return trial_new(point_indexes(point), (int)point->len);
}

Result *made_up_result(Run *run, int size, const double *times_us, int count) {
  g_autoptr(Card) card = record_new(&card_schema);
  card->name = g_strdup("Card A");
  Result *result = result_new(card);
  g_ptr_array_add(run->results, result);
  Setting *setting = record_append(result->size, &setting_schema);
  *setting = (Setting){g_strdup("n"), g_strdup_printf("%d", size), true};
  result->baseline = result->pick = 0;
  for (int i = 0; i < count; i++) {
    Trial *trial = nth_trial(run, i);
    trial->time_us = times_us[i];
    trial->error = 0;
    g_ptr_array_add(result->trials, trial);
    if (times_us[i] < times_us[result->pick]) result->pick = i;
  }
  result_trial(result, result->pick)->tie = true;
  result->decided = result->valid_exact = true;
  result->valid = count;
  return result;
}
