#include "expr/near.h"
#include "expr/spell_c.h"
#include "fixture.h"

typedef struct {
  const char *text, *expected;
} Case;

static const Case answers[] = {
    {"3 / 2 == 1.5", "True"},
    {"-7 // 2 == -4", "True"},
    {"(32 <= BLOCK * A <= 2048)", "True"},
    {"A / B, A // B, A % B, -A % 4, 1 // 0.1, -7.5 % 2", "-1.5 -2 -2 2 9.0 0.5"},
    {"2 ** 3 ** 2, -2 ** 2, 2 ** -1, (-2) ** 63", "512 -4 0.5 -9223372036854775808"},
    {"1 < A < 3, B < 0 < A != 7", "False True"},
    {"0 or A, A and 'x', 0 and 1 / 0, not A, B + 4 and 1 / (B + 4)", "6 x 0 False 0"},
    {"1 if A < 0 else 2 if B > 0 else 3", "3"},
    {"A in (1, 6), A not in [TILE], n in range(0, 2**62, 8), 'o' in layout", "True True True True"},
    {"(A, B) in [(1, 2), (6, -4)]", "True"},
    {"A & 3, A | 1, A ^ 2, ~A, 1 << A, B >> 1, True & True", "2 7 4 -7 64 -2 True"},
    {"layout == \"soa\", layout != 'aos', layout == 1, 'float' + str(4)", "True True False float4"},
    {"0xFF, 1_000, 0b101, 0o17, 1e3, .5, 5., 1e-05, 00, 0xe+1", "255 1000 5 15 1000.0 0.5 5.0 1e-05 0 15"},
    {"1, 2,", "1 2"},
    {"[]", ""},
    {"sizes[0], sizes[-1], [[1, 2], [3, 4]][1][0], max(sizes)", "15 17 3 17"},
    {"[1, 2] + list(range(32, 64 + 1, 32)) + [0] * 2", "1 2 32 64 0 0"},
    {"[2**i for i in range(0, 6) if i != 2 if i]", "2 8 16 32"},
    {"[x * y for x in (1, 2, 3) for y in range(x) if y]", "2 3 6"},
    {"sum(A for A in range(A)), all(x > 0 for x in sizes), any([]), len(range(9, 0, -2))", "15 True False 5"},
    {"ceil(n / 512), math.floor(-0.5), np.ceil(1.2), int(-1.9), round(2.5), round(2.675, 2)", "2 -1 2 -1 2 2.67"},
    {"gcd(12, -18), lcm(4, 6), abs(B), min(A, 2.5), pow(2, 5), log2(8), log(8, 2), sqrt(16)",
     "6 12 4 2.5 32 3.0 3.0 4.0"},
    {"cos(pi), math.e == exp(1), -inf < B, 0.1 + 0.2", "-1.0 True True 0.30000000000000004"},
    {"len([str(i) + 'x' for i in range(5000)])", "5000"},
    {"2**53 + 1 == 2.0**53, 2**53 == 2.0**53", "False True"},
};

static const Case mistakes[] = {
    {"A && B", "write `and`"},
    {"A || B", "write `or`"},
    {"!A", "write `not`"},
    {"A ? 1 : 2", "write `b if a else c`"},
    {"2.5f", "write 2.5 in place of 2.5f"},
    {"1ull", "write 1 in place"},
    {"010", "leading zero: write 10"},
    {"A = 1", "write =="},
    {"BLOK", "unknown name BLOK (did you mean BLOCK?)"},
    {"true", "did you mean True?"},
    {"ciel(A)", "unknown function ciel (did you mean ceil?)"},
    {"i + 1", "i is only for fills"},
    {"ceil(1, 2)", "ceil() takes 1 argument, not 2"},
    {" ", "is empty"},
    {"(A + 1", "expected `)` at the end"},
    {"1 2", "expected an operator or a comma before `2`"},
    {"A *", "expected a value at the end"},
    {"'soa", "no closing quote"},
    {"A \xe2\x89\xa4 4", "U+2264"},
    {"n % (B + 4)", "error: division by zero (with n=1000, B=-4)"},
    {"TILE / 0", "(with A=6, B=-4)"},
    {"2 ** 63", "64 bits"},
    {"9223372036854775808", "64 bits"},
    {"n << 60", "64 bits"},
    {"(-2) ** 63 // -1", "64 bits"},
    {"abs((-2) ** 63)", "64 bits"},
    {"ceil(1e30)", "64 bits"},
    {"sqrt(B)", "domain"},
    {"inf - inf", "not a real number"},
    {"layout + 1", "a number is needed"},
    {"layout < 1", "no order"},
    {"sizes[2]", "outside"},
    {"range(n / 2)", "divide with //"},
    {"1, range(3)", "join lists with +"},
    {"range(2**40)", "more than 1048576 items"},
    {"[0] * 2**62", "more than 1048576 items"},
    {"[0 for x in range(2**60) if x < 0]", "steps"},
    {"sum(range(n**6))", "steps"},
};

static void test_answers(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(answers); i++) {
    g_autofree char *answer = fixture_answer(answers[i].text, fixture_values());
    g_assert_cmpstr(answer, ==, answers[i].expected);
  }
}

static void assert_mentions(const char *message, const char *expected) {
  if (!strstr(message, expected)) g_error("\"%s\" lacks \"%s\"", message, expected);
}

static void test_mistakes(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
    g_autofree char *answer = fixture_answer(mistakes[i].text, fixture_values());
    g_assert_true(g_str_has_prefix(answer, "error: "));
    assert_mentions(answer, mistakes[i].expected);
  }
}

static void test_long_chains_are_refused(void) {
  static const char *const links[] = {"(",    "[",        "-", "not ", "A + ", "2 ** ", "A < ", "A if A else ",
                                      "abs(", "A, A, A, "};
  for (size_t i = 0; i < G_N_ELEMENTS(links); i++) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int repeat = 0; repeat < 34000; repeat++) g_string_append(text, links[i]);
    g_autofree char *answer = fixture_answer(g_string_append(text, "A")->str, fixture_values());
    assert_mentions(answer, "more than");
  }
}

static void test_derived_names_cannot_explode(void) {
  g_autoptr(Scope) scope = fixture_scope();
  g_autoptr(GError) error = NULL;
  for (int doubling = 0; !error && doubling < 64; doubling++) {
    g_autoptr(Expr) twice = expr_parse("TILE + TILE", scope, "here", &error);
    if (twice) scope_add_expr(scope, "TILE", twice);
  }
  assert_mentions(error->message, "derived names written out");
}

static Expr *parsed(const char *text) {
  g_autoptr(Scope) scope = fixture_scope();
  g_autoptr(Expr) total = expr_parse("sum([x for x in range(A)])", scope, "here", NULL);
  scope_add_expr(scope, "TOTAL", total);
  return expr_parse(text, scope, "here", NULL);
}

static void test_integers(void) {
  g_autoptr(Expr) whole = parsed("sum([TOTAL + x for x in (1, 2)]) / 11");
  g_autoptr(Expr) fraction = parsed("n / 16");
  int64_t integer = 0;
  g_autoptr(GError) error = NULL;
  g_assert_true(expr_evaluate_int(whole, fixture_values(), &integer, NULL));
  g_assert_cmpint(integer, ==, 3);
  g_assert_true(expr_uses(whole, SLOT_A) && !expr_uses(whole, SLOT_N));
  g_assert_false(expr_evaluate_int(fraction, fixture_values(), &integer, &error));
  g_assert_cmpstr(error->message, ==, "here: 62.5 is not a whole number: round it with ceil() or // (with n=1000)");
}

/* With all but n bound: the text, then as an expression, then as C. */
static const char *const spellings[][3] = {
    {"ceil(n / (BLOCK * 2))", "ceil(n / 512)", "k_ceil_div(n, 512)"},
    {"n % TILE == 0 or layout == 'aos'", "n % -24 == 0 or False", "k_mod(n, -24) == 0 || 0"},
    {"layout == 'soa' and n % BLOCK == 0", "n % 256 == 0", "n % 256 == 0"},
    {"B ** 3 * (n - (n - 1))", "-64 * (n - (n - 1))", "-64 * (n - (n - 1))"},
    {"2 ** ceil(log2(n))", "2 ** ceil(log2(n))", "k_power(2, k_ceil_log2(n))"},
    {"0 < n <= A", "0 < n and n <= 6", "0 < n && n <= 6"},
    {"sin(n)", "sin(n)", NULL},
    {"sum(TILE + A for A in range(n))", "sum([-24 + _item0 for _item0 in range(n)])", NULL},
};

static void test_spelling(void) {
  Value environment[SLOTS];
  memcpy(environment, fixture_values(), sizeof environment);
  environment[SLOT_N] = (Value){0};
  for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
    g_autoptr(Expr) expr = parsed(spellings[i][0]);
    g_autofree char *text = expr_spell(expr, environment, NULL);
    g_autofree char *code = expr_spell_c(expr, environment, NULL, "k", NULL);
    g_assert_cmpstr(text, ==, spellings[i][1]);
    g_assert_cmpstr(code, ==, spellings[i][2]);
  }
}

static void test_text_stays_text_in_c(void) {
  g_autoptr(Expr) expr = parsed("layout == 'a\"?\?/\\n'");
  const CVariable variables[SLOTS] = {[SLOT_LAYOUT] = {"mode", VALUE_TEXT}};
  g_autofree char *code = expr_spell_c(expr, NULL, variables, "k", NULL);
  g_assert_cmpstr(code, ==, "k_same_text(mode, \"a\\\"\\?\\?/\\n\")");
}

static void test_near_names(void) {
  static const char *const names[] = {"BLOCK", "ITEMS", "n", NULL};
  static const Case hints[] = {{"block", " (did you mean BLOCK?)"}, {"ITESM", " (did you mean ITEMS?)"}, {"m", ""}};
  for (size_t i = 0; i < G_N_ELEMENTS(hints); i++) {
    g_autofree char *hint = near_hint(hints[i].text, names);
    g_assert_cmpstr(hint, ==, hints[i].expected);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/expr/answers", test_answers);
  g_test_add_func("/expr/mistakes", test_mistakes);
  g_test_add_func("/expr/long-chains-are-refused", test_long_chains_are_refused);
  g_test_add_func("/expr/derived-names-cannot-explode", test_derived_names_cannot_explode);
  g_test_add_func("/expr/integers", test_integers);
  g_test_add_func("/expr/spelling", test_spelling);
  g_test_add_func("/expr/text-stays-text-in-c", test_text_stays_text_in_c);
  g_test_add_func("/expr/near-names", test_near_names);
  return g_test_run();
}
