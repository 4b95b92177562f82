#include "emit/shell.h"

#include <glib.h>

char *shell_word(const char *text) {
  return g_regex_match_simple("\\A[-\\w=+,./:]+\\z", text, G_REGEX_RAW, 0) ? g_strdup(text) : g_shell_quote(text);
}
