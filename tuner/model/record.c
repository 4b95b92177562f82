#include "model/record.h"

#include <string.h>

/* Stands in memory just before each record. */
typedef struct {
  _Alignas(max_align_t) const Schema *schema;
  gatomicrefcount references;
} Preface;

static Preface *preface_of(const void *record) {
  return (Preface *)record - 1;
}

const Schema *record_schema(const void *record) {
  return preface_of(record)->schema;
}

GPtrArray *record_list_new(void) {
  return g_ptr_array_new_with_free_func(record_unref);
}

void *record_new(const Schema *schema) {
  Preface *preface = g_malloc0(sizeof *preface + schema->size);
  preface->schema = schema;
  g_atomic_ref_count_init(&preface->references);
  for (const Field *field = schema->fields; field->name; field++) {
    void **member = G_STRUCT_MEMBER_P(preface + 1, field->offset);
    if (field->kind == FIELD_TEXTS) *member = g_ptr_array_new_with_free_func(g_free);
    if (field->kind == FIELD_INTS) *member = g_array_new(FALSE, TRUE, sizeof(int));
    if (field->kind == FIELD_LIST) *member = record_list_new();
  }
  return preface + 1;
}

void *record_append(GPtrArray *list, const Schema *schema) {
  void *record = record_new(schema);
  g_ptr_array_add(list, record);
  return record;
}

void *record_ref(const void *record) {
  if (record) g_atomic_ref_count_inc(&preface_of(record)->references);
  return (void *)record;
}

void record_unref(void *record) {
  if (!record || !g_atomic_ref_count_dec(&preface_of(record)->references)) return;
  for (const Field *field = record_schema(record)->fields; field->name; field++) {
    void **member = G_STRUCT_MEMBER_P(record, field->offset);
    if (field->kind == FIELD_TEXT) g_free(*member);
    if (field->kind == FIELD_TEXTS || field->kind == FIELD_LIST) g_ptr_array_unref(*member);
    if (field->kind == FIELD_INTS) g_array_unref(*member);
    if (field->kind == FIELD_BYTES) g_bytes_unref(*member);
    if (field->kind == FIELD_RECORD) record_unref(*member);
  }
  g_free(preface_of(record));
}

void *record_copy(const void *record) {
  g_autoptr(GBytes) bytes = record_pack(record);
  return record_unpack(record_schema(record), bytes);
}

gboolean record_equal(gconstpointer a, gconstpointer b) {
  g_autoptr(GBytes) first = record_pack(a);
  g_autoptr(GBytes) second = record_pack(b);
  return g_bytes_equal(first, second);
}

char *record_digest(const void *record) {
  g_autoptr(GBytes) bytes = record_pack(record);
  return g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
}

char *text_digest(const char *first, ...) {
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  va_list rest;
  va_start(rest, first);
  for (const char *text = first; text; text = va_arg(rest, const char *))
    g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
  va_end(rest);
  return g_strdup(g_checksum_get_string(checksum));
}
