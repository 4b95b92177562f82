/* What the files of this folder share. */
#pragma once

#include "variant/bundle.h"
#include "variant/form.h"
#include "variant/hoist.h"
#include "variant/host.h"
#include "variant/pieces.h"
#include "variant/platform.h"
#include "variant/survey.h"

/* A format that takes the name twice. */
#define OVERRIDE_MESSAGE "this #define would override the parameter %s; wrap it in #ifndef %s and #endif"

struct Generator {
  const Sweep *sweep;
  const Program *program;
  Bundle *bundle;
  char *digest;
  char *scanned; /* the bundle's text, then its headers' */
  Token *tokens; /* of `scanned` */
  Survey *survey;
  Hoist *hoist;
  Outline *outline; /* of the bundle's text; NULL, as is `host`, when the sweep may give execution spaces */
  HostCode *host;
  Header *assertions_header;
  GPtrArray *platform; /* of char *: from platform_options */

  GHashTable *macros; /* the interned names of the parameters and derived values that are macros */
  GPtrArray *symbols; /* of Argument: those that this program has */
  GHashTable *data;   /* path to Data */
  GHashTable *shapes; /* a point, with 0 for each parameter that is only a macro, to its Shape */
  bool *shaping;      /* for each parameter: is it a type or a [generate] axis? */
  bool is_template;   /* the source has a WT_KERNEL */
  bool groupable;

  /* In these, {NAME} stands for a parameter's or derived value's text. */
  char *prelude, *definitions;
  GPtrArray *kernels; /* of char *, one for each step */

  GPtrArray *macro_names;         /* interned: all that the body defines or undefines */
  char *group_open, *group_close; /* directives that keep those macros within one copy of the body */
};

/* All that depends on a variant's types and [generate] axes, and on none of its other parameters. */
typedef struct {
  GPtrArray *forms;      /* of Form, one for each of the sweep's arguments */
  GPtrArray *signatures; /* of Signature, one for each step */
  bool restricted;
  char *includes, *types;
  char *text, *grouped_text; /* GRefStrings, which shapes share */
  char *assertions;          /* with {NAME} as in the generator's kernels */
  char *digest;
} Shape;

/* generator.c */

/* The parameters at `point` and the problem's values; `size` may be NULL, which leaves those unbound. */
Value *generator_environment(const Generator *generator, const int *point, const Value *size);
/* Appends `pattern` with each {NAME} replaced. */
bool generator_substitute(const Generator *generator, const int *point, const char *pattern, GString *out,
                          GError **error);
/* The kernel's name without namespaces or template arguments, interned. */
const char *step_kernel_word(const Step *step);
/* Does this step launch the kernel that the source calls `name`, in any variant? */
bool step_launches(const Sweep *sweep, const Step *step, const char *name);

/* shape.c */

/* The generator keeps it. */
const Shape *generator_shape(Generator *generator, const int *point, GError **error);
void shape_free(Shape *shape);
const Form *shape_form(const Sweep *sweep, const Shape *shape, const Argument *argument);
/* The buffer that the value of a `pointer` member names. */
const Argument *pointed_buffer(const Sweep *sweep, const Expr *expr, const Value *environment, GError **error);

/* signature.c */

Signature *signature_new(const Generator *generator, const Shape *shape, const Step *step, const int *point);
void signature_free(Signature *signature);
bool step_is_generated(const Generator *generator, const Step *step);
/* The port that gives a 2-D buffer's rows or columns, which may be an earlier buffer's; or NULL. */
const Port *signature_extent(const Signature *signature, const Expr *extent);
/* "const " for an input, and otherwise "". */
const char *buffer_qualifier(const Argument *buffer);

/* types.c */

/* Sets the shape's `types` and `includes`. */
bool types_write(const Generator *generator, Shape *shape, const int *point, GError **error);
/* The type through which a kernel indexes a buffer by one number; NULL when that is a plain pointer. */
char *view_type(const Form *form, const Argument *buffer);

/* rewrite.c */

typedef enum {
  REWRITE_READABLE = 1,    /* no #line, generated code on lines of its own, and no __device__ added */
  REWRITE_CPP_LINKAGE = 2, /* no extern "C" */
  REWRITE_KEEP_HOST = 4,   /* host code as it is */
} RewriteFlags;
/* The bundle's text without what was hoisted, and with each WT_KERNEL written out. */
char *rewrite_source(const Generator *generator, const Shape *shape, int flags, GError **error);

/* copies.c */

/* Refuses a template that would mean one thing as an array of structs, and another in other layouts. */
bool template_check_copies(const Generator *generator, GError **error);

/* assertions.c */

/* Without `messages` the text does not depend on where the sweep file is, or on its line numbers. */
char *assertions_write(const Generator *generator, const Shape *shape, bool messages);
Header *assertions_header_new(void);
