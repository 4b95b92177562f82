#include "sample_run.h"

#include <math.h>

static const char *const parameter_lines[] = {
    "BLOCK 32 64 128 256 512 1024", "layout aos soa aosoa32", "ITEMS 1 2 4 8",
    "precision double float",       "intrinsics off on",      "TILE_WIDTH 8 16 32",
    "TILE_HEIGHT 8 16 32",          "UNROLL_INNER 1 2 4",     "UNROLL_OUTER 1 2",
    "SHARED_PADDING 0 1",           "VECTOR_WIDTH 1 2 4",     "SHIFT -1 0.5",
    "PREFETCH_DISTANCE 0 2",        "USE_TEXTURE 0 1",        "status 0 1",
};

static const char compiler_log[] = "tile.cu(12): warning #177-D: variable \"spare\" was declared but never referenced\n"
                                   "tile.cu(31): error: static assertion failed with \"the tile is too large\"\n"
                                   "    static_assert(BLOCK * ITEMS <= 4096, \"the tile is too large\");\n"
                                   "    ^\n\n"
                                   "1 error detected in the compilation of \"tile.cu\".\n";

/* Returns how many variants they make. */
static int add_parameters(Run *run, const Sample *sample) {
  int combinations = 1;
  for (int i = 0; i < sample->parameters; i++) {
    g_auto(GStrv) words = g_strsplit(parameter_lines[i], " ", -1);
    Parameter *parameter = record_append(run->parameters, &parameter_schema);
    parameter->name = g_strdup(words[0]);
    for (char **word = words + 1; *word; word++)
      g_ptr_array_add(parameter->values, g_strdup(sample->text && i == 1 && word == words + 1 ? sample->text : *word));
    parameter->numeric = !g_ascii_isalpha(strchr(parameter_lines[i], ' ')[1]);
    parameter->lossy = i == 3 || i == 4;
    combinations *= (int)parameter->values->len;
  }
  return combinations;
}

static void measure(Trial *trial, int size, GRand *random) {
  int point[G_N_ELEMENTS(parameter_lines)] = {0};
  for (guint i = 0; i < trial->point->len; i++) point[i] = trial_point(trial)[i];
  double time_us = 40 * pow(8, size) * (1 + 0.06 * pow(point[0] + 0.5 * point[2] - 3 - size, 2));
  time_us *= (point[1] == 0 ? 1.9 : 1 + 0.004 * point[1]) * (point[3] ? 1 : 1.5) * (point[4] ? 0.8 : 1);
  for (guint i = 5; i < trial->point->len; i++) time_us *= 1 + 0.3 * point[i] / i;
  trial->time_us = trial->screen_us = time_us * g_rand_double_range(random, 1, 1.006);
  trial->fastest_us = trial->time_low_us = trial->time_us * 0.997;
  trial->time_high_us = trial->time_us * 1.003;
  trial->anchor_us = 100;
  trial->spread = 0.004;
  trial->error = point[3] ? (point[4] ? 3e-4 : 2e-7) * (1 + point[2]) : 0;
  trial->registers = 24 + 6 * point[2];
  trial->occupancy = point[0] ? 1 : 0.5;
  trial->launches = 5;
  if (point[0] == 5 && point[2] == 3) trial_fail(trial, STATUS_COMPILE_ERROR, FAULT_NONE, compiler_log);
  if (trial->error > 1e-5 && trial->status == STATUS_OK) {
    trial->status = STATUS_WRONG;
    trial->fault = FAULT_INEXACT;
    trial->message = g_strdup_printf("y[%d] is off by %.2g, beyond the tolerance of 1e-05", point[0], trial->error);
  }
}

static void add_trial(const Run *run, Result *result, int place, int size, GRand *random) {
  Trial *trial = trial_new(NULL, 0);
  trial->identity = g_strdup_printf("%064d", place);
  trial->code = g_strdup(trial->identity);
  trial->work = g_strdup(trial->identity);
  FOR_EACH (const Parameter, parameter, run->parameters) {
    const int index = place % (int)parameter->values->len;
    place /= (int)parameter->values->len;
    g_array_append_val(trial->point, index);
  }
  measure(trial, size, random);
  trial->found_s = 0.4 + 0.01 * result->trials->len;
  g_ptr_array_add(result->trials, trial);
}

static void decide(Result *result) {
  const Trial *pick = result_trial(result, result->pick = result->baseline = 0);
  FOR_EACH (const Trial, trial, result->trials)
    if (trial->status == STATUS_OK && trial->time_us < pick->time_us)
      pick = result_trial(result, result->pick = (int)trial_index);
  FOR_EACH (Trial, trial, result->trials) {
    trial->tie = trial->finalist = trial->status == STATUS_OK && trial->time_us < 1.01 * pick->time_us;
    int differences = 0;
    int parameter = 0;
    for (guint i = 0; i < trial->point->len; i++)
      if (trial_point(trial)[i] != trial_point(pick)[i]) differences++, parameter = (int)i;
    if (differences != 1 || trial->status != STATUS_OK) continue;
    const double ratio = trial->time_us / pick->time_us;
    *(Effect *)record_append(result->effects, &effect_schema) =
        (Effect){parameter, (int)trial_index, ratio, ratio * 0.995, ratio * 1.005};
  }
  result->speedup = result_trial(result, 0)->time_us / pick->time_us;
  result->speedup_low = result->speedup * 0.995;
  result->speedup_high = result->speedup * 1.005;
}

static void add_result(Run *run, const Sample *sample, const Card *card, int size, int combinations) {
  enum { STRIDE = 7919 }; /* a prime, so that the walk meets no variant twice */
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  Result *result = result_new(card);
  g_ptr_array_add(run->results, result);
  *(Setting *)record_append(result->size, &setting_schema) =
      (Setting){g_strdup("n"), g_strdup_printf("%d", 1000 << (3 * size)), true};
  for (int64_t i = 0; i < MIN(sample->variants, combinations); i++)
    add_trial(run, result, (int)(i * STRIDE % combinations), size, random);
  FOR_EACH (Trial, trial, result->trials)
    if (sample->all_fail || (sample->text && trial_index == 3)) /* which has the text for its layout if it has one */
      trial_fail(trial, STATUS_COMPILE_ERROR, FAULT_NONE, sample->text ? sample->text : compiler_log);
  result->strategy = g_strdup(sample->variants < combinations ? "random" : "exhaustive");
  result->valid = combinations;
  result->valid_exact = true;
  result->decided = !sample->undecided;
  result->conditions->floor_us = 2.7;
  result->conditions->tolerance = 1e-5;
  if (!sample->all_fail) decide(result);
}

static void add_card(Run *run, const Sample *sample, int index, int combinations) {
  g_autoptr(Card) card = record_new(&card_schema);
  card->name = sample->text ? g_strdup(sample->text) : g_strdup_printf("Sample card %c", 'A' + index);
  card->arch = 90;
  for (int size = 0; size < sample->sizes; size++) add_result(run, sample, card, size, combinations);
  if (sample->all_fail) return;
  const Result *last = g_ptr_array_index(run->results, run->results->len - 1);
  *(Choice *)record_append(run->choices, &choice_schema) =
      (Choice){record_ref(card), g_array_ref(result_trial(last, last->pick)->point), sample->sizes > 1 ? 0.04 : 0,
               index * sample->sizes};
}

Run *sample_run(const Sample *sample) {
  Run *run = record_new(&run_schema);
  run->name = g_strdup(sample->text ? sample->text : "tile");
  run->sweep_path = g_strdup("my sweeps/tile.ini");
  g_ptr_array_add(run->overrides, g_strdup("kernel.options=-DNAME='x' -O3"));
  run->compiler = g_strdup("NVRTC 13.0");
  run->replay = sample->replay;
  run->margin = 0.01;
  run->confidence = 0.95;
  run->seconds = 3.5;
  const int combinations = add_parameters(run, sample);
  for (int card = 0; card < sample->cards; card++) add_card(run, sample, card, combinations);
  run_add_finding(run, 0, "sample", "%s",
                  sample->text ? sample->text
                               : "These times come from a formula and not from a card, and this sentence about them is "
                                 "long enough to need a second line in a terminal.");
  return run;
}
