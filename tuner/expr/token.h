/* The words of an expression. */
#pragma once

#include "expr/value.h"

typedef enum { TOKEN_END, TOKEN_LITERAL, TOKEN_NAME, TOKEN_SYMBOL } TokenKind;

typedef struct {
  TokenKind kind; /* keywords are symbols; a name may hold dots */
  char *text;     /* as written */
  Value value;    /* TOKEN_LITERAL */
  guint clause;   /* an opening bracket: the index of the first `for` directly inside it, or 0 */
} Token;

/* A GArray of Token that ends in TOKEN_END; or NULL, with a message that the caller frees. */
GArray *tokenize(const char *text, char **message);
