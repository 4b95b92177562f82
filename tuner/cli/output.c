/* Standard output, where results go. */
#include <unistd.h>

#include "cli/command.h"
#include "cli/progress.h"
#include "emit/report.h"

bool print_report(const Run *run, const char *format, GError **error) {
  const char *no_colour = g_getenv("NO_COLOR");
  progress_clear();
  return report_write(run, format,
                      isatty(STDOUT_FILENO) && !(no_colour && *no_colour) && g_strcmp0(g_getenv("TERM"), "dumb") != 0,
                      stdout, error);
}

void print_text(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  progress_clear();
  vprintf(format, arguments);
  va_end(arguments);
}

void print_json(json_t *document) {
  progress_clear();
  json_dumpf(document, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
  putchar('\n');
  json_decref(document);
}
