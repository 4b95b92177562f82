/* A variant's source: for the compiler, for a reader, and in pieces. */
#include "variant/generator.h"

#include <string.h>

static char *substituted(const Generator *generator, const int *point, const char *pattern, GError **error) {
  GString *out = g_string_new(NULL);
  return g_string_free(out, !generator_substitute(generator, point, pattern, out, error));
}

/* Adds to `texts` those that do not come to nothing. */
static bool substitute_all(const Generator *generator, const int *point, const GPtrArray *patterns, GPtrArray *texts,
                           GError **error) {
  FOR_EACH (const char, pattern, patterns) {
    g_autofree char *text = substituted(generator, point, pattern, error);
    if (!text) return false;
    if (*text) g_ptr_array_add(texts, g_steal_pointer(&text));
  }
  return true;
}

/* All but the `types`, `text`, `macro_names` and `signatures`. */
static Pieces *varying_pieces(const Generator *generator, const Shape *shape, const int *point, GError **error) {
  g_autoptr(Pieces) pieces = g_new(Pieces, 1);
  *pieces = (Pieces){.macro_names = g_ptr_array_new_with_free_func(g_free),
                     .options = g_ptr_array_new_with_free_func(g_free),
                     .kernels = g_ptr_array_new_with_free_func(g_free)};
  g_autofree char *prelude = g_strconcat(generator->prelude, shape->includes, NULL);
  const bool whole = (pieces->prelude = substituted(generator, point, prelude, error)) &&
                     (pieces->macros = substituted(generator, point, generator->definitions, error)) &&
                     substitute_all(generator, point, generator->bundle->options, pieces->options, error) &&
                     substitute_all(generator, point, generator->kernels, pieces->kernels, error);
  return whole ? g_steal_pointer(&pieces) : NULL;
}

static Pieces *readable_pieces(Generator *generator, const int *point, int flags, GError **error) {
  const Shape *shape = generator_shape(generator, point, error);
  g_autoptr(Pieces) pieces = shape ? varying_pieces(generator, shape, point, error) : NULL;
  if (!pieces || !(pieces->text = rewrite_source(generator, shape, REWRITE_READABLE | flags, error))) return NULL;
  pieces->types = g_strdup(shape->types);
  pieces->includes_hoisted = generator->hoist->complete;
  pieces->signatures = shape->signatures;
  FOR_EACH (const char, name, generator->macro_names)
    if (!g_hash_table_contains(generator->hoist->defined, name)) g_ptr_array_add(pieces->macro_names, g_strdup(name));
  return g_steal_pointer(&pieces);
}

Pieces *variant_pieces(Generator *generator, const int *point, GError **error) {
  return readable_pieces(generator, point, REWRITE_CPP_LINKAGE, error);
}

void pieces_free(Pieces *pieces) {
  if (!pieces) return;
  g_free(pieces->prelude);
  g_free(pieces->types);
  g_free(pieces->macros);
  g_free(pieces->text);
  g_ptr_array_unref(pieces->macro_names);
  g_ptr_array_unref(pieces->options);
  g_ptr_array_unref(pieces->kernels);
  g_free(pieces);
}

static void append_comment(GString *out, const char *label, const GPtrArray *items) {
  g_string_append_printf(out, "// %s:%s", label, items->len ? "" : " none");
  FOR_EACH (const char, item, items) {
    g_autofree char *line = g_strdelimit(g_strdup(item), "\\\n\r", ' ');
    g_string_append_printf(out, " %s", line);
  }
  g_string_append_c(out, '\n');
}

char *variant_source(Generator *generator, const int *point, GError **error) {
  g_autoptr(Pieces) pieces = readable_pieces(generator, point, REWRITE_KEEP_HOST, error);
  if (!pieces) return NULL;
  GString *out = g_string_new(NULL);
  append_comment(out, "Options", pieces->options);
  append_comment(out, "Kernels", pieces->kernels);
  const char *parts[] = {pieces->prelude, pieces->types, pieces->macros, pieces->text};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
    if (*parts[i]) g_string_append_printf(out, "\n%s", parts[i]);
  return g_string_free(out, FALSE);
}

static void append_list(GString *out, const GPtrArray *texts) {
  FOR_EACH (const char, text, texts) g_string_append_len(out, text, (gssize)strlen(text) + 1);
  g_string_append_c(out, '\n');
}

/* The shape's digest stands for the long texts, which so are not hashed again for each variant. */
static char *unit_key(const Unit *unit, const Shape *shape, const char *macros) {
  g_autoptr(GString) all = g_string_new(shape->digest);
  g_string_append_len(all, unit->prelude, (gssize)strlen(unit->prelude) + 1);
  g_string_append_len(all, macros, (gssize)strlen(macros) + 1);
  append_list(all, unit->options);
  append_list(all, unit->names);
  return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)all->str, all->len);
}

Unit *variant_unit(Generator *generator, const int *point, GError **error) {
  const Shape *shape = generator_shape(generator, point, error);
  g_autoptr(Pieces) pieces = shape ? varying_pieces(generator, shape, point, error) : NULL;
  g_autoptr(Unit) unit = record_new(&unit_schema);
  if (!pieces || !(unit->assertions = substituted(generator, point, shape->assertions, error))) return NULL;
  unit->prelude = platform_rename(generator->platform, pieces->prelude);
  unit->body = g_strconcat(shape->types, pieces->macros, shape->text, NULL);
  if (generator->groupable)
    unit->grouped_body = g_strconcat(generator->group_open, shape->types, pieces->macros, shape->grouped_text,
                                     unit->assertions, generator->group_close, NULL);
  FOR_EACH (const Header, header, generator->bundle->headers) g_ptr_array_add(unit->headers, record_ref(header));
  if (*unit->assertions) g_ptr_array_add(unit->headers, record_ref(generator->assertions_header));
  FOR_EACH (const char, option, pieces->options) g_ptr_array_add(unit->options, g_strdup(option));
  FOR_EACH (const char, option, generator->platform) g_ptr_array_add(unit->options, g_strdup(option));
  FOR_EACH (const char, kernel, pieces->kernels) g_ptr_array_add(unit->names, g_strdup(kernel));
  unit->kernels = (int)unit->names->len;
  FOR_EACH (const Argument, symbol, generator->symbols)
    g_ptr_array_add(unit->names, g_strconcat("&", symbol->name, NULL));
  unit->key = unit_key(unit, shape, pieces->macros);
  return g_steal_pointer(&unit);
}
