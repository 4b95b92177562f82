/* Enumerations that the host and the card's helper kernels share. This file is valid C and CUDA, with no includes. */
#pragma once

typedef enum {
  SCALAR_BOOL,
  SCALAR_INT8,
  SCALAR_UINT8,
  SCALAR_INT16,
  SCALAR_UINT16,
  SCALAR_INT32,
  SCALAR_UINT32,
  SCALAR_INT64,
  SCALAR_UINT64,
  SCALAR_BFLOAT16, /* from here on floating-point, in rising precision */
  SCALAR_HALF,
  SCALAR_FLOAT,
  SCALAR_DOUBLE,
} Scalar;

/* What a buffer holds before a launch. `a` and `b` are the fill's two numbers. */
typedef enum {
  FILL_POISON,      /* outputs and scratch space: a mark by which unwritten positions are known */
  FILL_CONSTANT,    /* a */
  FILL_UNIFORM,     /* a <= x < b, for integers too */
  FILL_INTEGERS,    /* the same rounded down, in floating-point types too */
  FILL_NORMAL,      /* mean a, standard deviation b */
  FILL_IOTA,        /* the element's index */
  FILL_PERMUTATION, /* the indexes, shuffled */
  FILL_FILE,
  FILL_FORMULA, /* an expression in i, the element's index */
} FillKind;
