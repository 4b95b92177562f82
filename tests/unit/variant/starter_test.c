/* What `init` guesses for ordinary kernels. Each sweep must load, and compile against its kernel's signature. */
#include <string.h>

#include "fixture.h"
#include "variant/starter.h"

static char *try_start(Fixture *fixture, const char *source, const char *kernel, GError **error) {
  fixture_write(fixture, "k.cu", source, -1);
  g_autofree char *path = g_build_filename(fixture->folder, "k.cu", NULL);
  g_autofree char *sweep_path = g_build_filename(fixture->folder, "s.ini", NULL);
  return starter_sweep(path, kernel, sweep_path, error);
}

/* Each of `lines` stands in the sweep, comments aside. */
static void assert_starts(const char *source, const char *kernel, const char *lines) {
  g_autoptr(Fixture) fixture = fixture_kernel("", "");
  fixture_write(fixture, "types.h", "typedef double real_t;\n", -1);
  g_autoptr(GError) error = NULL;
  g_autofree char *text = try_start(fixture, source, kernel, &error);
  g_assert_no_error(error);
  g_autoptr(GRegex) comment = g_regex_new(" *;.*", 0, 0, NULL);
  g_autofree char *bare = g_regex_replace_literal(comment, text, -1, 0, "", 0, NULL);
  g_assert_null(strstr(text, "WRONG"));
  g_auto(GStrv) wanted = g_strsplit(lines, "\n", -1);
  for (char **line = wanted; *line; line++) {
    g_autofree char *whole = g_strconcat("\n", *line, "\n", NULL);
    assert_contains(bare, whole);
  }
  fixture_write(fixture, "s.ini", text, -1);
  fixture_reload(fixture);
  g_assert_no_error(fixture->error);
  assert_compiles(fixture, "");
  g_autoptr(Plan) plan = fixture_plan(fixture, "");
  g_assert_no_error(fixture->error);
  g_assert_null(plan->refusal);
}

static void test_macros(void) {
  assert_starts("#ifndef ITEMS\n#define ITEMS 4\n#endif\n#ifndef kernel_tuner\n#define PAD 2\n#endif\n#define FIXED 3\n"
                "extern \"C\" __global__ void k(float *Y, float *x, float a, int n) {\n"
                "  const int I = blockIdx.x * BLOCK_SIZE * ITEMS + threadIdx.x + PAD + FIXED;\n"
                "#if MODE == 2\n#elif defined(USE_LDG) && __CUDA_ARCH__ > 300\n#endif\n"
                "  if (I < n) Y[I] += a * x[I];\n}\n"
                "#ifndef __CUDACC_RTC__\nint main() { return EXIT_SUCCESS; }\n#endif\n",
                NULL,
                "[parameters]\nITEMS = 2, 4, 8\nPAD = 1, 2, 4\nBLOCK_SIZE = 128, 256, 512\nMODE = 0, 1, 2\n"
                "options = {DEFINE_USE_LDG}\ngrid = ceil(n / (BLOCK_SIZE * ITEMS))\nY = inout float[n] zeros\n"
                "x = in float[n] uniform(0, 1)\na = float 0.5\nn = int n\nBLOCK_SIZE = 256");
}

static void test_matrix(void) {
  assert_starts("#include \"types.h\"\n#ifndef TILE\n#define TILE 16\n#endif\n"
                "__global__ void other(int *p) { *p = 1; }\n"
                "__global__ void flip(real_t *__restrict__ to, const real_t from[], size_t height, size_t width) {\n"
                "  int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;\n"
                "  to[x * height + y] = from[y * width + x];\n}\n",
                "flip",
                "block = TILE, TILE\ngrid = ceil(width / TILE), ceil(height / TILE)\nfits = TILE * TILE <= 1024\n"
                "to = out double[height * width]\nheight = size_t height");
}

static void test_template_and_structs(void) {
  assert_starts(
      "constexpr int RADIUS = 3;\nnamespace a { namespace b {\n"
      "struct View { const float *data; float *sums; int n, pad[2]; __device__ int f() { return n; } };\n"
      "typedef struct { float x, y; } Point;\n__constant__ float taps[2 * RADIUS + 1];\n"
      "template <typename T, int ITEMS = 2, bool FAST = false>\n"
      "__global__ void __launch_bounds__(512) k(unsigned *bins, Point *p, View v, T s, float2, int n) {\n"
      "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
      "  atomicAdd(&bins[i], 1u);\n  p[i].x *= s * taps[0];\n  v.sums[i] = v.data[i];\n}\n}}\n",
      "k",
      "name = a::b::k<T, ITEMS, FAST>\nT = float\nITEMS = 1, 2, 4\nFAST = false, true\nfits = THREADS <= 512\n"
      "bins = inout unsigned[n] zeros\np = inout Point[n]\nv_sums = out float[n]\n"
      "v = View v_data, v_sums, n, 4, 4\ns = T 0.5\nunnamed_5 = float2 0.5, 0.5\npad = int[2]\n"
      "arguments = bins, p, v, s, unnamed_5, n\na::b::taps = in float[2 * 3 + 1] uniform(0, 1)");
}

static void test_sparse(void) {
  assert_starts("#define BLOCK 128\n"
                "__global__ void k(int rows, const int *row_ptr, const int *col_idx, const float *x, float *y) {\n"
                "  int r = blockIdx.x * BLOCK + threadIdx.x;\n  float s = 0;\n"
                "  for (int j = row_ptr[r]; j < row_ptr[r + 1]; j++) s += x[col_idx[j]];\n  y[r] = s;\n}\n",
                NULL, "block = 128\nrow_ptr = in int[rows + 1] iota\ncol_idx = in int[rows] integers(0, rows)");
}

static void test_sizes_in_a_struct(void) {
  assert_starts(
      "constexpr int STEP = UNROLL;\nstruct Image { float *p; int height, width; };\n"
      "__global__ void k(Image m) {\n  const int row = blockIdx.x;\n"
      "  for (int j = threadIdx.x; j < m.width; j += blockDim.x) m.p[row * m.width + j] = FAST ? STEP : 0;\n}\n",
      NULL,
      "grid = height\nm = Image m_p, height, width\nm_p = out float[height * width]\nFAST = 0, 1\nUNROLL = 1, 2, 4");
}

static void test_launch_from_the_index(void) {
  assert_starts("__global__ void k(int *y) {\n  if (SPARE && y) y[blockIdx.x * 256 + threadIdx.x] = threadIdx.x % "
                "LANES == 0;\n}\n",
                NULL, "block = 256\ngrid = ceil(elements / 256)\nSPARE = 0, 1\nLANES = 1, 2, 4");
  assert_starts("constexpr int ROWS = THREADS_Y * TALL, COLUMNS = THREADS_X * WIDE;\n"
                "__global__ void k(float *y, int width, int height) {\n"
                "  y[(blockIdx.y * ROWS + threadIdx.y) * width + blockIdx.x * COLUMNS + threadIdx.x] = 1;\n}\n",
                NULL, "WIDE = 1, 2, 4\ngrid = ceil(width / (THREADS_X * WIDE)), ceil(height / (THREADS_Y * TALL))");
}

static void test_doubts_are_said(void) {
  static const char *const cases[][2] = {
      {"y[(blockIdx.y * TILE + threadIdx.y + BLOCK_ROWS) * n + blockIdx.x * TILE + threadIdx.x] = 1;",
       "*\nblock = TILE, TILE *; WRONG, likely: init cannot tell where BLOCK_ROWS belongs*"},
      {"int t = blockIdx.x * blockDim.x + threadIdx.x; y[t / LANES] = 1;", "*; WRONG, likely: threads share an item*"},
      {"y[(blockIdx.x * blockDim.x + threadIdx.x) / warpSize + threadIdx.y] = 1;",
       "*THREADS_X = 32, 64, 128 *; WRONG*"},
      {"load_matrix_sync(f, x + n, n); helper(y);", "*\ny = inout *init cannot tell*\nx = in *"},
      {"atomicAdd(&(y[n]), sqrtf(x[n]));", "*\ny = inout float[n] zeros*\nx = in *"},
      {"if (x[n]) (y[n])++;", "*\ny = inout float[n] zeros*\nx = in *"},
      {"(*y) = (x[n]) * 2;", "*\ny = out *\nx = in *"},
      {"float *p = &(y[n]); update(1, x[n]);", "*\ny = inout *cannot tell*\nx = inout *cannot tell*"},
      {"\n#define AT(i) y[i]\nAT(1) = y[0] + x[0];", "*\ny = inout *cannot tell*\nx = in *"},
      {"if (y[0] > x[0]) __trap();", "*\n; WRONG: init saw no buffer written*"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Fixture) fixture = fixture_kernel("", "");
    g_autofree char *source = g_strdup_printf("__global__ void k(float *y, float *x, int n) { %s }", cases[i][0]);
    g_autofree char *text = try_start(fixture, source, NULL, NULL);
    if (!g_pattern_match_simple(cases[i][1], text)) g_error("%s does not match: %s", cases[i][1], text);
  }
}

static void test_refusals(void) {
  static const char *const cases[][3] = {
      {"__global__ void declared(int *);", NULL, "defines no __global__"},
      {"__global__ void a(int *p) {}\n__global__ void b() {}", NULL, "name one after the file: a, b"},
      {"__global__ void a(int *p) {}", "c", "no kernel named c; it has a"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Fixture) fixture = fixture_kernel("", "");
    g_autoptr(GError) error = NULL;
    g_assert_null(try_start(fixture, cases[i][0], cases[i][1], &error));
    assert_contains(error->message, cases[i][2]);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/starter/macros", test_macros);
  g_test_add_func("/starter/matrix", test_matrix);
  g_test_add_func("/starter/template_and_structs", test_template_and_structs);
  g_test_add_func("/starter/sparse", test_sparse);
  g_test_add_func("/starter/sizes_in_a_struct", test_sizes_in_a_struct);
  g_test_add_func("/starter/launch_from_the_index", test_launch_from_the_index);
  g_test_add_func("/starter/doubts_are_said", test_doubts_are_said);
  g_test_add_func("/starter/refusals", test_refusals);
  return g_test_run();
}
