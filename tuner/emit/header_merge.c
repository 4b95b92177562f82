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

/* Where one run's values stand in the merged parameters. */
typedef struct {
  const Run *run;
  GArray *sources;   /* of int: for each merged parameter, its index in the run */
  GPtrArray *places; /* of GArray: for each merged parameter, the places of the run's values */
} Alignment;

static Alignment *alignment_new(const Run *run, GPtrArray *merged) {
  Alignment *alignment = g_new(Alignment, 1);
  *alignment = (Alignment){run, g_array_new(FALSE, FALSE, sizeof(int)),
                           g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
  FOR_EACH (Parameter, parameter, merged) {
    const int source = find_named(run->parameters, parameter->name);
    g_array_append_val(alignment->sources, source);
    g_ptr_array_add(alignment->places, merge_values(run->parameters->pdata[source], parameter));
  }
  return alignment;
}

static void alignment_free(void *data) {
  Alignment *alignment = data;
  g_array_unref(alignment->sources);
  g_ptr_array_unref(alignment->places);
  g_free(alignment);
}

/* Rewrites a point of the run as one of the merged parameters. */
static GArray *align(const Alignment *alignment, GArray *point) {
  g_autoptr(GArray) old = g_array_copy(point);
  FOR_EACH (const GArray, places, alignment->places) {
    const int value = g_array_index(old, int, g_array_index(alignment->sources, int, places_index));
    g_array_index(point, int, places_index) = g_array_index(places, int, value);
  }
  return point;
}

static void collect_offers(const Alignment *alignment, GHashTable *offers) {
  FOR_EACH (const Result, result, alignment->run->results)
    if (result->pick >= 0) {
      g_hash_table_add(offers, align(alignment, g_array_copy(result_trial(result, result->pick)->point)));
      g_hash_table_add(offers, align(alignment, g_array_copy(result_trial(result, result->baseline)->point)));
    }
  FOR_EACH (const Choice, choice, alignment->run->choices)
    g_hash_table_add(offers, align(alignment, g_array_copy(choice->point)));
}

static Result *copy_result(const Result *result, const Alignment *alignment, GHashTable *offers,
                           const GPtrArray *problem) {
  Result *copy = result_new(result->card);
  copy->decided = result->decided;
  copy->speedup = result->speedup;
  copy->speedup_low = result->speedup_low;
  copy->speedup_high = result->speedup_high;
  FOR_EACH (const Setting, setting, problem)
    g_ptr_array_add(copy->size, record_ref(result->size->pdata[find_named(result->size, setting->name)]));
  FOR_EACH (const Trial, trial, result->trials) {
    g_autoptr(GArray) point = align(alignment, g_array_copy(trial->point));
    if ((int)trial_index == result->pick) copy->pick = (int)copy->trials->len;
    if ((int)trial_index == result->baseline)
      copy->baseline = (int)copy->trials->len;
    else if (!trial->tie && !g_hash_table_contains(offers, point))
      continue;
    Trial *kept = record_copy(trial);
    align(alignment, kept->point);
    g_ptr_array_add(copy->trials, kept);
  }
  return copy;
}

static Run *copy_run(const Alignment *alignment, GPtrArray *parameters, GHashTable *offers, const GPtrArray *problem) {
  const Run *run = alignment->run;
  Run *copy = record_new(&run_schema);
  copy->name = g_strdup(run->name);
  copy->replay = run->replay;
  copy->compiler = g_strdup(run->compiler);
  copy->source_digest = g_strdup(run->source_digest);
  copy->debug_build = run->debug_build;
  copy->cache = run->cache;
  copy->confidence = run->confidence;
  FOR_EACH (const Parameter, parameter, parameters) g_ptr_array_add(copy->parameters, record_ref(parameter));
  FOR_EACH (const Result, result, run->results)
    g_ptr_array_add(copy->results, copy_result(result, alignment, offers, problem));
  FOR_EACH (const Result, probe, run->probes)
    g_ptr_array_add(copy->probes, copy_result(probe, alignment, offers, problem));
  FOR_EACH (const Choice, choice, run->choices) g_ptr_array_add(copy->choices, record_copy(choice));
  FOR_EACH (const Recipe, recipe, run->recipes) g_ptr_array_add(copy->recipes, record_copy(recipe));
  FOR_EACH (const Choice, choice, copy->choices) align(alignment, choice->point);
  FOR_EACH (const Recipe, recipe, copy->recipes) align(alignment, recipe->point);
  return copy;
}

/* All that the merged order of names and values depends on. */
static char *outline_of(const void *data) {
  const Run *run = data;
  GString *outline = g_string_new(run->name);
  FOR_EACH (const Setting, setting, problem_of(run)) g_string_append_printf(outline, " %s", setting->name);
  FOR_EACH (const Parameter, parameter, run->parameters) {
    g_autofree char *digest = record_digest(parameter);
    g_string_append_printf(outline, " %s", digest);
  }
  return g_string_free(outline, FALSE);
}

/* By name, then by the text that `key` gives. */
static int compare_runs(const void *a, const void *b, void *key) {
  const Run *first = *(Run *const *)a, *second = *(Run *const *)b;
  if (!g_str_equal(first->name, second->name)) return strcmp(first->name, second->name);
  char *(*key_of)(const void *) = key;
  g_autofree char *one = key_of(first), *other = key_of(second);
  return strcmp(one, other);
}

GPtrArray *merge_runs(const GPtrArray *runs, GError **error) {
  g_autoptr(GPtrArray) ordered = g_ptr_array_new();
  FOR_EACH (Run, run, runs) {
    if (!check_run(run, runs->pdata[0], error)) return NULL;
    g_ptr_array_add(ordered, run);
  }
  g_ptr_array_sort_with_data(ordered, compare_runs, outline_of);

  const Run *first = ordered->pdata[0];
  g_autoptr(GPtrArray) parameters = record_list_new();
  FOR_EACH (const Parameter, parameter, first->parameters) g_ptr_array_add(parameters, record_copy(parameter));
  g_autoptr(GPtrArray) alignments = g_ptr_array_new_with_free_func(alignment_free);
  FOR_EACH (const Run, run, ordered) g_ptr_array_add(alignments, alignment_new(run, parameters));
  g_autoptr(GHashTable) offers = g_hash_table_new_full(point_hash, point_equal, (GDestroyNotify)g_array_unref, NULL);
  FOR_EACH (const Alignment, alignment, alignments) collect_offers(alignment, offers);

  GPtrArray *copies = record_list_new();
  FOR_EACH (const Alignment, alignment, alignments)
    g_ptr_array_add(copies, copy_run(alignment, parameters, offers, problem_of(first)));
  g_ptr_array_sort_with_data(copies, compare_runs, record_digest);
  return copies;
}
