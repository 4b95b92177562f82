#include "space/space.h"

#include <gsl/gsl_cdf.h>

#include "model/trial.h"
#include "space/product.h"

enum { MOST_PARAMETERS = 16, DRAWS = 20000 };

/* Limits that a test can afford to reach. */
static const Effort modest = {.tries = 1 << 18, .costly_steps = 21000000};

typedef struct {
  Sweep sweep;
  Space *space;
  GError *error;
  gsl_rng *random;
} Fixture;

static void axis_free(void *data) {
  Axis *axis = data;
  g_free(axis->name);
  g_free(axis->values);
  g_strfreev(axis->texts);
  g_free(axis);
}

static void formula_free(void *data) {
  expr_unref(((Formula *)data)->expr);
  g_free(data);
}

static void add_axis(GPtrArray *axes, const char *name, const char *values) {
  g_autoptr(Expr) expr = expr_parse(values, NULL, "values", NULL);
  GArray *list = expr_evaluate_list(expr, NULL, NULL);
  Axis axis = {.name = g_strdup(name), .count = (int)list->len, .texts = g_new0(char *, list->len + 1), .baseline = -1};
  axis.values = (Value *)(void *)g_array_free(list, FALSE);
  for (int i = 0; i < axis.count; i++) axis.texts[i] = value_spell(axis.values[i]);
  g_ptr_array_add(axes, g_memdup2(&axis, sizeof axis));
}

/* `parameters` is like "A B: 1, 2; C: range(4)", and `constraints` like "A < B; C > 0". The size is n = 2^26. */
static Fixture *fixture_new(const char *parameters, const char *constraints) {
  Fixture *fixture = g_new0(Fixture, 1);
  Sweep *sweep = &fixture->sweep;
  sweep->parameters = g_ptr_array_new_with_free_func(axis_free);
  sweep->problem = g_ptr_array_new_with_free_func(axis_free);
  sweep->constraints = g_ptr_array_new_with_free_func(formula_free);
  g_autoptr(Scope) scope = scope_new();
  g_auto(GStrv) lines = g_strsplit(parameters, "; ", 0);
  for (char **line = lines; *line; line++) {
    char *values = *line, *names = strsep(&values, ":");
    while (names) add_axis(sweep->parameters, strsep(&names, " "), values);
  }
  FOR_EACH (const Axis, axis, sweep->parameters) scope_add_slot(scope, axis->name, (int)axis_index);
  add_axis(sweep->problem, "n", "2**26");
  scope_add_slot(scope, "n", (int)sweep->parameters->len);
  g_auto(GStrv) texts = g_strsplit(constraints, "; ", 0);
  for (int i = 0; texts[i]; i++) {
    g_autofree char *origin = g_strdup_printf("s.ini:%d", i + 1);
    const Formula formula = {.expr = expr_parse(texts[i], scope, origin, NULL)};
    g_ptr_array_add(sweep->constraints, g_memdup2(&formula, sizeof formula));
  }
  fixture->space = space_build(sweep, (Value[]){value_int(1 << 26)}, NULL, modest, &fixture->error);
  fixture->random = gsl_rng_alloc(gsl_rng_mt19937);
  return fixture;
}

static void fixture_free(Fixture *fixture) {
  space_free(fixture->space);
  g_ptr_array_unref(fixture->sweep.parameters);
  g_ptr_array_unref(fixture->sweep.problem);
  g_ptr_array_unref(fixture->sweep.constraints);
  g_clear_error(&fixture->error);
  gsl_rng_free(fixture->random);
  g_free(fixture);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fixture, fixture_free)

static Axis *axis_at(const Fixture *fixture, int index) {
  return g_ptr_array_index(fixture->sweep.parameters, index);
}

/* Takes the walk. Its first points, as "0 1, 0 2". */
static void assert_walk(const Fixture *fixture, Walk *walk, int most, const char *expected) {
  g_autoptr(GString) seen = g_string_new(NULL);
  int point[MOST_PARAMETERS];
  for (int count = 0; count < most && walk_next(walk, point); count++)
    FOR_EACH (const Axis, axis, fixture->sweep.parameters)
      g_string_append_printf(seen, "%s%s", axis_index ? " " : count ? ", " : "", axis->texts[point[axis_index]]);
  walk_free(walk);
  g_assert_cmpstr(seen->str, ==, expected);
}

static void test_small_spaces(void) {
  static const char *const spaces[][3] = {
      {"V: range(1, 5); T: 96, 128", "n % (V * T) == 0", "1 128, 2 128, 4 128"},
      {"A: 1, 2", "3 / 2 == 1.5; -7 // 2 == -4; (A > 1)", "2"},
      {"A: 4; B: 0, 2, 3", "B != 0; A % B == 0", "4 2"},
      {"A: 0, 2; B: 0, 1", "A > 0 or B > 1; 4 % A == 0", "2 0, 2 1"},
      {"A: 0, 1", "n < 5; 1 / A", ""},
      {"A: 1; B: 2", "A > B", ""},
      {"T: 'float', 'half'; V: 1, 2", "T == 'half' or V == 1", "float 1, half 1, half 2"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(spaces); i++) {
    g_autoptr(Fixture) fixture = fixture_new(spaces[i][0], spaces[i][1]);
    g_assert_no_error(fixture->error);
    assert_walk(fixture, space_walk(fixture->space), 99, spaces[i][2]);
    g_assert_true(space_sample(fixture->space, fixture->random, (int[2]){0}) == (*spaces[i][2] != '\0'));
  }
}

static void test_no_parameters(void) {
  g_autoptr(Fixture) fixture = fixture_new("", "n > 0");
  g_autoptr(Walk) walk = space_walk(fixture->space);
  g_assert_cmpfloat(space_valid(fixture->space), ==, 1);
  g_assert_true(walk_next(walk, NULL));
  g_assert_false(walk_next(walk, NULL));
}

static void test_faults(void) {
  static const char *const faults[][3] = {
      {"A: 4, 6; B: 2, 0", "A > 4; A % B == 0", "s.ini:2: division by zero (with A=6, B=0)"},
      {"A: range(9999)", "sum(0 for x in range(n + A) if x < 0)",
       "s.ini:1: it takes more than 10000000 steps to evaluate (with n=67108864, A=0)"},
      {"A: range(9999)", "A >= 0; any(range(A + 1, A + 10**6))",
       "s.ini:2: it takes too many steps to evaluate for every combination (with A=21)"},
      {"A: 0", "n // A", "s.ini:1: division by zero (with n=67108864, A=0)"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
    g_autoptr(Fixture) fixture = fixture_new(faults[i][0], faults[i][1]);
    g_assert_null(fixture->space);
    g_assert_cmpstr(fixture->error->message, ==, faults[i][2]);
  }
}

static bool next_combination(const Fixture *fixture, int *point) {
  int parameter = (int)fixture->sweep.parameters->len;
  while (parameter-- > 0 && ++point[parameter] == axis_at(fixture, parameter)->count) point[parameter] = 0;
  return parameter >= 0;
}

static void assert_matches_brute_force(const Fixture *fixture) {
  const size_t bytes = fixture->sweep.parameters->len * sizeof(int);
  g_autoptr(Walk) walk = space_walk(fixture->space);
  int point[MOST_PARAMETERS] = {0}, walked[MOST_PARAMETERS], valid = 0, removed[3] = {0};
  do {
    const Formula *broken = space_broken_constraint(fixture->space, point);
    guint index = 0;
    g_assert_true(space_contains(fixture->space, point) == !broken);
    if (g_ptr_array_find(fixture->sweep.constraints, broken, &index)) {
      removed[index]++;
      continue;
    }
    valid++;
    g_assert_true(walk_next(walk, walked));
    g_assert_cmpmem(walked, bytes, point, bytes);
  } while (next_combination(fixture, point));
  g_assert_false(walk_next(walk, walked));
  g_assert_cmpfloat(space_valid(fixture->space), ==, valid);
  for (int i = 0; i < 3; i++) g_assert_cmpfloat(space_removed(fixture->space, i), ==, removed[i]);
}

static void test_random_spaces(void) {
  static const char *const forms[] = {
      "@ * @ + @ <= 6",     "@ < @ < @ + 3",  "@ != 0 and @ % 2 == 0",  "@ in (@, 1, @ + 1)", "@ in range(-2, ceil(@))",
      "max(@, @) - @ != 1", "@ > 0 or @ > @", "@ // (abs(@) + 1) >= @", "not @ * @ > 2",      "[@, @][@ > 0] > 0"};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int round = 0; round < 150; round++) {
    g_autoptr(GString) constraints = g_string_new(NULL);
    for (int i = 0; i < 3; i++)
      g_string_append_printf(constraints, "%s%s", i ? "; " : "",
                             forms[g_rand_int_range(random, 0, G_N_ELEMENTS(forms))]);
    for (char *at = constraints->str; (at = strchr(at, '@'));) *at = (char)g_rand_int_range(random, 'A', 'G' + 1);
    g_autoptr(Fixture) fixture =
        fixture_new("A B: range(-1, 3); C: 2; D E: 4, 0, 1; F: 0.5, 2.0; G: 1, 3", constraints->str);
    assert_matches_brute_force(fixture);
  }
}

static void test_draws_are_uniform(void) {
  g_autoptr(Fixture) fixture = fixture_new("A B C: range(8)", "A * C <= 6");
  int counts[8 * 8 * 8] = {0}, point[3];
  for (int draw = 0; draw < DRAWS; draw++) {
    g_assert_true(space_sample(fixture->space, fixture->random, point) && space_contains(fixture->space, point));
    counts[point[0] * 64 + point[1] * 8 + point[2]]++;
  }
  const double valid = space_valid(fixture->space);
  double statistic = -DRAWS;
  for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) statistic += counts[i] * counts[i] * valid / DRAWS;
  g_assert_cmpfloat(gsl_cdf_chisq_Q(statistic, valid - 1), >, 0.001);
}

#define TRILLION "A B C D E F G H I J K L: range(10)"

static void test_huge_spaces_are_counted_exactly(void) {
  static const struct {
    const char *constraints;
    double valid;
  } spaces[] = {
      {"", 1e12},
      {"A < L; B == K", 45 * 10 * 1e8},
      {"A <= B <= C <= D <= E <= F <= G <= H <= I <= J <= K <= L", 293930}, /* 21 choose 9 */
      {"A + B + C + D + E + F + G + H + I + J + K + L == 105", 364},        /* 14 choose 3 */
      {"L + K + J + I + H + G + F + E + D + C + B + A >= 105", 455},        /* 15 choose 3 */
  };
  for (size_t i = 0; i < G_N_ELEMENTS(spaces); i++) {
    g_autoptr(Fixture) fixture = fixture_new(TRILLION, spaces[i].constraints);
    g_autoptr(Walk) walk = space_walk(fixture->space);
    int point[MOST_PARAMETERS];
    g_assert_true(space_valid_is_exact(fixture->space));
    g_assert_cmpfloat(space_valid(fixture->space), ==, spaces[i].valid);
    g_assert_true(walk_next(walk, point) && !space_broken_constraint(fixture->space, point));
    g_assert_true(space_sample(fixture->space, fixture->random, point) &&
                  !space_broken_constraint(fixture->space, point));
  }
}

/* There are 10^8 prefixes up to C, too many for a diagram. One point in 1,000 is valid: those with A + D = 99 and C <
 * 100. */
static void test_estimate(void) {
  g_autoptr(Fixture) fixture =
      fixture_new("A: range(100); B C: range(1000); D: range(100)", "C < 100; A + D == 99 + B * C // 10**6");
  g_assert_false(space_valid_is_exact(fixture->space));
  g_assert_cmpfloat_with_epsilon(space_valid(fixture->space), 1e7, 1e5);
  assert_walk(fixture, space_walk(fixture->space), 2, "0 0 0 99, 0 0 1 99");
  int point[4];
  double mean = 0;
  for (int draw = 0; draw < DRAWS; draw++) {
    g_assert_true(space_sample(fixture->space, fixture->random, point) && space_contains(fixture->space, point));
    mean += (double)point[1] / DRAWS;
  }
  g_assert_cmpfloat_with_epsilon(mean, 499.5, 10);
}

static void test_a_walk_without_a_diagram_misses_nothing(void) {
  g_autoptr(Fixture) fixture = fixture_new("A B: range(3000); C: range(2)", "(A + B + C) % 3 < 2 and C != B");
  g_assert_false(space_valid_is_exact(fixture->space));
  assert_walk(fixture, space_walk(fixture->space), 5, "0 0 1, 0 1 0, 0 2 1, 0 3 0, 0 3 1");
}

static void test_removals_are_labelled_by_themselves(void) {
  g_autoptr(Fixture) fixture = fixture_new("A B: range(3000); C: range(2)", "C > 0; (A + B) % 3 < 2; A < 3");
  g_assert_true(space_valid_is_exact(fixture->space));
  g_assert_true(space_removed_is_exact(fixture->space, 0));
  g_assert_false(space_removed_is_exact(fixture->space, 1));
  g_assert_cmpfloat_with_epsilon(space_removed(fixture->space, 1), 3e6, 3e4);
}

static void test_baselines(void) {
  g_autoptr(Fixture) fixture =
      fixture_new("B: 1, 2; I: 'on', 'off'; P: 'bfloat16', 'half', 'double'; V: 1, 2", "P != 'double' or I == 'on'");
  axis_at(fixture, 1)->kind = AXIS_INTRINSICS;
  axis_at(fixture, 2)->kind = AXIS_PRECISION;
  axis_at(fixture, 3)->baseline = 1;
  assert_walk(fixture, space_walk_baselines(fixture->space), 99,
              "1 on double 2, 2 on double 2, 1 off half 2, 2 off half 2, 1 on half 2, 2 on half 2, "
              "1 off bfloat16 2, 2 off bfloat16 2, 1 on bfloat16 2, 2 on bfloat16 2");
}

static void test_an_excluded_baseline_ends_at_once(void) {
  g_autoptr(Fixture) fixture = fixture_new(TRILLION, "K < L");
  axis_at(fixture, 11)->baseline = 0;
  assert_walk(fixture, space_walk_baselines(fixture->space), 1, "");
}

static void test_sizes_share_only_what_they_leave_alone(void) {
  g_autoptr(Fixture) fixture = fixture_new("A B C D: range(1, 9)", "A < B; n % (C * D) == 0; B != 3");
  assert_matches_brute_force(fixture);
  g_autoptr(Space) first = fixture->space;
  fixture->space = space_at(first, (Value[]){value_int(15)}, NULL);
  assert_matches_brute_force(fixture);
  g_assert_cmpfloat(space_valid(first), ==, 26 * 16);
  g_assert_cmpfloat(space_valid(fixture->space), ==, 26 * 7);
  g_assert_true(first->groups->pdata[1] == fixture->space->groups->pdata[1]);
}

/* Intervals drop nothing for the first thousands of prefixes, and most states of the last layer are alike. */
static void test_idle_intervals_and_equal_states(void) {
  g_autoptr(Fixture) fixture =
      fixture_new("A B C: range(20); D: range(3)", "A * 400 + B * 20 + C + D < 5000; D < 5; A >= 0");
  assert_matches_brute_force(fixture);
  g_assert_cmpuint(group_layer(fixture->space->groups->pdata[1], 3)->edges->len, ==, 3 + 2 + 1);
}

static void test_a_sketch_has_the_same_baseline(void) {
  static const char *const constraints[][2] = {
      {"A*L + B*K + C*J + D*I + E*H + F*G >= 9", "0 0 0 0 0 1 9 0 0 0 0 1"},
      {"(A + 1) % 10 + 0 * (B + C + D + E + F + G + H + I + J + K + L) % 7 == L // 10", "9 0 0 0 0 0 0 0 0 0 0 1"},
      {"(A + B + C + D + E + F + G + H + I + J + K + L) * 2 % 4 == 1", ""},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(constraints); i++) {
    g_autoptr(Fixture) fixture = fixture_new(TRILLION, constraints[i][0]);
    g_autoptr(Space) sketch = space_sketch(&fixture->sweep, (Value[]){value_int(1)}, NULL);
    axis_at(fixture, 11)->baseline = 1;
    assert_walk(fixture, space_walk_baselines(sketch), 1, constraints[i][1]);
    assert_walk(fixture, space_walk_baselines(fixture->space), 1, constraints[i][1]);
  }
}

static void test_given_points(void) {
  g_autoptr(Fixture) fixture = fixture_new("A B: range(3)", "");
  g_autoptr(GPtrArray) points = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  static const int given[][2] = {{2, 0}, {0, 2}, {0, 1}, {2, 0}};
  for (size_t i = 0; i < G_N_ELEMENTS(given); i++) g_ptr_array_add(points, point_new(given[i], 2));
  g_autoptr(Space) space = space_from_points(fixture->sweep.parameters, points);
  g_assert_cmpfloat(space_valid(space), ==, 3);
  g_assert_true(space_contains(space, given[1]) && !space_contains(space, (int[]){2, 1}));
  assert_walk(fixture, space_walk(space), 99, "0 1, 0 2, 2 0");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/space/small-spaces", test_small_spaces);
  g_test_add_func("/space/no-parameters", test_no_parameters);
  g_test_add_func("/space/faults", test_faults);
  g_test_add_func("/space/random-spaces", test_random_spaces);
  g_test_add_func("/space/draws-are-uniform", test_draws_are_uniform);
  g_test_add_func("/space/huge-spaces-are-counted-exactly", test_huge_spaces_are_counted_exactly);
  g_test_add_func("/space/estimate", test_estimate);
  g_test_add_func("/space/a-walk-without-a-diagram-misses-nothing", test_a_walk_without_a_diagram_misses_nothing);
  g_test_add_func("/space/removals-are-labelled-by-themselves", test_removals_are_labelled_by_themselves);
  g_test_add_func("/space/baselines", test_baselines);
  g_test_add_func("/space/an-excluded-baseline-ends-at-once", test_an_excluded_baseline_ends_at_once);
  g_test_add_func("/space/sizes-share-only-what-they-leave-alone", test_sizes_share_only_what_they_leave_alone);
  g_test_add_func("/space/idle-intervals-and-equal-states", test_idle_intervals_and_equal_states);
  g_test_add_func("/space/a-sketch-has-the-same-baseline", test_a_sketch_has_the_same_baseline);
  g_test_add_func("/space/given-points", test_given_points);
  return g_test_run();
}
