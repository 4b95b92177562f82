#include "fixture.h"

#include <string.h>

static const Operand *operand_at(const Plan *plan, guint launch, guint index) {
  return ((const Launch *)plan->launches->pdata[launch])->operands->pdata[index];
}

static char *hexadecimal(GBytes *bytes) {
  GString *out = g_string_new(NULL);
  for (gsize i = 0; i < g_bytes_get_size(bytes); i++)
    g_string_append_printf(out, "%02x", ((const guint8 *)g_bytes_get_data(bytes, NULL))[i]);
  return g_string_free(out, FALSE);
}

static Fixture *with_argument(const char *declared) {
  g_autofree char *sections = g_strconcat("[problem]\nn = 1\n[record Mixed]\na = char\nb = float2\nc = short[2]\n"
                                          "[arguments]\ny = out float[1]\nv = ",
                                          declared, NULL);
  return fixture_kernel("", sections);
}

static void test_values(void) {
  static const char *const cases[][2] = {
      {"int -2", "feffffff"},
      {"uint8_t 255", "ff"},
      {"char -128", "80"},
      {"size_t 2**40", "0000000000010000"},
      {"float 1", "0000803f"},
      {"double -2", "00000000000000c0"},
      {"half 0.1", "662e"},
      {"half 65504", "ff7b"},
      {"half 2**-24", "0100"},
      {"half 2049", "0068"},
      {"half 0", "0000"},
      {"bfloat16 -0.1", "cdbd"},
      {"short3 1, 2, 3", "010002000300"},
      {"Mixed 1, 1, 2, 3, 4", "01000000000000000000803f000000400300040000000000"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Fixture) fixture = with_argument(cases[i][0]);
    g_autoptr(Plan) plan = fixture_plan(fixture, "");
    g_assert_no_error(fixture->error);
    g_autofree char *bytes = hexadecimal(operand_at(plan, 0, 1)->bytes);
    g_assert_cmpstr(bytes, ==, cases[i][1]);
  }
}

static void test_mistakes(void) {
  static const char *const cases[][2] = {
      {"int n * 2**31", "2147483648 does not fit in the type int"},
      {"unsigned -n", "does not fit"},
      {"bool 2 * n", "does not fit"},
      {"half n * 65520", "does not fit"},
      {"float n * 1e39", "does not fit"},
      {"in float[n - 1] zeros", "must be at least 1"},
      {"in double[n * 2**40, 2**40] zeros", "more than any memory holds"},
      {"in float[n] uniform(n, 0)", "no number is at least 1 and below 0"},
      {"in uint8_t[n] integers(0, 257)", "reaches 256, which does not fit in the type unsigned char"},
      {"in unsigned[n] integers(-1, 1)", "reaches -1"},
      {"in Mixed[n] integers(0, 300)", "reaches 299"},
      {"in half[n] uniform(0, 1e5)", "does not fit"},
      {"in short[n] constant(2**15)", "does not fit"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Fixture) fixture = with_argument(cases[i][0]);
    g_assert_null(fixture_plan(fixture, ""));
    assert_contains(fixture->error->message, "s.ini:12");
    assert_contains(fixture->error->message, cases[i][1]);
  }
}

static void test_fills_may_span_their_type(void) {
  static const char *const cases[] = {"in uint8_t[n] integers(0, 256)",
                                      "in char[n] integers(-128, 128)",
                                      "in bool[n]",
                                      "in uint64_t[n] integers(0, 2.0**64)",
                                      "in int64_t[n] integers(-2.0**63, 2.0**63)",
                                      "in Mixed[n] uniform(-1000, 1000)"};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Fixture) fixture = with_argument(cases[i]);
    g_autoptr(Plan) plan = fixture_plan(fixture, "");
    g_assert_no_error(fixture->error);
  }
}

static void test_launch(void) {
  g_autoptr(Fixture) fixture = fixture_kernel(
      "",
      "[parameters]\nG = 8, 0, 2**40\n[launch]\nblock = 4, 2\ngrid = G\ncluster = 2\nshared = 2**16\ncooperative = 1\n"
      "[arguments]\ny = out float[2**31]\nx = in int[4] G * i\n");
  g_autoptr(Plan) plan = fixture_plan(fixture, "");
  const Launch *launch = plan->launches->pdata[0];
  g_assert_null(plan->refusal);
  g_assert_cmpmem(launch->block->data, 3 * sizeof(int), ((int[]){4, 2, 1}), 3 * sizeof(int));
  g_assert_cmpmem(launch->cluster->data, 3 * sizeof(int), ((int[]){2, 1, 1}), 3 * sizeof(int));
  g_assert_true(launch->cooperative && launch->shared_bytes == 1 << 16);
  g_assert_cmpint(((Buffer *)plan->buffers->pdata[0])->layout->bytes, ==, 1LL << 33);
  assert_contains(((Buffer *)plan->buffers->pdata[1])->formula, "8 * i");

  g_autoptr(Plan) empty = fixture_plan(fixture, "G=0");
  g_autoptr(Plan) vast = fixture_plan(fixture, "G=1099511627776");
  assert_contains(empty->refusal, "grid = G is 0");
  assert_contains(vast->refusal, "1099511627776");
}

static void test_symbols_pointers_and_reference(void) {
  g_autofree char *sweep = fixture_sweep(
      "[record View]\nn = int\ndata = pointer\n[symbols]\nw = in float[4] iota\ngain = float 2\n"
      "[launch]\nblock = 1\ngrid = 1\narguments = view\n[reference]\nsource = r.cu\nname = r\narguments = y\n"
      "[arguments]\ny = out float[1]\nview = View 1, y\n");
  g_autoptr(Fixture) fixture =
      fixture_new("s.ini", sweep, "r.cu", "__global__ void r(float *y) {}", "k.cu",
                  "__constant__ float w[4];\n__device__ float gain;\nstruct View { int n; float *data; };\n"
                  "__global__ void k(View v) { *v.data = w[v.n] * gain; }",
                  NULL);
  assert_compiles(fixture, "");
  g_autoptr(Unit) unit = fixture_unit(fixture, "");
  g_autoptr(Plan) plan = fixture_plan(fixture, "");
  g_assert_null(unit->grouped_body);
  g_assert_cmpstr(unit->names->pdata[((Operand *)plan->constants->pdata[0])->symbol], ==, "&gain");
  const Address *address = operand_at(plan, 0, 0)->addresses->pdata[0];
  g_assert_cmpint(address->at, ==, 8);
  g_assert_cmpstr(((Buffer *)plan->buffers->pdata[address->buffer])->name, ==, "y");
  g_assert_cmpstr(unit->names->pdata[((Buffer *)plan->buffers->pdata[1 - address->buffer])->symbol], ==, "&w");

  generator_free(fixture->generator);
  fixture->generator = generator_new(fixture->sweep, fixture->sweep->reference, &fixture->error);
  assert_compiles(fixture, "");
  g_autoptr(Plan) reference = fixture_plan(fixture, "");
  g_assert_cmpuint(reference->buffers->len, ==, 2);
  g_assert_cmpuint(reference->constants->len, ==, 0);
}

enum { NPY_START = 128, NPY_BYTES = NPY_START + 192 };

/* A buffer that is filled from a .npy file with this header, and 192 bytes of numbers. */
static Fixture *with_npy(const char *buffer, int version, const char *type, const char *fortran, const char *shape) {
  g_autofree char *sections = g_strdup_printf("[arguments]\nx = inout %s file(x.npy)\n", buffer);
  g_autofree char *sweep = fixture_sweep(sections);
  Fixture *fixture = fixture_new("s.ini", sweep, "k.cu", "", "x.npy", "", NULL);
  char bytes[NPY_BYTES] = "\x93NUMPY";
  const int start = version == 1 ? 10 : 12;
  bytes[6] = (char)version;
  bytes[8] = (char)(NPY_START - start);
  g_snprintf(bytes + start, NPY_START - start, "{'descr': %s, 'fortran_order': %s, 'shape': %s, }", type, fortran,
             shape);
  fixture_write(fixture, "x.npy", bytes, sizeof bytes);
  fixture_reload(fixture);
  return fixture;
}

static void test_npy(void) {
  for (int version = 1; version <= 3; version++) {
    const bool fortran = version == 2;
    g_autoptr(Fixture) fixture = with_npy("float2[3, 4]", version, "'<f8'", fortran ? "True" : "False", "(3, 4, 2)");
    g_autoptr(Plan) plan = fixture_plan(fixture, "");
    const Layout *layout = ((Buffer *)plan->buffers->pdata[0])->file->layout;
    const Strand *strand = layout->strands->pdata[0];
    g_assert_true(layout->column_major == fortran && layout->bytes == NPY_BYTES);
    g_assert_true(strand->scalar == SCALAR_DOUBLE && strand->offset == NPY_START && strand->lanes == 2);
    g_assert_cmpint(strand->stride, ==, fortran ? 8 : 16);
    g_assert_cmpint(strand->lane_stride, ==, fortran ? 96 : 8);
  }
}

static void test_lengths_from_a_file(void) {
  static const char *const cases[][2] = {
      {"float2[]", "1 x 12"},
      {"float[]", "1 x 24"},
      {"float2[length(x.npy), length('x.npy', 1)]", "3 x 4"},
      {"float[2 * length(x.npy, 2) * 6]", "1 x 24"},
      {"float[length(x.npy, 3)]", "s.ini:5: x: x.npy has shape (3, 4, 2), and so no axis 3"},
      {"Five[]", "no whole number of this type's elements"}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Fixture) fixture = with_npy("float[24]", 1, "'<f4'", "False", "(3, 4, 2)");
    g_autofree char *sections =
        g_strdup_printf("[arguments]\nx = inout %s file(x.npy)\n[record Five]\nv = float[5]\n", cases[i][0]);
    g_autofree char *text = fixture_sweep(sections), *path = g_build_filename(fixture->folder, "s.ini", NULL);
    fixture_write(fixture, "s.ini", text, -1);
    g_autoptr(GError) error = NULL;
    g_autoptr(Sweep) sweep = sweep_load(path, NULL, NULL, &error);
    if (sweep) fixture_reload(fixture);
    g_autoptr(Plan) plan = sweep ? fixture_plan(fixture, "") : NULL;
    const Layout *layout = plan ? ((Buffer *)plan->buffers->pdata[0])->layout : NULL;
    g_autofree char *size = layout ? g_strdup_printf("%d x %d", (int)layout->rows, (int)layout->columns) : NULL;
    assert_contains(error ? error->message : size, cases[i][1]);
  }
}

static void test_npy_mistakes(void) {
  static const char *const cases[][5] = {
      {"float[3, 4]", "'<f4'", "False", "(4, 3)", "has shape (4, 3), but the buffer needs (3, 4)"},
      {"float3[6]", "'<f4'", "False", "(3, 6)", "needs (6, 3)"},
      {"float[12]", "'<f4'", "False", "(13,)", "needs (12)"},
      {"float[12]", "'<f4'", "True", "(3, 4)", "Fortran order"},
      {"float[12]", "'>f4'", "False", "(12,)", "big-endian"},
      {"float[12]", "'<c8'", "False", "(12,)", "has dtype <c8"},
      {"float[12]", "[('x', '<f4')]", "False", "(12,)", "structured"},
      {"int[12]", "'<f4'", "False", "(12,)", "the buffer holds integers"},
      {"float[99]", "'<f4'", "False", "(99,)", "cut short"},
      {"float[12]", "'<f4'", "False", "(4294967296, 4294967296)", "damaged"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Fixture) fixture = with_npy(cases[i][0], 1, cases[i][1], cases[i][2], cases[i][3]);
    if (!fixture->error) g_assert_null(fixture_plan(fixture, ""));
    assert_contains(fixture->error->message, "s.ini:5: x: ");
    assert_contains(fixture->error->message, cases[i][4]);
  }
}

static void test_raw(void) {
  g_autofree char *sweep =
      fixture_sweep("[parameters]\nN = 2, 3\n[arguments]\nx = out int[N]\n[check]\nexpected_x = x.bin\n");
  g_autoptr(Fixture) fixture = fixture_new("s.ini", sweep, "k.cu", "", "x.bin", "12345678", NULL);
  g_autoptr(Plan) plan = fixture_plan(fixture, "N=2");
  g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, "12345678", -1);
  g_assert_cmpstr(((Buffer *)plan->buffers->pdata[0])->expected->digest, ==, digest);
  g_assert_null(fixture_plan(fixture, "N=3"));
  assert_contains(fixture->error->message, "has 8 bytes, but the buffer needs 12");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/plan/values", test_values);
  g_test_add_func("/plan/mistakes", test_mistakes);
  g_test_add_func("/plan/launch", test_launch);
  g_test_add_func("/plan/symbols-pointers-and-reference", test_symbols_pointers_and_reference);
  g_test_add_func("/plan/npy", test_npy);
  g_test_add_func("/plan/npy-mistakes", test_npy_mistakes);
  g_test_add_func("/plan/lengths-from-a-file", test_lengths_from_a_file);
  g_test_add_func("/plan/raw", test_raw);
  g_test_add_func("/plan/fills-may-span-their-type", test_fills_may_span_their_type);
  return g_test_run();
}
