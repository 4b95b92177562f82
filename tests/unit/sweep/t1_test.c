/* T1 files, with Kernel Tuner's conventions. */
#include "fixture.h"

/* JSON is written here with ` for ". */
#define SPACE                                                                                                          \
  "{`ConfigurationSpace`: {`TuningParameters`: ["                                                                      \
  "{`Name`: `block_size_x`, `Values`: `[8] + list(range(32, 64+1, 32))`, `Default`: 32},"                              \
  "{`Name`: `tile`, `Values`: `[2**i for i in range(2)]`, `Default`: [2]},"                                            \
  "{`Name`: `T`, `Values`: `['float', '8']`, `Default`: `half`},"                                                      \
  "{`Name`: `loop_unroll_factor_k`, `Values`: [0, 4]}],"                                                               \
  "`Conditions`: [{`Expression`: `block_size_x * tile <= 64`, `Parameters`: []}]}"
#define KERNEL_WITH(fields) SPACE ", `KernelSpecification`: {`KernelName`: `k`, `KernelFile`: `k.cu`, " fields "}}"
#define OUTPUT "{`Name`: `y`, `Type`: `float`, `MemoryType`: `Vector`, `AccessType`: `WriteOnly`, `Size`: 9}"

static void assert_t1_holds(const char *json, const char *overrides, const char *lines) {
  g_autofree char *text = g_strdelimit(g_strdup(json), "`", '"');
  assert_holds(text, overrides, lines);
}

static void test_space(void) {
  assert_t1_holds(SPACE "}", NULL,
                  "block_size_x: 8 32! 64\ntile: 1 2!\nT: 'float' '8'\nconstexpr loop_unroll_factor_k: 0 4\n"
                  "if block_size_x * tile <= 64\ns.json: KernelSpecification: it is missing");
  assert_t1_holds(SPACE "}", "constraints.small=tile == 1", "block_size_x: 8 32 64\ntile: 1 2");
}

static void test_problem_size(void) {
  assert_t1_holds(
      KERNEL_WITH("`CompilerOptions`: [`-DA=a b`], `GlobalSize`: {`X`: `1`}, `ProblemSize`: [100, 7],"
                  "`GridDivX`: [`block_size_x`, `tile`], `Arguments`: [" OUTPUT ","
                  "{`Name`: `x`, `Type`: `float`, `MemoryType`: `Vector`, `AccessType`: `ReadOnly`,"
                  " `FillType`: `Random`, `Size`: `ProblemSize[0] * ProblemSize[1] + max(tile)`},"
                  "{`Name`: `taps`, `Type`: `int8`, `MemoryType`: `Vector`, `MemType`: `Constant`,"
                  " `FillType`: `Constant`, `FillValue`: 3, `Size`: 5},"
                  "{`Type`: `int32`, `MemoryType`: `Scalar`, `FillValue`: 100}]"),
      "parameters.tile=1, 4",
      "block_size_y = 1\ngrid_size_x = ceil((100) / ((block_size_x) * (tile)))\n"
      "grid_size_y = ceil((7) / ((block_size_y)))\ny: float rows<9> out poison\nx: float rows<704> in normal <0> <1>\n"
      "argument_3: int8_t rows<5> in constant <3>\nsymbol taps: int8_t rows<5> in constant <3>\n"
      "argument_4: int32_t <100>\noption -DA=a b");
}

static void test_global_size(void) {
  assert_t1_holds(
      KERNEL_WITH("`GlobalSize`: {`X`: `64 // tile`}, `LocalSize`: {`Y`: `tile`}, `Arguments`: [" OUTPUT "]"), NULL,
      "grid_size_x = 64 // tile\nblock_size_y = tile");
  assert_t1_holds(KERNEL_WITH("`GlobalSizeType`: `OpenCL`, `GlobalSize`: {`X`: `64`}, `Arguments`: [" OUTPUT "]"), NULL,
                  "grid_size_x = ceil((64) / (block_size_x))");
}

static void test_what_is_missing(void) {
  assert_t1_holds(KERNEL_WITH("`Language`: `OpenCL`"), NULL,
                  "s.json: Language: the kernel is written in OpenCL, and only CUDA can be launched");
  assert_t1_holds(KERNEL_WITH("`Language`: `CUDA`"), NULL, "s.json: GlobalSize: it is missing, and so is ProblemSize");
  assert_t1_holds(KERNEL_WITH("`ProblemSize`: 9"), NULL, "s.json: Arguments: there are none");
  assert_refused("{\n\"a\": 1,\n\"a\": 2}", NULL, "s.json:3: this is not valid JSON: duplicate*");
  assert_refused("{\"results\": []}", NULL, "s.json: ConfigurationSpace: *");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/t1/space", test_space);
  g_test_add_func("/t1/problem_size", test_problem_size);
  g_test_add_func("/t1/global_size", test_global_size);
  g_test_add_func("/t1/what_is_missing", test_what_is_missing);
  return fixture_run();
}
