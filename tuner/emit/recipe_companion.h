/* Writes a template's variant as source for a user's program: its kernels, and host code that feeds them. */
#pragma once

#include "model/recipe.h"
#include "variant/generator.h"

Companion *companion_new(Generator *generator, const int *point, const Pieces *pieces, GError **error);

/* The rest is shared by the files that write one. */

#define CONFIG_PARAMETER "const @prefix@_tuned_config &config"

typedef struct {
  const Sweep *sweep;
  const Shape *shape;
  const Value *environment; /* the parameters; the size is unbound */
  Companion *companion;
  GError *error; /* the first */
} CompanionWriter;

/* These two take over the strings that are not const. */
void companion_add_method(CompanionWriter *writer, char *head, char *call, char *body);
/* Makes the expression's value config.NAME. */
void companion_add_quantity(CompanionWriter *writer, char *name, const Expr *expr, bool real);

/* How a vector's lane is reached: ".y", or "" when the part is a scalar. */
const char *lane_suffix(const Part *part, int lane);
/* The buffer's count of elements, and in the soa layout the distance between its arrays. The caller frees them. */
char *buffer_length(const Argument *buffer);
char *buffer_pitch(const Argument *buffer);
/* The bytes that each element has in the arrays before this member's. */
int soa_bytes_before(const Form *form, guint member);

/* bytes_B, pack_B and unpack_B, and for a device variable address_B. */
void companion_add_buffer(CompanionWriter *writer, const Argument *buffer);
/* prepare, which takes `arguments` (of Argument). */
void companion_add_launcher(CompanionWriter *writer, const GPtrArray *arguments, const Pieces *pieces);
