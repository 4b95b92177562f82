#include "variant/hoist.h"

#include "model/record.h"
#include "variant/survey.h"

/* An open conditional. The prelude repeats it only once something within it is lifted. */
typedef struct {
  char *pending; /* its lines that the prelude does not have yet, or NULL */
  bool guard;    /* an include guard, which the prelude need not repeat */
  bool portable; /* it would go the same way in the prelude */
  bool repeated;
} Conditional;

typedef struct {
  GHashTable *parameters;
  GHashTable *sources_own; /* macros that the prelude cannot see */
  GHashTable *tested;      /* names that a condition has used */
  GArray *conditionals;
  GString *prelude;
  GPtrArray *lifted; /* of Token */
  bool stopped;      /* something that the toolkit's headers may depend on has stayed behind */

  /* As things stood after the last #include; what follows configures nothing. */
  size_t kept_length;
  guint kept_lifted, kept_open;
} Hoister;

bool configures_toolkit(const char *name) {
  static const char *const prefixes[] = {"_", "NDEBUG", "CUB_", "CCCL_", "THRUST_", "CUDA_", "LIBCUDACXX_", "CURAND_"};
  for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
    if (g_str_has_prefix(name, prefixes[i])) return true;
  return false;
}

static bool is_portable(const Hoister *hoister, const Token *token) {
  for (; token->kind != TOKEN_DIRECTIVE_END; token++)
    if (g_hash_table_contains(hoister->sources_own, token->text)) return false;
  return !hoister->stopped;
}

/* The directive's line with each parameter replaced, for in the prelude they are no macros yet. */
static char *spell_directive(const Hoister *hoister, const Token *directive) {
  if (token_among(directive, "#ifdef #ifndef") && g_hash_table_contains(hoister->parameters, directive[1].text))
    return g_strdup(token_is(directive, "#ifdef") ? "#if 1\n" : "#if 0\n");
  GString *line = g_string_new(directive->text);
  for (const Token *token = directive + 1; token->kind != TOKEN_DIRECTIVE_END; token++) {
    if (token->start > token[-1].end) g_string_append_c(line, ' ');
    const int brackets = token_is(token + 1, "(");
    if (token_is(token, "defined") && g_hash_table_contains(hoister->parameters, token[1 + brackets].text)) {
      g_string_append_c(line, '1');
      token += 1 + brackets + (brackets && token_is(token + 3, ")"));
    } else {
      g_string_append_printf(line, g_hash_table_contains(hoister->parameters, token->text) ? "{%s}" : "%s",
                             token->text);
    }
  }
  return g_string_free(g_string_append_c(line, '\n'), FALSE);
}

static void follow_conditional(Hoister *hoister, const Token *directive) {
  GArray *open = hoister->conditionals;
  if (token_among(directive, "#if #ifdef #ifndef")) {
    const char *name = token_guard(directive);
    const bool guard = name && token_directive_end(directive)[3].kind == TOKEN_DIRECTIVE_END &&
                       !token_is(token_directive_end(directive) + 4, "#endif") &&
                       !g_hash_table_contains(hoister->parameters, name);
    const Conditional conditional = {.guard = guard, .portable = true};
    g_array_append_val(open, conditional);
  }
  if (!open->len) return;
  Conditional *last = &g_array_index(open, Conditional, open->len - 1);
  if (token_is(directive, "#endif")) {
    if (last->repeated) g_string_append(hoister->prelude, "#endif\n");
    g_array_remove_index(open, open->len - 1);
  } else if (last->guard) {
    last->portable &= !token_among(directive, "#else #elif");
  } else {
    last->portable &= is_portable(hoister, directive);
    g_autofree char *earlier = last->pending, *line = spell_directive(hoister, directive);
    last->pending = g_strconcat(earlier ? earlier : "", line, NULL);
  }
}

static bool lift(Hoister *hoister, const Token *directive) {
  GArray *open = hoister->conditionals;
  bool portable = is_portable(hoister, directive);
  for (guint i = 0; i < open->len; i++) portable &= g_array_index(open, Conditional, i).portable;
  if (!portable) return false;
  guint repeated = 0;
  for (guint i = 0; i < open->len; i++) {
    Conditional *conditional = &g_array_index(open, Conditional, i);
    if (conditional->pending) g_string_append(hoister->prelude, conditional->pending);
    g_clear_pointer(&conditional->pending, g_free);
    repeated += conditional->repeated = !conditional->guard;
  }
  g_autofree char *line = spell_directive(hoister, directive);
  g_string_append(hoister->prelude, line);
  g_ptr_array_add(hoister->lifted, (Token *)directive);
  if (!token_is(directive, "#include")) return true;
  hoister->kept_length = hoister->prelude->len;
  hoister->kept_lifted = hoister->lifted->len;
  hoister->kept_open = repeated;
  return true;
}

static void follow_macro(Hoister *hoister, const Token *directive) {
  const char *name = directive[1].text;
  const bool defines = token_is(directive, "#define");
  if (directive[1].kind != TOKEN_WORD || (defines && g_hash_table_contains(hoister->parameters, name))) return;
  const bool takes_arguments = token_is(directive + 2, "(") && directive[2].start == directive[1].end;
  const bool is_default = defines && is_default_definition(directive);
  /* A macro that the source itself tests, such as an include guard, must not be defined any sooner. */
  const bool movable = is_default ? token_is(token_directive_end(directive) + 1, "#endif")
                                  : !g_hash_table_contains(hoister->tested, name);
  if (configures_toolkit(name) && !takes_arguments && (movable || !defines)) {
    if (defines && lift(hoister, directive)) return;
    hoister->stopped = true;
  }
  g_hash_table_add(hoister->sources_own, (char *)name);
}

/* Returns whether every #include was lifted. */
static bool lift_all(Hoister *hoister, const Token *tokens, int length) {
  bool complete = true;
  int depth = 0;
  for (const Token *token = tokens; token->start < length; token++) {
    if (!token->in_directive) depth += token_among(token, "{ (") - token_among(token, "} )");
    if (token->kind != TOKEN_DIRECTIVE) continue;
    if (token_among(token, "#if #ifdef #ifndef #elif #else #endif")) {
      follow_conditional(hoister, token);
      for (const Token *word = token; word->kind != TOKEN_DIRECTIVE_END; word++)
        g_hash_table_add(hoister->tested, (char *)word->text);
    }
    if (token_among(token, "#define #undef")) follow_macro(hoister, token);
    if (token_is(token, "#include") && (depth || token[1].kind != TOKEN_STRING || !lift(hoister, token)))
      complete = false;
  }
  return complete;
}

static void conditional_clear(void *conditional) {
  g_free(((Conditional *)conditional)->pending);
}

Hoist *hoist_new(const Token *tokens, int length, GHashTable *parameters) {
  g_autoptr(GHashTable) sources_own = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) tested = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) conditionals = g_array_new(FALSE, FALSE, sizeof(Conditional));
  g_array_set_clear_func(conditionals, conditional_clear);
  g_autoptr(GPtrArray) lifted = g_ptr_array_new();
  Hoister hoister = {.parameters = parameters,
                     .sources_own = sources_own,
                     .tested = tested,
                     .conditionals = conditionals,
                     .prelude = g_string_new(NULL),
                     .lifted = lifted};
  Hoist *hoist = g_new(Hoist, 1);
  *hoist = (Hoist){.lifted = g_hash_table_new(NULL, NULL),
                   .defined = g_hash_table_new(NULL, NULL),
                   .complete = lift_all(&hoister, tokens, length)};
  g_string_truncate(hoister.prelude, hoister.kept_length);
  for (guint i = 0; i < hoister.kept_open; i++) g_string_append(hoister.prelude, "#endif\n");
  hoist->prelude = g_string_free(hoister.prelude, FALSE);
  g_ptr_array_set_size(lifted, (int)hoister.kept_lifted);
  FOR_EACH (Token, directive, lifted) {
    g_hash_table_add(hoist->lifted, directive);
    if (token_is(directive, "#define")) g_hash_table_add(hoist->defined, (char *)directive[1].text);
  }
  return hoist;
}

void hoist_free(Hoist *hoist) {
  if (!hoist) return;
  g_free(hoist->prelude);
  g_hash_table_unref(hoist->lifted);
  g_hash_table_unref(hoist->defined);
  g_free(hoist);
}
