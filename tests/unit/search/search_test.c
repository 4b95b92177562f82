#include "search/search.h"

#include <glib/gstdio.h>
#include <math.h>

#include "model/trial.h"
#include "sweep/sweep.h"

typedef struct {
  Sweep *sweep;
  Space *space;
} Fixture;

typedef double (*Cost)(const Fixture *fixture, const int *point);

/* Parameters named A, B and so on; `lists` holds their values, apart by semicolons. */
static Fixture *fixture_new(const char *lists, const char *constraint) {
  g_autoptr(json_t) parameters = json_array();
  g_auto(GStrv) values = g_strsplit(lists, "; ", 0);
  for (int i = 0; values[i]; i++)
    json_array_append_new(parameters, json_pack("{ssss}", "Name", (char[]){'A' + i, 0}, "Values", values[i]));
  g_autoptr(json_t) document = json_pack("{s{sOs[{ss}]}}", "ConfigurationSpace", "TuningParameters", parameters,
                                         "Conditions", "Expression", constraint);
  g_autofree char *path = NULL;
  g_close(g_file_open_tmp("space-XXXXXX.json", &path, NULL), NULL);
  json_dump_file(document, path, 0);
  g_autoptr(GError) error = NULL;
  Fixture *fixture = g_new(Fixture, 1);
  fixture->sweep = sweep_load(path, NULL, NULL, &error);
  g_unlink(path);
  g_assert_no_error(error);
  fixture->space = space_new(fixture->sweep, NULL, &error);
  g_assert_no_error(error);
  return fixture;
}

static void fixture_free(Fixture *fixture) {
  space_free(fixture->space);
  sweep_free(fixture->sweep);
  g_free(fixture);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fixture, fixture_free)

static const int *point_at(const GPtrArray *points, guint index) {
  return (const int *)((const GArray *)g_ptr_array_index(points, index))->data;
}

/* The proposals, each checked to be valid and new. */
static GPtrArray *drive(const Fixture *fixture, Search *search, guint budget, guint in_flight, Cost cost) {
  GPtrArray *asked = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  g_autoptr(GHashTable) seen = g_hash_table_new(point_hash, point_equal);
  int point['Z' - 'A' + 1];
  while (asked->len < budget && search_ask(search, point)) {
    g_assert_true(space_contains(fixture->space, point));
    g_ptr_array_add(asked, point_new(point, (int)fixture->sweep->parameters->len));
    g_assert_true(g_hash_table_add(seen, asked->pdata[asked->len - 1]));
    if (asked->len < in_flight) continue;
    const int *oldest = point_at(asked, asked->len - in_flight);
    search_tell(search, oldest, cost(fixture, oldest));
  }
  return asked;
}

static GPtrArray *run(const Fixture *fixture, const char *strategy, int seed, guint budget, guint in_flight,
                      Cost cost) {
  g_autoptr(Search) search = search_new(strategy, fixture->space, seed);
  return drive(fixture, search, budget, in_flight, cost);
}

/* 0 where the indexes are 2, 4, 6, 2, 4, 6..., which is at no edge, and at values that are no powers of two. */
static double bowl(const Fixture *fixture, const int *point) {
  double sum = 0;
  for (guint i = 0; i < fixture->sweep->parameters->len; i++) sum += pow(point[i] - 2.0 * (1 + i % 3), 2);
  return sum;
}

static double bowl_with_failures(const Fixture *fixture, const int *point) {
  return point[0] > 4 ? INFINITY : bowl(fixture, point);
}

static double always_fails(const Fixture *fixture G_GNUC_UNUSED, const int *point G_GNUC_UNUSED) {
  return INFINITY;
}

static double least_cost(const Fixture *fixture, const GPtrArray *points) {
  double least = INFINITY;
  for (guint i = 0; i < points->len; i++) least = fmin(least, bowl(fixture, point_at(points, i)));
  return least;
}

#define DIGITS "list(range(1, 11))"
#define FOUR DIGITS "; " DIGITS "; " DIGITS "; " DIGITS

static void test_budget_beyond_the_space(const void *strategy) {
  g_autoptr(Fixture) fixture = fixture_new("list(range(1, 62)); [1, 2, 4, 8]; ['on', 'off']", "True");
  g_autoptr(GPtrArray) asked = run(fixture, strategy, 1, 1000, 16, bowl_with_failures);
  g_assert_cmpuint(asked->len, ==, 488);
}

static void test_tiny_spaces(const void *strategy) {
  for (guint size = 0; size <= 2; size++) {
    g_autofree char *constraint = g_strdup_printf("A <= %u", size);
    g_autoptr(Fixture) fixture = fixture_new("[1, 2, 3]; [7]", constraint);
    g_autoptr(Search) search = search_new(strategy, fixture->space, 0);
    g_autoptr(GPtrArray) asked = drive(fixture, search, 10, 1, bowl);
    g_assert_cmpuint(asked->len, ==, size);
    g_assert_false(search_ask(search, (int[2]){0}));
  }
  g_autoptr(Fixture) no_choice = fixture_new("[7]", "True");
  g_autoptr(GPtrArray) asked = run(no_choice, strategy, 0, 10, 1, bowl);
  g_assert_cmpuint(asked->len, ==, 1);
}

static void test_mostly_excluded(const void *strategy) {
  g_autoptr(Fixture) fixture = fixture_new(FOUR, "(A + B + C + D) % 10 == 0");
  g_autoptr(GPtrArray) asked = run(fixture, strategy, 1, 20, 1, bowl);
  g_assert_cmpuint(asked->len, ==, 20);
}

static void test_reserved_and_told(const void *strategy) {
  g_autoptr(Fixture) fixture = fixture_new(DIGITS, "True");
  g_autoptr(Search) search = search_new(strategy, fixture->space, 1);
  search_reserve(search, (int[]){0});
  search_tell(search, (int[]){1}, 5);
  search_tell(search, (int[]){1}, 4);
  search_tell(search, (int[]){2}, NAN);
  g_autoptr(GPtrArray) asked = drive(fixture, search, 100, 1, bowl);
  g_assert_cmpuint(asked->len, ==, 7);
  for (guint i = 0; i < asked->len; i++) g_assert_cmpint(point_at(asked, i)[0], >, 2);
}

static bool same_points(const GPtrArray *a, const GPtrArray *b) {
  FOR_EACH (const GArray, point, a)
    if (!point_equal(point, g_ptr_array_index(b, point_index))) return false;
  return true;
}

static void test_seeds(const void *strategy) {
  g_autoptr(Fixture) fixture = fixture_new(FOUR, "True");
  g_autoptr(GPtrArray) first = run(fixture, strategy, 0, 20, 4, bowl);
  g_autoptr(GPtrArray) again = run(fixture, strategy, 0, 20, 4, bowl);
  g_autoptr(GPtrArray) other = run(fixture, strategy, 1, 20, 4, bowl);
  g_assert_true(same_points(first, again));
  g_assert_cmpint(same_points(first, other), ==, g_str_equal(strategy, "exhaustive"));
}

static void test_exhaustive_order(void) {
  g_autoptr(Fixture) fixture = fixture_new("[4, 2, 1]; [1, 2, 3]", "A != B");
  g_autoptr(GPtrArray) asked = run(fixture, "exhaustive", 0, 100, 1, bowl);
  g_assert_cmpuint(asked->len, ==, 7);
  for (guint i = 1; i < asked->len; i++) g_assert_cmpint(point_compare(asked->pdata[i - 1], asked->pdata[i]), <, 0);
}

/* A random search finds that one point in 1% of runs. */
static void test_model_finds_an_inner_optimum(void) {
  g_autoptr(Fixture) fixture = fixture_new(FOUR, "True");
  for (guint in_flight = 1; in_flight <= 8; in_flight *= 8) {
    g_autoptr(GPtrArray) asked = run(fixture, "model", 1, 100, in_flight, bowl_with_failures);
    g_assert_cmpfloat(least_cost(fixture, asked), ==, 0);
  }
}

static void test_model_resumes_in_a_huge_space(void) {
  g_autoptr(Fixture) fixture = fixture_new(FOUR "; " FOUR "; " FOUR, "A * B <= 64");
  g_autoptr(GPtrArray) earlier = run(fixture, "random", 1, 3000, 1, bowl);
  g_autoptr(Search) search = search_new("model", fixture->space, 1);
  for (guint i = 0; i < earlier->len; i++)
    search_tell(search, point_at(earlier, i), bowl(fixture, point_at(earlier, i)));
  g_autoptr(GPtrArray) asked = drive(fixture, search, 60, 1, bowl);
  g_assert_cmpfloat(least_cost(fixture, asked), <, least_cost(fixture, earlier) / 2);
}

static void test_model_with_nothing_to_learn_from(void) {
  g_autoptr(Fixture) fixture = fixture_new("[-1e300, 0, 1e300]; [0.5, 'text', 3]; list(range(-15, 15))", "True");
  g_autoptr(GPtrArray) all_failed = run(fixture, "model", 1, 40, 1, always_fails);
  g_autoptr(GPtrArray) none_told = run(fixture, "model", 1, 1000, 1000, bowl);
  g_assert_cmpuint(all_failed->len, ==, 40);
  g_assert_cmpuint(none_told->len, ==, 270);
}

static void add_for_each_strategy(const char *name, GTestDataFunc test) {
  for (const char *const *strategy = search_strategies(); *strategy; strategy++) {
    g_autofree char *path = g_strdup_printf("/search/%s/%s", *strategy, name);
    g_test_add_data_func(path, *strategy, test);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  add_for_each_strategy("budget-beyond-the-space", test_budget_beyond_the_space);
  add_for_each_strategy("tiny-spaces", test_tiny_spaces);
  add_for_each_strategy("mostly-excluded", test_mostly_excluded);
  add_for_each_strategy("reserved-and-told", test_reserved_and_told);
  add_for_each_strategy("seeds", test_seeds);
  g_test_add_func("/search/exhaustive/order", test_exhaustive_order);
  g_test_add_func("/search/model/inner-optimum", test_model_finds_an_inner_optimum);
  g_test_add_func("/search/model/resumes-in-a-huge-space", test_model_resumes_in_a_huge_space);
  g_test_add_func("/search/model/nothing-to-learn-from", test_model_with_nothing_to_learn_from);
  return g_test_run();
}
