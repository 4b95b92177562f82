#include "variant/survey.h"

#include <string.h>

/* The functions and namespaces that CUDA declares globally. One of the user's with such a name joins their overloads at
 * global scope, but hides them from within a namespace. */
static const char BUILT_IN_PATTERN[] =
    "^(__\\w*[a-zA-Z0-9]|atomic[A-Z]\\w*|make_\\w+[1-4]|(tex|surf)([1-3]D|Cube)\\w*|"
    "(h2?)?(a?(sin|cos|tan)h?|atan2|(sin|cos|sincos)pi|sincos|exp(2|10|m1)?|log(2|10|1p|b)?|ilogb|pow|r?(sqrt|cbrt)|"
    "rcp|"
    "r?hypot|r?norm([34]d)?|normcdf(inv)?|erf(c|cx|inv|cinv)?|[lt]gamma|[jy][01n]|cyl_bessel_i[01]|ceil|floor|trunc|"
    "l{0,2}(round|rint|abs)|nearbyint|fabs|f?(min|max)|(u|ll|ull)(min|max)|fdim|fma|fmod|fdivide|remainder|remquo|modf|"
    "frexp|ldexp|scalbl?n|copysign|nextafter|nan|is(nan|inf|finite)|signbit|saturate)f?|"
    "mem(cpy|set)|malloc|free|printf|clock(64)?|std|cuda|cub|thrust|nvcuda|cooperative_groups)$";

bool is_built_in(const Token *token) {
  static GRegex *pattern;
  if (!pattern) pattern = g_regex_new(BUILT_IN_PATTERN, G_REGEX_RAW, 0, NULL);
  return token->kind == TOKEN_WORD && token_among(token + 1, "( ; {") && g_regex_match(pattern, token->text, 0, NULL);
}

static bool is_attribute(const Token *token) {
  return g_str_has_suffix(token->text, "__") || token_among(token, "alignas decltype");
}

/* The token after a declaration's name: ( for a function, and one of ; = [ { for a variable. */
static const Token *after_declared_name(const Token *token) {
  for (; token->kind != TOKEN_END && !token_among(token, "( ; = [ { operator \n"); token++)
    if (is_attribute(token) && token_is(token + 1, "(")) token = token_closing(token + 1);
  return token;
}

static bool declares_state(const Token *token) {
  if (token_among(token, "__constant__ __managed__")) return true;
  if (!token_among(token, "__device__ static")) return false;
  const Token *end = after_declared_name(token);
  for (const Token *word = token - 1; word < end; word++)
    if (token_among(word, "constexpr __shared__") || (token_is(token, "static") && token_is(word, "const")))
      return false;
  return token_among(end, "; = [ {");
}

static bool carries_over(const Token *token) {
  if (token_is(token, "#pragma"))
    return !token_among(token + 1, "unroll nounroll GCC clang") && !g_str_has_prefix(token[1].text, "nv_diag");
  return token_is(token, "__COUNTER__") || declares_state(token) ||
         (token_is(token, "_Pragma") && strstr(token[2].text, "pack"));
}

static bool opens_namespace(const Token *brace) {
  const Token *token = brace - 1;
  if (token->kind == TOKEN_STRING) return true; /* extern "C" */
  while (!token_is(token, "namespace") && (token->kind == TOKEN_WORD || token_is(token, "::"))) token--;
  return token_is(token, "namespace");
}

static bool hides_built_in(const Token *tokens) {
  bool initialiser = false;
  for (const Token *token = tokens; token->kind != TOKEN_END; token++) {
    if (token->in_directive) continue;
    if (!initialiser && is_built_in(token) && !(token_is(token - 2, "using") && token_is(token - 1, "namespace")) &&
        !token_is(token - 3, "namespace"))
      return true;
    if (token_among(token, "= ; { __device__")) initialiser = token_is(token, "=");
    if (token_is(token, "(") || (token_is(token, "{") && !opens_namespace(token))) token = token_closing(token);
  }
  return false;
}

/* As in #define OVERLOAD(T) __device__ T min(T a, T b). */
static bool macro_declares_built_in(const Token *token) {
  return token->in_directive && token[-1].kind == TOKEN_WORD && token[-2].kind != TOKEN_DIRECTIVE &&
         !token_among(token - 1, "return else do") && is_built_in(token);
}

static void add_template_parameters(Survey *survey, const Token *open) {
  bool in_default = false;
  int depth = 0;
  for (const Token *token = open; token->kind != TOKEN_END && !token_among(token, "; {"); token++) {
    if (token_is(token, "(")) token = token_closing(token);
    depth += token_is(token, "<") - token_is(token, ">");
    if (!depth) return;
    if (depth > 1) continue;
    if (token_among(token, ", =")) in_default = token_is(token, "=");
    if (!in_default && token->kind == TOKEN_WORD && token_among(token + 1, ", > =") &&
        !token_among(token - 1, "< , ::"))
      g_hash_table_add(survey->template_parameters, (char *)token->text);
  }
}

bool is_default_definition(const Token *define) {
  const Token *before = define - 1;
  while (before->in_directive && before->kind != TOKEN_DIRECTIVE) before--;
  return token_guard(before) != NULL;
}

int survey_macro_use(const Survey *survey, const char *name) {
  return GPOINTER_TO_INT(g_hash_table_lookup(survey->macros, name));
}

static void add_macro(Survey *survey, const Token *name, MacroUse use) {
  if (name->kind != TOKEN_WORD) return;
  const int earlier = survey_macro_use(survey, name->text);
  if (!earlier) g_ptr_array_add(survey->macro_order, (char *)name->text);
  g_hash_table_insert(survey->macros, (char *)name->text, GINT_TO_POINTER(earlier | (int)use));
}

/* `conditions` has a character for each open conditional: g for an include guard, c for any other. */
static void survey_directive(Survey *survey, const Token *token, GString *conditions) {
  if (token_among(token, "#else #elif #endif") && conditions->len) g_string_truncate(conditions, conditions->len - 1);
  if (token_among(token, "#if #ifdef #ifndef #else #elif"))
    g_string_append_c(conditions,
                      token_guard(token) && token_directive_end(token)[3].kind == TOKEN_DIRECTIVE_END ? 'g' : 'c');
  if (token_is(token, "#undef")) add_macro(survey, token + 1, MACRO_UNDEFINED);
  survey->computes_include |= token_is(token, "#include") && token[1].kind == TOKEN_WORD;
  if (!token_is(token, "#define")) return;
  const bool is_default = is_default_definition(token);
  add_macro(survey, token + 1, is_default ? MACRO_DEFAULTED : MACRO_DEFINED);
  if (!is_default && !strchr(conditions->str, 'c'))
    g_hash_table_insert(survey->unconditional, (char *)token[1].text, (Token *)token);
}

static void add_word(Survey *survey, const Token *token) {
  if (token->kind == TOKEN_WORD) g_hash_table_add(survey->words, (char *)token->text);
}

Survey *survey_new(const Token *tokens) {
  Survey *survey = g_new(Survey, 1);
  *survey = (Survey){.words = g_hash_table_new(NULL, NULL),
                     .added_words = g_hash_table_new(NULL, NULL),
                     .template_parameters = g_hash_table_new(NULL, NULL),
                     .library_calls = g_hash_table_new(NULL, NULL),
                     .macros = g_hash_table_new(NULL, NULL),
                     .macro_order = g_ptr_array_new(),
                     .unconditional = g_hash_table_new(NULL, NULL),
                     .kernels = g_ptr_array_new(),
                     .stands_apart = !hides_built_in(tokens)};
  g_autoptr(GString) conditions = g_string_new(NULL);
  for (const Token *token = tokens; token->kind != TOKEN_END; token++) {
    add_word(survey, token);
    survey->pastes |= token_is(token, "##");
    if (token->kind == TOKEN_DIRECTIVE) survey_directive(survey, token, conditions);
    if (token_is(token, "template") && token_is(token + 1, "<")) add_template_parameters(survey, token + 1);
    if (token_is(token, "__global__")) g_ptr_array_add(survey->kernels, (char *)after_declared_name(token)[-1].text);
    if (token_is(token, "wt") && token_is(token + 1, "::"))
      g_hash_table_add(survey->library_calls, (char *)token[2].text);
    if (token_is(token, "WT_KERNEL")) g_ptr_array_add(survey->kernels, (char *)token[2].text);
    if (survey->stands_apart) survey->stands_apart = !carries_over(token) && !macro_declares_built_in(token);
  }
  g_ptr_array_add(survey->kernels, NULL);
  return survey;
}

void survey_free(Survey *survey) {
  if (!survey) return;
  g_hash_table_unref(survey->words);
  g_hash_table_unref(survey->added_words);
  g_hash_table_unref(survey->template_parameters);
  g_hash_table_unref(survey->library_calls);
  g_hash_table_unref(survey->macros);
  g_ptr_array_unref(survey->macro_order);
  g_hash_table_unref(survey->unconditional);
  g_ptr_array_unref(survey->kernels);
  g_free(survey);
}

void survey_add_words(Survey *survey, const char *text) {
  g_autoptr(Token) tokens = tokens_new(text, "");
  for (const Token *token = tokens; token->kind != TOKEN_END; token++) {
    add_word(survey, token);
    g_hash_table_add(survey->added_words, (char *)token->text);
  }
}

bool survey_has_word(const Survey *survey, const char *word) {
  return g_hash_table_contains(survey->words, token_intern(word));
}

bool words_can_spell(GHashTable *words, bool pastes, const char *name) {
  g_autofree char *prefix = g_strdup(name);
  for (size_t length = strlen(name); length; prefix[--length] = '\0') {
    if (g_hash_table_contains(words, token_intern(prefix))) return true;
    if (!pastes) break;
  }
  return false;
}

bool survey_can_use(const Survey *survey, const char *name) {
  return survey->computes_include || words_can_spell(survey->words, survey->pastes, name);
}
