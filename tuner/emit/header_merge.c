#include "emit/header_merge.h"

#include "model/error.h"

/* The index of the record of this name in a list of Parameter or Setting, which both start with it; or -1. */
static int find_named(const GPtrArray *list, const char *name) {
  FOR_EACH (char *const, item, list)
    if (g_str_equal(*item, name)) return (int)item_index;
  return -1;
}

static bool same_names(const GPtrArray *a, const GPtrArray *b) {
  FOR_EACH (char *const, item, a)
    if (find_named(b, *item) < 0) return false;
  return a->len == b->len;
}

static const GPtrArray *problem_of(const Run *run) {
  return ((const Result *)run->results->pdata[0])->size;
}

static const char *interface_of(const Run *run) {
  return run->recipes->len ? ((const Recipe *)run->recipes->pdata[0])->interface : NULL;
}

/* What keeps two runs out of one header, or NULL. */
static const char *difference(const Run *a, const Run *b) {
  if (a->replay != b->replay) return "origins: one is a replay";
  if (g_strcmp0(a->source_digest, b->source_digest) != 0) return "sources: tune the older one again";
  if (!same_names(a->parameters, b->parameters)) return "parameters";
  if (!same_names(problem_of(a), problem_of(b))) return "problem values";
  if (g_strcmp0(interface_of(a), interface_of(b)) != 0) return "kernels or arguments";
  return NULL;
}

static bool check_run(const Run *run, const Run *first, GError **error) {
  bool picked = false;
  FOR_EACH (const Result, result, run->results) picked |= result->pick >= 0;
  if (!picked) return error_set(error, ERROR_FAILED, "%s: no variant passed, so there is no header", run->sweep_path);
  const char *what = difference(first, run);
  return !what || error_set(error, ERROR_INPUT, "%s and %s cannot share a header: they have different %s",
                            first->sweep_path, run->sweep_path, what);
}

/* Adds the parameter's values to those of its namesake in `merged`, and gives each one's place there. */
static GArray *merge_values(const Parameter *parameter, Parameter *merged) {
  g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH (char, value, merged->values) g_hash_table_insert(known, value, GUINT_TO_POINTER(value_index + 1));
  GArray *places = g_array_new(FALSE, FALSE, sizeof(int));
  FOR_EACH (const char, value, parameter->values) {
    int place = GPOINTER_TO_INT(g_hash_table_lookup(known, value)) - 1;
    if (place < 0) {
      place = (int)merged->values->len;
      g_ptr_array_add(merged->values, g_strdup(value));
    }
    g_array_append_val(places, place);
  }
  merged->numeric &= parameter->numeric;
  return places;
}

/* Every point that the run holds, borrowed. */
static GPtrArray *points_of(const Run *run) {
  GPtrArray *points = g_ptr_array_new();
  for (int probes = 0; probes < 2; probes++)
    FOR_EACH (const Result, result, probes ? run->probes : run->results)
      FOR_EACH (const Trial, trial, result->trials) g_ptr_array_add(points, trial->point);
  FOR_EACH (const Choice, choice, run->choices) g_ptr_array_add(points, choice->point);
  FOR_EACH (const Recipe, recipe, run->recipes) g_ptr_array_add(points, recipe->point);
  return points;
}

static void align_parameters(Run *run, GPtrArray *merged) {
  g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(int));
  g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  FOR_EACH (Parameter, parameter, merged) {
    const int source = find_named(run->parameters, parameter->name);
    g_array_append_val(sources, source);
    g_ptr_array_add(places, merge_values(run->parameters->pdata[source], parameter));
  }
  g_autoptr(GPtrArray) points = points_of(run);
  FOR_EACH (GArray, point, points) {
    g_autoptr(GArray) old = g_array_copy(point);
    FOR_EACH (const GArray, place, places)
      g_array_index(point, int, place_index) =
          g_array_index(place, int, g_array_index(old, int, g_array_index(sources, int, place_index)));
  }
  g_ptr_array_unref(run->parameters);
  run->parameters = g_ptr_array_ref(merged);
}

static void align_size(Result *result, const GPtrArray *problem) {
  FOR_EACH (const Setting, setting, problem)
    g_ptr_array_insert(result->size, (int)setting_index,
                       g_ptr_array_steal_index(result->size, (guint)find_named(result->size, setting->name)));
}

static void collect_offers(const Run *run, GHashTable *offers) {
  FOR_EACH (const Result, result, run->results)
    if (result->pick >= 0) {
      g_hash_table_add(offers, g_array_ref(result_trial(result, result->pick)->point));
      g_hash_table_add(offers, g_array_ref(result_trial(result, result->baseline)->point));
    }
  FOR_EACH (const Choice, choice, run->choices) g_hash_table_add(offers, g_array_ref(choice->point));
}

static void thin_trials(Result *result, GHashTable *offers) {
  g_autoptr(GPtrArray) trials = result->trials;
  const int pick = result->pick, baseline = result->baseline;
  result->trials = record_list_new();
  g_ptr_array_set_size(result->effects, 0);
  FOR_EACH (const Trial, trial, trials) {
    if ((int)trial_index == pick) result->pick = (int)result->trials->len;
    if ((int)trial_index == baseline) result->baseline = (int)result->trials->len;
    if (trial->tie || (int)trial_index == baseline || g_hash_table_contains(offers, trial->point))
      g_ptr_array_add(result->trials, record_ref(trial));
  }
}

static int compare_runs(const void *a, const void *b) {
  const Run *first = *(Run *const *)a, *second = *(Run *const *)b;
  if (!g_str_equal(first->name, second->name)) return strcmp(first->name, second->name);
  g_autofree char *one = record_digest(first), *other = record_digest(second);
  return strcmp(one, other);
}

/* Without what differs between two runs that measured the same. */
static Run *copy_run(const Run *run) {
  Run *copy = record_copy(run);
  g_clear_pointer(&copy->sweep_path, g_free);
  g_ptr_array_set_size(copy->overrides, 0);
  g_ptr_array_set_size(copy->findings, 0);
  copy->seconds = copy->compiled = 0;
  return copy;
}

GPtrArray *merge_runs(const GPtrArray *runs, GError **error) {
  g_autoptr(GPtrArray) copies = record_list_new();
  FOR_EACH (const Run, run, runs) {
    if (!check_run(run, runs->pdata[0], error)) return NULL;
    g_ptr_array_add(copies, copy_run(run));
  }
  g_ptr_array_sort(copies, compare_runs);

  const Run *first = copies->pdata[0];
  g_autoptr(GPtrArray) parameters = g_ptr_array_ref(first->parameters);
  g_autoptr(GHashTable) offers = g_hash_table_new_full(point_hash, point_equal, (GDestroyNotify)g_array_unref, NULL);
  FOR_EACH (Run, run, copies) {
    if (run != first) align_parameters(run, parameters);
    collect_offers(run, offers);
  }
  FOR_EACH (const Run, run, copies)
    for (int probes = 0; probes < 2; probes++)
      FOR_EACH (Result, result, probes ? run->probes : run->results) {
        if (run != first) align_size(result, problem_of(first));
        thin_trials(result, offers);
      }
  return g_steal_pointer(&copies);
}
