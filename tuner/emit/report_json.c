/* The run's records as JSON, with each point spelled out and each variant on a line of its own. */
#include "emit/report_parts.h"

typedef struct {
  const Run *run;
  GPtrArray *pieces;
  FILE *stream;
} Writer;

static json_t *variant_to_json(const Run *run, const Trial *trial) {
  return trial ? point_to_json(run, trial->point) : json_null();
}

static void write_points(const Writer *writer, const Result *result) {
  g_autoptr(GString) line = g_string_new(NULL);
  FOR_EACH (const Trial, trial, result->trials) {
    if (result->pick < 0 || (!trial->tie && (int)trial_index != result->pick)) continue;
    g_string_assign(line, line->len ? ",\n  " : "\n  ");
    point_append(line, writer->pieces, trial->point);
    fputs(line->str, writer->stream);
  }
}

static void write_variants(const Writer *writer, const Result *result) {
  g_autoptr(GString) line = g_string_new(NULL);
  FOR_EACH (const Trial, trial, result->trials) {
    g_string_assign(line, trial_index ? ",\n  {\"parameters\": " : "\n  {\"parameters\": ");
    point_append(line, writer->pieces, trial->point);
    for (const Field *field = trial_schema.fields; field->name; field++) {
      if (field->kind == FIELD_INTS) continue;
      g_string_append(g_string_append(g_string_append(line, ", \""), field->name), "\": ");
      value_append(line, trial, field, VALUE_DIGITS);
    }
    fputs(g_string_append_c(line, '}')->str, writer->stream);
  }
}

static void write_result(const Writer *writer, const Result *result, json_t *record) {
  const Run *run = writer->run;
  json_object_set_new(record, "size", size_to_json(result));
  json_object_set_new(record, "baseline", variant_to_json(run, result_trial(result, result->baseline)));
  json_object_set_new(record, "pick", variant_to_json(run, result_trial(result, result->pick)));
  FOR_EACH (const Effect, effect, result->effects) {
    json_t *object = json_array_get(json_object_get(record, "effects"), effect_index);
    const Parameter *parameter = g_ptr_array_index(run->parameters, effect->parameter);
    const char *value = run_value(run, result_trial(result, effect->trial)->point, (guint)effect->parameter);
    json_object_set_new(object, "parameter", value_to_json(parameter->name, false));
    json_object_set_new(object, "value", value_to_json(value, parameter->numeric));
  }
  members_write(record, writer->stream);
  fputs(",\n \"ties\": [", writer->stream);
  write_points(writer, result);
  fputs("],\n \"variants\": [", writer->stream);
  write_variants(writer, result);
  fputs("]", writer->stream);
}

/* Takes `key` out of the run's outline, and writes it in full. */
static void write_results(const Writer *writer, const GPtrArray *results, json_t *outline, const char *key) {
  fprintf(writer->stream, "\"%s\": [", key);
  FOR_EACH (const Result, result, results) {
    fputs(result_index ? ",\n {" : "\n {", writer->stream);
    write_result(writer, result, json_array_get(json_object_get(outline, key), result_index));
    fputs("}", writer->stream);
  }
  fputs("],\n", writer->stream);
  json_object_del(outline, key);
}

static void spell_values(const Run *run, const json_t *outline) {
  FOR_EACH (const Choice, choice, run->choices) {
    json_t *object = json_array_get(json_object_get(outline, "choices"), choice_index);
    json_object_del(object, "point");
    json_object_set_new(object, "parameters", point_to_json(run, choice->point));
  }
  FOR_EACH (const Parameter, parameter, run->parameters) {
    json_t *values = json_object_get(json_array_get(json_object_get(outline, "parameters"), parameter_index), "values");
    FOR_EACH (const char, value, parameter->values)
      json_array_set_new(values, value_index, value_to_json(value, parameter->numeric));
  }
}

void report_json(const Run *run, FILE *stream) {
  g_autoptr(json_t) outline = record_outline(run, &trial_schema);
  g_autoptr(GPtrArray) pieces = point_pieces(run);
  const Writer writer = {run, pieces, stream};
  json_object_del(outline, "recipes");
  spell_values(run, outline);
  fputs("{", stream);
  write_results(&writer, run->results, outline, "results");
  write_results(&writer, run->probes, outline, "probes");
  members_write(outline, stream);
  fputs("}\n", stream);
}
