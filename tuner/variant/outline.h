/* The declarations of a source. No macro is expanded and both sides of an #if are read, so
 * this is a reading of ordinary code, not of all C++. Every string is interned. */
#pragma once

#include "model/record.h"
#include "variant/token.h"

typedef struct {
  const Token *first, *end;
} Span;

/* A parameter, member or device variable. */
typedef struct {
  const char *name; /* NULL for a parameter that has none */
  const char *type; /* without qualifiers */
  int pointers;
  bool is_const;
  Span lengths; /* its [...][...] */
  Span value;   /* after = */
} Variable;

typedef struct {
  const char *name;           /* with its namespaces */
  GPtrArray *template_values; /* of Variable; `typename T` has the type "typename" */
  GPtrArray *parameters;      /* of Variable */
  Span head;                  /* all before its parameters */
  Span bounds;                /* inside __launch_bounds__() */
  Span body;
} Kernel;

/* What stands at the top level of a file or a namespace. */
typedef struct {
  const Token *start; /* of the whole, with any `inline` or `template <...>` */
  Span rest;          /* after those, up to its ; or to the end of a function's body */
} Declaration;

typedef struct {
  Token *tokens;
  size_t token_count;
  GArray *declarations;   /* of Declaration */
  GArray *code;           /* of Token: those outside directives */
  GPtrArray *kernels;     /* of Kernel */
  GPtrArray *constants;   /* of Variable: __constant__, named with their namespaces */
  GArray *device_code;    /* of Span: the functions that run on the card, and the values of constants */
  GHashTable *structures; /* name to a GPtrArray of Variable */
  GHashTable *meanings;   /* name to the Span that a macro, typedef or constant first stands for */
} Outline;

Outline *outline_new(const char *source, const char *file);
void outline_free(Outline *outline);

G_GNUC_PRINTF(1, 2) const char *interned(const char *format, ...);
const char *span_text(Span span);
/* The type that a span names, without qualifiers. */
const char *span_type(Span span);
/* The first token of the span, outside brackets, that is among `texts`; or its end. */
const Token *span_find(Span span, const char *texts);
/* The same, outside template arguments too. */
const Token *span_find_outside_angles(Span span, const char *texts);
/* The span that holds the token, or NULL. Tokens must come in order, with `*next` at first 0. */
const Span *span_around(const GArray *spans, guint *next, const Token *token);
/* Whether the span holds these tokens in a row, apart by spaces; ? stands for any one. */
bool span_has(Span span, const char *pattern);
/* Where they first stand, or NULL. */
const Token *span_search(Span span, const char *pattern);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_free)
