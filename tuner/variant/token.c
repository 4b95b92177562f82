#include "variant/token.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/error.h"

enum { MOST_SOURCE_MIB = 16 }; /* a hundred times the toolkit's largest hand-written headers */

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

char *source_read(const char *path, GError **error) {
  GStatBuf status;
  if (g_stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size > MOST_SOURCE_MIB << 20)) {
    error_set(error, ERROR_INPUT, "%s: a source must be a file of at most %d MiB", path, MOST_SOURCE_MIB);
    return NULL;
  }
  g_autofree char *raw = NULL;
  gsize size = 0;
  g_autoptr(GError) cause = NULL;
  if (!g_file_get_contents(path, &raw, &size, &cause)) {
    error_set(error, ERROR_INPUT, "%s", cause->message);
    return NULL;
  }
  if (strlen(raw) != size) {
    error_set(error, ERROR_INPUT, "%s: holds zero bytes, as UTF-16 does; save it as UTF-8", path);
    return NULL;
  }
  GString *text = g_string_sized_new(size + 1);
  for (const char *at = raw + (g_str_has_prefix(raw, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0); *at; at++)
    if (at[0] != '\r' || at[1] != '\n') g_string_append_c(text, *at == '\r' ? '\n' : *at);
  if (!g_str_has_suffix(text->str, "\n")) g_string_append_c(text, '\n');
  return g_string_free(text, FALSE);
}

/* g_intern_string would keep every earlier size of its table, which is quadratic in a large source's names. */
const char *token_intern(const char *text) {
  static GStringChunk *texts;
  if (!texts) texts = g_string_chunk_new(BUFSIZ);
  return g_string_chunk_insert_const(texts, text);
}

typedef struct {
  const char *source;
  const char *at;      /* never at a continuation */
  const char *taken;   /* just past the last character taken */
  const char *counted; /* `line` is this place's */
  const char *file;
  int line;
  GString *text;
  GArray *tokens;
  guint directive; /* the index of the open directive's first token, or 0 */
} Lexer;

static const char *past_continuations(const char *at) {
  while (at[0] == '\\' && at[1] == '\n') at += 2;
  return at;
}

static char peek(const Lexer *lexer) {
  return *lexer->at ? *past_continuations(lexer->at + 1) : '\0';
}

static void take(Lexer *lexer) {
  if (!*lexer->at) return;
  g_string_append_c(lexer->text, *lexer->at);
  lexer->taken = lexer->at + 1;
  lexer->at = past_continuations(lexer->taken);
}

static bool is_word_character(char c) {
  return g_ascii_isalnum(c) || c == '_' || c == '$' || (c & 0x80);
}

static void skip_past(Lexer *lexer, const char *from, const char *ending) {
  const char *found = strstr(from, ending);
  lexer->taken = found ? found + strlen(ending) : from + strlen(from);
  lexer->at = past_continuations(lexer->taken);
}

/* Stops at a line's end. */
static void skip_blanks(Lexer *lexer) {
  for (;;) {
    if (*lexer->at == '/' && peek(lexer) == '*')
      skip_past(lexer, past_continuations(lexer->at + 1) + 1, "*/");
    else if (*lexer->at == '/' && peek(lexer) == '/')
      while (*lexer->at && *lexer->at != '\n') take(lexer);
    else if (*lexer->at && strchr(" \t\r\f\v", *lexer->at))
      take(lexer);
    else
      break;
  }
  g_string_truncate(lexer->text, 0);
}

static TokenKind take_quoted(Lexer *lexer, char closing) {
  take(lexer);
  while (*lexer->at && *lexer->at != '\n' && *lexer->at != closing) {
    if (*lexer->at == '\\' && closing != '>') take(lexer);
    take(lexer);
  }
  if (*lexer->at == closing) take(lexer);
  return TOKEN_STRING;
}

static TokenKind take_word(Lexer *lexer) {
  while (is_word_character(*lexer->at)) take(lexer);
  const Token prefix = {.text = lexer->text->str};
  if (*lexer->at != '"' || !token_among(&prefix, "R LR uR UR u8R")) return TOKEN_WORD;
  const char *quote = lexer->at;
  g_autofree char *ending = g_strdup_printf(")%.*s\"", (int)strcspn(quote + 1, "(\n"), quote + 1);
  skip_past(lexer, quote, ending);
  g_string_append_len(lexer->text, quote, lexer->taken - quote);
  return TOKEN_STRING;
}

static TokenKind take_number(Lexer *lexer) {
  while (is_word_character(*lexer->at) || *lexer->at == '.' || (*lexer->at == '\'' && g_ascii_isalnum(peek(lexer)))) {
    if (strchr("eEpP", *lexer->at) && (peek(lexer) == '+' || peek(lexer) == '-')) take(lexer);
    take(lexer);
  }
  return TOKEN_NUMBER;
}

static TokenKind take_directive(Lexer *lexer) {
  take(lexer);
  skip_blanks(lexer);
  g_string_append_c(lexer->text, '#');
  while (g_ascii_isalpha(*lexer->at) || *lexer->at == '_') take(lexer);
  lexer->directive = lexer->tokens->len;
  return TOKEN_DIRECTIVE;
}

static TokenKind take_token(Lexer *lexer, bool starts_line) {
  const Token *next = &g_array_index(lexer->tokens, Token, lexer->tokens->len);
  const char c = *lexer->at;
  if (c == '#' && starts_line) return take_directive(lexer);
  if (c == '"' || c == '\'') return take_quoted(lexer, c);
  if (c == '<' && (token_is(next - 1, "#include") || token_is(next - 2, "__has_include")))
    return take_quoted(lexer, '>');
  if (g_ascii_isdigit(c) || (c == '.' && g_ascii_isdigit(peek(lexer)))) return take_number(lexer);
  if (is_word_character(c)) return take_word(lexer);
  const bool pair = ((c == ':' || c == '#') && peek(lexer) == c) || (c == '-' && peek(lexer) == '>');
  for (int left = strncmp(lexer->at, "...", 3) ? 1 + pair : 3; left; left--) take(lexer);
  return TOKEN_SYMBOL;
}

static void add_token(Lexer *lexer, TokenKind kind, const char *text, const char *start, const char *end) {
  for (; lexer->counted < start; lexer->counted++) lexer->line += *lexer->counted == '\n';
  const Token token = {.kind = kind,
                       .text = token_intern(text),
                       .file = lexer->file,
                       .line = lexer->line,
                       .start = (int)(start - lexer->source),
                       .end = (int)(end - lexer->source),
                       .in_directive = lexer->directive};
  g_array_append_val(lexer->tokens, token);
}

static void close_directive(Lexer *lexer) {
  add_token(lexer, TOKEN_DIRECTIVE_END, "\n", lexer->at, lexer->at);
  const Token *first = &g_array_index(lexer->tokens, Token, lexer->directive);
  lexer->directive = 0;
  if (!token_is(first, "#line") || first[1].kind != TOKEN_NUMBER) return;
  lexer->line = (int)MIN(strtol(first[1].text, NULL, 10), G_MAXINT / 2) - 1;
  if (first[2].kind != TOKEN_STRING) return;
  g_autofree char *file = g_strndup(first[2].text + 1, strcspn(first[2].text + 1, "\""));
  lexer->file = token_intern(file);
}

Token *tokens_new(const char *source, const char *file) {
  g_autoptr(GString) text = g_string_new(NULL);
  Lexer lexer = {.source = source,
                 .at = past_continuations(source),
                 .counted = source,
                 .file = token_intern(file),
                 .line = 1,
                 .text = text,
                 .tokens = g_array_new(FALSE, FALSE, sizeof(Token))};
  for (int i = 0; i < TOKEN_MARGIN; i++) add_token(&lexer, TOKEN_END, "", source, source);
  for (bool starts_line = true;;) {
    skip_blanks(&lexer);
    const char *start = lexer.at;
    if (lexer.directive && (!*start || *start == '\n')) close_directive(&lexer);
    if (!*start) break;
    if (*start == '\n') {
      take(&lexer);
    } else {
      const TokenKind kind = take_token(&lexer, starts_line);
      add_token(&lexer, kind, text->str, start, lexer.taken);
    }
    starts_line = *start == '\n';
  }
  for (int i = 0; i <= TOKEN_MARGIN; i++) add_token(&lexer, TOKEN_END, "", lexer.at, lexer.at);
  return (Token *)(void *)g_array_free(lexer.tokens, FALSE) + TOKEN_MARGIN;
}

void tokens_free(Token *tokens) {
  if (tokens) g_free(tokens - TOKEN_MARGIN);
}

bool token_is(const Token *token, const char *text) {
  return strcmp(token->text, text) == 0;
}

bool token_among(const Token *token, const char *texts) {
  const size_t length = strlen(token->text);
  for (const char *at = texts; length && (at = strstr(at, token->text)); at++)
    if ((at == texts || at[-1] == ' ') && (at[length] == ' ' || !at[length])) return true;
  return false;
}

const Token *token_directive_end(const Token *token) {
  while (token->kind != TOKEN_DIRECTIVE_END) token++;
  return token;
}

const Token *token_closing(const Token *open) {
  const Token *token = open;
  for (int depth = 0; token->kind != TOKEN_END; token++) {
    if (token->kind != TOKEN_SYMBOL || token->in_directive != open->in_directive) continue;
    depth += token_among(token, "( [ {") - token_among(token, ") ] }");
    if (depth <= 0) break;
  }
  return token;
}

const char *token_guard(const Token *directive) {
  const Token *name = directive + 1;
  if (token_is(directive, "#if") && token_is(name, "!") && token_is(name + 1, "defined"))
    name += token_is(name + 2, "(") ? 3 : 2;
  else if (!token_is(directive, "#ifndef"))
    return NULL;
  const Token *end = name + 1 + token_is(name + 1, ")");
  const bool guards = end->kind == TOKEN_DIRECTIVE_END && token_is(end + 1, "#define") && end[2].text == name->text;
  return guards ? name->text : NULL;
}
