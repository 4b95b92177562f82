/* The pass over an INI file's lines that comes before iniparser. It keeps what iniparser forgets (line numbers and
 * spelling), and takes care of what iniparser would silently lose: comments, continuations and look-alike characters.
 */
#pragma once

#include "model/error.h"

/* A section's title or a key, with its continuations and without comments. */
typedef struct {
  char *origin; /* "file:line" */
  GString *text;
} Line;

/* An array of Line. `path` is for messages. */
GPtrArray *lines_read(const char *path, const char *text, GError **error);
