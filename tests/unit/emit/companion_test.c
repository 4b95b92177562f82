/* A companion must lay out buffers and pass arguments exactly as the tuner did when it measured the variant. */
#include "header_fixture.h"

#include "model/error.h"
#include "sweep/sweep.h"

#define FOLDER PROJECT_FOLDER "/tests/unit/emit/companion"

enum { MODULUS = 127 }; /* as in main.cu */

/* The first number, the last, and one between. */
static void expect_numbers(GString *out, guint buffer, const Layout *layout) {
  const int64_t count = layout->rows * layout->columns, indexes[] = {0, count * 2 / 3, count - 1};
  int64_t lanes = 0;
  FOR_EACH (const Strand, strand, layout->strands) lanes += strand->lanes;
  g_string_append_printf(out, "  assert(memory[%u].size() == %" G_GINT64_FORMAT ");\n", buffer, layout->bytes);
  for (size_t k = 0; k < G_N_ELEMENTS(indexes); k++) {
    const int64_t i = indexes[k],
                  m = layout->column_major ? i % layout->columns * layout->rows + i / layout->columns : i;
    int64_t number = i * lanes;
    FOR_EACH (const Strand, strand, layout->strands)
      for (int lane = 0; lane < strand->lanes; lane++) {
        const int64_t place = strand->tile ? m / strand->tile * strand->tile_stride + m % strand->tile * strand->stride
                                           : m * strand->stride;
        g_string_append_printf(out, "  assert(float(read_at<%s>(memory[%u].data(), %d)) == %d);\n",
                               scalar_name(strand->scalar), buffer,
                               (int)(strand->offset + place + lane * strand->lane_stride), (int)(number++ % MODULUS));
      }
  }
}

/* Bytes of 0 are passed over, since they may be padding. */
static void expect_operand(GString *out, guint index, const Operand *operand) {
  g_autofree char *start =
      g_strdup_printf(operand->indirect ? "read_at<void *>(arguments[%u], 0)" : "arguments[%u]", index);
  gsize size = 0;
  const guint8 *bytes = g_bytes_get_data(operand->bytes, &size);
  for (gsize at = 0; at < size; at++)
    if (bytes[at])
      g_string_append_printf(out, "    assert(read_at<unsigned char>(%s, %zu) == %d);\n", start, at, bytes[at]);
  FOR_EACH (const Address, address, operand->addresses)
    g_string_append_printf(out, "    assert(read_at<char *>(%s, %d) == memory[%d].data() + %d);\n", start, address->at,
                           address->buffer, (int)address->offset);
}

static void expect_launches(GString *out, int n, const Plan *plan) {
  FOR_EACH (const Launch, launch, plan->launches) {
    g_string_append_printf(out, "  if (config.size_n == %d && step == %u) {\n", n, launch_index);
    g_string_append_printf(out, "    assert(launch->gridDim.x == %d && launch->blockDim.x == %d);\n",
                           g_array_index(launch->grid, int, 0), g_array_index(launch->block, int, 0));
    g_string_append_printf(out, "    assert(launch->dynamicSmemBytes == %d);\n", launch->shared_bytes);
    FOR_EACH (const Operand, operand, launch->operands) expect_operand(out, operand_index, operand);
    g_string_append(out, "  }\n");
  }
}

static void write_expected(const Run *run) {
  g_autoptr(Sweep) sweep = sweep_load(run->sweep_path, NULL, NULL, NULL);
  g_autoptr(Generator) generator = generator_new(sweep, &sweep->program, NULL);
  g_autoptr(GString) buffers = g_string_new("static void check_buffers() {\n");
  g_autoptr(GString) launches =
      g_string_new("static void check_launch(const cudaLaunchConfig_t *launch, void **arguments) {\n");
  FOR_EACH (const Result, result, run->results) {
    const Value n = value_int(g_ascii_strtoll(((const Setting *)result->size->pdata[0])->value, NULL, 10));
    g_autoptr(GError) error = NULL;
    g_autoptr(Plan) plan = variant_plan(generator, trial_point(result_trial(result, result->pick)), &n, &error);
    g_assert_no_error(error);
    g_string_append_printf(buffers, "  run(%d);\n", (int)n.integer);
    FOR_EACH (const Buffer, buffer, plan->buffers) expect_numbers(buffers, buffer_index, buffer->layout);
    expect_launches(launches, (int)n.integer, plan);
  }
  g_autofree char *text = g_strconcat(buffers->str, "}\n", launches->str, "}\n", NULL);
  scratch_write("expected.h", text);
}

static void test_agrees_with_the_plan(void) {
  g_autofree char *nvcc = g_find_program_in_path("nvcc");
  if (!nvcc) {
    g_test_skip("no nvcc");
    return;
  }
  const Row rows[] = {{"H100", 90, "33", "S"},     {"H100", 90, "129", "BP"},    {"H100", 90, "200", "B-P"},
                      {"H100", 90, "257", "B--P"}, {"H100", 90, "301", "B---P"}, {0}};
  g_autoptr(Run) run = made_up_run(FOLDER "/mixed.ini", rows);
  g_free(scratch_header("mixed_tuned.h", run, NULL));
  write_expected(run);
  scratch_shell("nvcc -arch=sm_90 -Werror=all-warnings -Xcompiler=-Wall,-Wextra,-Werror -I. -o main "
                "'" FOLDER "/main.cu' '" FOLDER "/other.cu' "
                "$(sed -n 's/.*__wrap_\\(cuda[A-Za-z]*\\).*/-Xlinker=--wrap=\\1/p' '" FOLDER "/main.cu') && ./main");
}

static void test_spares_other_files(void) {
  g_autoptr(Run) run = made_up_run(FOLDER "/mixed.ini", (const Row[]){{"H100", 90, "33", "S"}, {0}});
  scratch_shell("echo mine >own.cuh && mkfifo pipe.h");
  const char *const names[] = {"own.h", "own.cuh", "pipe.h", "a\"b.h"};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(scratch_try_header(names[i], run, NULL, &error));
    g_assert_error(error, WARPTUNE_ERROR, ERROR_INPUT);
  }
  scratch_shell("grep -qx mine own.cuh && test -p pipe.h && test ! -e own.h");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/companion/agrees-with-the-plan", test_agrees_with_the_plan);
  g_test_add_func("/companion/spares-other-files", test_spares_other_files);
  return scratch_run_tests();
}
