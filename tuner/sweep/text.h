/* Patterns, quotes and lists in the text of a sweep. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* `pattern` is a string literal, and is compiled once. */
const GRegex *text_pattern(const char *pattern);
bool text_matches(const char *pattern, const char *text);
/* The groups of the first match, from 0, with "" for those that took no part; or NULL. Free with g_strfreev. */
char **text_groups(const char *pattern, const char *text);

/* The closing quote if `at` opens a quotation within `text`, otherwise `at`. An apostrophe in a word opens none. */
const char *text_skip_quoted(const char *text, const char *at);
/* The bracket that closes the one at `open`, or NULL. */
const char *text_closing(const char *open);
bool text_is_quoted(const char *text);
/* A copy without the quotes that enclose all of it, if any do. */
char *text_unquote(const char *text);
/* The trimmed items between commas that are outside quotes, brackets and template arguments. A last comma is dropped.
 */
char **text_split(const char *text);
/* The same for a list that may be enclosed in quotes or brackets. */
char **text_split_list(const char *text);
