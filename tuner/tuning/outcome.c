#include "tuning/outcome.h"

#include <glib/gstdio.h>

#include "emit/header.h"
#include "emit/report.h"
#include "verdict/verdict.h"

enum { WRITING_S = 10 }; /* far longer than the header and the page take */

char *tuning_folder(const TuningOptions *options, const char *name) {
  return options->folder ? g_strdup(options->folder) : g_build_filename("results", name, NULL);
}

Run *outcome_begin(const char *name, const char *path, const TuningOptions *options, const Timing *timing) {
  Run *run = record_new(&run_schema);
  run->name = g_strdup(name);
  run->sweep_path = g_strdup(path);
  for (const char *const *override = options->overrides; override && *override; override++)
    g_ptr_array_add(run->overrides, g_strdup(*override));
  run->seed = options->seed;
  run->cache = timing->cache;
  run->margin = timing->margin;
  run->confidence = timing->confidence;
  return run;
}

/* For each of the part's values (a GArray of int for each parameter), its index among the run's, which gain any that
 * they lack. A list that uses DEVICE_SMS differs from one model of card to another. */
static GPtrArray *unite_values(Run *run, const Run *part) {
  GPtrArray *places = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  FOR_EACH (const Parameter, theirs, part->parameters) {
    if (theirs_index == run->parameters->len) g_ptr_array_add(run->parameters, record_copy(theirs));
    GPtrArray *values = ((Parameter *)run->parameters->pdata[theirs_index])->values;
    GArray *indexes = g_array_new(FALSE, FALSE, sizeof(int));
    g_ptr_array_add(places, indexes);
    FOR_EACH (const char, value, theirs->values) {
      guint index = value_index;
      if (!(index < values->len && g_str_equal(values->pdata[index], value)) &&
          !g_ptr_array_find_with_equal_func(values, value, g_str_equal, &index)) {
        index = values->len;
        g_ptr_array_add(values, g_strdup(value));
      }
      g_array_append_val(indexes, index);
    }
  }
  return places;
}

static void renumber(GArray **point, const GPtrArray *places) {
  GArray *renumbered = g_array_copy(*point);
  FOR_EACH (const GArray, indexes, places)
    g_array_index(renumbered, int, indexes_index) =
        g_array_index(indexes, int, g_array_index(*point, int, indexes_index));
  g_array_unref(*point);
  *point = renumbered;
}

static void move_results(GPtrArray *to, const GPtrArray *from, const GPtrArray *places) {
  FOR_EACH (Result, result, from) {
    FOR_EACH (Trial, trial, result->trials) renumber(&trial->point, places);
    g_ptr_array_add(to, record_ref(result));
  }
}

void outcome_merge(Run *run, Run *part) {
  g_autoptr(GPtrArray) places = unite_values(run, part);
  FOR_EACH (Choice, choice, part->choices) {
    renumber(&choice->point, places);
    if (choice->worst_result >= 0) choice->worst_result += (int)run->results->len;
    g_ptr_array_add(run->choices, record_ref(choice));
  }
  FOR_EACH (Recipe, recipe, part->recipes) {
    renumber(&recipe->point, places);
    g_ptr_array_add(run->recipes, record_ref(recipe));
  }
  move_results(run->results, part->results, places);
  move_results(run->probes, part->probes, places);
}

/* Files are written under a name such as report.html.X3F09A and then renamed, so a kill may leave one. Only those made
 * since `marker` go, since a user's own copy may be named so too. */
static void remove_unfinished_files(const char *folder, const char *marker) {
  GStatBuf marked;
  g_autoptr(GDir) listing = g_stat(marker, &marked) == 0 ? g_dir_open(folder, 0, NULL) : NULL;
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GStatBuf file;
    if (g_regex_match_simple("(^report\\.html|_tuned\\.h|_tuned\\.cuh)\\.[A-Z0-9]{6}$", name, G_REGEX_RAW, 0) &&
        g_stat(path, &file) == 0 && file.st_mtime >= marked.st_mtime && file.st_mtime <= marked.st_mtime + WRITING_S)
      g_unlink(path);
  }
}

bool outcome_publish(Run *run, Store *store, const TuningOptions *options, gint64 start_us, GError **error) {
  verdict_add_findings(run);
  if (!run->replay) run->seconds = (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;
  g_autofree char *folder = tuning_folder(options, run->name);
  g_autofree char *page = g_build_filename(folder, "report.html", NULL);
  g_autofree char *header = g_strconcat(folder, "/", run->name, "_tuned.h", NULL);
  g_autoptr(GPtrArray) runs = g_ptr_array_new();
  g_ptr_array_add(runs, run);
  bool has_pick = false;
  FOR_EACH (const Result, result, run->results) has_pick |= result->pick >= 0;
  if (!store_add_run(store, run, error)) return false;

  g_autofree char *marker = g_build_filename(folder, ".writing", NULL);
  remove_unfinished_files(folder, marker);
  g_file_set_contents_full(marker, "", 0, G_FILE_SET_CONTENTS_NONE, 0666, NULL);
  const bool written = (!has_pick || header_save(runs, header, error)) && report_save(run, "html", page, error);
  g_unlink(marker);
  return written;
}
