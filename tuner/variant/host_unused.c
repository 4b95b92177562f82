/* Follows names from device code, to find the declarations that only host code can need. */
#include "variant/host.h"

static void add_words(GHashTable *words, Span span) {
  for (const Token *token = span.first; token < span.end; token++) g_hash_table_add(words, (char *)token->text);
}

/* Errs towards yes. */
static bool may_be_declared(const Token *word) {
  if (word->kind != TOKEN_WORD || token_among(word, "struct class union typename const public private")) return false;
  return token_is(word + 1, "final") || (word[1].kind != TOKEN_WORD && !token_among(word + 1, "* & :: < >"));
}

static bool is_named(Span declaration, GHashTable *used, bool pastes) {
  const Token *token = declaration.first;
  if (token_is(token, "template")) {
    if (!token_is(token + 1, "<") || token_is(token + 2, ">"))
      return words_can_spell(used, pastes, declared_name(declaration)->text);
    token = span_find_outside_angles((Span){token + 2, declaration.end}, ">");
  }
  bool has_name = false;
  for (; token < declaration.end; token++) {
    if (token_is(token, "=")) token = span_find((Span){token, declaration.end}, ",");
    if (token < declaration.end && token_among(token, "{ [")) token = token_closing(token);
    if (token >= declaration.end || !may_be_declared(token)) continue;
    if (words_can_spell(used, pastes, token->text)) return true;
    has_name = true;
  }
  return !has_name;
}

static bool is_being_declared(const Token *word) {
  return (word[-1].kind == TOKEN_WORD && !token_among(word - 1, "return case else sizeof")) ||
         (token_is(word + 1, "=") && !token_is(word + 2, "="));
}

static int compare_spans(const void *a, const void *b) {
  return ((const Span *)a)->first->start - ((const Span *)b)->first->start;
}

void host_code_add_unused(HostCode *host, const Outline *outline, const Survey *survey) {
  g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
  g_autoptr(GList) added = g_hash_table_get_keys(survey->added_words);
  for (const GList *word = added; word; word = word->next) g_hash_table_add(used, word->data);
  bool has_host_code = host->is_program;
  guint next_host = 0, next_optional = 0;
  for (const Token *token = outline->tokens; token->kind != TOKEN_END; token++) {
    has_host_code |= token_is(token, "#include"); /* whose types NVRTC may lack */
    if (token->in_directive ||
        !(span_around(host->declarations, &next_host, token) || span_around(host->optional, &next_optional, token)))
      g_hash_table_add(used, (char *)token->text);
  }
  if (!has_host_code) return;

  /* Backwards, since a declaration mostly names earlier ones. */
  for (guint before = 0; before != host->optional->len;) {
    before = host->optional->len;
    for (guint i = before; i-- > 0;) {
      const Span span = g_array_index(host->optional, Span, i);
      if (!is_named(span, used, survey->pastes)) continue;
      add_words(used, span);
      g_array_remove_index(host->optional, i);
    }
  }
  g_array_append_vals(host->declarations, host->optional->data, host->optional->len);
  g_array_sort(host->declarations, compare_spans);

  for (guint i = 0; i < host->declarations->len; i++) {
    const Span span = g_array_index(host->declarations, Span, i);
    for (const Token *token = span.first; token < span.end; token++)
      if (is_being_declared(token) && !words_can_spell(used, survey->pastes, token->text))
        g_hash_table_add(host->own_names, (char *)token->text);
  }
}
