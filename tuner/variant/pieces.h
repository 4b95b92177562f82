/* One variant taken apart, for those who write it into a user's program. */
#pragma once

#include "variant/variant.h"

typedef enum { PASSING_SCALARS, PASSING_STRUCT, PASSING_POINTER } Passing;

typedef enum {
  PORT_VALUE,   /* the argument itself */
  PORT_POINTER, /* the buffer, or in the soa layout one member's array */
  PORT_ROWS,    /* of a 2-D buffer; later buffers with the same expression share it */
  PORT_COLUMNS,
  PORT_PITCH, /* soa with array members: member[k] of element i is at k * pitch + i. At least the element count. */
} PortKind;

/* One parameter of a kernel, or one member of its struct of arguments. */
typedef struct {
  PortKind kind;
  char *name; /* p, p_x, a_rows */
  char *type; /* "const real *", "int", "Particle *": without __restrict__, in the names that `types` declares */
  const Argument *argument;
  int member; /* PORT_POINTER in the soa layout: an index into the record's members; otherwise -1 */
  int size;   /* of the port itself, in bytes */
  int offset; /* in the struct of arguments */
} Port;

/* How one step's arguments reach its kernel. */
typedef struct {
  bool generated;   /* by WT_KERNEL; otherwise there is a port for each argument, typed as the sweep declares it */
  Passing passing;  /* PASSING_POINTER: the kernel takes a device pointer to the struct */
  char *structure;  /* the name of the struct of arguments, whose members are the ports; NULL for PASSING_SCALARS */
  int size;         /* of that struct */
  GPtrArray *ports; /* of Port, in order */
} Signature;

/* The variant's whole source is `prelude`, `types`, `macros`, `text`. All but the prelude may stand in a namespace
 * when `includes_hoisted` is true. The user's own headers are written out in `text`. No string is NULL. */
typedef struct {
  char *prelude; /* the toolkit's includes */
  char *types;   /* a template's real, records, views, structs of arguments and namespace wt */
  char *macros;  /* a #define for each parameter that the source uses */
  char *text;    /* the source without #line or host code, with WT_KERNEL written out and C++ linkage for extern "C" */
  bool includes_hoisted;
  GPtrArray *macro_names; /* of char *: all that `macros` and `text` define or undefine */
  GPtrArray *options;     /* of char *, for NVRTC, without include folders or the architecture */
  GPtrArray *kernels;     /* of char *: each step's kernel, with parameters substituted */
  GPtrArray *signatures;  /* of Signature, one for each step; borrowed from the generator */
} Pieces;

Pieces *variant_pieces(Generator *generator, const int *point, GError **error);
void pieces_free(Pieces *pieces);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pieces, pieces_free)
