/* A first sweep while it is being guessed. Every string is interned. */
#pragma once

#include "variant/outline.h"

/* The blanks of resources/starter.ini. */
typedef enum {
  BLANK_NOTES,
  BLANK_KERNEL,
  BLANK_PROBLEM,
  BLANK_PARAMETERS,
  BLANK_CONSTRAINTS,
  BLANK_LAUNCH,
  BLANK_ARGUMENTS,
  BLANK_RECORDS,
  BLANK_SYMBOLS,
  BLANK_BASELINE,
  BLANK_COUNT,
} Blank;

typedef struct {
  const Outline *outline;
  const Kernel *kernel;
  GString *blanks[BLANK_COUNT];
  GPtrArray *parameters; /* names */
  GPtrArray *sizes;      /* the names of the problem's values */
  const char *elements;  /* a buffer's length */
} Draft;

/* Adds `key = value ; note` to a blank. `note` may be NULL. */
void draft_line(Draft *draft, Blank blank, const char *key, const char *value, const char *note);
void draft_note(Draft *draft, const char *line);
/* Whether `pattern` is found in `name`, in any letter case. */
bool name_suggests(const char *name, const char *pattern);
/* The first of `names` in which `pattern` is found, or NULL. */
const char *find_suggestive(const GPtrArray *names, const char *pattern);
bool draft_has_parameter(const Draft *draft, const char *name);
/* The span as a sweep's expression, with macros and constants written out; NULL when it holds anything else. */
const char *draft_expression(const Draft *draft, Span span);

/* Names of a block's threads along x, and of a square block's side. */
#define BLOCK_NAME "^(block|threads?|n_?threads|num_threads|tpb|bs|bdim)(_?(size|dim|per_block|threads))?_?"
#define TILE_NAME "^tile(_?(size|dim|width))?$"

/* In this order. */
void guess_parameters(Draft *draft);
void guess_launch(Draft *draft);
void guess_arguments(Draft *draft);

/* `baseline` is the value that the source has today, or NULL. */
void draft_parameter(Draft *draft, const char *name, const char *values, const char *baseline, const char *note);
/* How many of x, y and z the kernel reads from threadIdx or blockIdx. */
int kernel_dimensions(const Kernel *kernel, const char *index);
/* Follows typedefs and macros to an element type, a parameter or a struct; NULL when it is none of these. */
const char *draft_type(const Draft *draft, const char *type);
bool type_is_integer(const char *type);
