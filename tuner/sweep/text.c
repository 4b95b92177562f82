#include "sweep/text.h"

#include <string.h>

const GRegex *text_pattern(const char *pattern) {
  static GHashTable *compiled;
  if (!compiled) compiled = g_hash_table_new(NULL, NULL);
  GRegex *regex = g_hash_table_lookup(compiled, pattern);
  if (!regex) {
    regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
    g_hash_table_insert(compiled, (char *)pattern, regex);
  }
  return regex;
}

bool text_matches(const char *pattern, const char *text) {
  return g_regex_match(text_pattern(pattern), text, 0, NULL);
}

char **text_groups(const char *pattern, const char *text) {
  const GRegex *regex = text_pattern(pattern);
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(regex, text, 0, &match)) return NULL;
  const int count = g_regex_get_capture_count(regex) + 1;
  char **groups = g_new0(char *, count + 1);
  for (int i = 0; i < count; i++)
    groups[i] = i < g_match_info_get_match_count(match) ? g_match_info_fetch(match, i) : g_strdup("");
  return groups;
}

const char *text_skip_quoted(const char *text, const char *at) {
  const bool opens = *at == '"' || (*at == '\'' && (at == text || !g_ascii_isalnum(at[-1])));
  const char *end = opens ? strchr(at + 1, *at) : NULL;
  return end ? end : at;
}

/* How a character changes the depth of brackets. */
static int nesting(char c) {
  return (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
}

const char *text_closing(const char *open) {
  int depth = 0;
  for (const char *at = open; *at; at = text_skip_quoted(open, at) + 1) {
    depth += nesting(*at);
    if (depth == 0) return at;
  }
  return NULL;
}

bool text_is_quoted(const char *text) {
  const char *end = text_skip_quoted(text, text);
  return end != text && !end[1];
}

char *text_unquote(const char *text) {
  return text_is_quoted(text) ? g_strndup(text + 1, strlen(text) - 2) : g_strdup(text);
}

/* The < of pair<int, int>, and not that of 1<<4, a<=b or a < b. */
static bool opens_template(const char *text, const char *at) {
  return *at == '<' && at > text && (g_ascii_isalnum(at[-1]) || at[-1] == '_') && at[1] != '<' && at[1] != '=';
}

char **text_split(const char *text) {
  GPtrArray *items = g_ptr_array_new();
  const char *start = text, *last_angle = strrchr(text, '>');
  int depth = 0, angles = 0;
  for (const char *at = text; *at; at = text_skip_quoted(text, at) + 1) {
    depth += nesting(*at);
    if (depth > 0) continue;
    if (last_angle && at < last_angle && opens_template(text, at)) angles++;
    if (*at == '>' && angles > 0) angles--;
    if (*at != ',' || angles > 0) continue;
    g_ptr_array_add(items, g_strstrip(g_strndup(start, at - start)));
    start = at + 1;
  }
  g_autofree char *last = g_strstrip(g_strdup(start));
  if (*last) g_ptr_array_add(items, g_steal_pointer(&last));
  g_ptr_array_add(items, NULL);
  return (char **)g_ptr_array_free(items, FALSE);
}

char **text_split_list(const char *text) {
  g_autofree char *bare = g_strstrip(text_unquote(text));
  const char *end = nesting(*bare) > 0 ? text_closing(bare) : NULL;
  const bool enclosed = end && !end[1] && !text_matches("\\bfor\\b", bare);
  g_autofree char *inside = enclosed ? g_strndup(bare + 1, end - bare - 1) : g_strdup(bare);
  g_auto(GStrv) items = text_split(inside);
  const bool one_quoted_item = text_is_quoted(text) && !enclosed && !(*items && strcmp(*items, bare));
  return one_quoted_item ? text_split(text) : g_steal_pointer(&items);
}
