/* What users' kernels do. One whose name holds "scripted" takes its script from its arguments, as scripted.cu declares
 * them. Any other writes ones to its outputs, in a time that depends on its code and block. */
#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "standin.h"

enum { Y, X, N, MODE, TIME_US, NOISE, ERROR }; /* the arguments */

/* scripted.py lists these in the same order. */
typedef enum {
  RIGHT,
  HALF,
  NOT_A_NUMBER,
  OVERRUN,
  CRASH,
  HANG,
  SPOIL_INPUT,
  NOTHING,
  BORDER,
  ACCUMULATE,
  JITTER,
  RACE,
  WHOLE_BLOCKS,
  REFUSE,
  DIE,
  UNDERRUN
} Mode;

enum { MARKER = 0x5AFE, LAUNCH_COST_US = 4, RACE_PERIOD = 5, BLOCK = 128 };

static double uniform(void) {
  static unsigned short state[3] = {1, 2, 3};
  return erand48(state);
}

static double normal(void) {
  return sqrt(-2 * log(1 - uniform())) * cos(2 * M_PI * uniform());
}

/* scripted.cu puts the constant 0x5AFE0000 + CODE in an instruction, which shows whose machine code was launched. */
static int find_marker(CUfunction function) {
  for (size_t at = 0; at + 4 <= function->code_bytes; at += 4)
    if ((function->code[at + 3] << 8 | function->code[at + 2]) == MARKER)
      return function->code[at + 1] << 8 | function->code[at];
  return -1;
}

static const Field *field_of(void *operand) {
  for (int i = 0; field_at(i); i++)
    if (field_at(i)->view.address == *(const CUdeviceptr *)operand) return field_at(i);
  abort();
}

static size_t heap_bytes(void) {
  size_t (*sanitizers_count)(void) = NULL;
  *(void **)&sanitizers_count = dlsym(RTLD_DEFAULT, "__sanitizer_get_current_allocated_bytes");
  return sanitizers_count ? sanitizers_count() : mallinfo2().uordblks;
}

static void log_launch(int marker, double time_us, CUdeviceptr address) {
  FILE *log = getenv("STANDIN_LOG") ? fopen(getenv("STANDIN_LOG"), "ae") : NULL;
  if (!log) return;
  fprintf(log, "%d %d %d %d %g %llu %zu %d %zu\n", standin.serial, getpid(), standin.held, marker, time_us, address,
          standin.allocated_bytes, standin.modules, heap_bytes());
  fclose(log);
}

static bool card_breaks(bool launching) {
  static long launches;
  char *rest = getenv("STANDIN_BREAK");
  if (!rest || strtol(rest, &rest, 10) != standin.serial) return false;
  char marker[4096];
  snprintf(marker, sizeof marker, "%s.broken", getenv("STANDIN_LOG"));
  if (launching && ++launches > strtol(rest + 1, NULL, 10)) close(creat(marker, 0600));
  return access(marker, F_OK) == 0;
}

bool script_card_is_broken(void) {
  return card_breaks(false);
}

static void write_outputs(void **operands, Mode mode) {
  static int races;
  const Field *y = field_of(operands[Y]);
  const Field *x = field_of(operands[X]);
  const Word n = (Word)(*(const int *)operands[N]);
  const double error = *(const float *)operands[ERROR];
  const Word end = mode == HALF ? n / 2 : mode == WHOLE_BLOCKS ? n / BLOCK * BLOCK : n - (mode == BORDER);
  for (Word i = mode == BORDER; i < end && mode != NOTHING; i++)
    field_write(y, i,
                2 * field_read(x, i) * (1 + error * (mode == JITTER ? uniform() : 1)) +
                    (mode == ACCUMULATE ? field_read(y, i) : 0));
  if (mode == NOT_A_NUMBER) field_write(y, n - 1, NAN);
  if (mode == OVERRUN) field_write(y, n + 8, 1);
  if (mode == UNDERRUN) *(char *)(y->view.address - 1) = 0;
  if (mode == SPOIL_INPUT) field_write(x, n - 1, 5);
  if (mode == RACE && !standin.held && ++races % RACE_PERIOD == 0) field_write(y, 0, -1);
}

static double act_unscripted(CUfunction function, const CUlaunchConfig *shape) {
  bool wrote = false;
  for (int i = 0; field_at(i); i++) {
    const Field *field = field_at(i);
    for (Word k = 0; field->is_output && k < field->view.rows * field->view.columns; k++) field_write(field, k, 1);
    wrote |= field->is_output && field->view.address;
  }
  if (!wrote && field_at(0)) field_write(field_at(0), 0, 12345); /* the first buffer is taken to be inout */
  unsigned hash = shape->blockDimX;
  for (size_t at = 0; at < function->code_bytes; at++) hash = hash * 31 + function->code[at];
  return 20 + hash % 41;
}

static void apply_change(float time_us, Mode *mode, double *slowness) {
  char *rest = getenv("STANDIN_CHANGE");
  if (!rest || strtof(rest, &rest) != time_us) return;
  *mode = (Mode)strtol(rest + 1, &rest, 10);
  *slowness *= strtod(rest + 1, NULL);
}

CUresult script_run(CUfunction function, const CUlaunchConfig *shape, void **operands) {
  const bool scripted = strstr(function->name, "scripted");
  Mode mode = scripted ? *(const int *)operands[MODE] : RIGHT;
  double slowness = standin.slowness;
  if (scripted) apply_change(*(const float *)operands[TIME_US], &mode, &slowness);
  if (mode == REFUSE) return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
  if (scripted) write_outputs(operands, mode);
  const double time_us = scripted ? *(const float *)operands[TIME_US] : act_unscripted(function, shape);
  const double noise = scripted ? *(const float *)operands[NOISE] : 0.002;
  log_launch(find_marker(function), time_us, scripted ? *(const CUdeviceptr *)operands[Y] : 0);

  if (mode == DIE) raise(SIGKILL);
  if (mode == CRASH || card_breaks(true)) standin.fault = CUDA_ERROR_ILLEGAL_ADDRESS;
  standin.hung = mode == HANG;
  standin.clock_us += time_us * slowness * exp(noise * normal()) + (standin.held ? 0 : LAUNCH_COST_US);
  if (getenv("STANDIN_SLEEP")) standin.owed_us += time_us * slowness;
  return CUDA_SUCCESS;
}
