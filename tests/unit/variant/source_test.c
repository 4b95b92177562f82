/* Plain sources: their headers, macros, prelude and grouping. */
#include "fixture.h"

#include <string.h>

#include "variant/pieces.h"

#define KERNEL(value) "__global__ void k(float *y) { *y = " value "; }\n"
#define TWO_VALUES "[parameters]\nN = 1, 2\n"

static void test_macros(void) {
  g_autoptr(Fixture) fixture = fixture_kernel(
      KERNEL("N + TWICE + WIDTH") "// BLOCK\n",
      "options = -DWIDTH=W {FAST} --maxrregcount={REGS}\n[parameters]\nN = 1, 2\nBLOCK = 1, 2\nW = 1, 2\n"
      "FAST = \"\", --use_fast_math\n[derived]\nTWICE = 2 * N\nREGS = 32 * N\n");
  g_autoptr(Unit) unit = fixture_unit(fixture, "N=2");
  g_assert_true(g_str_has_prefix(unit->body, "#define N 2\n#define W 1\n#define TWICE 4\n#line 1 \"k.cu\"\n"));
  g_assert_cmpuint(unit->options->len, ==, 2);
  g_assert_cmpstr(unit->options->pdata[1], ==, "--maxrregcount=64");
  g_assert_true(fixture_same_key(fixture, "BLOCK=1", "BLOCK=2"));
  g_assert_false(fixture_same_key(fixture, "W=1", "W=2"));
  g_assert_false(fixture_same_key(fixture, "", "FAST=--use_fast_math"));
  assert_compiles(fixture, "");
}

static void test_pasted_name(void) {
  g_autoptr(Fixture) fixture =
      fixture_kernel("#define OF(axis) SIZE_##axis\n" KERNEL("OF(X)"), "[parameters]\nSIZE_X = 1, 2\nBLOCK = 1, 2\n");
  g_assert_false(fixture_same_key(fixture, "SIZE_X=1", "SIZE_X=2"));
  g_assert_true(fixture_same_key(fixture, "BLOCK=1", "BLOCK=2"));
}

static void test_template_parameter(void) {
  g_autoptr(Fixture) fixture =
      fixture_kernel("namespace demo { template <class T, int N = 2 * M> __global__ void k(T *y) { *y = N + M; } }\n",
                     "name = demo::k<T, N>\n" TWO_VALUES "M = 3\nT = float, unsigned int\n[arguments]\ny = out T[1]\n");
  g_autoptr(Unit) unit = fixture_unit(fixture, "N=2");
  g_assert_cmpstr(unit->names->pdata[0], ==, "demo::k<float, 2>");
  assert_groups(fixture, "N=1,N=2");
}

static void test_own_definition(void) {
  g_autoptr(Fixture) bare =
      fixture_kernel("#ifndef K_CU\n#define K_CU\n#define N 4\n" KERNEL("N") "#endif\n", TWO_VALUES);
  assert_contains(bare->error->message, "k.cu:3: this #define would override the parameter N; wrap it in #ifndef N");

  g_autoptr(Fixture) conditional = fixture_kernel("#if N == 2\n#define N 4\n#endif\n" KERNEL("N"), TWO_VALUES);
  assert_compiles(conditional, "N=1");
  g_autoptr(Binary) binary = fixture_binary(conditional, "N=2");
  assert_contains(binary->log, "k.cu(2)");
  assert_contains(binary->log, "wrap it in #ifndef N");

  g_autoptr(Fixture) defaults =
      fixture_kernel("#ifndef N\n#define N 4\n#endif\n#ifndef kernel_tuner\n#define N 8\n#endif\n"
                     "#define TILE (2 * N)\nstatic_assert(N < 4, \"\");\n" KERNEL("TILE"),
                     TWO_VALUES);
  assert_groups(defaults, "N=1,N=2");
}

static Fixture *nested_headers(const char *line_end) {
  g_autofree char *sweep = fixture_sweep("include = lib\noptions = -Imore --pre-include=first.h\n" TWO_VALUES);
  g_autofree char *once =
      g_strconcat(strlen(line_end) > 1 ? "\xEF\xBB\xBF" : "", "#pragma once", line_end, "enum { a = N };", NULL);
  return fixture_new("s.ini", sweep, "k.cu",
                     "#include \"a/same.h\"\n#include \"b/same.h\"\n#include <third.h>\n#include \"fourth.h\"\n"
                     "#if !__has_include(\"first.h\")\n#error\n#endif\n" KERNEL("a + b + c + d + e"),
                     "a/same.h", once, "b/same.h", "#include \"../a/same.h\"\n#include \"inner/loop.h\"\n",
                     "b/inner/loop.h", "#ifndef LOOP\n#define LOOP\n#include \"../same.h\"\nenum { b = 2 };\n#endif\n",
                     "lib/third.h", "#include <stdint.h>\nenum : uint8_t { c = 3 };", "more/fourth.h",
                     "enum { d = 4 };", "first.h", "enum { e = 5 };", NULL);
}

static void test_headers(void) {
  g_autoptr(Fixture) fixture = nested_headers("\n");
  g_autoptr(Fixture) elsewhere = nested_headers("\r\n");
  assert_groups(fixture, "N=1,N=2");
  g_autoptr(Unit) unit = fixture_unit(fixture, "");
  g_autoptr(Unit) moved = fixture_unit(elsewhere, "");
  g_assert_cmpstr(unit->key, ==, moved->key);
  g_assert_cmpstr(generator_source_digest(fixture->generator), ==, generator_source_digest(elsewhere->generator));

  fixture_write(elsewhere, "more/fourth.h", "enum { d = 6 };", -1);
  fixture_reload(elsewhere);
  g_autoptr(Unit) edited = fixture_unit(elsewhere, "");
  g_assert_cmpstr(unit->key, !=, edited->key);
}

static void test_conditional_header(void) {
  g_autofree char *sweep = fixture_sweep(TWO_VALUES);
  g_autoptr(Fixture) fixture =
      fixture_new("s.ini", sweep, "h.h", "#pragma once\n\n\nenum { h = 1 };\n", "k.cu",
                  "#if N == 1\n#include \"h.h\"\n#endif\nstatic_assert(__LINE__ == 4, \"\");\n#include \"h.h\"\n"
                  "static_assert(__LINE__ == 6, \"\");\n" KERNEL("h + N"),
                  NULL);
  assert_groups(fixture, "N=1,N=2");
}

static void test_computed_include(void) {
  g_autofree char *sweep = fixture_sweep("[parameters]\nIMPL = \"one.h\", \"two.h\"\nN = 1, 2\n");
  g_autoptr(Fixture) fixture =
      fixture_new("s.ini", sweep, "one.h", "enum { h = 1 };", "two.h", "enum { h = N };", "k.cu",
                  "#define QUOTE(x) #x\n#define NAME(x) QUOTE(x)\n#include NAME(IMPL)\n" KERNEL("h"), NULL);
  assert_compiles(fixture, "IMPL=two.h");
  g_autoptr(Unit) before = fixture_unit(fixture, "IMPL=two.h");
  g_assert_null(before->grouped_body);
  fixture_write(fixture, "two.h", "enum { h = 3 };", -1);
  fixture_reload(fixture);
  g_autoptr(Unit) after = fixture_unit(fixture, "IMPL=two.h");
  g_assert_cmpstr(before->key, !=, after->key);
}

static void test_prelude(void) {
  static const char *const cases[][2] = {
      {"#define NDEBUG\n#define OWN 1\n#include <a.h>\n#define _LATE\n", "#define NDEBUG\n#include <a.h>\n"},
      {"#ifndef _K_H\n#define _K_H\n#include \"b.h\"\n#endif\n", "#include \"b.h\"\n"},
      {"#if N > 1\n#elif defined(N)\n#include <a.h>\n#endif\n#if N\n#endif\n",
       "#if 1 > 1\n#elif 1\n#include <a.h>\n#endif\n"},
      {"#ifndef __CUDACC_RTC__\n#include <iostream>\n#endif\n",
       "#ifndef __CUDACC_RTC__\n#include <iostream>\n#endif\n"},
      {"#define OWN 1\n#if OWN\n#include <a.h>\n#endif\n", ""},
      {"#define OWN 1\n#define CUB_X OWN\n#include <a.h>\n", ""},
      {"namespace n {\n#include <a.h>\n}\n", ""},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Fixture) fixture = fixture_kernel(cases[i][0], TWO_VALUES);
    g_autoptr(Unit) unit = fixture_unit(fixture, "");
    g_assert_cmpstr(unit->prelude, ==, cases[i][1]);
    g_assert_cmpint(!unit->grouped_body, ==, !*cases[i][1]);
  }
}

static void test_beside_libraries(void) {
  g_autoptr(Fixture) fixture = fixture_kernel(
      "#include <cooperative_groups.h>\n#include <cub/warp/warp_reduce.cuh>\nnamespace cg = cooperative_groups;\n"
      "extern \"C\" __global__ void k(T *y) {\n  __shared__ cub::WarpReduce<T>::TempStorage storage;\n"
      "  *y = cub::WarpReduce<T>(storage).Sum(y[cg::this_thread_block().thread_rank()] * N * size);\n}\n",
      TWO_VALUES "T = float\nsize = 3\n");
  g_autoptr(Compilation) group = fixture_compile(fixture, "N=1,N=2");
  g_assert_true(group->cubin || group->inseparable);
}

static void test_what_may_be_grouped(void) {
  static const struct {
    const char *source;
    bool grouped;
  } cases[] = {
      {"__device__ int counter;", false},
      {"__device__ __align__(16) float table[4] = {1};", false},
      {"__constant__ float weights[4];", false},
      {"__device__ int next() { static int last = 0; return last++; }", false},
      {"constexpr int id = __COUNTER__;", false},
      {"#undef NULL", false},
      {"#pragma pack(1)", false},
      {"template <class A> __device__ A max(A a, A b) { return a; }", false},
      {"namespace mine { __device__ float3 expf(float3 a); }", false},
      {"#define OVERLOAD(A) __device__ A min(A a, A b);", false},
      {"using cuda::std::abs;", false},
      {"struct S { __device__ float max() const; static constexpr int n = 1; };", true},
      {"static __device__ __forceinline__ float twice(float a) { return max(a, a) * expf(a); }", true},
      {"__device__ float3 operator+(float3 a, float3 b);\n__device__ float dot(float3 a, float3 b);", true},
      {"#define CLAMP(a) min(a, 1)\n#undef CLAMP", true},
      {"using namespace nvcuda;\nnamespace cg = cooperative_groups;\nusing namespace cuda::std;", true},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Fixture) fixture = fixture_kernel(cases[i].source, "");
    g_autoptr(Unit) unit = fixture_unit(fixture, "");
    if (cases[i].grouped != !!unit->grouped_body) g_error("wrongly judged: %s", cases[i].source);
  }
}

static void test_no_macro_carries_over(void) {
  g_autoptr(Fixture) fixture =
      fixture_kernel("#ifndef GIVEN\n#define GIVEN 1\n#endif\n#ifndef OWN\n#define OWN N\n#endif\n"
                     "#if N == 1\n#define FIRST\n#endif\n#ifdef FIRST\n" KERNEL("GIVEN + OWN") "#else\n" KERNEL(
                         "GIVEN - OWN") "#endif\n",
                     "options = -DGIVEN=7\n" TWO_VALUES);
  assert_groups(fixture, "N=1,N=2");

  g_autoptr(Fixture) redefines = fixture_kernel(
      "constexpr int was = GIVEN;\n#undef GIVEN\n#define GIVEN N\n" KERNEL("was"), "options = -DGIVEN=7\n" TWO_VALUES);
  g_autoptr(Compilation) group = fixture_compile(redefines, "N=1,N=2");
  g_assert_true(!group->cubin && !group->inseparable);
}

static void test_usual_includes(void) {
  g_autoptr(Fixture) fixture =
      fixture_kernel("#include <cuda.h>\n#include <cudaTypedefs.h>\n#include <cuda_runtime_api.h>\n"
                     "#include \"device_launch_parameters.h\"\n"
                     "#include <cuda/barrier>\n#include <time.h>\n#include <cublas_v2.h>\n"
                     "static_assert(CUDA_VERSION >= 12000 && sizeof(CUtensorMap) == 128, \"\");\n"
                     "__global__ void k(float *y) { *y = CU_TENSOR_MAP_SWIZZLE_128B; }",
                     "");
  assert_compiles(fixture, "");
}

static void test_curand(void) {
  if (!g_file_test(WARPTUNE_CUDA_INCLUDE "/curand_kernel.h", G_FILE_TEST_EXISTS)) {
    g_test_skip("cuRAND is a package of its own");
    return;
  }
  g_autoptr(Fixture) fixture =
      fixture_kernel("#include <cuda.h>\n#include <curand_kernel.h>\n"
                     "__global__ void k(float *y) { curandState s; curand_init(1, 0, 0, &s); *y = curand(&s); }",
                     "");
  assert_compiles(fixture, "");
}

/* Does the source compile to the machine code of a kernel that stores N? */
static void assert_stores_n(const char *source, const char *sections) {
  g_autoptr(Fixture) plain = fixture_kernel(KERNEL("N"), TWO_VALUES);
  g_autoptr(Fixture) fixture = fixture_kernel(source, sections);
  g_autoptr(Binary) wanted = fixture_binary(plain, "N=2");
  g_autoptr(Binary) got = fixture_binary(fixture, "N=2");
  g_assert_cmpstr(got->log, ==, NULL);
  g_assert_cmpstr(got->code, ==, wanted->code);
}

static void test_ndebug(void) {
  assert_stores_n("#define NDEBUG\n#include <assert.h>\n" KERNEL("N; assert(y[1] > 0)"), TWO_VALUES);
}

static void test_host_code_is_left_out(void) {
  assert_stores_n("#include <iostream>\n#include <vector>\n#include <chrono>\nusing namespace std;\nusing std::cout;\n"
                  "#define REAL float\ntypedef std::vector<float> Floats;\n"
                  "struct Timer { chrono::steady_clock::time_point start; double stop(); };\n"
                  "double Timer::stop() { return 0; }\nstatic float *y, data[N];\nconst char *label = \"}\";\n"
                  "inline REAL k(const Floats &x);\nconstexpr int same(int n) { return n; }\n"
                  "namespace { template <int M> __host__ void run() { k<<<1, M>>>(y); } }\n"
                  "extern \"C\" int main() {\n#define LATE same(N)\n#if N\n  cout << 1;\n#endif\n}\n"
                  "static_assert(__LINE__ == 21, \"\");\n" KERNEL("LATE"),
                  TWO_VALUES);
}

static void test_what_only_the_host_names(void) {
  assert_stores_n(
      "#include <vector>\n#include <filesystem>\nusing namespace std;\nnamespace fs = std::filesystem;\n"
      "struct Csr { vector<int> a; };\ntypedef struct { FILE *f; Csr m; } Log;\ntypedef float Real;\n"
      "template <class T = int> class Pool { vector<T> all; T get() { return all[0]; } };\n"
      "const Real PI = acosf(-1.0f), TAU = 2 * PI;\ntemplate <class T> void run(T *) {}\n"
      "template void run<int>(int *);\ntemplate void run(char *);\ntemplate <> void run<Log>(Log *) {}\n" KERNEL(
          "Real(uint32_t(N))"),
      TWO_VALUES);
  assert_stores_n("#include <cublas_v2.h>\nstruct Context { cublasHandle_t handle; };\n" KERNEL("N"), TWO_VALUES);
}

static void test_what_the_device_reaches(void) {
  static const char *const sources[] = {
      "const int a = N;\nstruct B final { static const int b = a; };\ntypedef B C, *D;\nconst int e = 0, f = C::b;\n",
      ("template <class T, int M> struct S { enum { n = 0 }; };\nstruct Base { enum { n = N }; };\n"
       "template <class U> struct S<U, 1> : Base {};\nconst int f = S<int, 1>::n;\n"),
      "enum Unnamed { f = N };\n",
      "namespace a { const int f = N; }\nnamespace b = a;\nusing namespace b;\n",
      "const int value_2 = 2;\n#define JOIN(n) value_##n\n#define f JOIN(2)\n",
      "struct R;\ntypedef R (*Call)(R);\nconst int f = N * sizeof(Call) / 8;\n",
      "#define WIDE __attribute__((aligned(16)))\ntypedef struct { int n; } V WIDE;\nconst int f = V{N}.n;\n",
      "#if N == 1\nconst int g =\n#else\nconst int f =\n#endif\nN;\n",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
    g_autofree char *source = g_strconcat(sources[i], KERNEL("f") "int main() {}\n", NULL);
    assert_stores_n(source, TWO_VALUES);
  }
  assert_stores_n(
      "const int a = 1, z = 0;\nconst int b = 1;\nconst int c = 1;\nstruct S { enum { n = N }; };\nint main() {}\n"
      "template <class T> " KERNEL("T::n * A * B * C"),
      "name = k<S>\noptions = -DA=a\n" TWO_VALUES "B = b\n[derived]\nC = 'c' if N else 'b'\n");
}

static void test_parameter_in_host_code(void) {
  g_autoptr(Fixture) fixture = fixture_kernel(
      "const int GRID = 4;\n" KERNEL("N") "int main() { const int BLOCK = 256; k<<<GRID, BLOCK, BYTES>>>(0); }\n",
      TWO_VALUES "BLOCK = 1, 2\nGRID = 1\nBYTES = 8\n[derived]\nHALF = BLOCK // 2\n");
  g_autoptr(Unit) unit = fixture_unit(fixture, "");
  g_assert_true(g_str_has_prefix(unit->body, "#define N 1\n#define BYTES 8\n#line"));
  g_assert_true(fixture_same_key(fixture, "BLOCK=1", "BLOCK=2"));
}

static void test_host_code_by_reader(void) {
  g_autoptr(Fixture) fixture = fixture_kernel("WT_KERNEL(k) { *y = 1; }\nint main() {\n  return 0;\n}\n", "");
  g_autofree int *point = fixture_point(fixture, "");
  g_autoptr(Pieces) pieces = variant_pieces(fixture->generator, point, NULL);
  g_assert_true(g_str_has_suffix(pieces->text, "*y = 1; }\n\n"));
  g_autofree char *shown = variant_source(fixture->generator, point, NULL);
  assert_contains(shown, "int main() {\n  return 0;");
}

static void test_nvcc_macros(void) {
  g_autoptr(Fixture) fixture = fixture_kernel(
      "#ifdef __NVCC__\n#include <cuda_fp16.h>\n#endif\n#if __GNUC__ >= 4 && defined(__linux__) && "
      "defined(__CUDACC_RTC__)\n"
      "#define WIDE __attribute__((aligned(16)))\n#endif\n#ifdef __unix__\n#error the option should hold\n#endif\n"
      "struct WIDE V { __half h; };\nstatic_assert(alignof(V) == 16 && sizeof(\"__GNUC__\") == 9, \"\");\n" KERNEL("N"),
      "options = -U__unix__\n" TWO_VALUES);
  assert_groups(fixture, "N=1,N=2");
  g_autofree int *point = fixture_point(fixture, "");
  g_autofree char *shown = variant_source(fixture->generator, point, NULL);
  g_assert_null(strstr(shown, "WT_"));
}

static void test_device_code_is_kept(void) {
  static const char *const sources[] = {
      "#define BOTH __host__ __device__\nBOTH int f() { return N; }\n",
      "#define MAKE(name) __device__ int name()\nMAKE(f) { return N; }\n",
      "__device__ int f();\nint f() { return N; }\n",
      "template <int M> __device__ int g() { return 0; }\ntemplate <> __device__ int g<2>() { return 2; }\n#define f "
      "g<N>\n",
      "template <bool> struct If { typedef int type; };\nIf<N == 2>::type __device__ f() { return N; }\n",
      "const int a(N), b = 0;\nstatic const int c = a + b;\n__device__ int f() { return c; }\n",
      "struct S { int n;\n#ifndef __CUDACC_RTC__\nstd::string name();\n#endif\n};\n__device__ int f() { return S{N}.n; "
      "}\n",
      "#define LOOP for (int i = 0; i < 1; i++) {\nstatic __device__ int f() { int n = 0; LOOP } n = N; return n; }\n",
      "__device__ int f() { int n = 0;\n#if N == 1\nreturn 1; }\n#else\nn = N; return n; }\n#endif\n",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
    g_autofree char *source = g_strconcat(sources[i], KERNEL("f()"), NULL);
    assert_stores_n(source, TWO_VALUES);
  }
  assert_stores_n("on int f() { return N; }\n" KERNEL("f()"), "options = -Don=__device__\n" TWO_VALUES);
  assert_stores_n("int f() { return N; }\n" KERNEL("f()"), "options = -default-device\n" TWO_VALUES);
}

static void test_hints(void) {
  static const char *const cases[][2] = {
      {"#include <opencv2/core.hpp>\n" KERNEL("1"), "k.cu:1 includes <opencv2/core.hpp>"},
      {"\nfloat helper() { return 1; }\n" KERNEL("helper()"), "k.cu:2: helper is host code"},
      {"struct S { int f() { return 1; } };", "#ifndef __CUDACC_RTC__"},
      {"__global__ void ks(float *y) {}", "no kernel named ks2 (did you mean ks?)"},
      {"namespace n { __global__ void ks2(float *y) {} }", "needs its namespaces"},
      {"template <int N> struct S;\n" KERNEL("N"), "N is no macro"},
      {"__global__ void ks2(float *y) { int N = 1; }", "k.cu:1 declares N"},
      {"struct S { FILE *f; };\nint main() {}\n__global__ void ks2(S *y) {}", "#ifndef __CUDACC_RTC__"},
      {"const int N = 32;", "#ifndef N, #define N VALUE"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Fixture) fixture = fixture_kernel(cases[i][0], "name = ks2\n" TWO_VALUES);
    g_autoptr(Binary) binary = fixture_binary(fixture, "");
    g_autofree char *hint = variant_compile_hint(fixture->generator, binary->log);
    assert_contains(hint ? hint : binary->log, cases[i][1]);
    g_assert_null(strstr(binary->log, ARGUMENT_MISMATCH));
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/source/macros", test_macros);
  g_test_add_func("/source/pasted-name", test_pasted_name);
  g_test_add_func("/source/template-parameter", test_template_parameter);
  g_test_add_func("/source/own-definition", test_own_definition);
  g_test_add_func("/source/headers", test_headers);
  g_test_add_func("/source/conditional-header", test_conditional_header);
  g_test_add_func("/source/computed-include", test_computed_include);
  g_test_add_func("/source/prelude", test_prelude);
  g_test_add_func("/source/beside-libraries", test_beside_libraries);
  g_test_add_func("/source/what-may-be-grouped", test_what_may_be_grouped);
  g_test_add_func("/source/no-macro-carries-over", test_no_macro_carries_over);
  g_test_add_func("/source/usual-includes", test_usual_includes);
  g_test_add_func("/source/curand", test_curand);
  g_test_add_func("/source/ndebug", test_ndebug);
  g_test_add_func("/source/host-code-is-left-out", test_host_code_is_left_out);
  g_test_add_func("/source/device-code-is-kept", test_device_code_is_kept);
  g_test_add_func("/source/what-only-the-host-names", test_what_only_the_host_names);
  g_test_add_func("/source/what-the-device-reaches", test_what_the_device_reaches);
  g_test_add_func("/source/parameter-in-host-code", test_parameter_in_host_code);
  g_test_add_func("/source/host-code-by-reader", test_host_code_by_reader);
  g_test_add_func("/source/nvcc-macros", test_nvcc_macros);
  g_test_add_func("/source/hints", test_hints);
  return g_test_run();
}
