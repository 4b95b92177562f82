#include "fixture.h"

#include <string.h>

#define RECORD "[record P]\nflag = char\nx = real\nv = real[3]\nw = float4[2]\n"
#define BUFFERS "[arguments]\nout = inout P[5, 70] zeros\nin = in P[350] zeros\nscale = real 2\nn = int 350\n"

static void test_every_axis_compiles(void) {
  g_autoptr(Fixture) fixture = fixture_kernel(
      "WT_KERNEL(k) {\n  const int i = threadIdx.x;\n  P q = in[i];\n  q.v[1] = wt::exp(in[i].v[n]) * scale;\n"
      "  out(0, i) = q;\n  out(1, i) = in[i];\n  out(2, i) = out(3, i);\n  out(4, i).w[n].y += out.columns;\n}\n",
      RECORD "[generate]\nlayout = aos, soa, aosoa32\nlayout_in = aos, soa, aosoa8\norder = row, column\n"
             "passing = scalars, struct, pointer\nrestrict = off, on\nprecision = double, float, half, bfloat16\n"
             "intrinsics = off, on\n" BUFFERS);
  assert_groups(fixture,
                "layout=soa layout_in=aosoa8 passing=struct restrict=on,layout=aosoa32 layout_in=soa order=column,"
                "layout_in=soa passing=pointer precision=float intrinsics=on,layout=soa layout_in=soa");
  assert_compiles(fixture, "precision=half layout=soa");
  assert_compiles(fixture, "precision=bfloat16 layout=aosoa32");
}

/* The compiler's own layout of the generated structs must be the plan's. */
static void test_layouts_agree(void) {
  g_autoptr(Fixture) fixture =
      fixture_kernel("WT_KERNEL(k) {}", RECORD "[generate]\nlayout_in = aosoa8\npassing = struct\n" BUFFERS);
  g_autoptr(Plan) plan = fixture_plan(fixture, "");
  g_autoptr(GString) source = g_string_new("#include <stddef.h>\nWT_KERNEL(k) {}\n");
  FOR_EACH (const Buffer, buffer, plan->buffers)
    FOR_EACH (const Strand, strand, buffer->layout->strands) {
      const char *type = strand->tile ? "PTile8" : "P";
      g_string_append_printf(source, "static_assert(sizeof(%s) == %d && offsetof(%s, %s) == %d, \"\");\n", type,
                             (int)(strand->tile ? strand->tile_stride : strand->stride), type, strand->name,
                             (int)strand->offset);
      if (g_str_equal(strand->name, "v"))
        g_string_append_printf(source, "static_assert(sizeof(%s::v[0]) == %d, \"\");\n", type,
                               (int)strand->lane_stride);
    }
  const Operand *operand = ((const Launch *)plan->launches->pdata[0])->operands->pdata[0];
  g_string_append_printf(source,
                         "static_assert(sizeof(k_arguments) == %zu && offsetof(k_arguments, in_tiles) == %d, \"\");\n",
                         g_bytes_get_size(operand->bytes), ((const Address *)operand->addresses->pdata[1])->at);
  fixture_write(fixture, "k.cu", source->str, -1);
  fixture_reload(fixture);
  assert_compiles(fixture, "");
}

static Fixture *with_statement(const char *statement, const char *layouts) {
  g_autofree char *source = g_strdup_printf("WT_KERNEL(k) {\n  %s\n}", statement);
  g_autofree char *sections =
      g_strdup_printf("[record B]\nx = real\n[generate]\nlayout = %s\n[arguments]\np = inout B[4]\n", layouts);
  return fixture_kernel(source, sections);
}

static void test_copies_mean_the_same_in_every_layout(void) {
  static const char *const refused[] = {"auto b = p[0];", "const auto b{p[p[0].x > 0]};", "auto &b = p[0];",
                                        "B &b = p[0];"};
  for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
    g_autoptr(Fixture) varied = with_statement(refused[i], "aos, soa");
    assert_contains(varied->error->message, "k.cu:2: ");
    assert_contains(varied->error->message, "write `B b` for a copy");
    g_autoptr(Fixture) fixed = with_statement(refused[i], "aos");
    g_assert_no_error(fixed->error);
  }
  g_autoptr(Fixture) sound = with_statement("B b = p[0]; auto &&c = p[1]; auto x = p[2].x; c.x = b.x + x;", "aos, soa");
  assert_compiles(sound, "layout=aos");
  assert_compiles(sound, "layout=soa");
}

static void test_own_struct(void) {
  g_autoptr(Fixture) fixture = with_statement("}\nstruct B { float x; };\nnamespace {", "aos");
  g_autoptr(Binary) binary = fixture_binary(fixture, "");
  g_autofree char *hint = variant_compile_hint(fixture->generator, binary->log);
  assert_contains(hint, "k.cu:3 defines B, which a template gets from [record B]");
}

static void test_soa_operands(void) {
  g_autoptr(Fixture) fixture =
      fixture_kernel("WT_KERNEL(k) {}", RECORD "[generate]\nlayout = soa\n[arguments]\np = out P[350]\n");
  g_autoptr(Plan) plan = fixture_plan(fixture, "");
  const Layout *layout = ((const Buffer *)plan->buffers->pdata[0])->layout;
  const GPtrArray *operands = ((const Launch *)plan->launches->pdata[0])->operands;
  const Strand *const *strands = (const Strand *const *)layout->strands->pdata;
  for (int member = 0; member < 4; member++) {
    const Address *address = ((const Operand *)operands->pdata[member])->addresses->pdata[0];
    g_assert_cmpint(address->offset, ==, strands[member]->offset);
    g_assert_cmpint(address->offset % 128, ==, 0);
  }
  const int64_t pitch = *(const int64_t *)g_bytes_get_data(((const Operand *)operands->pdata[4])->bytes, NULL);
  g_assert_cmpint(pitch, ==, 384);
  g_assert_cmpint(strands[2]->lane_stride, ==, pitch * 4);
  g_assert_cmpint(strands[4]->offset - strands[3]->offset, ==, pitch * 16);
  g_assert_cmpint(layout->bytes, ==, pitch * (1 + 4 + 12 + 32));
}

/* Where the code differs, the compiler has worked out the same addresses in another order. */
static void test_handwritten_twins(void) {
  static const struct {
    const char *name;
    bool same_code;
  } twins[] = {{"multiply_struct", true}, {"row_update_column", true}, {"transcendental_fast", true},
               {"triangles_aos", true},   {"triangles_soa", false},    {"triangles_aosoa", false}};
  for (size_t i = 0; i < G_N_ELEMENTS(twins); i++) {
    g_autofree char *path = g_strdup_printf("tests/gpu/handwritten/%s.ini", twins[i].name), *text = NULL;
    g_autoptr(Fixture) handwritten = fixture_shipped(path);
    g_assert_true(g_file_get_contents(handwritten->sweep->path, &text, NULL, NULL));
    *strchr(text, '\n') = '\0';
    g_auto(GStrv) twin = g_strsplit(text + strlen("; Twin of: "), " ", 2);
    g_autofree char *sweep = g_strconcat("configs/", twin[0], NULL);
    g_autoptr(Fixture) generated = fixture_shipped(sweep);
    g_autoptr(Binary) ours = fixture_binary(generated, twin[1]);
    g_autoptr(Binary) theirs = fixture_binary(handwritten, "");
    g_assert_cmpstr(theirs->log, ==, NULL);
    g_assert_cmpint(ours->registers, <=, theirs->registers);
    if (twins[i].same_code) g_assert_cmpstr(ours->code, ==, theirs->code);
  }
}

static void test_functions(void) {
  g_autoptr(Fixture) fixture = fixture_kernel("WT_KERNEL(k) {\n  real s, c, x = y[0];\n  wt::sincos(x, &s, &c);\n  "
                                              "y[0] = wt::exp(s) + wt::exp10(c) + wt::log(x) + "
                                              "wt::log2(x) + wt::log10(x) + wt::pow(x, s) + wt::sin(x) + wt::cos(x) + "
                                              "wt::tan(x) + wt::divide(x, c) + wt::sqrt(x) + "
                                              "wt::rsqrt(x) + pair.x;\n}\n",
                                              "[generate]\nprecision = double, float, half\nintrinsics = off, "
                                              "on\n[arguments]\ny = out real[1]\npair = real2 1, 2\n");
  g_assert_true(fixture_same_key(fixture, "intrinsics=off", "intrinsics=on"));
  g_autoptr(Binary) precise = fixture_binary(fixture, "precision=float");
  g_autoptr(Binary) fast = fixture_binary(fixture, "precision=float intrinsics=on");
  g_assert_cmpstr(precise->log, ==, fast->log);
  g_assert_cmpstr(precise->code, !=, fast->code);
  assert_compiles(fixture, "");
  assert_compiles(fixture, "precision=half intrinsics=on");
}

static void test_idle_axes(void) {
  g_autoptr(Fixture) fixture = fixture_kernel(
      "WT_KERNEL(k) { y[0] = 1; }\nWT_KERNEL(other) { z[0] = 1; }\nstatic_assert(__LINE__ == 3, \"\");\n",
      "[generate]\nlayout = aos, soa\norder = row, column\nprecision = double, half\nintrinsics = off, on\nrestrict = "
      "off, on\n");
  g_assert_true(fixture_same_key(fixture, "", "layout=soa order=column precision=half intrinsics=on"));
  g_assert_false(fixture_same_key(fixture, "", "restrict=on"));
  assert_compiles(fixture, "");
}

static void test_record_with_pointer(void) {
  g_autoptr(Fixture) fixture = fixture_kernel(
      "WT_KERNEL(k) { y[0] = view.data[view.n].x; }\n",
      "[record View]\nn = int\ndata = pointer\n[record P]\nx = float\nv = float\n[generate]\nlayout = soa\n"
      "[launch]\nblock = 1\ngrid = 1\narguments = y, view\n[arguments]\ny = out float[1]\np = in P[4] zeros\nview = "
      "View 1, p\n");
  assert_compiles(fixture, "");
  g_autoptr(Plan) plan = fixture_plan(fixture, "");
  g_assert_cmpint(((Buffer *)plan->buffers->pdata[1])->layout->bytes, ==, 32);
}

static void test_mistakes(void) {
  g_autoptr(Fixture) plain = fixture_kernel("__global__ void k(float *y) {}", "[generate]\nrestrict = off, on\n");
  assert_contains(plain->error->message, "has no WT_KERNEL");
  g_autoptr(Fixture) bodiless = fixture_kernel("\nWT_KERNEL(k);", "");
  g_assert_null(fixture_plan(bodiless, ""));
  assert_contains(bodiless->error->message, "k.cu:2: expected WT_KERNEL(name) {");
}

static void test_shipped_sweeps(void) {
  static const char *const cases[][2] = {
      {"triangles", "layout=aos,layout=soa restrict=on"},
      {"triangles_inverse", "layout=aos,layout=soa,layout=aosoa32"},
      {"multiply", "passing=struct,passing=pointer restrict=on"},
      {"overlap", "order=row,order=column STRIDE=16 PADDING=1 BLOCK=512"},
      {"transcendental", "precision=float,precision=float intrinsics=on"},
      {"row_update", "MAPPING=row_a_block,precision=float MAPPING=element_a_thread"},
      {"reduction", "SHUFFLE=0,SHUFFLE=1 UNROLL=4"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = g_strdup_printf("configs/%s.ini", cases[i][0]);
    g_autoptr(Fixture) fixture = fixture_shipped(path);
    assert_groups(fixture, cases[i][1]);
    g_autoptr(Plan) plan = fixture_plan(fixture, "");
    g_assert_null(plan->refusal);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/template/every-axis-compiles", test_every_axis_compiles);
  g_test_add_func("/template/layouts-agree", test_layouts_agree);
  g_test_add_func("/template/soa-operands", test_soa_operands);
  g_test_add_func("/template/handwritten-twins", test_handwritten_twins);
  g_test_add_func("/template/functions", test_functions);
  g_test_add_func("/template/idle-axes", test_idle_axes);
  g_test_add_func("/template/record-with-pointer", test_record_with_pointer);
  g_test_add_func("/template/mistakes", test_mistakes);
  g_test_add_func("/template/shipped-sweeps", test_shipped_sweeps);
  g_test_add_func("/template/copies", test_copies_mean_the_same_in_every_layout);
  g_test_add_func("/template/own-struct", test_own_struct);
  return g_test_run();
}
