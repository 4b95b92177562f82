/* The sections that say which variants and sizes there are. */
#include <string.h>

#include "sweep/loader.h"
#include "sweep/text.h"

enum { MOST_AXES = 256, MOST_SIZES = 1024, MOST_TILE = 1024 };
/* Far above any space that can be searched, and far below where a double stops counting. */
static const double most_combinations = 1e60;

static const struct {
  const char *key;
  const char *words[5];
} generated[] = {
    [AXIS_LAYOUT] = {"layout", {"aos", "soa", "aosoa32"}},
    [AXIS_ORDER] = {"order", {"row", "column"}},
    [AXIS_PASSING] = {"passing", {"scalars", "struct", "pointer"}},
    [AXIS_RESTRICT] = {"restrict", {"off", "on"}},
    [AXIS_PRECISION] = {"precision", {"double", "float", "half", "bfloat16"}},
    [AXIS_INTRINSICS] = {"intrinsics", {"off", "on"}},
};

int axis_find(const GPtrArray *axes, const char *name) {
  FOR_EACH (Axis, axis, axes)
    if (g_str_equal(axis->name, name)) return (int)axis_index;
  FOR_EACH (Axis, axis, axes)
    if (axis->kind != AXIS_MACRO && g_ascii_strcasecmp(axis->name, name) == 0) return (int)axis_index;
  return -1;
}

void axis_list_names(const GPtrArray *axes, GPtrArray *names) {
  FOR_EACH (Axis, axis, axes) g_ptr_array_add(names, axis->name);
}

/* Expressions have one set of names. Until their slots are known, lists of values may use none of them. */
static bool declare_names(Loader *loader, GError **error) {
  g_autoptr(GHashTable) origins = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH (Section, section, loader->document->sections) {
    if (!text_matches("^(problem|parameters|generate|derived)$", section->kind)) continue;
    FOR_EACH (Entry, entry, section->entries) {
      if (!name_check(entry->key, entry->origin, error)) return false;
      const char *first = g_hash_table_lookup(origins, entry->key);
      if (first) return entry_fail(entry, error, "this name is already taken at %s", first);
      if (scope_has(loader->scope, entry->key) ||
          text_matches("^(i|and|or|not|if|else|for|in|True|False|defined)$", entry->key))
        return entry_fail(entry, error, "this name has a meaning of its own in expressions: choose another");
      g_hash_table_insert(origins, entry->key, entry->origin);
      scope_add_refusal(loader->scope, entry->key,
                        "cannot be used in a list of values: use [derived] or a constraint, or quote it as text");
    }
  }
  return true;
}

static bool is_word_of(AxisKind kind, const char *word) {
  if (kind == AXIS_LAYOUT && text_matches("^aosoa[1-9]", word))
    return g_ascii_string_to_signed(word + strlen("aosoa"), 10, 1, MOST_TILE, NULL, NULL);
  return g_strv_contains(generated[kind].words, word);
}

static bool read_generated(Loader *loader, const Entry *entry, Axis *axis, GError **error) {
  axis->kind = AXIS_LAYOUT;
  while (!g_str_has_prefix(entry->key, generated[axis->kind].key)) axis->kind++;
  const char *buffer = strchr(entry->key, '_');
  axis->buffer = buffer ? g_strdup(buffer + 1) : NULL;

  g_autofree char *lower = g_ascii_strdown(entry->value, -1);
  Loader wordless = *loader; /* a problem value may be called `row` */
  g_autoptr(Scope) constants = wordless.scope = loader_constants(loader);
  if (!values_read(&wordless, &(Entry){entry->key, lower, entry->origin}, true, axis, error)) return false;
  for (char **word = axis->texts; *word; word++) {
    if (is_word_of(axis->kind, *word)) continue;
    if (axis->kind == AXIS_LAYOUT && g_str_has_prefix(*word, "aosoa"))
      return entry_fail(entry, error, "aosoa ends in a tile's length from 1 to %d, as in aosoa32", MOST_TILE);
    g_autofree char *hint = choices_hint(*word, generated[axis->kind].words);
    return entry_fail(entry, error, "unknown value %s%s", *word, hint);
  }
  return true;
}

static bool read_problem(Loader *loader, const Entry *entry, Axis *axis, GError **error) {
  if (text_matches("^\\d{1,2}(,\\d{3})++$", entry->value))
    return entry_fail(entry, error, "%s is ambiguous: write one number with no commas, or a space after each comma",
                      entry->value);
  return values_read(loader, entry, false, axis, error);
}

static bool read_parameter(Loader *loader, const Entry *entry, Axis *axis, GError **error) {
  return values_read(loader, entry, true, axis, error);
}

static double combinations(const GPtrArray *axes) {
  double product = 1;
  FOR_EACH (Axis, axis, axes) product *= axis->count;
  return product;
}

static bool read_axes(Loader *loader, const Section *section, GError **error) {
  const bool is_problem = g_str_equal(section->kind, "problem"), is_generated = g_str_equal(section->kind, "generate");
  if (!is_problem && !is_generated && !g_str_equal(section->kind, "parameters")) return true;
  GPtrArray *axes = is_problem ? loader->sweep->problem : loader->sweep->parameters;
  FOR_EACH (Entry, entry, section->entries) {
    if (axes->len == MOST_AXES)
      return entry_fail(entry, error, "[%s] may have at most %d keys", section->kind, MOST_AXES);
    Axis *axis = g_new(Axis, 1);
    *axis = (Axis){.name = g_strdup(entry->key), .origin = g_strdup(entry->origin), .baseline = -1};
    g_ptr_array_add(axes, axis);
    if (!(is_problem ? read_problem : is_generated ? read_generated : read_parameter)(loader, entry, axis, error))
      return false;
    const double most = is_problem ? MOST_SIZES : most_combinations;
    if (combinations(axes) > most)
      return entry_fail(entry, error, "a sweep may have at most %g %s", most, is_problem ? "sizes" : "combinations");
  }
  return true;
}

bool load_axes(Loader *loader, GError **error) {
  if (!declare_names(loader, error)) return false;
  FOR_EACH (Section, section, loader->document->sections)
    if (!read_axes(loader, section, error)) return false;
  return true;
}

bool load_baseline(Loader *loader, GError **error) {
  Sweep *sweep = loader->sweep;
  FOR_EACH (Entry, entry, document_entries(loader->document, "baseline")) {
    const int index = axis_find(sweep->parameters, entry->key);
    if (index < 0) {
      g_autoptr(GPtrArray) names = g_ptr_array_new();
      axis_list_names(sweep->parameters, names);
      g_ptr_array_add(names, NULL);
      g_autofree char *hint = choices_hint(entry->key, (const char *const *)names->pdata);
      return entry_fail(entry, error, "[baseline] names no such parameter%s", hint);
    }
    Axis *axis = g_ptr_array_index(sweep->parameters, index);
    if (axis->baseline >= 0) return entry_fail(entry, error, "it is repeated in [baseline]");
    axis->baseline = values_find(loader, entry, axis, error);
    if (axis->baseline < 0) return false;
    sweep->baseline_stated = true;
  }
  return true;
}

static void add_word(Scope *scope, const char *word) {
  if (!scope_has(scope, word)) scope_add_constant(scope, word, value_text(word));
}

static void bind_names(Loader *loader) {
  scope_free(loader->scope);
  Scope *scope = loader->scope = loader_constants(loader);
  int slot = 0;
  FOR_EACH (Axis, axis, loader->sweep->parameters) scope_add_slot(scope, axis->name, slot++);
  FOR_EACH (Axis, axis, loader->sweep->problem) scope_add_slot(scope, axis->name, slot++);
  FOR_EACH (Entry, entry, document_entries(loader->document, "derived"))
    scope_add_refusal(scope, entry->key, "is not derived yet: a derived value may use only those above it");
  FOR_EACH (Axis, axis, loader->sweep->parameters) {
    for (int i = 0; i < axis->count; i++)
      if (axis->values[i].kind == VALUE_TEXT) add_word(scope, axis->texts[i]);
    /* A constraint stays valid when --set narrows the list that it speaks of. */
    for (const char *const *word = generated[axis->kind].words; *word; word++) add_word(scope, *word);
  }
}

static Expr *add_formula(const Loader *loader, const Entry *entry, char *label, GPtrArray *formulas, GError **error) {
  Formula *formula = g_new(Formula, 1);
  *formula = (Formula){g_strdup(entry->key), NULL};
  g_ptr_array_add(formulas, formula);
  return formula->expr = loader_expr(loader, &(Entry){label, entry->value, entry->origin}, entry->value, error);
}

bool load_formulas(Loader *loader, GError **error) {
  bind_names(loader);
  FOR_EACH (Entry, entry, document_entries(loader->document, "derived")) {
    Expr *expr = add_formula(loader, entry, entry->key, loader->sweep->derived, error);
    if (!expr || !expr_make_macro(expr, error)) return false;
    scope_add_expr(loader->scope, entry->key, expr);
  }
  FOR_EACH (Entry, entry, document_entries(loader->document, "constraints")) {
    g_autofree char *label = g_strdup_printf("constraint \"%s\"", entry->key);
    if (!add_formula(loader, entry, label, loader->sweep->constraints, error)) return false;
  }
  return true;
}
