/* What became of one variant at one size on one model of card. */
#pragma once

#include "model/record.h"

typedef enum {
  STATUS_OK,
  STATUS_WRONG,
  STATUS_COMPILE_ERROR,
  STATUS_LAUNCH_ERROR,
  STATUS_CRASH,
  STATUS_TIMEOUT,
} Status;
extern const char *const status_names[];

/* How a wrong variant is wrong. */
typedef enum {
  FAULT_NONE,
  FAULT_INEXACT,     /* only beyond the tolerance, by `error`; such a variant is timed, but never ranked */
  FAULT_MISMATCH,    /* integers differ, or unwritten or non-finite positions do */
  FAULT_OVERRUN,     /* it wrote into a guard zone */
  FAULT_INPUT,       /* it changed an input */
  FAULT_NO_OUTPUT,   /* it wrote nothing */
  FAULT_ACCUMULATES, /* an `out` buffer's result depends on what it held before */
  FAULT_UNSTABLE,    /* it differs from itself, or passed once and failed later */
  FAULT_UNCHECKABLE, /* as a reference, its outputs could not tell a right variant from a wrong one */
} Fault;

/* Flat, so that the store keeps one column a field. A number that is not known is NAN. */
typedef struct {
  GArray *point;  /* of int: for each parameter, an index into its values */
  char *identity; /* a digest of its source, options, launch and data; NULL in a replay */
  char *code;     /* a digest of its machine code; NULL when there is none, and in a replay */
  char *work;     /* a digest of code, launch and data: trials that share it share one measurement. May be NULL. */

  Status status;
  Fault fault;
  char *message; /* why it failed: a sentence, or the compiler's log */
  double error;  /* the largest |got - want| / (|want| + scale) in any output */
  char *output;  /* a wrong variant's fingerprint: equal for variants that agree with each other; or NULL */

  int registers, spill_bytes, stack_bytes, shared_bytes; /* shared: static and dynamic */
  double occupancy;                                      /* 0 to 1 */
  int64_t bytes_moved; /* each input read once and each output written once; 0 when not known */

  /* Screening. */
  double screen_us;  /* a robust mean of its samples */
  double fastest_us; /* the least of them */
  double spread;     /* their standard deviation, in log-time */
  double anchor_us;  /* the baseline's time on the same card at about that moment */
  int launches;
  int epoch;      /* times of one epoch come from one worker, and may be compared raw */
  double found_s; /* seconds into the run */

  /* The verdict. */
  double time_us, time_low_us, time_high_us; /* the best estimate, comparable within a result; bounds may be NAN */
  bool finalist, tie;
} Trial;
DECLARE_RECORD(Trial, trial_schema)

/* A trial of this point with nothing known yet. */
Trial *trial_new(const int *point, int dimensions);
/* Marks it failed, and forgets any part that it had in a verdict. */
void trial_fail(Trial *trial, Status status, Fault fault, const char *message);

/* The least of 1, 2 and 5 times a power of ten that lies above `error`. */
double passing_tolerance(double error);

/* It gave a wrong answer or crashed, which says more of its code than a refusal to compile or launch does. */
static inline bool trial_misbehaved(const Trial *trial) {
  return (trial->status == STATUS_WRONG && trial->fault != FAULT_UNCHECKABLE) || trial->status == STATUS_CRASH;
}

static inline const int *trial_point(const Trial *trial) {
  return (const int *)(const void *)trial->point->data;
}

/* The sweep's order: the first parameter varies slowest. */
int point_compare(const GArray *a, const GArray *b);
/* For hash tables keyed by a point. */
guint point_hash(gconstpointer point);
gboolean point_equal(gconstpointer a, gconstpointer b);
GArray *point_new(const int *indexes, int dimensions);
GArray *point_zeros(guint dimensions);

static inline int *point_indexes(const GArray *point) {
  return (int *)(void *)point->data;
}
