/* T4 results, schema 1.0.0. The store keeps no single samples, so `runtimes` is empty and `time` is the estimate. */
#include <math.h>

#include "emit/report_parts.h"

static const char *const invalidities[] = {
    [STATUS_OK] = "correct",           [STATUS_WRONG] = "correctness", [STATUS_COMPILE_ERROR] = "compile",
    [STATUS_LAUNCH_ERROR] = "runtime", [STATUS_CRASH] = "runtime",     [STATUS_TIMEOUT] = "timeout",
};

static void append_outcome(GString *line, const Trial *trial) {
  const bool passed = trial->status == STATUS_OK;
  const double time_us = isfinite(trial->time_us) ? trial->time_us : trial->screen_us;
  g_string_append_printf(line,
                         ", \"times\": {\"runtimes\": []}, \"invalidity\": \"%s\", \"correctness\": %d, "
                         "\"objectives\": [\"time\"], \"measurements\": [{\"name\": \"time\", \"unit\": \"ms\", ",
                         invalidities[trial->status], passed);
  if (passed && isfinite(time_us))
    g_string_append_printf(line, "\"value\": %.*g}]", VALUE_DIGITS, time_us / 1000);
  else
    g_string_append_printf(line, "\"value\": \"%s\"}]", status_names[trial->status]);
}

static char *describe_part(const Result *result) {
  g_autoptr(json_t) part =
      json_pack("{soso}", "size", size_to_json(result), "card", value_to_json(result->card->name, false));
  g_autofree char *members = json_dumps(part, JSON_EMBED);
  return g_strconcat(", ", members, NULL);
}

/* T4 knows one size and one card a file, which the metadata names. Where a run has more, each entry names its own. */
void report_t4(const Run *run, FILE *stream) {
  g_autofree char *only_part = run->results->len == 1 ? describe_part(run->results->pdata[0]) : NULL;
  g_autoptr(GPtrArray) pieces = point_pieces(run);
  g_autoptr(GString) line = g_string_new(NULL);
  fprintf(stream,
          "{\"schema_version\": \"1.0.0\", \"metadata\": {\"timeunit\": \"milliseconds\", \"replay\": %s%s}, "
          "\"results\": [",
          run->replay ? "true" : "false", only_part ? only_part : "");
  FOR_EACH (const Result, result, run->results) {
    g_autofree char *part = only_part ? g_strdup("") : describe_part(result);
    FOR_EACH (const Trial, trial, result->trials) {
      g_string_assign(line, line->len ? ",\n {" : "\n {");
      point_append(g_string_append(line, "\"configuration\": "), pieces, trial->point);
      append_outcome(line, trial);
      fputs(g_string_append_c(g_string_append(line, part), '}')->str, stream);
    }
  }
  fputs("]}\n", stream);
}
