#include "expr/line.h"

#include <glib.h>
#include <string.h>

enum { MOST_BYTES = 1024 };

const char text_line_rule[] =
    "this value cannot be a macro's: it must be under 1 KiB, with no comment, backslash, line break or open quote";

bool text_fits_a_line(const char *text) {
  /* The last two start a raw string, and spell a backslash as a trigraph. */
  static const char *const escapes[] = {"\\", "//", "/*", "*/", "R\"", "?\?/"};
  if (strlen(text) > MOST_BYTES) return false;
  for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++)
    if (strstr(text, escapes[i])) return false;
  char quote = '\0';
  for (const char *at = text; *at; at++) {
    if (g_ascii_iscntrl(*at)) return false;
    if (*at == quote)
      quote = '\0';
    else if (!quote && (*at == '"' || *at == '\''))
      quote = *at;
  }
  return !quote;
}
