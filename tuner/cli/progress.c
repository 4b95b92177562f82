#include "cli/progress.h"

#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { TERMINAL_PERIOD_US = 100000, LOG_PERIOD_US = 60 * G_USEC_PER_SEC, BAR_CELLS = 20 };

static bool line_shown;

void progress_clear(void) {
  if (line_shown) fputs("\r\033[K", stderr);
  line_shown = false;
}

void print_note(const char *sentence) {
  progress_clear();
  g_autofree char *valid = g_utf8_make_valid(sentence, -1);
  for (char *character = valid; *character; character++)
    if (g_ascii_iscntrl(*character) && *character != '\n' && *character != '\t') *character = '?';
  fprintf(stderr, "%s\n", valid);
}

static void append_time_left(GString *line, double seconds) {
  if (seconds < 100)
    g_string_append_printf(line, ", %.0f s left", ceil(seconds));
  else if (seconds < 100 * 60)
    g_string_append_printf(line, ", %.0f min left", seconds / 60);
  else if (isfinite(seconds))
    g_string_append_printf(line, ", %.1f h left", seconds / 3600);
}

static GString *describe(const Progress *progress, bool with_bar) {
  GString *line = g_string_new(NULL);
  for (int cell = 0; with_bar && cell < BAR_CELLS; cell++)
    g_string_append_c(line, (cell + 1) * progress->total <= (double)progress->done * BAR_CELLS ? '#' : '.');
  g_string_append_printf(line, "%s%d of %.0f variants", with_bar ? "  " : "", progress->done, progress->total);
  if (progress->failed) g_string_append_printf(line, ", %d failed", progress->failed);
  if (progress->finals) g_string_append(line, ", holding the finals");
  append_time_left(line, progress->seconds_left);
  g_autofree char *size = progress->result ? result_describe_size(progress->result) : NULL;
  if (size && *size) g_string_append_printf(line, " (%s)", size);
  return line;
}

void progress_show(const Progress *progress) {
  static gint64 shown_us;
  static bool on_terminal;
  const gint64 now_us = g_get_monotonic_time();
  if (!shown_us) {
    shown_us = now_us;
    on_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
  }
  if (now_us - shown_us < (on_terminal ? TERMINAL_PERIOD_US : LOG_PERIOD_US)) return;
  shown_us = now_us;
  g_autoptr(GString) line = describe(progress, on_terminal);
  struct winsize window = {0};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  if (on_terminal)
    fprintf(stderr, "\r%.*s\033[K", window.ws_col - 1, line->str);
  else
    print_note(line->str);
  line_shown = on_terminal;
}
