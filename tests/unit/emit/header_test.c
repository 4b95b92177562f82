/* Headers from made-up runs, tested by compiling and running programs that use them. */
#include "header_fixture.h"

#define STRICT "-Wall -Wextra -Werror -pedantic"

static const char items_sweep[] = "[problem]\nn = 1000\n[parameters]\nITEMS = 1, 2, 4, 8\n"
                                  "[constraints]\nwhole = ITEMS < 8 or n % 7 != 0\n"
                                  "[launch]\nblock = 128\ngrid = ceil(n / (128 * ITEMS))\nshared = 16 * ITEMS\n";

static Run *run_from(const char *name, const char *sections, const Row *rows) {
  g_autofree char *text =
      g_strconcat("[arguments]\nx = out float[1]\nn = int 1\n", sections,
                  strstr(sections, "[kernel]") ? "" : "[kernel]\nname = k\n", "source = k.cu\n", NULL);
  scratch_write("k.cu", "__global__ void k(float *x, int n) { x[0] = ITEMS; }\n");
  g_autofree char *file = g_strconcat(name, ".ini", NULL), *path = scratch_path(file);
  scratch_write(file, text);
  return made_up_run(path, rows);
}

#define RUN(name, sections, ...) run_from(name, sections, (const Row[]){__VA_ARGS__, {0}})

/* Each line of `claims` is an expression that must hold in a C99 program that includes tuned.h twice. */
static void expect(const char *flags, const char *claims) {
  g_autoptr(GString) program = g_string_new("#include <assert.h>\n#include \"tuned.h\"\n#include \"tuned.h\"\n"
                                            "int main(void) {\n");
  g_auto(GStrv) lines = g_strsplit(claims, "\n", -1);
  for (char **line = lines; *line; line++) g_string_append_printf(program, "  assert(%s);\n", *line);
  scratch_write("main.c", g_string_append(program, "}\n")->str);
  g_autofree char *command = g_strdup_printf("cc -std=c99 " STRICT " %s main.c -o main && ./main && "
                                             "c++ -std=c++11 " STRICT " %s -x c++ -fsyntax-only main.c",
                                             flags, flags);
  scratch_shell(command);
}

static void test_nearest_pick_with_its_launch(void) {
  g_autoptr(Run) run = RUN("scale", items_sweep, {"H100", 90, "1000", "BPoo"}, {"H100", 90, "1000000", "Bo=P"},
                           {"H100", 90, "1001", "Boo-"}, {"H100", 90, "999983", "Booo"});
  g_autofree char *text = scratch_header("tuned.h", run, NULL);
  const char *const recorded[] = {"H100 (sm_90), driver 580.1, NVRTC 13.0, cold cache",
                                  run->source_digest,
                                  "2.000x",
                                  "95% interval 1.900 to 2.100",
                                  "ties with ITEMS=4",
                                  "error 1e-07"};
  for (size_t i = 0; i < G_N_ELEMENTS(recorded); i++) g_assert_nonnull(strstr(text, recorded[i]));
  g_assert_null(strstr(text, g_get_tmp_dir()));
  expect("-Dfind=scale_tuned_find", "SCALE_ITEMS == 2\n"
                                    "scale_tuned_variant(SCALE_TUNED_VARIANT, 257).launch[0].grid[0] == 2\n"
                                    "find(\"H100\", 90, 1000).param_ITEMS == 2 && find(\"H100\", 90, 1000).measured\n"
                                    "find(\"H100\", 90, 30000).param_ITEMS == 2 && !find(\"H100\", 90, 3).measured\n"
                                    "find(\"H100\", 90, 40000).param_ITEMS == 8\n"
                                    "find(\"H100\", 90, 40000).launch[0].grid[0] == 40\n"
                                    "find(\"H100\", 90, 40000).launch[0].block[0] == 128\n"
                                    "find(\"H100\", 90, 40000).launch[0].shared_bytes == 128\n"
                                    "find(\"H100\", 90, 700000).param_ITEMS == 2\n" /* 8 breaks the constraint */
                                    "!find(\"H100\", 90, 0).valid && !find(\"H100\", 90, 1LL << 50).valid");
}

static void test_wrong_at_a_ragged_size(void) {
  const Row cases[][3] = {{{"H100", 90, "1024", "BP"}, {"H100", 90, "1021", "Bx"}},
                          {{"H100", 90, "1024", "BP"}, {"H100", 90, "1021", "Sx"}},
                          {{"H100", 90, "1024", "BP"}, {"A100", 80, "1021", "Sx"}}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Run) run = run_from("scale", items_sweep, cases[i]);
    g_free(scratch_header("tuned.h", run, NULL));
    expect("", "SCALE_ITEMS == 1\nscale_tuned_find(\"H100\", 90, 1024).param_ITEMS == 2\n"
               "scale_tuned_find(\"H100\", 90, 1025).param_ITEMS == 1");
  }
}

static void test_baseline_wrong_at_a_ragged_size(void) {
  g_autoptr(Run) run = RUN("scale", items_sweep, {"H100", 90, "1024", "BP"}, {"H100", 90, "1021", "Xo"});
  g_autofree char *text = scratch_header("tuned.h", run, NULL);
  g_assert_nonnull(strstr(text, "Checked at the tuned sizes only"));
  expect("", "scale_tuned_find(\"H100\", 90, 1024).param_ITEMS == 2\n"
             "!scale_tuned_find(\"H100\", 90, 2048).valid");
}

static void test_undecided(void) {
  g_autoptr(Run) run = RUN("scale", items_sweep, {"H100", 90, "1024", "BP"}, {"H100", 90, "1021", "Bo"});
  Result *result = run->results->pdata[0];
  result->decided = false;
  g_autofree char *text = scratch_header("tuned.h", run, NULL);
  g_assert_nonnull(strstr(text, "undecided"));
  expect("", "SCALE_ITEMS == 2 && scale_tuned_find(\"H100\", 90, 1024).param_ITEMS == 2");
  result->speedup_low = 0.99;
  g_free(scratch_header("tuned.h", run, NULL));
  expect("", "SCALE_ITEMS == 1 && scale_tuned_find(\"H100\", 90, 1024).param_ITEMS == 1");
}

static void test_merged_cards(void) {
  g_autoptr(GString) reordered = g_string_new(items_sweep);
  g_string_replace(reordered, "1, 2, 4, 8", "16, 4, 1", 1);
  g_autoptr(Run) hopper = RUN("scale", items_sweep, {"H100", 90, "1000", "BP"}, {"H100", 90, "997", "Bo"});
  g_autoptr(Run) ampere = RUN("scale", reordered->str, {"A100", 80, "1000", "oPB"}, {"A100", 80, "997", "ooB"});
  g_autofree char *once = scratch_header("tuned.h", hopper, NULL), *twice = scratch_header("tuned.h", hopper, hopper),
                  *forth = scratch_header("tuned.h", hopper, ampere);
  hopper->seconds = 99;
  g_autofree char *back = scratch_header("tuned.h", ampere, hopper);
  g_assert_cmpstr(once, ==, twice);
  g_assert_cmpstr(forth, ==, back);
  expect("-Dfind=scale_tuned_find", "SCALE_ITEMS == 2\nfind(\"A100\", 80, 1000).param_ITEMS == 4\n"
                                    "find(\"H200\", 90, 1000).param_ITEMS == 2 && !find(\"H200\", 90, 1000).measured\n"
                                    "find(0, 80, 5).param_ITEMS == 4\nfind(\"B200\", 100, 1000).param_ITEMS == 1");
  expect("-D__CUDA_ARCH__=800", "SCALE_ITEMS == 4");
  expect("-D__CUDA_ARCH_LIST__=800 -DSCALE_TUNED_APPLY", "ITEMS == 4");
  expect("-D__CUDA_ARCH__=750", "SCALE_ITEMS == 1");
  expect("-D__CUDA_ARCH_LIST__=800,900 -D__CUDA_ARCH__=800 -DSCALE_TUNED_ARCH=900 -DSCALE_TUNED_APPLY", "ITEMS == 2");
  scratch_shell("cc -D__CUDA_ARCH_LIST__=800,900 -DSCALE_TUNED_APPLY main.c 2>&1 | grep -q 'several architectures'");
}

static void test_refuses_other_runs(void) {
  g_autoptr(Run) run = RUN("scale", items_sweep, {"H100", 90, "1000", "BP"});
  g_autofree char *before = scratch_header("tuned.h", run, NULL);
  const char *const causes[] = {"sources", "parameters",        "problem values", "kernels",
                                "replay",  "no variant passed", "tune again"};
  for (size_t i = 0; i < G_N_ELEMENTS(causes); i++) {
    g_autoptr(Run) other = record_copy(run);
    Result *result = other->results->pdata[0];
    char *texts[] = {other->source_digest, ((Parameter *)other->parameters->pdata[0])->name,
                     ((Setting *)result->size->pdata[0])->name, ((Recipe *)other->recipes->pdata[0])->interface};
    if (i < G_N_ELEMENTS(texts)) texts[i][0] = 'z';
    if (i == 4) other->replay = true;
    if (i == 5) result->pick = -1;
    if (i == 6) g_ptr_array_set_size(other->recipes, 1);
    g_autoptr(GError) error = NULL;
    g_assert_null(scratch_try_header("tuned.h", other, i == 6 ? NULL : run, &error));
    g_assert_nonnull(strstr(error->message, causes[i]));
  }
  g_autofree char *path = scratch_path("tuned.h"), *after = NULL;
  g_assert_true(g_file_get_contents(path, &after, NULL, NULL));
  g_assert_cmpstr(before, ==, after);
}

static void test_awkward_names_and_values(void) {
  g_autoptr(Run) run = RUN("2d-fft",
                           "[problem]\nt = 8\nmode = 1, 2\nclass = 0.5\n"
                           "[parameters]\nITEMS = 1, 2\nitems = 3\nTUNED_H = 4\nvariant = 0.25\nnew = unsigned int\n"
                           "FAST = --use_fast_math, \"\"\nREGS = 32\n"
                           "[step first]\nname = k\nblock = 4, 2\ngrid = t if mode == 1 else 1\ncluster = 2\n"
                           "[step second]\nname = k\nblock = 32\ngrid = 2 + int(sin(t) * 2)\ncooperative = 1\n"
                           "[kernel]\noptions = {FAST} --maxrregcount={REGS} \"-DA=b c\"\n",
                           {"H100", 90, "8 1 0.5", "BP"}, {"H100", 90, "8 2 0.5", "So"});
  g_free(scratch_header("tuned.h", run, NULL));
  expect("'-Dfind(t,mode)=sweep_2d_fft_tuned_find(0,90,t,mode,0.5)'",
         "SWEEP_2D_FFT_ITEMS == 2 && SWEEP_2D_FFT_items == 3 && SWEEP_2D_FFT_TUNED_PARAMETER_TUNED_H == 4\n"
         "sizeof(SWEEP_2D_FFT_NEW) == sizeof(unsigned) && SWEEP_2D_FFT_FAST + 1 == 1\n"
         "!strcmp(SWEEP_2D_FFT_TUNED_OPTIONS, \"--maxrregcount=32 '-DA=b c'\")\n"
         "find(8, 1).param_variant == 0.25 && !strcmp(find(8, 1).param_new, \"unsigned int\")\n"
         "find(8, 1).launch[0].grid[0] == 8 && find(8, 2).launch[0].grid[0] == 1\n"
         "find(8, 1).launch[0].block[1] == 2 && find(8, 1).launch[0].cluster[0] == 2\n"
         "find(8, 1).launch[1].grid[0] == 3 && find(8, 1).launch[1].cooperative\n"
         "find(8, 2).param_ITEMS == 1 && !find(9, 1).valid");
}

static void test_two_headers_and_a_replay(void) {
  g_autoptr(Run) bare = RUN("bare", "[launch]\nblock = 32\ngrid = 3\n", {"H100", 90, "", "S"});
  g_autoptr(Run) replay = RUN("played", items_sweep, {"A4000", 0, "1000", "BP"});
  replay->replay = true;
  g_ptr_array_set_size(replay->recipes, 0);
  g_free(scratch_header("bare.h", bare, NULL));
  g_autofree char *text = scratch_header("tuned.h", replay, NULL);
  g_assert_nonnull(strstr(text, "This is a replay"));
  expect("-include bare.h", "bare_tuned_find(0, 0).launch[0].grid[0] == 3 && PLAYED_ITEMS == 2\n"
                            "played_tuned_find(\"A4000\", 0, 1000).param_ITEMS == 2\n"
                            "played_tuned_find(\"A100\", 0, 1000).param_ITEMS == 1");
}

static void test_text_stays_text(void) {
  const char *const hostile[] = {"*/ #error out /* \"a\\\n#error out\n?\?/ %s @rows@ \xc3\xa9\xff\\",
                                 "1 // 2",
                                 "a /* b",
                                 "it's",
                                 "?\?=",
                                 "a ## b",
                                 "\"open"};
  for (size_t i = 0; i < G_N_ELEMENTS(hostile); i++) {
    g_autoptr(Run) run = RUN("scale", "[problem]\nm = 3\n[parameters]\nITEMS = one\n[launch]\nblock = 1\ngrid = 1\n",
                             {hostile[i], 90, "3", "S"});
    const Result *result = run->results->pdata[0];
    const Recipe *recipe = run->recipes->pdata[0];
    g_ptr_array_add(recipe->options, NULL);
    char **places[] = {&run->compiler, &result->card->driver,
                       (char **)((Parameter *)run->parameters->pdata[0])->values->pdata,
                       (char **)recipe->options->pdata, &((LaunchRule *)recipe->rules->pdata[0])->kernel};
    for (size_t place = 0; place < G_N_ELEMENTS(places); place++) {
      g_free(*places[place]);
      *places[place] = g_strdup(hostile[i]);
    }
    g_free(scratch_header("tuned.h", run, NULL));
    g_autofree char *claims = g_strdup_printf("sizeof SCALE_ITEMS == %zu\nscale_tuned_find(SCALE_ITEMS, 0, 3).measured",
                                              strlen(hostile[i]) + 1);
    expect("", claims);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/header/nearest-pick-with-its-launch", test_nearest_pick_with_its_launch);
  g_test_add_func("/header/wrong-at-a-ragged-size", test_wrong_at_a_ragged_size);
  g_test_add_func("/header/baseline-wrong-at-a-ragged-size", test_baseline_wrong_at_a_ragged_size);
  g_test_add_func("/header/undecided", test_undecided);
  g_test_add_func("/header/merged-cards", test_merged_cards);
  g_test_add_func("/header/refuses-other-runs", test_refuses_other_runs);
  g_test_add_func("/header/awkward-names-and-values", test_awkward_names_and_values);
  g_test_add_func("/header/two-headers-and-a-replay", test_two_headers_and_a_replay);
  g_test_add_func("/header/text-stays-text", test_text_stays_text);
  return scratch_run_tests();
}
