#include "fixture.h"

#include <glib/gstdio.h>
#include <string.h>

void fixture_write(const char *name, const char *text) {
  g_remove(name);
  g_assert_true(g_file_set_contents_full(name, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

int fixture_run(void) {
  g_autofree char *folder = g_dir_make_tmp("mes données XXXXXX", NULL);
  g_assert_cmpint(g_chdir(folder), ==, 0);
  g_mkdir("headers", 0700);
  fixture_write("k.cu", "");
  fixture_write("x.npy", "");
  const int status = g_test_run();
  g_autoptr(GDir) files = g_dir_open(".", 0, NULL);
  for (const char *name = g_dir_read_name(files); name; name = g_dir_read_name(files)) g_remove(name);
  g_rmdir(folder);
  return status;
}

Sweep *fixture_try(const char *text, const char *overrides, GError **error) {
  const char *name = *text == '{' ? "s.json" : "s.ini";
  g_auto(GStrv) words = overrides ? g_strsplit(overrides, "\n", -1) : NULL;
  fixture_write(name, text);
  return sweep_load(name, (const char *const *)words, NULL, error);
}

Sweep *fixture_load(const char *text, const char *overrides) {
  g_autoptr(GError) error = NULL;
  Sweep *sweep = fixture_try(text, overrides, &error);
  g_assert_no_error(error);
  return sweep;
}

void assert_refused(const char *text, const char *overrides, const char *pattern) {
  g_autoptr(GError) error = NULL;
  g_autoptr(Sweep) sweep = fixture_try(text, overrides, &error);
  if (sweep || !g_pattern_match_simple(pattern, error->message))
    g_test_fail_printf("expected \"%s\", got \"%s\"", pattern, sweep ? "no error" : error->message);
}

static void dump_expr(GString *out, const char *label, const Expr *expr) {
  if (expr) g_string_append_printf(out, " %s<%s>", label, expr_text(expr));
}

static void dump_path(GString *out, const char *label, const char *path) {
  if (path) g_string_append_printf(out, " %s<%s>", label, strrchr(path, '/') + 1);
}

static void dump_axes(GString *out, const GPtrArray *axes) {
  FOR_EACH (Axis, axis, axes) {
    g_string_append_printf(out, "%s%s:", axis->is_constexpr ? "constexpr " : "", axis->name);
    for (int i = 0; i < axis->count; i++)
      g_string_append_printf(out, axis->values[i].kind == VALUE_TEXT ? " '%s'%s" : " %s%s", axis->texts[i],
                             i == axis->baseline ? "!" : "");
    g_string_append_c(out, '\n');
  }
}

static void dump_argument(GString *out, const Argument *argument) {
  static const char *const roles[] = {"in", "out", "inout", "scratch"};
  static const char *const fills[] = {"poison", "constant",    "uniform", "integers", "normal",
                                      "iota",   "permutation", "file",    "formula"};
  g_string_append_printf(out, "%s%s: %s", argument->is_symbol ? "symbol " : "", argument->name, argument->type);
  dump_expr(out, "rows", argument->rows);
  dump_expr(out, "columns", argument->columns);
  if (argument->is_buffer) g_string_append_printf(out, " %s %s", roles[argument->role], fills[argument->fill]);
  dump_expr(out, "", argument->fill_a);
  dump_expr(out, "", argument->fill_b);
  dump_path(out, "", argument->fill_path);
  dump_path(out, "expected", argument->expected_path);
  if (argument->tolerance >= 0 && argument->is_buffer) g_string_append_printf(out, " ~%g", argument->tolerance);
  FOR_EACH (Expr, value, argument->values) dump_expr(out, "", value);
  g_string_append_c(out, '\n');
}

static void dump_program(GString *out, const Program *program) {
  FOR_EACH (Step, step, program->steps) {
    g_string_append_printf(out, "%s(", step->kernel);
    FOR_EACH (Argument, argument, step->arguments)
      g_string_append_printf(out, "%s%s", argument_index ? " " : "", argument->name);
    g_string_append_c(out, ')');
    dump_path(out, "", program->source_path);
    for (int i = 0; i < 3; i++) dump_expr(out, "block", step->block[i]);
    for (int i = 0; i < 3; i++) dump_expr(out, "grid", step->grid[i]);
    for (int i = 0; i < 3; i++) dump_expr(out, "cluster", step->cluster[i]);
    dump_expr(out, "shared", step->shared);
    dump_expr(out, "cooperative", step->cooperative);
    g_string_append_c(out, '\n');
  }
}

char *fixture_dump(const Sweep *sweep) {
  GString *out = g_string_new("\n");
  dump_axes(out, sweep->parameters);
  dump_axes(out, sweep->problem);
  FOR_EACH (Formula, formula, sweep->derived)
    g_string_append_printf(out, "%s = %s\n", formula->name, expr_text(formula->expr));
  FOR_EACH (Formula, formula, sweep->constraints) g_string_append_printf(out, "if %s\n", expr_text(formula->expr));
  FOR_EACH (Argument, argument, sweep->arguments) dump_argument(out, argument);
  dump_program(out, &sweep->program);
  if (sweep->reference) dump_program(out, sweep->reference);
  FOR_EACH (char, option, sweep->options) g_string_append_printf(out, "option %s\n", option);
  FOR_EACH (char, folder, sweep->includes) g_string_append_printf(out, "include %s\n", strrchr(folder, '/') + 1);
  const Timing *timing = &sweep->timing;
  g_string_append_printf(out, "%s %g %g %g %g %g\n", cache_state_names[timing->cache], timing->timeout_s,
                         timing->compile_timeout_s, timing->margin, timing->confidence, timing->finals_s);
  if (sweep->arch) g_string_append_printf(out, "%s\n", sweep->arch);
  if (sweep->cannot_launch) g_string_append_printf(out, "%s\n", sweep->cannot_launch);
  return g_string_free(out, FALSE);
}

void assert_holds(const char *text, const char *overrides, const char *lines) {
  g_autoptr(Sweep) sweep = fixture_load(text, overrides);
  g_autofree char *dump = fixture_dump(sweep);
  g_auto(GStrv) wanted = g_strsplit(lines, "\n", -1);
  for (char **line = wanted; *line; line++) {
    g_autofree char *whole = g_strconcat("\n", *line, "\n", NULL);
    if (!strstr(dump, whole)) g_test_fail_printf("no line \"%s\" in:%s", *line, dump);
  }
}
