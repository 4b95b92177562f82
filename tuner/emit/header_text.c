#include "emit/header_text.h"

#include "model/resource.h"

/* Quotes stay as they are, and all else that is not printable ASCII is escaped. */
char *c_comment(const char *text) {
  g_autofree char *escaped = g_strescape(text, "\"");
  GString *comment = g_string_new(escaped);
  g_string_replace(comment, "*/", "* /", 0);
  g_string_replace(comment, "/*", "/ *", 0);
  g_string_replace(comment, "?\?/", "?? /", 0);
  return g_string_free(comment, FALSE);
}

char *c_string(const char *text) {
  g_autofree char *escaped = g_strescape(text, NULL);
  GString *string = g_string_new(escaped);
  g_string_replace(string, "?", "\\?", 0); /* two would start a trigraph */
  return g_string_free(g_string_append_c(g_string_prepend_c(string, '"'), '"'), FALSE);
}

char *c_tokens(const char *text) {
  static const char tokens[] = "\\A(?:(?!/[*/]|%:|__VA_)[-\\w +*/%<>=!&|^~?:;,.(){}\\[\\]]"
                               "|\"(?:[ !#-\\[\\]-~]|\\\\[ -~])*+\"|'(?:[ -&(-\\[\\]-~]|\\\\[ -~])++')*+\\z";
  const gboolean plain = g_str_is_ascii(text) && !strstr(text, "??") && g_regex_match_simple(tokens, text, 0, 0);
  return plain ? g_strdup(text) : c_string(text);
}

char *c_identifier(const char *text) {
  GString *name = g_string_new(NULL);
  for (const char *c = text; *c; c++)
    if (g_ascii_isalnum(*c))
      g_string_append_c(name, *c);
    else if (name->len && g_ascii_isalnum(c[1]))
      g_string_append_c(name, '_');
  if (!g_ascii_isalpha(name->str[0])) g_string_prepend(name, name->len ? "sweep_" : "sweep");
  return g_string_free(name, FALSE);
}

static void free_text(void *text) {
  g_string_free(text, TRUE);
}

Slots *slots_new(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_text);
}

GString *slots_text(Slots *slots, const char *name) {
  if (!g_hash_table_contains(slots, name)) g_hash_table_insert(slots, (char *)name, g_string_new(NULL));
  return g_hash_table_lookup(slots, name);
}

void slots_add(Slots *slots, const char *name, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_string_append_vprintf(slots_text(slots, name), format, arguments);
  va_end(arguments);
}

static gboolean fill_slot(const GMatchInfo *match, GString *filled, void *slots) {
  g_autofree char *name = g_match_info_fetch(match, 1);
  const GString *text = g_hash_table_lookup(slots, name);
  if (text) g_string_append(filled, text->str);
  return FALSE;
}

char *slots_fill(Slots *slots, const char *text) {
  g_autoptr(GRegex) slot = g_regex_new("(?|^@(\\w+)@\\n|@(\\w+)@)", G_REGEX_MULTILINE, 0, NULL);
  return g_regex_replace_eval(slot, text, -1, 0, 0, fill_slot, slots, NULL);
}

void slots_include(Slots *slots, const char *name, const char *resource) {
  g_autofree char *text = slots_fill(slots, resource_text(resource));
  g_string_append(slots_text(slots, name), text);
}
