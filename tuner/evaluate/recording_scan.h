/* Steps through a JSON file, plain or gzipped, and hands jansson one small value at a time, so that memory does not
 * grow with the file. After a failure every call does nothing. */
#pragma once

#include "model/record.h"

typedef struct Scanner Scanner;

Scanner *scanner_open(const char *path, GError **error);
void scanner_free(Scanner *scanner);

/* The next character that is not white space; EOF at the end, and after a failure. */
int scanner_peek(Scanner *scanner);
/* Passes over `character` if it is next. */
bool scanner_take(Scanner *scanner, int character);
/* The same, but anything else is a failure. */
bool scanner_expect(Scanner *scanner, int character);
/* The next value, or NULL. Python's NaN and Infinity are read as null. */
json_t *scanner_value(Scanner *scanner);
/* The name of an object's next member, with its colon passed over; or NULL. */
json_t *scanner_key(Scanner *scanner);

/* Records the first failure, with the file and line. */
void scanner_fail(Scanner *scanner, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* False if anything failed, or if more than white space is left. */
bool scanner_finish(Scanner *scanner, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scanner, scanner_free)
