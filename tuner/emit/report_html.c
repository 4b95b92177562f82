/* report.html: the page's resources with the run inside as JSON. The script draws it, and sets all text as text. */
#include "emit/report_parts.h"
#include "model/resource.h"
#include "verdict/accuracy.h"

/* In the order in which they depend on each other. */
static const char *const scripts[] = {"page", "chart", "answer", "sizes", "times", "parameters", "table", "main"};

/* The fields of a trial that the page shows. */
static const char *const columns[] = {"status",  "error",   "registers",   "spill_bytes",  "shared_bytes", "occupancy",
                                      "found_s", "time_us", "time_low_us", "time_high_us", "tie",          NULL};

enum { PAGE_DIGITS = 6 };

static json_t *take_text(char *text) {
  json_t *value = value_to_json(text, false);
  g_free(text);
  return value;
}

static json_t *describe_result(const Run *run, const Result *result) {
  const bool picked = result->pick >= 0;
  return json_pack("{so so so so so so ss}", "place", take_text(words_place(run, result)), "conditions",
                   take_text(words_conditions(run, result)), "coverage", take_text(words_coverage(result)), "gain",
                   take_text(picked ? words_gain(run, result) : NULL), "ties",
                   take_text(picked ? words_ties(run, result) : NULL), "order",
                   take_text(picked ? words_order(run, result) : NULL), "undecided", words_undecided(run));
}

static json_t *describe_failures(const Run *run) {
  g_autoptr(GPtrArray) failures = failures_group(run);
  json_t *list = json_array();
  FOR_EACH (const Failure, failure, failures) {
    g_auto(GStrv) command = failure_command(run, failure);
    const Trial *first = failure->first;
    json_array_append_new(list, json_pack("{ss si so so so so}", "status", status_names[first->status], "count",
                                          (int)failure->count, "cause", take_text(failure_cause(first)), "log",
                                          value_to_json(first->message, false), "variant",
                                          take_text(run_describe(run, first->point)), "command",
                                          take_text(g_strjoinv(" ", command))));
  }
  return list;
}

static json_t *list_frontier(const Run *run, const Result *result) {
  g_autoptr(GArray) frontier = verdict_frontier(result, run->margin);
  json_t *list = json_array();
  for (guint i = 0; i < frontier->len; i++) json_array_append_new(list, json_integer(g_array_index(frontier, int, i)));
  return list;
}

static void annotate(const json_t *outline, const char *list, guint index, const char *key, json_t *value) {
  json_object_set_new(json_array_get(json_object_get(outline, list), index), key, value);
}

static json_t *describe_run(const Run *run) {
  static const char *const tones[] = {[TONE_SAID] = "said", [TONE_PLAIN] = "plain", [TONE_CAUTION] = "caution"};
  json_t *outline = record_outline(run, &trial_schema);
  json_object_del(outline, "recipes");
  json_object_set_new(outline, "failures", describe_failures(run));
  FOR_EACH (const Result, result, run->results) {
    annotate(outline, "results", result_index, "words", describe_result(run, result));
    annotate(outline, "results", result_index, "frontier", list_frontier(run, result));
  }
  FOR_EACH (const Choice, choice, run->choices)
    annotate(outline, "choices", choice_index, "words", take_text(words_choice(run, choice)));
  FOR_EACH (const Finding, finding, run->findings) {
    annotate(outline, "findings", finding_index, "tone", json_string(tones[finding_tone(finding)]));
    annotate(outline, "findings", finding_index, "message", value_to_json(finding_words(run, finding_index), false));
  }
  return outline;
}

/* With no "<" in it, JSON cannot end the script element that holds it. */
static int write_escaped(const char *chunk, size_t size, void *stream) {
  for (size_t i = 0; i < size; i++) chunk[i] == '<' ? fputs("\\u003c", stream) : fputc(chunk[i], stream);
  return 0;
}

static void append_indexes(GString *out, const Result *result, guint parameter) {
  FOR_EACH (const Trial, trial, result->trials) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_len(out, text,
                        g_snprintf(text, sizeof text, trial_index ? ",%d" : "%d", trial_point(trial)[parameter]));
  }
}

/* Each distinct cause is written once, and a variant holds its place among them. The first is the empty one. */
static void write_causes(const Result *result, FILE *stream) {
  g_autoptr(json_t) places = json_pack("{si}", "", 0);
  g_autoptr(json_t) causes = json_pack("[s]", "");
  fputs("\"cause\":[", stream);
  FOR_EACH (const Trial, trial, result->trials) {
    g_autoptr(json_t) cause = take_text(failure_cause(trial));
    const char *key = json_string_value(cause);
    if (!json_object_get(places, key)) {
      json_object_set_new(places, key, json_integer((json_int_t)json_array_size(causes)));
      json_array_append(causes, cause);
    }
    fprintf(stream, trial_index ? ",%d" : "%d", (int)json_integer_value(json_object_get(places, key)));
  }
  fputs("],\n\"causes\":", stream);
  json_dump_callback(causes, write_escaped, stream, JSON_COMPACT);
}

/* An array for each field and parameter, which is far smaller than an object for each variant. */
static void write_variants(const Run *run, const Result *result, FILE *stream) {
  g_autoptr(GString) line = g_string_new(NULL);
  for (const Field *field = trial_schema.fields; field->name; field++) {
    if (!g_strv_contains(columns, field->name)) continue;
    g_string_truncate(line, 0);
    FOR_EACH (const Trial, trial, result->trials)
      value_append(g_string_append(line, trial_index ? "," : ""), trial, field, PAGE_DIGITS);
    fprintf(stream, "\"%s\":[%s],\n", field->name, line->str);
  }
  fputs("\"point\":[", stream);
  for (guint i = 0; i < run->parameters->len; i++) {
    append_indexes(g_string_truncate(line, 0), result, i);
    fprintf(stream, "%s[%s]", i ? ",\n" : "", line->str);
  }
  fputs("],\n", stream);
  write_causes(result, stream);
}

static void write_data(const Run *run, FILE *stream) {
  g_autoptr(json_t) outline = describe_run(run);
  fputs("{\"run\":", stream);
  json_dump_callback(outline, write_escaped, stream, JSON_COMPACT);
  fputs(",\n\"variants\":[", stream);
  FOR_EACH (const Result, result, run->results) {
    fputs(result_index ? ",{" : "{", stream);
    write_variants(run, result, stream);
    fputs("}", stream);
  }
  fputs("]}", stream);
}

/* For mail readers and others that run no script. */
static void write_plain(const Run *run, FILE *stream) {
  g_autofree char *text = NULL;
  size_t length = 0;
  FILE *memory = open_memstream(&text, &length);
  report_text(run, false, memory);
  fclose(memory);
  g_autofree char *escaped = g_markup_escape_text(text, (gssize)length);
  fputs(escaped, stream);
}

static void write_scripts(FILE *stream) {
  for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
    g_autofree char *name = g_strdup_printf("emit/resources/report/%s.js", scripts[i]);
    fputs(resource_text(name), stream);
  }
}

void report_html(const Run *run, FILE *stream) {
  g_auto(GStrv) parts = g_strsplit(resource_text("emit/resources/report/page.html"), "@@", -1);
  for (char **part = parts; *part; part++) {
    if (strcmp(*part, "style") == 0)
      fputs(resource_text("emit/resources/report/page.css"), stream);
    else if (strcmp(*part, "plain") == 0)
      write_plain(run, stream);
    else if (strcmp(*part, "data") == 0)
      write_data(run, stream);
    else if (strcmp(*part, "scripts") == 0)
      write_scripts(stream);
    else
      fputs(*part, stream);
  }
}
