/* An argument's type in one variant, and where its numbers lie in memory. */
#pragma once

#include "model/sweep.h"

/* A record's member, or the whole of a plain type. */
typedef struct {
  const char *name; /* NULL in a plain type */
  const char *type; /* as CUDA spells it with no standard header; NULL for a pointer */
  Element element;
  int count;  /* of an array; otherwise 0 */
  int offset; /* in the record */
} Part;

typedef enum { ARRANGE_AOS, ARRANGE_SOA, ARRANGE_AOSOA } Arrangement;

typedef struct {
  const char *type;
  bool is_record;
  bool varies; /* some part's type differs between variants */
  GPtrArray *parts;
  int size, alignment;

  /* Buffers. */
  Arrangement arrangement;
  int tile; /* ARRANGE_AOSOA: elements in a tile */
  bool column_major;
} Form;

/* The value at `point` of the [generate] axis of this kind that governs `buffer`, which may be NULL; or `fallback`. */
const char *axis_choice(const Sweep *sweep, const int *point, AxisKind kind, const char *buffer, const char *fallback);
/* The element type that `real`, real2, real3 or real4 stands for at `point`, interned. */
const char *real_type(const Sweep *sweep, const int *point, const char *name);

/* `structure` is the record that `type` names, or NULL. The form is AoS and row-major. */
Form *form_new(const Sweep *sweep, const int *point, const char *type, const Structure *structure, const char *origin,
               GError **error);
/* Applies the layout and order axes. */
void form_arrange(Form *form, const Sweep *sweep, const int *point, const Argument *buffer);
void form_free(Form *form);

int part_size(const Part *part);  /* of one item, when it is an array */
int part_lanes(const Part *part); /* of all its items */
int64_t align_up(int64_t offset, int64_t alignment);
/* In SoA, the items from one array to the next. */
int64_t soa_pitch(int64_t elements);
/* In SoA, where a part's arrays start; with the count of parts, where the last ends. */
int64_t soa_offset(const Form *form, guint part, int64_t elements);
/* NULL when the buffer is too large for any address space. */
Layout *form_layout(const Form *form, int64_t rows, int64_t columns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Form, form_free)
