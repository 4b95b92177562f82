/* Trials and points as JSON text. Building a tree for each of 100,000 variants would take most of a report's time. */
#include <inttypes.h>
#include <math.h>

#include "emit/report_parts.h"

/* Every decimal that a person would write comes back as written. */
#define DUMP_FLAGS (JSON_ENCODE_ANY | JSON_REAL_PRECISION(15))

static int append_chunk(const char *chunk, size_t size, void *out) {
  g_string_append_len(out, chunk, (gssize)size);
  return 0;
}

static void append_json(GString *out, json_t *taken) {
  json_dump_callback(taken, append_chunk, out, DUMP_FLAGS);
  json_decref(taken);
}

static void append_integer(GString *out, int64_t value) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  g_string_append_len(out, text, g_snprintf(text, sizeof text, "%" PRId64, value));
}

static void append_real(GString *out, double value, int digits) {
  char text[G_ASCII_DTOSTR_BUF_SIZE] = "null";
  if (isfinite(value)) g_snprintf(text, sizeof text, "%.*g", digits, value);
  g_string_append(out, text);
}

void value_append(GString *out, const Trial *trial, const Field *field, int digits) {
  const void *member = G_STRUCT_MEMBER_P(trial, field->offset);
  if (field->names)
    g_string_append_c(g_string_append(g_string_append_c(out, '"'), field->names[*(const int *)member]), '"');
  else if (field->kind == FIELD_BOOL)
    g_string_append(out, *(const bool *)member ? "true" : "false");
  else if (field->kind == FIELD_REAL)
    append_real(out, *(const double *)member, digits);
  else if (field->kind == FIELD_TEXT)
    append_json(out, value_to_json(*(char *const *)member, false));
  else
    append_integer(out, field->kind == FIELD_INT ? *(const int *)member : *(const int64_t *)member);
}

json_t *value_to_json(const char *text, bool numeric) {
  if (!text) return json_null();
  gint64 integer = 0;
  if (numeric && g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &integer, NULL))
    return json_integer(integer);
  char *end = NULL;
  const double real = numeric ? g_ascii_strtod(text, &end) : NAN;
  if (isfinite(real) && end != text) return json_real(real);
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  return json_string_nocheck(valid);
}

static void set_value(json_t *object, const char *name, const char *text, bool numeric) {
  g_autofree char *valid = g_utf8_make_valid(name, -1);
  json_object_set_new(object, valid, value_to_json(text, numeric));
}

json_t *point_to_json(const Run *run, const GArray *point) {
  json_t *object = json_object();
  FOR_EACH (const Parameter, parameter, run->parameters)
    set_value(object, parameter->name, run_value(run, point, parameter_index), parameter->numeric);
  return object;
}

json_t *size_to_json(const Result *result) {
  json_t *object = json_object();
  FOR_EACH (const Setting, setting, result->size) set_value(object, setting->name, setting->value, setting->numeric);
  return object;
}

GPtrArray *point_pieces(const Run *run) {
  GPtrArray *pieces = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
  FOR_EACH (const Parameter, parameter, run->parameters) {
    char **members = g_new0(char *, parameter->values->len + 1);
    FOR_EACH (const char, value, parameter->values) {
      GString *member = g_string_new(parameter_index ? ", " : "");
      append_json(member, value_to_json(parameter->name, false));
      append_json(g_string_append(member, ": "), value_to_json(value, parameter->numeric));
      members[value_index] = g_string_free(member, FALSE);
    }
    g_ptr_array_add(pieces, members);
  }
  return pieces;
}

void point_append(GString *out, const GPtrArray *pieces, const GArray *point) {
  g_string_append_c(out, '{');
  FOR_EACH (char *, members, pieces) g_string_append(out, members[g_array_index(point, int, members_index)]);
  g_string_append_c(out, '}');
}

void members_write(const json_t *object, FILE *stream) {
  json_dumpf(object, stream, DUMP_FLAGS | JSON_EMBED);
}
