/* Records as bytes: fixed-size fields as they lie in memory, and the others behind a count. */
#include "model/record.h"

#include <string.h>

static const int64_t ABSENT = -1;

static const size_t fixed_sizes[FIELD_LIST + 1] = {[FIELD_BOOL] = sizeof(bool),
                                                   [FIELD_INT] = sizeof(int),
                                                   [FIELD_INT64] = sizeof(int64_t),
                                                   [FIELD_REAL] = sizeof(double)};

static void put_count(GString *out, int64_t count) {
  g_string_append_len(out, (const char *)&count, sizeof count);
}

static void put_block(GString *out, const void *data, size_t size) {
  put_count(out, (int64_t)size);
  if (size) g_string_append_len(out, data, (gssize)size);
}

static void put_record(GString *out, const void *record);

static void put_owned(GString *out, FieldKind kind, void *value) {
  if (!value) {
    put_count(out, ABSENT);
  } else if (kind == FIELD_TEXT) {
    put_block(out, value, strlen(value));
  } else if (kind == FIELD_BYTES) {
    put_block(out, g_bytes_get_data(value, NULL), g_bytes_get_size(value));
  } else if (kind == FIELD_INTS) {
    put_block(out, ((GArray *)value)->data, ((GArray *)value)->len * sizeof(int));
  } else if (kind == FIELD_RECORD) {
    put_count(out, 0);
    put_record(out, value);
  } else {
    const GPtrArray *items = value;
    put_count(out, items->len);
    for (guint i = 0; i < items->len; i++)
      put_owned(out, kind == FIELD_LIST ? FIELD_RECORD : FIELD_TEXT, items->pdata[i]);
  }
}

static void put_record(GString *out, const void *record) {
  for (const Field *field = record_schema(record)->fields; field->name; field++) {
    void *member = G_STRUCT_MEMBER_P(record, field->offset);
    if (fixed_sizes[field->kind])
      g_string_append_len(out, member, (gssize)fixed_sizes[field->kind]);
    else
      put_owned(out, field->kind, *(void **)member);
  }
}

GBytes *record_pack(const void *record) {
  GString *out = g_string_sized_new(512);
  put_record(out, record);
  return g_string_free_to_bytes(out);
}

typedef struct {
  GBytes *bytes;
  size_t position;
  bool short_of_bytes;
} Reader;

static const void *take(Reader *reader, size_t size) {
  reader->short_of_bytes |= size > g_bytes_get_size(reader->bytes) - reader->position;
  if (reader->short_of_bytes) return NULL;
  reader->position += size;
  return (const char *)g_bytes_get_data(reader->bytes, NULL) + reader->position - size;
}

static void *take_record(Reader *reader, const Schema *schema);

static void take_owned(Reader *reader, FieldKind kind, const Schema *schema, void **member) {
  int64_t count = ABSENT;
  const void *data = take(reader, sizeof count);
  if (data) memcpy(&count, data, sizeof count);
  if (count < 0) return;
  if (kind == FIELD_RECORD) {
    *member = take_record(reader, schema);
  } else if (kind == FIELD_TEXTS || kind == FIELD_LIST) {
    for (int64_t i = 0; i < count && !reader->short_of_bytes; i++) {
      void *item = NULL;
      take_owned(reader, kind == FIELD_LIST ? FIELD_RECORD : FIELD_TEXT, schema, &item);
      g_ptr_array_add(*member, item);
    }
  } else if ((data = take(reader, (size_t)count))) {
    if (kind == FIELD_TEXT) *member = g_strndup(data, (size_t)count);
    if (kind == FIELD_INTS) g_array_append_vals(*member, data, (guint)((size_t)count / sizeof(int)));
    if (kind == FIELD_BYTES) *member = g_bytes_new_from_bytes(reader->bytes, reader->position - count, (size_t)count);
  }
}

static void *take_record(Reader *reader, const Schema *schema) {
  void *record = record_new(schema);
  for (const Field *field = schema->fields; field->name; field++) {
    void *member = G_STRUCT_MEMBER_P(record, field->offset);
    const size_t size = fixed_sizes[field->kind];
    const void *data = size ? take(reader, size) : NULL;
    if (data) memcpy(member, data, size);
    if (!size) take_owned(reader, field->kind, field->schema, member);
  }
  return record;
}

void *record_unpack(const Schema *schema, GBytes *bytes) {
  Reader reader = {.bytes = bytes};
  void *record = take_record(&reader, schema);
  if (!reader.short_of_bytes && reader.position == g_bytes_get_size(bytes)) return record;
  record_unref(record);
  return NULL;
}
