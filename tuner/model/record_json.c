/* Records as JSON objects, one key a field. */
#include "model/record.h"

#include <math.h>

static json_t *text_to_json(const char *text) {
  if (!text) return json_null();
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  return json_string(valid);
}

static json_t *list_to_json(const Field *field, const void *list, const Schema *left_out) {
  json_t *array = json_array();
  const GArray *ints = list;
  const GPtrArray *items = list;
  if (field->kind == FIELD_INTS)
    for (guint i = 0; i < ints->len; i++) json_array_append_new(array, json_integer(g_array_index(ints, int, i)));
  else
    for (guint i = 0; i < items->len; i++)
      json_array_append_new(array,
                            field->schema ? record_outline(items->pdata[i], left_out) : text_to_json(items->pdata[i]));
  return array;
}

static json_t *field_to_json(const Field *field, const void *member, const Schema *left_out) {
  switch (field->kind) {
  case FIELD_BOOL:
    return json_boolean(*(const bool *)member);
  case FIELD_INT:
    return field->names ? json_string(field->names[*(const int *)member]) : json_integer(*(const int *)member);
  case FIELD_INT64:
    return json_integer(*(const int64_t *)member);
  case FIELD_REAL:
    return isfinite(*(const double *)member) ? json_real(*(const double *)member) : json_null();
  case FIELD_TEXT:
    return text_to_json(*(char *const *)member);
  case FIELD_RECORD:
    return record_outline(*(void *const *)member, left_out);
  default:
    return list_to_json(field, *(void *const *)member, left_out);
  }
}

json_t *record_outline(const void *record, const Schema *left_out) {
  if (!record) return json_null();
  json_t *object = json_object();
  for (const Field *field = record_schema(record)->fields; field->name; field++)
    if (field->kind != FIELD_BYTES && !(left_out && field->schema == left_out))
      json_object_set_new(object, field->name,
                          field_to_json(field, G_STRUCT_MEMBER_P(record, field->offset), left_out));
  return object;
}

json_t *record_to_json(const void *record) {
  return record_outline(record, NULL);
}

static int enum_from_json(const char *const *names, const json_t *value) {
  for (int i = 0; names[i]; i++)
    if (g_strcmp0(names[i], json_string_value(value)) == 0) return i;
  return 0;
}

static void list_from_json(const Field *field, const json_t *array, void *list) {
  for (size_t i = 0; i < json_array_size(array); i++) {
    const json_t *item = json_array_get(array, i);
    const int number = (int)json_integer_value(item);
    if (field->kind == FIELD_INTS) g_array_append_val(list, number);
    if (field->kind == FIELD_TEXTS && json_is_string(item)) g_ptr_array_add(list, g_strdup(json_string_value(item)));
    if (field->kind == FIELD_LIST && json_is_object(item)) g_ptr_array_add(list, record_from_json(field->schema, item));
  }
}

static void field_from_json(const Field *field, const json_t *value, void *member) {
  switch (field->kind) {
  case FIELD_BOOL:
    *(bool *)member = json_is_true(value);
    break;
  case FIELD_INT:
    *(int *)member = field->names ? enum_from_json(field->names, value) : (int)json_integer_value(value);
    break;
  case FIELD_INT64:
    *(int64_t *)member = json_integer_value(value);
    break;
  case FIELD_REAL:
    *(double *)member = json_is_number(value) ? json_number_value(value) : NAN;
    break;
  case FIELD_TEXT:
    *(char **)member = g_strdup(json_string_value(value));
    break;
  case FIELD_RECORD:
    *(void **)member = record_from_json(field->schema, value);
    break;
  default:
    list_from_json(field, value, *(void **)member);
  }
}

void *record_from_json(const Schema *schema, const json_t *object) {
  if (!json_is_object(object)) return NULL;
  void *record = record_new(schema);
  for (const Field *field = schema->fields; field->name; field++) {
    const json_t *value = json_object_get(object, field->name);
    if (value ? field->kind != FIELD_BYTES : field->kind == FIELD_REAL)
      field_from_json(field, value, G_STRUCT_MEMBER_P(record, field->offset));
  }
  return record;
}
