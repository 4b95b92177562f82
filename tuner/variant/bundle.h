/* A source file with the user's own headers written into it, so that it compiles on any machine. */
#pragma once

#include "model/sweep.h"
#include "model/unit.h"

typedef struct {
  char *text;         /* #line directives keep each line's file and number, and name no folder that the user did not */
  GPtrArray *headers; /* of Header: the files that an `#include MACRO` may name, bundled likewise */
  GPtrArray *options; /* of char *: the sweep's, but for those that name include folders or files */
} Bundle;
DECLARE_RECORD(Bundle, bundle_schema)

/* An #include that names none of the user's files is left as it is. */
Bundle *bundle_new(const Sweep *sweep, const char *path, GError **error);
