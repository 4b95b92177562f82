/* Lifts the toolkit's includes above the parameters' macros, which would otherwise rewrite names such as T in them. */
#pragma once

#include "variant/token.h"

typedef struct {
  char *prelude;       /* with {NAME} where a parameter stood */
  GHashTable *lifted;  /* the Token of each directive that moved there */
  GHashTable *defined; /* the interned names that it defines */
  bool complete;       /* no #include is left behind */
} Hoist;

/* Looks at the tokens in the first `length` bytes. `parameters` holds the interned names of those that are macros. */
Hoist *hoist_new(const Token *tokens, int length, GHashTable *parameters);
void hoist_free(Hoist *hoist);

/* Is a macro of this name meant for the toolkit's headers, as NDEBUG is? */
bool configures_toolkit(const char *name);
