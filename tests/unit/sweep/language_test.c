/* What each section means, and the messages for mistakes in it. */
#include <string.h>

#include "fixture.h"

static void test_values(void) {
  assert_holds(KERNEL "[problem]\nn = 1e3, 1000, 2.5e6\ndt = 1.0, 1e-3\n", NULL, "n: 1000 2500000\ndt: 1.0 0.001");
  assert_holds("[parameters]\nA = 1, range(4, 9, 2), 0.5, 2**4, 1<<5, 4\n"
               "T = float, unsigned int, pair<int, int>, const char *, max, pi\n"
               "B = true, False\nC = 1.0f, 4u, 0x10\nF = \"\", --use_fast_math\nG = [2**k for k in range(3)]\n"
               "L = \"__launch_bounds__(128, 2)\", \"+\"\nS = '\"text\"'\n",
               NULL,
               "A: 1 4 6 8 0.5 16 32\nT: 'float' 'unsigned int' 'pair<int, int>' 'const char *' 'max' 'pi'\n"
               "B: true false\nC: '1.0f' '4u' 16\nF: '' '--use_fast_math'\nG: 1 2 4\n"
               "L: '__launch_bounds__(128, 2)' '+'\nS: '\"text\"'");
}

static void test_words_and_derived(void) {
  g_autoptr(Sweep) sweep =
      fixture_load("[generate]\nlayout = AoS, soa\n[parameters]\nT = float, int\nON = true, false\n"
                   "[problem]\nn = 7\n[derived]\nW = 2 * n\n"
                   "[constraints]\nok = layout == soa and T == int and not ON and int(W) == 14\n",
                   NULL);
  g_assert_cmpint(((Axis *)sweep->parameters->pdata[0])->kind, ==, AXIS_LAYOUT);
  Value environment[5] = {[3] = value_int(7)}, holds;
  FOR_EACH (Axis, axis, sweep->parameters) environment[axis_index] = axis->values[1];
  g_assert_true(expr_evaluate(((Formula *)sweep->constraints->pdata[0])->expr, environment, &holds, NULL));
  g_assert_true(value_is_true(holds));
}

static void test_arguments(void) {
  assert_holds(KERNEL "in = in float[n]\nout = inout uint32_t[n, 2] zeros\nk = in int[n]\nw = scratch T[n]\n"
                      "f = in real4[n] i % 7\nc = in half[n] 1.5\nn = unsigned long long n\nv = float2 (1, 2.5f)\n"
                      "view = View late, 1, 2, 3\nlate = in int[n] permutation\n"
                      "[symbols]\ndemo::taps = in float[9] normal(0, 2)\n"
                      "[record View]\ndata = pointer\nextent = int[3]\n"
                      "[problem]\nn = 8\n[parameters]\nT = float, double\n"
                      "[check]\ntolerance = 1e-4\ntolerance_out = 0\nexpected_y = x.npy\n",
               NULL,
               "y: float rows<512> out poison expected<x.npy> ~0.0001\n"
               "in: float rows<n> in uniform <0.25> <1> ~0.0001\n"
               "out: uint32_t rows<n> columns<2> inout constant <0> ~0\n"
               "k: int rows<n> in integers <1> <8> ~0.0001\nw: T rows<n> scratch poison ~0.0001\n"
               "f: real4 rows<n> in formula <i % 7> ~0.0001\nc: half rows<n> in constant <1.5> ~0.0001\n"
               "n: unsigned long long <n>\nv: float2 <1> <2.5>\nview: View <(\"late\")> <1> <2> <3>\n"
               "symbol demo::taps: float rows<9> in normal <0> <2> ~0.0001\n"
               "k(y in out k w f c n v view late) <k.cu> block<128> grid<4>");
}

static void test_steps(void) {
  assert_holds(
      "[kernel]\nsource = k.cu\narch = SM_90a\noptions = '-DA=a b' --maxrregcount={R}\n[parameters]\nR = 32\n"
      "[step a]\nname = first\nblock = 1\ngrid = 2, 3\ncluster = 2\narguments = t\n"
      "[step b]\nname = second\nblock = 4\ngrid = 5\ncooperative = yes\n"
      "[arguments]\ny = out int[1]\nt = scratch int[9]\n",
      NULL,
      "first(t) <k.cu> block<1> grid<2> grid<3> cluster<2>\n"
      "second(y t) <k.cu> block<4> grid<5> cooperative<True>\noption -DA=a b\noption --maxrregcount={R}\nsm_90a");
  assert_holds(KERNEL, "launch.shared=64\ncheck.reference=plain", "plain(y) <k.cu> block<128> grid<4> shared<64>");
  assert_holds(KERNEL "[reference]\nname = plain\ngrid = 1\n", "launch.shared=64",
               "plain(y) <k.cu> block<128> grid<1>");
}

static void test_timing(void) {
  assert_holds(KERNEL, NULL, "cold 10 120 0.01 0.95 0");
  assert_holds(KERNEL "[timing]\ncache = warm\ntimeout = 500 ms\ncompile_timeout = 5min\nmargin = 0.5 %\n"
                      "confidence = 0.99\nfinals = 30\n",
               NULL, "warm 0.5 300 0.005 0.99 30");
}

static void test_overrides(void) {
  const char *text = "[parameters]\nA = 1, 2\n[constraints]\nfits = A > 1\n[baseline]\nA = 2\n";
  assert_holds(text, "parameters.A=2,0.5\nPARAMETERS.B=DEVICE_SMS * 2\ndevice.DEVICE_SMS=4\ntiming.Cache=warm",
               "A: 2! 0.5\nB: 8\nwarm 10 120 0.01 0.95 0");
  g_autoptr(Sweep) sweep = fixture_load(text, "constraints.fits=");
  g_assert_cmpuint(sweep->constraints->len, ==, 0);
  assert_refused(text, "parameters.A=rnage(3)", "--set parameters.A: *did you mean range*");
  assert_refused(text, "timing.margn=1%", "--set timing.margn: *did you mean margin*");
  assert_refused(text, "device.DEVICE_SM=1", "*did you mean DEVICE_SMS*");
  assert_refused(text, "A=1", "--set A=1: write it as section.key=value*");
}

static void test_card(void) {
  g_autoptr(GError) error = NULL;
  g_assert_null(fixture_try("[parameters]\nA = DEVICE_SMS\n", NULL, &error));
  g_assert_error(error, WARPTUNE_ERROR, ERROR_NO_CUDA);
  g_assert_nonnull(strstr(error->message, "--set device.DEVICE_SMS="));
  g_autoptr(Card) card = record_new(&card_schema);
  *(Limit *)record_append(card->limits, &limit_schema) = (Limit){g_strdup("DEVICE_SMS"), 132};
  g_autoptr(Sweep) sweep = sweep_load("s.ini", NULL, card, NULL);
  g_assert_cmpstr(((Axis *)sweep->parameters->pdata[0])->texts[0], ==, "132");
}

static void test_sizes_and_assignment(void) {
  g_autoptr(Sweep) sweep =
      fixture_load("[problem]\nm = 1, 2\nn = 3, 4, 5\n[parameters]\nA = 64, 128\nT = \"\", pair<int, int>\n", NULL);
  g_assert_cmpint(sweep_size_count(sweep), ==, 6);
  g_autofree Value *size = sweep_size(sweep, 4);
  g_assert_true(size[0].integer == 2 && size[1].integer == 4);
  int point[2] = {0};
  g_assert_true(
      sweep_assign(sweep, (const char *[]){"A=2**7", "T=pair<int, int>", "n=10**3", NULL}, point, size, NULL));
  g_assert_true(point[0] == 1 && point[1] == 1 && size[1].integer == 1000);
  g_assert_true(sweep_assign(sweep, (const char *[]){"T=", NULL}, point, size, NULL));
  g_assert_cmpint(point[1], ==, 0);
  for (const char *const *word = (const char *[]){"A=65", "B=1", "A", "n=1, 2", "n=x", NULL}; *word; word++)
    g_assert_false(sweep_assign(sweep, (const char *[]){*word, NULL}, point, size, NULL));
}

static void test_mistakes(void) {
  static const char *const cases[][2] = {
      {"[paramters]", "s.ini:1: unknown section [paramters] (did you mean parameters?)"},
      {"[kernel]\nsorce = k.cu", "s.ini:2: unknown key sorce in [kernel] (did you mean source?)"},
      {"[kernel]\nblock = 1", "s.ini:2: block belongs in [launch]*"},
      {"[kernel]\n\nsource = gone.cu", "s.ini:3: source: cannot read ./gone.cu: No such file*"},
      {"[record]", "*[record NAME]"},
      {"[parameters]\nBLOCK = 1\n[constraints]\nfits = BLOK > 1",
       "s.ini:4: constraint \"fits\": unknown name BLOK (did you mean BLOCK?)"},
      {"[parameters]\nA = DEVICE_SM", "s.ini:2: *did you mean DEVICE_SMS*"},
      {"[parameters]\nA = 1\nB = A * 2", "s.ini:3: B: A cannot be used in a list*"},
      {"[parameters]\nA = 1,, 2", "*nothing stands before a comma*"},
      {"[parameters]\nA =", "*no values"},
      {"[parameters]\nA = range(0)", "*no values"},
      {"[parameters]\nA = \"x /* y\"", "*cannot be a macro's*"},
      {"[parameters]\nA = \"x\\\", 1", "*cannot be a macro's*"},
      {"[parameters]\nA = [k + '\\n' for k in ['a']]", "s.ini:2: A: *"},
      {"[parameters]\nblock-size = 1", "s.ini:2: \"block-size\" cannot be a name*"},
      {"[parameters]\nn = 1\n[problem]\nn = 2", "s.ini:4: n: *taken at s.ini:2"},
      {"[parameters]\ni = 1", "*choose another"},
      {"[parameters]\nA = 1\n[derived]\nB = C\nC = 1", "s.ini:4: B: C is not derived yet*"},
      {"[parameters]\nA = 1, 2\n[baseline]\nA = 3", "s.ini:4: A: 3 is not among its values at s.ini:2: 1, 2"},
      {"[parameters]\nBLOCK = 1\n[baseline]\nblock = 1", "*did you mean BLOCK*"},
      {KERNEL "[generate]\npassing = structs", "*did you mean struct*"},
      {KERNEL "[generate]\nlayout = aosoa0", "*aosoa32"},
      {KERNEL "[generate]\norder_y = row", "*y has one dimension*"},
      {KERNEL "[generate]\nlayout_q = soa", "*no buffer called q*"},
      {KERNEL "z = out float[4] zeros", "s.ini:9: z: *make it inout"},
      {KERNEL "z = float[4]", "*starts with in, out*"},
      {KERNEL "z = in flaot[4]", "*did you mean float*"},
      {KERNEL "z = in float[4] unifrom(0, 1)", "*did you mean uniform*"},
      {KERNEL "z = in float[4] uniform(0, 1) * 2", "*uniform(a, b), with nothing after it"},
      {KERNEL "z = in float[4] file(gone.npy)", "s.ini:9: z: cannot read*gone.npy*"},
      {KERNEL "z = in float[4][4]", "*[rows, columns]*"},
      {KERNEL "z = float4 1, 2", "*takes 4 values, not 2"},
      {KERNEL "z = 5", "*a type and then a value*"},
      {KERNEL "z = in P[4]\n[record P]\np = pointer", "*by value only"},
      {KERNEL "[record P]\np = P", "*do not nest*"},
      {KERNEL "[timing]\nmargin = 1", "*1 is ambiguous: write 1%*"},
      {KERNEL "[timing]\nmargin = 0.5", "*ambiguous*"},
      {KERNEL "[timing]\nconfidence = 95", "*write 95%*"},
      {KERNEL "[timing]\ntimeout = abc", "*expected seconds*"},
      {KERNEL "[timing]\ntimeout = 0", "*expected seconds*"},
      {KERNEL "[kernel]\noptions = -D{Q}", "*{Q} is neither*"},
      {KERNEL "[kernel]\noptions = -O3 --use-fast-math", "s.ini:10: options: --use-fast-math is not an option*"},
      {KERNEL "[kernel]\noptions = -Xcompiler -Wall,-DA", "*hides a -D*"},
      {KERNEL "[kernel]\noptions = -Xptxas", "*needs a value"},
      {KERNEL "[kernel]\noptions = {O}\n[parameters]\nO = \"\", -O3", "s.ini:12: O: -O3 is not an option*"},
      {KERNEL "z = in float[] zeros", "*only file(x.npy) can give it"},
      {KERNEL "z = in float[] file(k.cu)", "s.ini:9: z: *k.cu is no .npy file*"},
      {KERNEL "z = int length(x.npy)", "s.ini:9: z: *x.npy is not in the .npy format*"},
      {KERNEL "[step a]", "*leave out [kernel]'s name"},
      {KERNEL "x = in float[1]\n[check]\nexpected_x = x.npy", "*x is not compared*"},
      {"[kernel]\nsource = k.cu\nname = k", "s.ini:1: [launch] needs block*"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) assert_refused(cases[i][0], NULL, cases[i][1]);
  assert_refused(KERNEL, "arguments.y=in float[4]", "s.ini:7: no buffer in [arguments] is out or inout*");
  assert_refused(KERNEL, "kernel.name=k; int x", "*a kernel's name*");
}

static void test_an_nvcc_line(void) {
  g_autoptr(Sweep) sweep = fixture_load(
      KERNEL
      "[kernel]\noptions = -O3 -g -std c++17 --expt-relaxed-constexpr -Xcompiler -fPIC,-O2 -Xptxas -O2,-v -lcublas "
      "-lineinfo -Werror all-warnings -Wno-deprecated-gpu-targets -isystem headers -D A -c -o k.o",
      NULL);
  g_autoptr(GString) kept = g_string_new(NULL);
  FOR_EACH (const char, option, sweep->options) g_string_append_printf(kept, "%s ", option);
  g_assert_cmpstr(kept->str, ==, "-std=c++17 -Xptxas=-O2 -Xptxas=-v -lineinfo -I headers -D A ");
}

static void test_architecture_options(void) {
  static const char *const cases[][2] = {{"-arch=sm_90a", "sm_90a"},
                                         {"--gpu-architecture compute_100f", "sm_100f"},
                                         {"-gencode arch=compute_90a,code=sm_90a", "sm_90a"},
                                         {"-arch=sm_52 -gencode=arch=compute_80,code=sm_80", NULL},
                                         {"-arch=sm_90a\narch = sm_80", "sm_80"}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *text = g_strconcat(KERNEL "[kernel]\noptions = ", cases[i][0], NULL);
    g_autoptr(Sweep) sweep = fixture_load(text, NULL);
    g_assert_cmpstr(sweep->arch, ==, cases[i][1]);
    g_assert_cmpuint(sweep->options->len, ==, 0);
  }
}

static void test_numpy_types(void) {
  static const char *const cases[][2] = {
      {"in float16[4]", "half"},  {"np.float32 1", "float"},    {"in float64[4]", "double"}, {"uint8 1", "uint8_t"},
      {"in int64[4]", "int64_t"}, {"complex64 0, 1", "float2"}, {"in int4[4]", "int4"}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *text = g_strconcat(KERNEL "z = ", cases[i][0], NULL);
    g_autoptr(Sweep) sweep = fixture_load(text, NULL);
    g_assert_cmpstr(((const Argument *)sweep->arguments->pdata[1])->type, ==, cases[i][1]);
  }
}

static void test_text_stays_in_its_define(void) {
  static const char *const escapes[] = {"'a' + '\\n' + 'b'", "'/' + '*'",      "'/' + '/'",
                                        "'*' + '/'",         "'a' + '\\\\'",   "'a\\\\' + ' '",
                                        "'?' + '?/'",        "'R' + '\"x(\"'", "'a' + '\"'"};
  for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++) {
    g_autofree char *listed = g_strdup_printf("[parameters]\nA = 1, str(%s)", escapes[i]);
    assert_refused(listed, NULL, "s.ini:2: A: this value cannot be a macro's*");
    g_autofree char *constant = g_strdup_printf("[parameters]\nA = 1\n[derived]\nD = (%s)", escapes[i]);
    assert_refused(constant, NULL, "s.ini:4: D: this value cannot be a macro's*");

    g_autofree char *varying = g_strdup_printf("[parameters]\nA = 0, 1\n[derived]\nD = (%s) if A else 'b'", escapes[i]);
    g_autoptr(Sweep) sweep = fixture_load(varying, NULL);
    const Expr *derived = ((Formula *)sweep->derived->pdata[0])->expr;
    g_autoptr(GError) error = NULL;
    Value value;
    g_assert_true(expr_evaluate(derived, (Value[]){value_int(0)}, &value, NULL));
    g_assert_false(expr_evaluate(derived, (Value[]){value_int(1)}, &value, &error));
    g_assert_true(g_pattern_match_simple("s.ini:4: D: this value cannot be a macro's*(with A=1)", error->message));
  }
  assert_refused("{\"ConfigurationSpace\": {\"TuningParameters\": [{\"Name\": \"A\", \"Values\": [\"a\\n#error\"]}]}}",
                 NULL, "s.json: TuningParameters[0]: A: this value cannot be a macro's*");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/language/values", test_values);
  g_test_add_func("/language/words_and_derived", test_words_and_derived);
  g_test_add_func("/language/arguments", test_arguments);
  g_test_add_func("/language/steps", test_steps);
  g_test_add_func("/language/timing", test_timing);
  g_test_add_func("/language/overrides", test_overrides);
  g_test_add_func("/language/card", test_card);
  g_test_add_func("/language/sizes_and_assignment", test_sizes_and_assignment);
  g_test_add_func("/language/mistakes", test_mistakes);
  g_test_add_func("/language/text_stays_in_its_define", test_text_stays_in_its_define);
  g_test_add_func("/language/an-nvcc-line", test_an_nvcc_line);
  g_test_add_func("/language/architecture_options", test_architecture_options);
  g_test_add_func("/language/numpy-types", test_numpy_types);
  return fixture_run();
}
