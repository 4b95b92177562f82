/* Plain records that describe themselves. One table of fields serves allocation, release, the wire format between
 * processes, digests, JSON and the store's columns, so a new field is one struct member and one table row. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
  FIELD_BOOL,   /* bool */
  FIELD_INT,    /* int, or an enum whose `names` the field lists */
  FIELD_INT64,  /* int64_t */
  FIELD_REAL,   /* double; NAN means "not known", and is null in JSON */
  FIELD_TEXT,   /* char *, owned, may be NULL */
  FIELD_TEXTS,  /* GPtrArray of char *, never NULL */
  FIELD_INTS,   /* GArray of int, never NULL */
  FIELD_BYTES,  /* GBytes *, may be NULL; left out of JSON */
  FIELD_RECORD, /* a reference to another record, may be NULL */
  FIELD_LIST,   /* GPtrArray of references to records, never NULL */
} FieldKind;

typedef struct Schema Schema;

typedef struct {
  const char *name;
  FieldKind kind;
  size_t offset;
  const Schema *schema;     /* FIELD_RECORD and FIELD_LIST */
  const char *const *names; /* FIELD_INT that is an enum: its values' names, ending in NULL */
} Field;

struct Schema {
  size_t size;
  const Field *fields; /* ends in a row with no name */
};

#define FIELD(type, member, kind)                                                                                      \
  { #member, FIELD_##kind, offsetof(type, member), NULL, NULL }
#define FIELD_OF(type, member, kind, schema)                                                                           \
  { #member, FIELD_##kind, offsetof(type, member), &(schema), NULL }
#define FIELD_ENUM(type, member, names)                                                                                \
  { #member, FIELD_INT, offsetof(type, member), NULL, names }
#define SCHEMA(name, type, ...) const Schema name = {sizeof(type), (const Field[]){__VA_ARGS__, {0}}}

/* Declares a record's schema and lets g_autoptr release it. */
#define DECLARE_RECORD(type, schema)                                                                                   \
  extern const Schema schema;                                                                                          \
  G_DEFINE_AUTOPTR_CLEANUP_FUNC(type, record_unref)

/* Visits each `type *` in a GPtrArray as `item`, with its index as `item_index`. `break` and `continue` work. */
#define FOR_EACH(type, item, array)                                                                                    \
  for (guint item##_index = 0, item##_more = 1; item##_more && item##_index < (array)->len; item##_index++)            \
    for (__typeof__(type) *(item) = (item##_more = 0, g_ptr_array_index(array, item##_index)); !item##_more;           \
         item##_more = 1)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* A zeroed record with empty lists and one reference. */
void *record_new(const Schema *schema);
/* Both accept NULL. */
void *record_ref(const void *record);
void record_unref(void *record);
/* An empty array that releases the records put in it. */
GPtrArray *record_list_new(void);
/* Appends a new record to `list`, which owns it. */
void *record_append(GPtrArray *list, const Schema *schema);
void *record_copy(const void *record);
const Schema *record_schema(const void *record);

/* The wire format. It is private to one build: nothing that must outlive a release uses it. */
GBytes *record_pack(const void *record);
/* NULL when `bytes` is not a whole record of this schema. */
void *record_unpack(const Schema *schema, GBytes *bytes);
/* Whether they hold the same; a GEqualFunc. */
gboolean record_equal(gconstpointer a, gconstpointer b);
/* SHA-256 of all that the record holds, in hexadecimal. */
char *record_digest(const void *record);
/* SHA-256 of a list of strings that ends in NULL. */
char *text_digest(const char *first, ...) G_GNUC_NULL_TERMINATED;

json_t *record_to_json(const void *record);
/* The same without the fields, at any depth, that hold records of `left_out`. */
json_t *record_outline(const void *record, const Schema *left_out);
/* Fields that `object` lacks stay as record_new leaves them, but reals are NAN; so older documents open. */
void *record_from_json(const Schema *schema, const json_t *object);
