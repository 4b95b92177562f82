/* All that a header needs to build and launch one variant, so that headers come from the store alone.
 * Expressions are in the sweep's language, with the parameters folded in: their only names are problem values. */
#pragma once

#include "model/card.h"

/* One kernel launch. */
typedef struct {
  char *kernel;                      /* with its parameters substituted */
  GPtrArray *grid, *block, *cluster; /* of char *: up to three expressions each */
  char *shared, *cooperative;        /* expressions, or NULL */
} Shape;
DECLARE_RECORD(Shape, shape_schema)

/* A template's variant as CUDA source. */
typedef struct {
  char *records;  /* the user's plain records */
  char *code;     /* the variant, with its own bytes_, pack_, unpack_ and launch functions; fit for a namespace */
  char *dispatch; /* the functions that users call; in each, @forward CALL@ stands for CALL in the chosen variant */
} Companion;
DECLARE_RECORD(Companion, companion_schema)

typedef struct {
  Card *card;
  GArray *point;
  char *interface;        /* a digest of the kernels' names and arguments: the same for every variant of a sweep */
  char *arch;             /* "sm_90a" when the sweep asks for one; otherwise NULL */
  GPtrArray *options;     /* of char *, for the compiler */
  char *prelude;          /* the toolkit's includes, which must come before the macros */
  char *macros;           /* a #define line for each parameter and derived value that the source uses */
  GPtrArray *constraints; /* of char *: the expressions that depend on the size */
  GPtrArray *shapes;      /* of Shape, in the order launched */
  Companion *companion;   /* NULL for a plain kernel */
} Recipe;
DECLARE_RECORD(Recipe, recipe_schema)
