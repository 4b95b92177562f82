/* warptune report: a stored run in any format. */
#include "emit/report.h"

#include <sys/stat.h>

#include "cli/command.h"
#include "model/error.h"
#include "store/store.h"

/* With no format named, the output file's extension names it. */
static const char *choose_format(const Options *options) {
  if (options->format) return options->format;
  if (options->json) return "json";
  const char *extension = options->output ? strrchr(options->output, '.') : NULL;
  return extension && g_strv_contains(report_formats(), extension + 1) ? extension + 1 : "text";
}

static bool is_same_file(const char *a, const char *b) {
  struct stat first;
  struct stat second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

static bool check_options(const Options *options, const char *format, GError **error) {
  g_autofree char *known = g_strjoinv(", ", (char **)report_formats());
  if (!g_strv_contains(report_formats(), format))
    return error_set(error, ERROR_INPUT, "unknown format \"%s\": the formats are %s", format, known);
  if (options->json && strcmp(format, "json") != 0)
    return error_set(error, ERROR_INPUT, "--json and --format %s ask for different things", format);
  g_autofree char *store = store_path(options->operands[0]);
  if (options->output && is_same_file(options->output, store))
    return error_set(error, ERROR_INPUT, "%s is the run's store: name another file for the report", options->output);
  return true;
}

static bool report(const Options *options, GError **error) {
  const char *format = choose_format(options);
  if (!check_options(options, format, error)) return false;
  g_autoptr(Run) run = store_read_run(options->operands[0], error);
  if (!run) return false;
  return options->output ? report_save(run, format, options->output, error) : print_report(run, format, error);
}

const Command report_command = {
    .name = "report",
    .usage = "DIR",
    .summary = "Rebuild the report of a stored run as text, JSON, CSV, HTML or T4",
    .examples = "  warptune report results/scale\n"
                "  warptune report results/scale --format csv > scale.csv\n"
                "  warptune report results/scale -o scale.html\n",
    .options = "format json output",
    .least_operands = 1,
    .most_operands = 1,
    .run = report,
};
