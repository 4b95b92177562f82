/* A header's macros: the best single variant on each architecture. */
#include "emit/header_parts.h"

#include "emit/shell.h"

char *recipe_options(const Recipe *recipe) {
  GString *line = g_string_new(NULL);
  if (recipe->arch) g_string_printf(line, "-arch=%s", recipe->arch);
  FOR_EACH (const char, option, recipe->options) {
    g_autofree char *word = shell_word(option);
    g_string_append_printf(line, "%s%s", line->len ? " " : "", word);
  }
  return g_string_free(line, FALSE);
}

/* Each parameter's macro, less the prefix: its name in upper case. When that is another parameter's very name, or
 * taken, it keeps its own case; and it gains a prefix rather than pass for one of the header's own TUNED_ macros. */
static GPtrArray *name_macros(const Run *run) {
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH (const Parameter, parameter, run->parameters) g_hash_table_add(taken, parameter->name);
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  FOR_EACH (const Parameter, parameter, run->parameters) {
    g_autofree char *upper = g_ascii_strup(parameter->name, -1);
    GString *name = g_string_new(g_hash_table_contains(taken, upper) ? parameter->name : upper);
    if (g_str_has_prefix(name->str, "TUNED_")) g_string_prepend(name, "TUNED_PARAMETER_");
    g_strcanon(name->str, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
    g_hash_table_add(taken, name->str);
    g_ptr_array_add(names, g_string_free(name, FALSE));
  }
  return names;
}

static void add_definition(GString *out, const char *prefix, const char *name, const char *value) {
  g_autofree char *tokens = c_tokens(value);
  g_string_append_printf(out, "#define %s%s%s%s%s\n", prefix, *prefix ? "_" : "", name, *tokens ? " " : "", tokens);
}

static void add_macros(Slots *slots, const Catalog *catalog, const Constant *constant) {
  const char *prefix = slots_text(slots, "PREFIX")->str;
  GString *out = slots_text(slots, "constants");
  if (constant->offer < 0) {
    g_string_append(out, "/* No variant passed at every size. */\n");
    g_string_append_printf(out, "#define %s_TUNED_OPTIONS \"\"\n#define %s_TUNED_VARIANT (-1)\n", prefix, prefix);
    return;
  }
  if (!constant->general && !catalog->run->replay) g_string_append(out, "/* Checked at the tuned sizes only. */\n");
  const Offer *offer = catalog->offers->pdata[constant->offer];
  g_autoptr(GPtrArray) names = name_macros(catalog->run);
  FOR_EACH (const char, name, names)
    add_definition(out, prefix, name, run_value(catalog->run, offer->point, name_index));
  g_autofree char *options = offer->recipe ? recipe_options(offer->recipe) : g_strdup(""), *string = c_string(options);
  g_string_append_printf(out, "#define %s_TUNED_OPTIONS %s\n", prefix, string);
  g_string_append_printf(out, "#define %s_TUNED_VARIANT %d\n", prefix, constant->offer);
}

static void add_macros_by_arch(Slots *slots, const Catalog *catalog) {
  slots_include(slots, "constants", "emit/resources/tuned_by_arch.h.in");
  FOR_EACH (const Constant, constant, catalog->constants) {
    slots_add(slots, "constants", "#%s %s_TUNED_FOR == %d\n", constant_index ? "elif" : "if",
              slots_text(slots, "PREFIX")->str, 10 * constant->arch);
    add_macros(slots, catalog, constant);
  }
  slots_add(slots, "constants", "#else /* never tuned: the baseline */\n");
  add_macros(slots, catalog, &(Constant){.offer = catalog->fallback, .general = true});
  slots_add(slots, "constants", "#endif\n");
}

static bool is_constant(const Catalog *catalog, int offer) {
  FOR_EACH (const Constant, constant, catalog->constants)
    if (constant->offer == offer) return true;
  return catalog->constants->len > 1 && offer == catalog->fallback;
}

static void add_applied(Slots *slots, const Recipe *recipe, int offer) {
  slots_add(slots, "applied", "#elif %s_TUNED_VARIANT == %d\n%s", slots_text(slots, "PREFIX")->str, offer,
            recipe->prelude);
  g_autoptr(GRegex) definition = g_regex_new("^#define (\\w+) ?(.*)$", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(definition, recipe->macros, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    add_definition(slots_text(slots, "applied"), "", parts[1], parts[2]);
  }
}

static void add_apply(Slots *slots, const Catalog *catalog, const Constant *newest) {
  FOR_EACH (const Offer, offer, catalog->offers) {
    if (!offer->recipe || offer->recipe->companion) return;
    if (is_constant(catalog, (int)offer_index)) add_applied(slots, offer->recipe, (int)offer_index);
    if ((int)offer_index != newest->offer) continue;
    g_autofree char *options = recipe_options(offer->recipe), *comment = c_comment(options);
    slots_add(slots, "build_options", "%s%s", *comment ? " " : "", comment);
  }
  slots_include(slots, "apply", "emit/resources/tuned_apply.h.in");
}

void header_add_constants(Slots *slots, const Catalog *catalog) {
  const Constant *newest = catalog->constants->pdata[catalog->constants->len - 1];
  slots_add(slots, "newest", "%d", 10 * newest->arch);
  if (catalog->constants->len > 1) {
    add_macros_by_arch(slots, catalog);
  } else {
    slots_add(slots, "constants", "/* The best single variant for all sizes. */\n");
    add_macros(slots, catalog, newest);
  }
  slots_add(slots, "constants", "\n");
  add_apply(slots, catalog, newest);
}
