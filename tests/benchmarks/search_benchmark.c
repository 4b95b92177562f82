/* Counts the evaluations that each strategy needs to come near the best variant of recorded spaces.
 *
 *   search_benchmark FOLDER [--within PERCENT] [--seeds N] [--first-seed N] [--only REGEX] [--baseline] */
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

#include "evaluate/recording.h"
#include "search/search.h"

enum { MOST_EVALUATIONS = 400 };

static const struct {
  const char *strategy;
  guint in_flight;
} columns[] = {{"random", 1}, {"model", 1}, {"model", 16}};
enum { COLUMNS = G_N_ELEMENTS(columns) };

static double within_percent = 5;
static int seeds = 30;
static int first_seed = 1;
static char *only;
static gboolean from_baseline;

typedef struct {
  Recording *recording;
  Space *space;
  double goal_us;
  int model_proposals;
} Problem;

static GArray *blank_point(const Problem *problem) {
  return g_array_set_size(g_array_new(FALSE, TRUE, sizeof(int)), space_parameters(problem->space)->len);
}

/* Sets the goal, and returns how many variants meet it. */
static int set_goal(Problem *problem) {
  g_autoptr(GArray) point = blank_point(problem);
  double best_us = INFINITY;
  g_autoptr(Walk) walk = space_walk(problem->space);
  while (walk_next(walk, (int *)point->data))
    best_us = fmin(best_us, recording_part_time_us(problem->recording, 0, point));
  problem->goal_us = best_us * (1 + within_percent / 100);
  int count = 0;
  g_autoptr(Walk) again = space_walk(problem->space);
  while (walk_next(again, (int *)point->data))
    count += recording_part_time_us(problem->recording, 0, point) <= problem->goal_us;
  return count;
}

/* Results come in the order asked. Failures count. */
static int evaluations_to_goal(Problem *problem, int column, int seed) {
  g_autoptr(Search) search = search_new(columns[column].strategy, problem->space, seed);
  g_autoptr(GPtrArray) asked = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  const GArray *baseline = recording_part_baseline(problem->recording, 0);
  if (from_baseline && baseline) {
    search_reserve(search, (const int *)baseline->data);
    g_ptr_array_add(asked, g_array_ref((GArray *)baseline));
  }
  for (guint told = 0; told < MOST_EVALUATIONS; told++) {
    while (asked->len - told < columns[column].in_flight) {
      g_autoptr(GArray) point = blank_point(problem);
      if (!search_ask(search, (int *)point->data)) break;
      problem->model_proposals += g_str_equal(columns[column].strategy, "model");
      g_ptr_array_add(asked, g_steal_pointer(&point));
    }
    const GArray *point = g_ptr_array_index(asked, told);
    const double time_us = recording_part_time_us(problem->recording, 0, point);
    if (time_us <= problem->goal_us) return (int)told + 1;
    search_tell(search, (const int *)point->data, time_us);
  }
  return MOST_EVALUATIONS;
}

static void print_row(Recording *recording, double *log_sums) {
  g_autoptr(Space) space = recording_part_space(recording, 0);
  Problem problem = {.recording = recording, .space = space};
  printf("| %s | %.0f | %d |", recording_name(recording), space_valid(space), set_goal(&problem));
  g_autofree double *counts = g_new(double, seeds);
  const clock_t start = clock();
  for (int column = 0; column < COLUMNS; column++) {
    for (int i = 0; i < seeds; i++) counts[i] = evaluations_to_goal(&problem, column, first_seed + i);
    const double median = gsl_stats_median(counts, 1, seeds);
    log_sums[column] += log(median);
    printf(" %g |", median);
  }
  printf(" %.2f |\n", 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC / problem.model_proposals);
}

static int compare_names(const void *a, const void *b) {
  return g_strcmp0(*(char *const *)a, *(char *const *)b);
}

static bool print_table(const char *folder, GError **error) {
  g_autoptr(GDir) directory = g_dir_open(folder, 0, error);
  if (!directory) return false;
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  for (const char *name; (name = g_dir_read_name(directory));)
    if (g_regex_match_simple("\\.json(\\.gz)?$", name, 0, 0) && (!only || g_regex_match_simple(only, name, 0, 0)))
      g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
  g_ptr_array_sort(paths, compare_names);

  printf("| record | variants | within %g%% | random | model | model, 16 in flight | ms a proposal |\n",
         within_percent);
  printf("|---|---|---|---|---|---|---|\n");
  double log_sums[COLUMNS] = {0};
  FOR_EACH (const char, path, paths) {
    g_autoptr(Recording) recording = recording_load(path, error);
    if (!recording) return false;
    print_row(recording, log_sums);
  }
  printf("| geometric mean | | |");
  for (int column = 0; column < COLUMNS; column++) printf(" %.1f |", exp(log_sums[column] / paths->len));
  printf(" |\n");
  return true;
}

int main(int argc, char **argv) {
  const GOptionEntry entries[] = {
      {"within", 0, 0, G_OPTION_ARG_DOUBLE, &within_percent, "How near to the best counts (5)", "PERCENT"},
      {"seeds", 0, 0, G_OPTION_ARG_INT, &seeds, "Searches for each median (30)", "N"},
      {"first-seed", 0, 0, G_OPTION_ARG_INT, &first_seed, "The first of their seeds (1)", "N"},
      {"only", 0, 0, G_OPTION_ARG_FILENAME, &only, "Only the files whose names match", "REGEX"},
      {"baseline", 0, 0, G_OPTION_ARG_NONE, &from_baseline, "Start from the first entry that ran, as replay does",
       NULL},
      {0}};
  g_autoptr(GOptionContext) context = g_option_context_new("FOLDER");
  g_option_context_add_main_entries(context, entries, NULL);
  g_autoptr(GError) error = NULL;
  if (g_option_context_parse(context, &argc, &argv, &error) && argc == 2 && seeds > 0 && within_percent >= 0 &&
      print_table(argv[1], &error))
    return 0;
  fprintf(stderr, "%s\n", error ? error->message : "usage: search_benchmark FOLDER; --help lists the options");
  return 2;
}
