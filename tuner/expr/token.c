#include "expr/token.h"
#include "expr/tree.h"

#include <errno.h>

/* Enough for MOST_NODES operands with their commas and brackets. */
enum { MOST_TOKENS = 4 * MOST_NODES };

/* Longer symbols come first. Those with advice are habits from other languages. */
static const struct {
  const char *symbol, *advice;
} symbols[] = {
    {"&&", "write `and` in place of &&"},
    {"||", "write `or` in place of ||"},
    {"=<", "write <= in place of =<"},
    {"=>", "write >= in place of =>"},
    {"<>", "write != in place of <>"},
    {"**", NULL},
    {"//", NULL},
    {"<<", NULL},
    {">>", NULL},
    {"<=", NULL},
    {">=", NULL},
    {"==", NULL},
    {"!=", NULL},
    {"!", "write `not` in place of !"},
    {"?", "write `b if a else c` in place of a ? b : c"},
    {"=", "write == to compare, in place of ="},
};
static const char single_symbols[] = "+-*/%&|^~<>()[],";
static const char *const keywords[] = {"and", "or", "not", "in", "if", "else", "for", NULL};

static bool is_word_character(char character) {
  return g_ascii_isalnum(character) || character == '_' || character == '.';
}

static size_t word_length(const char *text) {
  size_t length = 0;
  while (is_word_character(text[length])) length++;
  return length;
}

/* Each reader fills in the token that starts at `text`, and returns NULL or a message. */

static char *read_word(const char *text, Token *token) {
  token->text = g_strndup(text, word_length(text));
  const bool truth = g_str_equal(token->text, "True");
  token->value = value_bool(truth);
  if (truth || g_str_equal(token->text, "False"))
    token->kind = TOKEN_LITERAL;
  else
    token->kind = g_strv_contains(keywords, token->text) ? TOKEN_SYMBOL : TOKEN_NAME;
  return NULL;
}

static guint base_of(const char *text) {
  if (text[0] != '0') return 10;
  const char letter = g_ascii_tolower(text[1]);
  return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

/* The digits without the underscores that stand between two of them. */
static char *plain_digits(const char *text) {
  GString *digits = g_string_new(NULL);
  for (const char *at = text; *at; at++)
    if (*at != '_' || at == text || !g_ascii_isxdigit(at[-1]) || !g_ascii_isxdigit(at[1]))
      g_string_append_c(digits, *at);
  return g_string_free(digits, FALSE);
}

static char *read_number(const char *text, Token *token) {
  const guint base = base_of(text);
  size_t length = word_length(text);
  if (base == 10 && g_ascii_tolower(text[length - 1]) == 'e' && (text[length] == '-' || text[length] == '+'))
    length += 1 + word_length(text + length + 1);
  token->kind = TOKEN_LITERAL;
  token->text = g_strndup(text, length);

  g_autofree char *digits = plain_digits(token->text + (base == 10 ? 0 : 2));
  const bool real = base == 10 && strpbrk(digits, ".eE");
  char *end = NULL;
  errno = 0;
  token->value = real ? value_real(g_ascii_strtod(digits, &end)) : value_int(g_ascii_strtoll(digits, &end, base));
  const bool overflow = !real && errno == ERANGE;

  if (end > digits && *end && end[strspn(end, "fFuUlL")] == '\0')
    return g_strdup_printf("write %.*s in place of %s: numbers take no suffix", (int)(length - strlen(end)), text,
                           token->text);
  if (end == digits || *end) return g_strdup_printf("%.40s is not a number", token->text);
  if (overflow) return g_strdup_printf("%.40s does not fit in 64 bits", token->text);
  if (!real && base == 10 && digits[0] == '0' && token->value.integer != 0)
    return g_strdup_printf("%s has a leading zero: write %" G_GINT64_FORMAT ", or start it with 0o for octal",
                           token->text, token->value.integer);
  return NULL;
}

static char *read_text(const char *text, Token *token) {
  g_autoptr(GString) content = g_string_new(NULL);
  const char *at = text + 1;
  for (; *at != *text; at++) {
    if (!*at) return g_strdup_printf("the text %.40s has no closing quote", text);
    const bool escaped = *at == '\\' && at[1] && strchr("\\'\"nt", at[1]);
    at += escaped;
    g_string_append_c(content, escaped && *at == 'n' ? '\n' : escaped && *at == 't' ? '\t' : *at);
  }
  *token = (Token){.kind = TOKEN_LITERAL, .text = g_strndup(text, at + 1 - text), .value = value_text(content->str)};
  return NULL;
}

static char *read_symbol(const char *text, Token *token) {
  token->kind = TOKEN_SYMBOL;
  for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++)
    if (strncmp(text, symbols[i].symbol, strlen(symbols[i].symbol)) == 0) {
      token->text = g_strdup(symbols[i].symbol);
      return g_strdup(symbols[i].advice);
    }
  token->text = g_strndup(text, 1);
  if (strchr(single_symbols, *text)) return NULL;
  if (g_ascii_isprint(*text)) return g_strdup_printf("unexpected %c", *text);
  return g_strdup_printf("unexpected character U+%04X: outside quotes, expressions are plain ASCII",
                         g_utf8_get_char(text));
}

static char *read_token(const char *text, Token *token) {
  if (g_ascii_isdigit(text[0]) || (text[0] == '.' && g_ascii_isdigit(text[1]))) return read_number(text, token);
  if (g_ascii_isalpha(*text) || *text == '_') return read_word(text, token);
  return *text == '"' || *text == '\'' ? read_text(text, token) : read_symbol(text, token);
}

/* A comprehension's element comes before the names that it uses, so the parser must know where its clauses are. */
static void mark_clauses(GArray *tokens) {
  g_autoptr(GPtrArray) open = g_ptr_array_new();
  for (guint i = 0; i < tokens->len; i++) {
    Token *token = &g_array_index(tokens, Token, i);
    Token *bracket = open->len ? open->pdata[open->len - 1] : NULL;
    if (token->kind != TOKEN_SYMBOL) continue;
    if (strchr("([", *token->text)) g_ptr_array_add(open, token);
    if (bracket && strchr(")]", *token->text)) g_ptr_array_remove_index(open, open->len - 1);
    if (bracket && !bracket->clause && g_str_equal(token->text, "for")) bracket->clause = i;
  }
}

static void token_clear(void *token) {
  g_free(((Token *)token)->text);
}

GArray *tokenize(const char *text, char **message) {
  g_autoptr(GArray) tokens = g_array_new(TRUE, TRUE, sizeof(Token)); /* the zeroed terminator is TOKEN_END */
  g_array_set_clear_func(tokens, token_clear);
  *message = g_utf8_validate(text, -1, NULL) ? NULL : g_strdup("the expression is not UTF-8 text");
  while (!*message && *(text += strspn(text, " \t\r\n\f"))) {
    Token token = {0};
    *message = tokens->len < MOST_TOKENS ? read_token(text, &token)
                                         : g_strdup("it has more than " G_STRINGIFY(MOST_NODES) " terms");
    g_array_append_val(tokens, token);
    if (token.text) text += strlen(token.text);
  }
  if (*message) return NULL;
  mark_clauses(tokens);
  return g_steal_pointer(&tokens);
}
