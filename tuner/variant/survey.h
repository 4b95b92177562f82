/* What a source's tokens say about it. Every name here is interned, and the tables compare pointers. */
#pragma once

#include "variant/token.h"

typedef enum {
  MACRO_DEFAULTED = 1, /* defined right under its own #ifndef */
  MACRO_DEFINED = 2,   /* defined in any other place */
  MACRO_UNDEFINED = 4,
} MacroUse;

typedef struct {
  GHashTable *words;
  GHashTable *added_words; /* those from survey_add_words */
  GHashTable *template_parameters;
  GHashTable *library_calls; /* the names that follow wt:: */
  GHashTable *macros;        /* name to MacroUse flags */
  GPtrArray *macro_order;    /* the same names, as they first appear */
  GHashTable *unconditional; /* name to the Token of a #define that nothing but include guards encloses */
  GPtrArray *kernels;        /* names, ending in NULL */
  bool pastes;               /* it has ## */
  bool computes_include;     /* it has #include MACRO */
  bool stands_apart;         /* in a namespace beside copies of itself it means what it means alone, macros aside */
} Survey;

/* `tokens` must outlive the survey. */
Survey *survey_new(const Token *tokens);
void survey_free(Survey *survey);

void survey_add_words(Survey *survey, const char *text);
bool survey_has_word(const Survey *survey, const char *word);
/* Could a macro of this name be expanded? */
bool survey_can_use(const Survey *survey, const char *name);
int survey_macro_use(const Survey *survey, const char *name);
/* Is it one of CUDA's global functions or namespaces, by its name and the token after it? */
bool is_built_in(const Token *token);
/* Is `name` among the words, or with `pastes` the start of it? */
bool words_can_spell(GHashTable *words, bool pastes, const char *name);
/* Is this #define the one that token_guard finds in the directive before it? */
bool is_default_definition(const Token *define);
