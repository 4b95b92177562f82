/* All that a header needs to build and launch one variant, so that headers come from the store alone.
 * Expressions are in the sweep's language, with the parameters folded in: their only names are problem values. */
#pragma once

#include "model/card.h"

/* One kernel launch. */
typedef struct {
  char *kernel;                      /* with its parameters substituted */
  GPtrArray *grid, *block, *cluster; /* of char *: up to three expressions each */
  char *shared, *cooperative;        /* expressions, or NULL */
} LaunchRule;
DECLARE_RECORD(LaunchRule, launch_rule_schema)

/* A number that follows from the variant and the size, such as a buffer's length. */
typedef struct {
  char *name; /* as a member of the header's config */
  char *expression;
  bool real;
} Quantity;
DECLARE_RECORD(Quantity, quantity_schema)

/* A host function that each variant has its own form of. Its texts may hold the slots @prefix@ and @variant@. */
typedef struct {
  char *head; /* all before the brace; the same in every variant */
  char *call; /* of itself, with its own parameters */
  char *body;
} Method;
DECLARE_RECORD(Method, method_schema)

/* A template's variant as CUDA source. */
typedef struct {
  char *source;          /* its types, macros and kernels, fit for a namespace */
  GPtrArray *quantities; /* of Quantity, which the methods read */
  GPtrArray *methods;    /* of Method */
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
  GPtrArray *rules;       /* of LaunchRule, in the order launched */
  Companion *companion;   /* NULL for a plain kernel */
} Recipe;
DECLARE_RECORD(Recipe, recipe_schema)
