/* A sweep as read from its file: what to compile, vary, launch and check. sweep/ builds and frees it.
 *
 * Expressions are evaluated in an environment of sweep_slots() values: the parameters in order, then the problem's
 * values, then `i`. The card's limits and [derived] names are folded into expressions as they are parsed.
 * A variant is a point: for each parameter, an index into its values. */
#pragma once

#include "model/plan.h"

struct Expr;
struct Value;

typedef enum {
  AXIS_MACRO, /* from [parameters], or from [problem] */
  AXIS_LAYOUT,
  AXIS_ORDER,
  AXIS_PASSING,
  AXIS_RESTRICT,
  AXIS_PRECISION,
  AXIS_INTRINSICS,
} AxisKind;

/* A name with the values that it takes. */
typedef struct {
  char *name;   /* "BLOCK", "layout", or "layout_p" for buffer p alone */
  char *origin; /* "file:line" */
  AxisKind kind;
  char *buffer; /* the one buffer that a layout or order applies to; NULL for all that have none of their own */
  int count;
  struct Value *values;
  char **texts;      /* each value as it is written into source: 128, 0.5, float; ends in NULL */
  int baseline;      /* an index into the values; -1 when [baseline] leaves it open */
  bool is_constexpr; /* written as `constexpr int NAME = V;` and not as a macro: a T1 file's loop_unroll_factor_* */
} Axis;

/* A constraint, or a [derived] value. */
typedef struct {
  char *name;
  struct Expr *expr;
} Formula;

typedef struct {
  char *name;
  char *type; /* an element type, `real`, the name of a parameter whose values are types, or `pointer` */
  int count;  /* 3 for `real[3]`; 0 when it is no array */
} Member;

/* A [record NAME] section. */
typedef struct {
  char *name, *origin;
  GPtrArray *members; /* of Member */
} Structure;

/* A line of [arguments] or [symbols]. */
typedef struct {
  char *name, *origin;
  char *type;                 /* as a Member's but never `pointer`, or a record's name */
  const Structure *structure; /* that record, or NULL */
  bool is_symbol;             /* a __constant__ or __device__ variable of this name */
  bool is_buffer;

  /* Buffers. */
  Role role;
  struct Expr *rows, *columns; /* `columns` is NULL in one dimension */
  FillKind fill;
  struct Expr *fill_a, *fill_b; /* as FillKind says; FILL_FORMULA's expression is `fill_a` */
  char *fill_path;              /* FILL_FILE; absolute */
  char *expected_path;          /* from [check]; absolute, or NULL */
  double tolerance;             /* its own, else [check]'s, else NAN */

  /* Values: one expression for each lane of each member, in order. That of a `pointer` gives a buffer's name. */
  GPtrArray *values; /* of struct Expr */
} Argument;

/* One kernel launch. A dimension that is not given is NULL. */
typedef struct {
  char *origin;
  char *kernel; /* as written: demo::scale<float, ITEMS> */
  struct Expr *block[3], *grid[3], *cluster[3], *shared, *cooperative;
  GPtrArray *arguments; /* of Argument, borrowed from the sweep, in the kernel's order */
} Step;

/* Source with the launches that are timed as one. */
typedef struct {
  char *source_path; /* absolute; NULL when a T1 file describes only a space */
  GPtrArray *steps;  /* of Step */
} Program;

typedef struct {
  char *path; /* as the user gave it */
  char *name; /* the file's name without its extension */

  Program program;
  Program *reference;  /* [reference], or NULL; it is compiled with the baseline's parameters */
  GPtrArray *options;  /* of char *, one NVRTC option each. {NAME} stands for a parameter's or derived value's text,
                          and an option that comes to nothing is dropped. */
  GPtrArray *includes; /* of char *, absolute folders */
  char *arch;          /* "sm_90a", or NULL for the card's own */
  char *cannot_launch; /* what a T1 file lacks for a launch, as a message; NULL when nothing */

  GPtrArray *parameters;  /* of Axis, in the file's order */
  GPtrArray *problem;     /* of Axis */
  GPtrArray *derived;     /* of Formula; those that use no problem value are macros too */
  GPtrArray *constraints; /* of Formula */
  GPtrArray *structures;  /* of Structure */
  GPtrArray *arguments;   /* of Argument, symbols included */
  bool baseline_stated;

  Timing timing;
} Sweep;

static inline int sweep_slots(const Sweep *sweep) {
  return (int)(sweep->parameters->len + sweep->problem->len) + 1;
}
