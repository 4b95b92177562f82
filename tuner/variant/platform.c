#include "variant/platform.h"

#include <string.h>

#include "model/record.h"

#define OTHER_NAME "WT_NVCC"
/* The value that it had when warptune was built; its own name if it had none. */
#define AS_BUILT(name)                                                                                                 \
  { #name, G_STRINGIFY(name) }

static const struct {
  const char *name, *value;
} predefined[] = {
    {"__NVCC__", "1"},
    {"__GNUG__", G_STRINGIFY(__GNUC__)},
    AS_BUILT(__GNUC__),
    AS_BUILT(__GNUC_MINOR__),
    AS_BUILT(__GNUC_PATCHLEVEL__),
    AS_BUILT(__linux__),
    AS_BUILT(__linux),
    AS_BUILT(__gnu_linux__),
    AS_BUILT(__unix__),
    AS_BUILT(__unix),
    AS_BUILT(__ELF__),
    AS_BUILT(__x86_64__),
    AS_BUILT(__x86_64),
    AS_BUILT(__amd64__),
    AS_BUILT(__amd64),
    AS_BUILT(__aarch64__),
    AS_BUILT(_LP64),
    AS_BUILT(__CHAR_BIT__),
    AS_BUILT(__SIZEOF_POINTER__),
    AS_BUILT(__SIZEOF_LONG__),
    AS_BUILT(__BYTE_ORDER__),
    AS_BUILT(__ORDER_LITTLE_ENDIAN__),
    AS_BUILT(__ORDER_BIG_ENDIAN__),
};

/* Does one of them end in the name, or give it a value? */
static bool sets(const GPtrArray *options, const char *name) {
  FOR_EACH (const char, option, options) {
    const char *found = strstr(option, name);
    if (found && (!found[strlen(name)] || found[strlen(name)] == '=')) return true;
  }
  return false;
}

GPtrArray *platform_options(const Survey *survey, const GPtrArray *options) {
  GPtrArray *definitions = g_ptr_array_new_with_free_func(g_free);
  for (size_t i = 0; i < G_N_ELEMENTS(predefined); i++) {
    const char *name = predefined[i].name, *value = predefined[i].value;
    if (!g_str_equal(name, value) && survey_has_word(survey, name) && !sets(options, name))
      g_ptr_array_add(definitions, g_strdup_printf("-D" OTHER_NAME "%s=%s", name, value));
  }
  return definitions;
}

char *platform_rename(const GPtrArray *definitions, const char *text) {
  if (!definitions->len) return g_strdup(text);
  g_autoptr(Token) tokens = tokens_new(text, "");
  GString *out = g_string_new(NULL);
  int copied = 0;
  for (const Token *token = tokens; token->kind != TOKEN_END; token++) {
    g_autofree char *renamed = *token->text == '_' ? g_strconcat(OTHER_NAME, token->text, NULL) : NULL;
    if (!renamed || !sets(definitions, renamed)) continue;
    g_string_append(g_string_append_len(out, text + copied, token->start - copied), OTHER_NAME);
    copied = token->start;
  }
  return g_string_free(g_string_append(out, text + copied), FALSE);
}
