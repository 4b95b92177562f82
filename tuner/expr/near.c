#include "expr/near.h"

#include <glib.h>

/* Longer names get no hint, which bounds the table below. */
enum { LONGEST_NAME = 64 };

/* Insertions, deletions, changes and swaps of neighbours that turn one into the other, ignoring case. */
static size_t distance(const char *a, size_t a_length, const char *b, size_t b_length) {
  size_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1];
  for (size_t i = 0; i <= a_length; i++)
    for (size_t j = 0; j <= b_length; j++) {
      if (i == 0 || j == 0) {
        edits[i][j] = i + j;
        continue;
      }
      const size_t changed = edits[i - 1][j - 1] + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
      edits[i][j] = MIN(changed, MIN(edits[i - 1][j], edits[i][j - 1]) + 1);
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        edits[i][j] = MIN(edits[i][j], edits[i - 2][j - 2] + 1);
    }
  return edits[a_length][b_length];
}

char *near_hint(const char *name, const char *const *names) {
  const size_t length = strlen(name);
  const char *nearest = NULL;
  size_t least = G_MAXSIZE;
  for (; *names && length <= LONGEST_NAME; names++) {
    const size_t other = strlen(*names);
    if (other > LONGEST_NAME) continue;
    const size_t edits = distance(name, length, *names, other);
    /* One edit for every three letters: more, and unrelated short names would match. */
    if (edits < least && edits <= MAX(length, other) / 3) {
      least = edits;
      nearest = *names;
    }
  }
  return nearest ? g_strdup_printf(" (did you mean %s?)", nearest) : g_strdup("");
}
