#include "fixture.h"

typedef struct {
  const char *parameter, *declared;
  bool fits;
} Pairing;

static const Pairing pairings[] = {
    {"float *__restrict__", "out float[1]", true},
    {"const volatile float *", "in float4[1] zeros", true},
    {"void *", "out double[1]", true},
    {"char *", "out double[1]", true},
    {"float4 *", "out float[4]", true},
    {"float (*)[4]", "out float[4]", true},
    {"unsigned short *", "out half[1]", true},
    {"unsigned *", "out int[1]", true},
    {"float *", "scratch uint8_t[4]", true},
    {"struct Opaque *", "out int[1]", true},
    {"Pair *", "out Pair[1]", true},
    {"float *", "out Pair[1]", true},
    {"const __grid_constant__ Pair", "Pair 1, 2", true},
    {"Choice", "int 1", true},
    {"size_t", "uint64_t 1", true},
    {"float *", "uint64_t 0", true},
    {"float2", "float2 1, 2", true},
    {"double", "float 1", false},
    {"int", "float 1", false},
    {"float", "int 1", false},
    {"size_t", "int 1", false},
    {"float *", "double 1", false},
    {"size_t", "out float[1]", false},
    {"double *", "out float[1]", false},
    {"float *", "out double[1]", false},
    {"float *", "out half[1]", false},
    {"int *", "out float[1]", false},
    {"float *", "out int[1]", false},
    {"int *", "out int64_t[1]", false},
    {"Triple *", "out Pair[1]", false},
    {"Triple", "Pair 1, 2", false},
};

static void test_types(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(pairings); i++) {
    g_autofree char *source = g_strdup_printf("struct Pair { float a, b; };\nstruct Triple { float a, b, c; };\n"
                                              "enum Choice { one };\nextern \"C\" __global__ void k(float *y, %s) {}",
                                              pairings[i].parameter);
    g_autofree char *sections = g_strconcat(
        "[record Pair]\na = float\nb = float\n[arguments]\ny = out float[1]\np = ", pairings[i].declared, NULL);
    g_autoptr(Fixture) fixture = fixture_kernel(source, sections);
    g_autoptr(Binary) binary = fixture_binary(fixture, "");
    if (pairings[i].fits != !binary->log)
      g_error("%s for %s: %s", pairings[i].declared, pairings[i].parameter, binary->log);
    if (pairings[i].fits) continue;
    assert_contains(binary->log, ARGUMENT_MISMATCH);
    assert_contains(binary->log, "s.ini:9: p is declared as");
  }
}

static void test_count(void) {
  static const char *const cases[][2] = {{"__global__ void k() {}", "1 declared, but k takes fewer"},
                                         {"__global__ void k(float *y, int n) {}", "1 declared, but k takes more"}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Fixture) fixture = fixture_kernel(cases[i][0], "");
    g_autoptr(Binary) binary = fixture_binary(fixture, "");
    assert_contains(binary->log, cases[i][1]);
  }
}

static void test_oldest_standard(void) {
  g_autoptr(Fixture) fixture = fixture_kernel("__global__ void k(float *y) {}", "options = -std=c++11\n");
  assert_compiles(fixture, "");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/assertions/types", test_types);
  g_test_add_func("/assertions/count", test_count);
  g_test_add_func("/assertions/oldest-standard", test_oldest_standard);
  return g_test_run();
}
