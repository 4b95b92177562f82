/* The model search's time and memory as spaces and histories grow, and what it finds in spaces too large to list.
 * The costs are made up: a seeded bowl for each parameter, with a ripple, and a ridge for each product of neighbours.
 */
#include <glib/gstdio.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

#include "search/search.h"
#include "sweep/sweep.h"

enum { VALUES = 10, MOST_PARAMETERS = 24, IN_FLIGHT = 16, EVALUATIONS = 200, SEEDS = 9 };

typedef struct {
  int parameters;
  int told_before; /* as when a run resumes */
} Case;

/* The logarithm of the time, as one term for each parameter and the one before it. */
typedef double Terms[MOST_PARAMETERS][VALUES][VALUES];

static void make_terms(Terms terms, int seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  for (int p = 0; p < MOST_PARAMETERS; p++) {
    const double depth = exp(g_rand_double_range(random, -4, 0));
    const double centre = g_rand_double(random);
    const double ridge = p % 2 ? g_rand_double(random) : 0;
    const double ridge_centre = g_rand_double_range(random, 0.5, 1.5);
    for (int v = 0; v < VALUES; v++) {
      const double own = pow(log10(v + 1) - centre, 2) + 0.05 * g_rand_double(random);
      for (int before = 0; before < VALUES; before++)
        terms[p][before][v] = depth * (own + ridge * pow(log10((v + 1) * (before + 1)) - ridge_centre, 2));
    }
  }
}

static double cost(Terms terms, const int *point, int parameters) {
  double sum = 0;
  for (int p = 0; p < parameters; p++) sum += terms[p][p ? point[p - 1] : 0][point[p]];
  return sum;
}

/* Terms tie parameters only in pairs, so each pair has its own best. */
static double least_cost(Terms terms, int parameters) {
  double sum = 0;
  for (int p = 0; p < parameters; p += 2) {
    double least = INFINITY;
    for (int i = 0; i < VALUES * VALUES; i++)
      least = fmin(least, terms[p][0][i / VALUES] + terms[p + 1][i / VALUES][i % VALUES]);
    sum += least;
  }
  return sum;
}

static Sweep *make_sweep(int parameters) {
  g_autoptr(GString) text = g_string_new("{\"ConfigurationSpace\": {\"TuningParameters\": [");
  for (int p = 0; p < parameters; p++)
    g_string_append_printf(text, "%s{\"Name\": \"P%d\", \"Type\": \"int\", \"Values\": \"list(range(1, %d))\"}",
                           p ? ", " : "", p, VALUES + 1);
  g_string_append(text, "]}}");
  g_autofree char *path = NULL;
  g_autoptr(GError) error = NULL;
  g_close(g_file_open_tmp("space-XXXXXX.json", &path, NULL), NULL);
  Sweep *sweep = g_file_set_contents(path, text->str, -1, &error) ? sweep_load(path, NULL, NULL, &error) : NULL;
  g_unlink(path);
  if (!sweep) g_error("%s", error->message);
  return sweep;
}

/* How much slower than the optimum the best of the new proposals is, in percent. */
static double search_once(const char *strategy, Space *space, Case shape, int seed) {
  Terms terms;
  make_terms(terms, seed);
  g_autoptr(Search) search = search_new(strategy, space, seed);
  g_autoptr(Search) earlier = search_new("random", space, seed + SEEDS);
  int points[IN_FLIGHT][MOST_PARAMETERS];
  for (int i = 0; i < shape.told_before && search_ask(earlier, points[0]); i++)
    search_tell(search, points[0], cost(terms, points[0], shape.parameters));
  for (int i = 0; i < IN_FLIGHT; i++) search_ask(search, points[i]);
  double best = INFINITY;
  for (int i = 0; i < EVALUATIONS; i++) {
    int *point = points[i % IN_FLIGHT];
    best = fmin(best, cost(terms, point, shape.parameters));
    search_tell(search, point, cost(terms, point, shape.parameters));
    search_ask(search, point);
  }
  return 100 * expm1(fmax(best - least_cost(terms, shape.parameters), 0));
}

static double median_loss(const char *strategy, Space *space, Case shape) {
  double losses[SEEDS];
  for (int seed = 0; seed < SEEDS; seed++) losses[seed] = search_once(strategy, space, shape, seed);
  return gsl_stats_median(losses, 1, SEEDS);
}

int main(void) {
  static const Case cases[] = {{6, 0}, {12, 0}, {24, 0}, {12, 5000}, {12, 50000}};
  printf("| variants | results told before | random | model | ms a proposal | peak MB |\n|---|---|---|---|---|---|\n");
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Sweep) sweep = make_sweep(cases[i].parameters);
    g_autoptr(Space) space = space_new(sweep, NULL, NULL);
    const double random_loss = median_loss("random", space, cases[i]);
    const clock_t start = clock();
    const double model_loss = median_loss("model", space, cases[i]);
    const double total_ms = 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("| 10^%d | %d | %.1f%% | %.1f%% | %.2f | %ld |\n", cases[i].parameters, cases[i].told_before, random_loss,
           model_loss, total_ms / SEEDS / (EVALUATIONS + IN_FLIGHT), usage.ru_maxrss / 1000);
  }
  return 0;
}
