/* A tokenizer for C and CUDA source. It drops comments and joins continued lines, and expands no macro. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
  TOKEN_END, /* of the text; its own text is "" */
  TOKEN_WORD,
  TOKEN_NUMBER,
  TOKEN_STRING,        /* a string or character with its quotes, or the <name> of an #include */
  TOKEN_SYMBOL,        /* one character, or one of :: ## -> ... */
  TOKEN_DIRECTIVE,     /* opens a directive: "#define", "#if", however the source spaces it */
  TOKEN_DIRECTIVE_END, /* closes it, at the line's end; its text is "\n" */
} TokenKind;

typedef struct {
  TokenKind kind;
  const char *text;  /* from token_intern */
  const char *file;  /* interned too; `file` and `line` follow #line */
  int line;          /* from 1 */
  int start, end;    /* bytes into the source */
  bool in_directive; /* true of the opening and closing tokens too */
} Token;

/* A file's text without a byte-order mark, with LF line ends, the last line included. Refuses UTF-16. */
char *source_read(const char *path, GError **error);

/* The first token of an array that ends in TOKEN_END, to be released with tokens_free. A few more TOKEN_ENDs stand on
 * either side, so that looking up to TOKEN_MARGIN tokens back or ahead needs no check. */
Token *tokens_new(const char *source, const char *file);
void tokens_free(Token *tokens);
enum { TOKEN_MARGIN = 8 };

/* The one lasting copy of `text`, so that equal names are equal pointers. Not for several threads. */
const char *token_intern(const char *text);

bool token_is(const Token *token, const char *text);
/* `texts` are parted by single spaces: "#if #ifdef #ifndef". */
bool token_among(const Token *token, const char *texts);
/* The TOKEN_DIRECTIVE_END of the directive that `token` is in. */
const Token *token_directive_end(const Token *token);
/* The bracket that closes `open`, which is ( [ or {; or TOKEN_END. */
const Token *token_closing(const Token *open);
/* The macro that an #ifndef tests and the next line defines, as in an include guard or a default; otherwise NULL. */
const char *token_guard(const Token *directive);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Token, tokens_free)
