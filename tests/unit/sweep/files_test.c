/* Sweeps as people really save and type them. */
#include <string.h>

#include "fixture.h"

static const char clean[] = "[kernel]\nsource = k.cu\nname = demo::k<T, N>\noptions = -std=c++17 -DA=1\n"
                            "include = headers\n"
                            "[problem]\nn = 1000, 2**20\n"
                            "[parameters]\nN = 1, 2, 4\nT = float, unsigned int\n"
                            "[generate]\nlayout = aos, soa\n"
                            "[constraints]\nfits = N < 4 or T == float\n"
                            "[launch]\nblock = 32, N\ngrid = ceil(n / 32)\n"
                            "[arguments]\ny = out float[n]\nx = in T[n] uniform(0, 1)\nn = int n\n"
                            "[baseline]\nN = 2\nlayout = soa\n"
                            "[timing]\ncache = warm\nmargin = 2%\n";

static void test_same_as_clean(void) {
  static const char *const edits[][2] = {
      {"\n", "\r\n"},
      {"\n", "\r"},
      {"\\A", "\xEF\xBB\xBF"},
      {"\n\\z", ""},
      {" = ", "\t=\t"},
      {" = ", "="},
      {"^", "    "},
      {"\n", "  \n\n"},
      {"$", " ; it's a \"comment\" = [x] \\\\"},
      {"$", "\t# caf\xE9"},
      {"$", ";"},
      {"([]\\d])$", "\\1;note"},
      {" = (.*)", " = \"\\1\""},
      {" = (.*)", " = '\\1' ; quoted"},
      {"1, 2, 4", "\"1\", \"2\", '4'"},
      {"float, unsigned int", "\"float\", \"unsigned int\""},
      {"float, unsigned int", "['float', 'unsigned int']"},
      {"= (1, 2, 4|aos, soa|32, N)", "= [\\1]"},
      {"= (1, 2, 4|aos, soa|32, N)", "= {\\1}"},
      {"(1, 2, 4|aos, soa|32, N|2\\*\\*20|headers)$", "\\1,"},
      {"1, 2, 4", "1,2,4"},
      {"1, 2, 4", "1, \\\\\n2, ; two\n\n4"},
      {"1, 2, 4", "[\n  1,\n  2,\n  4\n]"},
      {"1, 2, 4", "range(1, 3), 2, 4"},
      {" or ", "\n    or "},
      {" -DA", "\n    -DA"},
      {"^\\[(.*)\\]", "[ \\U\\1\\E ]"},
      {"\\b(source|options|layout|soa|block|out|in|uniform|cache|warm)\\b", "\\U\\1"},
      {"^T =", "[parameters]\nT ="},
      {"2%", "0.02"},
  };
  g_autoptr(Sweep) reference = fixture_load(clean, NULL);
  g_autofree char *wanted = fixture_dump(reference);
  for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
    g_test_message("%s", edits[i][0]);
    g_autoptr(GRegex) regex = g_regex_new(edits[i][0], G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *edited = g_regex_replace(regex, clean, -1, 0, edits[i][1], 0, NULL);
    g_assert_cmpstr(edited, !=, clean);
    g_autoptr(Sweep) sweep = fixture_load(edited, NULL);
    g_autofree char *dump = fixture_dump(sweep);
    g_assert_cmpstr(dump, ==, wanted);
  }
}

static void test_nothing_is_lost(void) {
  assert_holds("[parameters]\nN = 1\nn = 2\n; C:\\\nA = \"a;b\", 'c#d'\n", NULL, "N: 1\nn: 2\nA: 'a;b' 'c#d'");
  g_autoptr(GString) text = g_string_new("[parameters]\nA = 0");
  for (int i = 1; i < 5000; i++) g_string_append_printf(text, i % 1000 ? ",   %d" : ",\n%d", i);
  g_autoptr(Sweep) sweep = fixture_load(text->str, NULL);
  const Axis *axis = sweep->parameters->pdata[0];
  g_assert_cmpint(axis->count, ==, 5000);
  for (int i = 0; i < axis->count; i++) g_assert_cmpint(axis->values[i].integer, ==, i);
}

static void test_odd_paths(void) {
  fixture_write("bob's é, (2).cu", "");
  assert_holds(KERNEL, "kernel.source=bob's é, (2).cu", "k(y) <bob's é, (2).cu> block<128> grid<4>");
  assert_holds(KERNEL "x = in float[4] file(bob's é, (2).cu) ; it's here\n", NULL,
               "x: float rows<4> in file <bob's é, (2).cu>");
}

static void test_ambiguous(void) {
  static const char *const cases[][2] = {
      {"[parameters]\nA = 1\n\nA = 2", "s.ini:4: A is repeated*s.ini:2"},
      {"[timing]\ncache = warm\nCache = cold", "s.ini:3: Cache is repeated*"},
      {"[problem]\nn = 1000, 10^6", "s.ini:2: n: ^ is exclusive or*"},
      {"[parameters]\nA = 0,001", "s.ini:2: A: *0,001 is ambiguous*"},
      {"[parameters]\nA = 0,5, 1,5", "s.ini:2: A: *ambiguous*"},
      {"[problem]\nn = 16,777,216", "s.ini:2: n: *ambiguous*"},
      {KERNEL "[check]\ntolerance = 0,001", "s.ini:10: tolerance: 0,001 has a comma*"},
      {KERNEL "a = float 2,5", "s.ini:9: a: float takes 1 value, not 2*no comma*"},
      {"[parameters]\nA = 1,\u00A02", "s.ini:2: U+00A0 is a no-break*"},
      {"[parameters]\nA = \u201Cfloat\u201D", "s.ini:2: U+201C is a curly*"},
      {"[parameters]\nA = \u22121", "s.ini:2: U+2212*"},
      {"[parameters]\nA\u200B = 1", "s.ini:2: U+200B is an invisible*"},
      {"[kernel]\nsource = caf\xE9.cu", "s.ini:2: *not UTF-8*"},
      {"[parameters]\nA = 1;2;4", "s.ini:2: ';' would cut*"},
      {"[parameters]\nT = float; double", "s.ini:2: ';' would cut*"},
      {"[kernel]\nsource = run#2/k.cu", "s.ini:2: '#' would cut*"},
      {"[parameters]\nT = float\n  double", "s.ini:3: *comma*"},
      {"[parameters]\nA = 32 64", "s.ini:2: A: *comma*"},
      {"[parameters]\nA = 010", "s.ini:2: A: *"},
      {"[parameters]\nA: 1", "s.ini:2: *= in place of :"},
      {"[constraints]\nA*B <= 1024", "s.ini:2: a constraint needs a name*"},
      {"[constraints]\nok = 1\nA == 1", "s.ini:3: a constraint needs a name*"},
      {"A = 1", "s.ini:1: *before any section*"},
      {"[kernel\n", "s.ini:1: write a section's title*"},
      {"", "s.ini: [kernel] needs source*"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) assert_refused(cases[i][0], NULL, cases[i][1]);
}

static void test_utf16(void) {
  gsize length = 0;
  g_autofree char *wide = g_convert(clean, -1, "UTF-16", "UTF-8", NULL, &length, NULL);
  g_assert_true(g_file_set_contents("wide.ini", wide, (gssize)length, NULL));
  g_autoptr(GError) error = NULL;
  g_assert_null(sweep_load("wide.ini", NULL, NULL, &error));
  g_assert_nonnull(strstr(error->message, "wide.ini:1: this file is UTF-16"));
}

static void assert_many_refused(const char *title, const char *value, int count, const char *pattern) {
  g_autoptr(GString) text = g_string_new(title);
  for (int i = 0; i < count; i++) g_string_append_printf(text, "\nA%d = %s", i, value);
  assert_refused(text->str, NULL, pattern);
}

static void test_limits(void) {
  assert_many_refused("[derived]", "1", 200000, "*at most 1 MiB");
  assert_many_refused("[derived]", "1", 5000, "s.ini:4097: *at most 4096*");
  assert_many_refused("[parameters]", "1", 300, "*at most 256*");
  assert_many_refused("[parameters]", "range(100)", 40, "*at most 1e+60 combinations");
  assert_many_refused("[parameters]", "range(60000)", 2, "s.ini:3: *");
  assert_many_refused("[parameters]", "range(10**12)", 1, "s.ini:2: *");
  assert_many_refused("[problem]", "range(40)", 2, "*at most 1024 sizes");
}

static void test_work_is_limited_for_the_file(void) {
  assert_holds("[parameters]\nA = sum(range(10**6)), sum(range(10**6)) + 1", NULL, "A: 499999500000 499999500001");
  assert_many_refused("[derived]", "sum(range(10**6))", 4000, "s.ini:11: A9: the file's expressions take more than*");
  assert_many_refused("[derived]", "len([0] * 10**6)", 4000, "s.ini:11: A9: the file's expressions take more than*");
  assert_many_refused("[parameters]", "1, \"sum(range(10**6))\"", 20, "s.ini*the file's expressions take more than*");
  assert_holds("[parameters]\nA = sum(range(10**6))", NULL, "A: 499999500000"); /* the next file starts afresh */
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/files/same_as_clean", test_same_as_clean);
  g_test_add_func("/files/nothing_is_lost", test_nothing_is_lost);
  g_test_add_func("/files/odd_paths", test_odd_paths);
  g_test_add_func("/files/ambiguous", test_ambiguous);
  g_test_add_func("/files/utf16", test_utf16);
  g_test_add_func("/files/limits", test_limits);
  g_test_add_func("/files/work_is_limited_for_the_file", test_work_is_limited_for_the_file);
  return fixture_run();
}
