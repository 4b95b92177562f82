#include "variant/token.h"

static char *joined(const char *source) {
  g_autoptr(Token) tokens = tokens_new(source, "a.cu");
  GString *out = g_string_new(NULL);
  for (const Token *token = tokens; token->kind != TOKEN_END; token++) g_string_append_printf(out, "%s|", token->text);
  return g_string_free(out, FALSE);
}

static void test_tokens(void) {
  static const char *const cases[][2] = {
      {"a /* b */ c // d \\\n e\nf", "a|c|f|"},
      {"BL\\\nOCK", "BLOCK|"},
      {"\"a \\\" // b\" '\"' x", "\"a \\\" // b\"|'\"'|x|"},
      {"R\"x(a\n)\" b)x\" c", "R\"x(a\n)\" b)x\"|c|"},
      {"1'000 1e-5f .5 a-1", "1'000|1e-5f|.5|a|-|1|"},
      {"  # /**/ include <a/b.h>\na<b>", "#include|<a/b.h>|\n|a|<|b|>|"},
      {"#define F(a) #a ## b \\\n c", "#define|F|(|a|)|#|a|##|b|c|\n|"},
      {"#error don't\nx", "#error|don|'t|\n|x|"},
      {"a::b->c...", "a|::|b|->|c|...|"},
      {"x /* open", "x|"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *text = joined(cases[i][0]);
    g_assert_cmpstr(text, ==, cases[i][1]);
  }
}

static void test_lines(void) {
  g_autoptr(Token) tokens = tokens_new("/*\n*/ a \\\n b\n#line 40 \"b.h\"\n\nc", "a.cu");
  g_assert_cmpint(tokens[0].line, ==, 2);
  g_assert_cmpint(tokens[1].line, ==, 3);
  g_assert_cmpstr(tokens[6].text, ==, "c");
  g_assert_cmpint(tokens[6].line, ==, 41);
  g_assert_cmpstr(tokens[6].file, ==, "b.h");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/token/tokens", test_tokens);
  g_test_add_func("/token/lines", test_lines);
  return g_test_run();
}
