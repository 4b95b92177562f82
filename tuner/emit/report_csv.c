/* One RFC 4180 row for each variant at each size. */
#include <math.h>

#include "emit/report_parts.h"

static const char *const own_columns[] = {"card", "replay", "pick", "baseline", NULL};

static bool is_formula(const char *text) {
  if (!*text || !strchr("=+-@\t\r", *text)) return false;
  char *end = NULL;
  return !isfinite(g_ascii_strtod(text, &end)) || *end;
}

/* Every cell ends in a comma, and the row's last one is taken back. */
static void append_text(GString *row, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
  const bool quoted = strpbrk(valid, ",;\"\t\r\n") != NULL; /* some spreadsheets split at semicolons and tabs */
  if (quoted) g_string_append_c(row, '"');
  if (is_formula(valid)) g_string_append_c(row, '\'');
  for (const char *rest = valid; *rest;) {
    const char *quote = strchrnul(rest, '"');
    g_string_append_len(row, rest, quote - rest);
    if (*quote) g_string_append(row, "\"\"");
    rest = *quote ? quote + 1 : quote;
  }
  g_string_append(row, quoted ? "\"," : ",");
}

static void write_row(GString *row, FILE *stream) {
  fputs(g_string_append(g_string_truncate(row, row->len - 1), "\r\n")->str, stream);
  g_string_truncate(row, 0);
}

/* A user's name keeps its spelling unless one of our columns has it. */
static void append_heading(GString *row, const char *name) {
  bool taken = g_strv_contains(own_columns, name);
  for (const Field *field = trial_schema.fields; field->name; field++) taken |= strcmp(field->name, name) == 0;
  g_autofree char *heading = g_strconcat(taken ? "sweep." : "", name, NULL);
  append_text(row, heading);
}

static void append_headings(GString *row, const Run *run) {
  if (run->results->len)
    FOR_EACH (const Setting, setting, ((const Result *)run->results->pdata[0])->size)
      append_heading(row, setting->name);
  FOR_EACH (const Parameter, parameter, run->parameters) append_heading(row, parameter->name);
  for (const char *const *name = own_columns; *name; name++) append_text(row, *name);
  for (const Field *field = trial_schema.fields; field->name; field++)
    if (field->kind != FIELD_INTS) append_text(row, field->name);
}

static void append_field(GString *row, const Trial *trial, const Field *field) {
  const void *member = G_STRUCT_MEMBER_P(trial, field->offset);
  if (member == &trial->message) {
    g_autofree char *cause = failure_cause(trial);
    append_text(row, cause);
  } else if (field->kind == FIELD_TEXT) {
    append_text(row, *(char *const *)member);
  } else if (field->names) {
    append_text(row, field->names[*(const int *)member]);
  } else {
    if (field->kind != FIELD_REAL || isfinite(*(const double *)member)) value_append(row, trial, field, VALUE_DIGITS);
    g_string_append_c(row, ',');
  }
}

static void append_variant(GString *row, const Run *run, const Result *result, int index) {
  const Trial *trial = result_trial(result, index);
  FOR_EACH (const Setting, setting, result->size) append_text(row, setting->value);
  for (guint i = 0; i < run->parameters->len; i++) append_text(row, run_value(run, trial->point, i));
  append_text(row, result->card->name);
  const bool marks[] = {run->replay, index == result->pick, index == result->baseline};
  for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) g_string_append(row, marks[i] ? "true," : "false,");
  for (const Field *field = trial_schema.fields; field->name; field++)
    if (field->kind != FIELD_INTS) append_field(row, trial, field);
}

void report_csv(const Run *run, FILE *stream) {
  g_autoptr(GString) row = g_string_new(NULL);
  append_headings(row, run);
  write_row(row, stream);
  FOR_EACH (const Result, result, run->results)
    for (guint i = 0; i < result->trials->len; i++) {
      append_variant(row, run, result, (int)i);
      write_row(row, stream);
    }
}
