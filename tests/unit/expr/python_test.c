/* Random expressions against Python's answers: evaluated, spelt and read back, bounded, compiled as C, and mutated.
 * With `-m slow` there are 30 times as many. */
#include <glib/gstdio.h>

#include "expr/partial.h"
#include "expr/spell_c.h"
#include "fixture.h"

typedef struct {
  const char *text, *answer;
} Case;

static Case *cases;
static guint case_count;

static char *output_of(const char *const *command) {
  char *output = NULL;
  int status = 0;
  g_autoptr(GError) error = NULL;
  if (g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL, &status, &error))
    g_assert_cmpint(status, ==, 0);
  g_assert_no_error(error);
  return output;
}

static void assert_answer(const Case *expected, const char *text) {
  g_autofree char *answer = fixture_answer(text, fixture_values());
  const bool same_real = strpbrk(answer, ".e") && strpbrk(expected->answer, ".e") &&
                         g_ascii_isdigit(answer[*answer == '-']) &&
                         g_ascii_strtod(answer, NULL) == g_ascii_strtod(expected->answer, NULL);
  if (!same_real && !g_str_equal(g_str_has_prefix(answer, "error") ? "error" : answer, expected->answer))
    g_error("%s, as %s, gives %s and in Python %s", expected->text, text, answer, expected->answer);
}

static Expr *parsed(const char *text) {
  g_autoptr(Scope) scope = fixture_scope();
  return expr_parse(text, scope, "here", NULL);
}

static const Value *without_n(void) {
  static Value values[SLOTS];
  memcpy(values, fixture_values(), sizeof values);
  values[SLOT_N] = (Value){0};
  return values;
}

static void test_answers(void) {
  for (const Case *next = cases; next < cases + case_count; next++) {
    assert_answer(next, next->text);
    g_autoptr(Expr) expr = parsed(next->text);
    g_autofree char *whole = expr_spell(expr, NULL, NULL);
    g_autofree char *folded = expr_spell(expr, without_n(), NULL);
    assert_answer(next, whole);
    assert_answer(next, folded);
  }
}

static void test_intervals_never_exclude_too_much(void) {
  const Value environment[SLOTS] = {[SLOT_LAYOUT] = value_text("soa")};
  const Interval intervals[SLOTS] = {
      {value_int(0), value_int(9)}, {value_int(-4), value_int(-1)}, {value_int(3), value_int(2000)}};
  guint excluded = 0;
  for (const Case *next = cases; next < cases + case_count; next++) {
    g_autoptr(Expr) expr = parsed(next->text);
    if (expr_may_hold(expr, environment, intervals)) continue;
    Value value;
    g_autoptr(GError) error = NULL;
    const bool evaluated = expr_evaluate(expr, fixture_values(), &value, &error);
    if (evaluated ? value_is_true(value) : strstr(error->message, "zero") != NULL) g_error("%s", next->text);
    excluded++;
  }
  g_assert_cmpuint(excluded, >, case_count / 20);
}

/* Where Python raises an error, the code must only not crash. */
static char *checking_program(void) {
  g_autoptr(GString) checks = g_string_new(NULL);
  guint count = 0;
  for (const Case *next = cases; next < cases + MIN(case_count, 20000); next++) {
    g_autoptr(Expr) expr = parsed(next->text);
    g_autofree char *code = expr_uses(expr, SLOT_N) ? expr_spell_c(expr, without_n(), NULL, "k", NULL) : NULL;
    if (!code) continue;
    g_string_append_printf(checks, "  got = (double)(%s);\n", code);
    if (!g_str_equal(next->answer, "error"))
      g_string_append_printf(checks, "  if (got != %s) puts(\"%s\");\n", next->answer, next->text);
    count++;
  }
  g_assert_cmpuint(count, >, 500);
  g_autofree char *library = NULL;
  g_assert_true(g_file_get_contents(PROJECT_FOLDER "/tuner/" EXPR_C_LIBRARY, &library, NULL, NULL));
  g_autofree char *helpers = expr_c_helpers(library, checks->str, "k");
  return g_strconcat("#include <stdio.h>\n#define True 1\n#define False 0\n", helpers,
                     "int main(void) {\n  long long n = 1000;\n  double got;\n", checks->str, "}\n", NULL);
}

static void test_compiled(void) {
  g_autofree char *folder = g_dir_make_tmp("warptune-XXXXXX", NULL);
  g_autofree char *source = g_build_filename(folder, "check.c", NULL);
  g_autofree char *program = g_build_filename(folder, "check", NULL);
  g_autofree char *text = checking_program();
  g_assert_true(g_file_set_contents(source, text, -1, NULL));
  static const char *const languages[][2] = {{"-xc", "-std=c99"}, {"-xc++", "-std=c++11"}};
  for (size_t i = 0; i < G_N_ELEMENTS(languages); i++) {
    g_free(output_of((const char *[]){"cc", languages[i][0], languages[i][1], "-pedantic-errors", "-Werror=parentheses",
                                      source, "-o", program, NULL}));
    g_autofree char *wrong = output_of((const char *[]){program, NULL});
    g_assert_cmpstr(wrong, ==, "");
  }
  g_remove(source);
  g_remove(program);
  g_remove(folder);
}

static void mutate(GString *text, GRand *random) {
  static const char *const pieces[] = {
      "(",    ")",  "[",  "]",          ",",    "'",     "\\",     "\xff",  "_",   ".",
      "e",    "**", "<<", " for x in ", " if ", " not ", "layout", "sizes", "inf", "9223372036854775807",
      "1e308"};
  const int at = g_rand_int_range(random, 0, (int)text->len + 1);
  const char *other = cases[g_rand_int_range(random, 0, (int)case_count)].text;
  if (g_rand_boolean(random)) g_string_erase(text, at, MIN((int)text->len - at, 2));
  g_string_insert(text, at, g_rand_boolean(random) ? other : pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
}

static void test_mutations(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (guint i = 0; i < 3 * case_count; i++) {
    g_autoptr(GString) text = g_string_new(cases[i % case_count].text);
    for (guint edits = 0; edits <= i / case_count; edits++) mutate(text, random);
    g_autofree char *answer = fixture_answer(text->str, fixture_values());
    g_assert_true(g_utf8_validate(answer, -1, NULL));
    if (g_str_has_prefix(answer, "error")) continue;
    g_autoptr(Expr) expr = parsed(text->str);
    g_autofree char *spelt = expr_spell(expr, without_n(), NULL);
    assert_answer(&(Case){text->str, answer}, spelt);
    g_free(expr_spell_c(expr, without_n(), NULL, "k", NULL));
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_autofree char *oracle = g_build_filename(PROJECT_FOLDER, "tests/unit/expr/oracle.py", NULL);
  g_autofree char *output = output_of((const char *[]){"python3", oracle, "1", g_test_slow() ? "90000" : "3000", NULL});
  g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Case));
  for (char *rest = output; *rest;) {
    Case next = {.text = strsep(&rest, "\t")};
    next.answer = strsep(&rest, "\n");
    g_array_append_val(all, next);
  }
  cases = &g_array_index(all, Case, 0);
  case_count = all->len;
  g_test_add_func("/python/answers", test_answers);
  g_test_add_func("/python/intervals-never-exclude-too-much", test_intervals_never_exclude_too_much);
  g_test_add_func("/python/compiled", test_compiled);
  g_test_add_func("/python/mutations", test_mutations);
  return g_test_run();
}
