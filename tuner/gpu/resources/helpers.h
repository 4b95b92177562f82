/* The arguments of the helper kernels. This file is valid C and CUDA. */
#pragma once

#include "model/resources/kinds.h"

typedef unsigned long long Word;

/* One field of a buffer in device memory, as Layout and Strand in model/plan.h describe it. */
typedef struct {
  Word address; /* of element 0, lane 0 */
  Word rows, columns, stride, lane_stride, tile, tile_stride;
  int column_major, lanes;
  Scalar scalar;
} View;

/* A position is an element's index times the lanes, plus the lane. */

/* What a helper found. It starts as zeros. */
typedef struct {
  Word faults;      /* positions that are wrong whatever the tolerance */
  Word inexact;     /* positions beyond the tolerance */
  Word first;       /* the complement of the first position of either kind */
  Word error;       /* the bits of the largest relative error, a double */
  Word written;     /* positions that hold no poison */
  Word skipped;     /* positions that neither side wrote */
  Word checksum;    /* of the wanted bits, which shows when a kernel has written over them */
  double signature; /* on request: a weighted sum of the values */
  double got, want; /* on request: the values at one position */
  int got_unwritten, want_unwritten;
} Tally;

/* Two poisons tell "unwritten" from "written", and show an output that depends on what its buffer held. */
typedef enum { POISON_NAN, POISON_FINITE, POISON_NONE } Poison;

typedef struct {
  View view;
  FillKind kind;
  Poison poison;
  double a, b;
  Word seed;
  View source; /* FILL_FILE and FILL_FORMULA */
  Word tally;  /* 0 to write the values; else the address of a Tally, to count the positions that no longer hold them */
} FillTask;

typedef struct {
  View got, want;
  Poison got_poison, want_poison;
  double scale, tolerance;
  int describe; /* also give the signature, and the values at `position` */
  Word position;
  Word tally;
} CompareTask;

/* Each thread draws one finite, non-zero magnitude that was written, and finds the least. One that finds none gives 0 if
 * it saw a zero, and otherwise -1. */
typedef struct {
  View view;
  Poison poison;
  Word magnitudes; /* the address of a double for each thread's draw, then one for each thread's least */
} SurveyTask;

enum {
  GUARD_BYTE = 0xFB
}; /* repeated, it is a huge number in every type, so reading past a buffer spoils the result */

typedef struct {
  Word before, after, bytes; /* the two zones' addresses, and the size of each */
  Word tally;
} GuardTask;

typedef struct {
  Word address, bytes;
} FlushTask;

typedef struct {
  unsigned words, pattern;
} LitterTask;

typedef struct {
  Word flag; /* the address of an unsigned int in host memory */
  unsigned release;
  Word limit_cycles;
} HoldTask;
