#include "sweep/lines.h"

#include <string.h>

#include "sweep/document.h"
#include "sweep/text.h"

#define JOINING_WORDS "(and|or|not|if|else|for|in)"
enum { LONGEST_JOINING_WORD = 4 };

typedef struct {
  const char *path;
  int number;
  GPtrArray *lines;
  GString *open; /* the key that the next line may continue; NULL after a title */
  size_t indent; /* of that key */
  bool after_backslash;
} Pass;

static bool fail(const Pass *pass, GError **error, const char *cause) {
  return error_set(error, ERROR_INPUT, "%s:%d: %s", pass->path, pass->number, cause);
}

static void line_free(void *data) {
  Line *line = data;
  g_free(line->origin);
  g_string_free(line->text, TRUE);
  g_free(line);
}

/* Whether a ; or # with no space before it may be part of the value, as in 1;2;4, float;double or run#2/k.cu. */
static bool may_be_value(const char *mark) {
  if (text_matches("^.\\s*[-.]?\\d[\\w.*/]*\\s*($|[;,])", mark)) return true;
  return g_ascii_isalpha(mark[-1]) && text_matches("^.\\s*[^\\s;]+\\s*($|;)", mark);
}

static bool cut_comment(const Pass *pass, char *text, GError **error) {
  for (const char *at = text; *at; at = text_skip_quoted(text, at) + 1) {
    if (*at != ';' && *at != '#') continue;
    if (at > text && !g_ascii_isspace(at[-1]) && may_be_value(at))
      return error_set(error, ERROR_INPUT,
                       "%s:%d: '%c' would cut this value short: separate values with commas, put a space before a "
                       "comment, or quote the text",
                       pass->path, pass->number, *at);
    text[at - text] = '\0';
    break;
  }
  return true;
}

/* What is wrong with a character that word processors and web pages put in place of a plain one; or NULL. */
static const char *look_alike(gunichar c) {
  switch (c < 0x80 ? G_UNICODE_OTHER_LETTER : g_unichar_type(c)) {
  case G_UNICODE_SPACE_SEPARATOR:
  case G_UNICODE_LINE_SEPARATOR:
    return "a no-break or other special space: type a plain space";
  case G_UNICODE_FORMAT:
    return "an invisible character: delete it";
  case G_UNICODE_INITIAL_PUNCTUATION:
  case G_UNICODE_FINAL_PUNCTUATION:
    return "a curly (smart) quote: type a straight one";
  case G_UNICODE_DASH_PUNCTUATION:
  case G_UNICODE_MATH_SYMBOL:
    return "a typographic dash or operator: type a plain one, such as -, * or <=";
  default:
    return g_unichar_iscntrl(c) ? "a control character: delete it" : NULL;
  }
}

static bool check_characters(const Pass *pass, const char *text, GError **error) {
  if (!g_utf8_validate(text, -1, NULL)) return fail(pass, error, "this line is not UTF-8: save the file as UTF-8");
  const char *quoted_until = text;
  for (const char *at = text; *at; at = g_utf8_next_char(at)) {
    if (at == text || at > quoted_until) quoted_until = text_skip_quoted(text, at);
    const gunichar c = g_utf8_get_char(at);
    const char *fault = c < 0x80 || at >= quoted_until ? look_alike(c) : NULL;
    if (fault) return error_set(error, ERROR_INPUT, "%s:%d: U+%04X is %s", pass->path, pass->number, c, fault);
  }
  return true;
}

static bool start_line(Pass *pass, const char *text, bool is_key, size_t indent, GError **error) {
  if (is_key && pass->lines->len == 0) return fail(pass, error, "this key comes before any section, such as [kernel]");
  if (pass->lines->len == MOST_ENTRIES)
    return error_set(error, ERROR_INPUT, "%s:%d: a sweep may have at most %d keys and sections", pass->path,
                     pass->number, MOST_ENTRIES);
  Line *line = g_new(Line, 1);
  *line = (Line){g_strdup_printf("%s:%d", pass->path, pass->number), g_string_new(text)};
  g_ptr_array_add(pass->lines, line);
  pass->open = is_key ? line->text : NULL;
  pass->indent = indent;
  return true;
}

/* Whether joining would run two items together, as when a list has one on each line and no commas. */
static bool lacks_comma(const GString *open, const char *text) {
  const char *tail = open->str + open->len - MIN(open->len, LONGEST_JOINING_WORD + 1);
  return g_ascii_isalnum(open->str[open->len - 1]) && g_ascii_isalnum(*text) &&
         !text_matches("\\b" JOINING_WORDS "$", tail) && !text_matches("^" JOINING_WORDS "\\b", text);
}

static bool continue_line(Pass *pass, const char *text, size_t indent, GError **error) {
  GString *open = pass->open;
  if (!open || !(pass->after_backslash || indent > pass->indent || strchr(",([{", open->str[open->len - 1]) ||
                 strchr(")]}", *text)))
    return fail(pass, error,
                *text == '[' ? "write a section's title alone on its line, as [kernel] or [record NAME]"
                : text_matches("^\\w+\\s*:", text) ? "write name = value, with = in place of :"
                : strpbrk(text, "<>=")             ? "a constraint needs a name: write fits = A * B <= 1024"
                                                   : "expected name = value, a [section], or a comment after ; or #");
  if (!pass->after_backslash && lacks_comma(open, text))
    return fail(pass, error, "this line continues the one before it: end that one with a comma, or write name = value");
  g_string_append_c(open, ' ');
  g_string_append(open, text);
  return true;
}

static bool read_line(Pass *pass, char *text, GError **error) {
  g_strdelimit(text, "\t\f", ' ');
  const size_t indent = strspn(text, " ");
  if (!cut_comment(pass, text, error) || !check_characters(pass, g_strstrip(text), error)) return false;
  const bool backslash = g_str_has_suffix(text, "\\");
  if (backslash) text[strlen(text) - 1] = '\0';
  if (!*g_strchomp(text)) return true;
  const bool is_title = text_matches("^\\[ *[A-Za-z][\\w .:-]{0,200}\\]$", text);
  const bool is_key = text_matches("^[^-=<>!(\\[][^=<>!(]{0,200}=(?!=)", text);
  const bool read =
      is_title || is_key ? start_line(pass, text, is_key, indent, error) : continue_line(pass, text, indent, error);
  pass->after_backslash = backslash;
  return read;
}

GPtrArray *lines_read(const char *path, const char *text, GError **error) {
  g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(line_free);
  Pass pass = {.path = path, .lines = lines};
  while (*text) {
    const size_t length = strcspn(text, "\r\n");
    g_autofree char *line = g_strndup(text, length);
    pass.number++;
    if (!read_line(&pass, line, error)) return NULL;
    text += length;
    if (*text == '\r') text++;
    if (*text == '\n') text++;
  }
  return g_steal_pointer(&lines);
}
