#include "sweep/loader.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "sweep/text.h"

Scope *loader_constants(const Loader *loader) {
  Scope *scope = scope_new();
  scope_add_constant(scope, "true", value_bool(true));
  scope_add_constant(scope, "false", value_bool(false));
  for (int i = 0; i < LIMIT_COUNT; i++) scope_add_constant(scope, card_limit_names[i], loader->limits[i]);
  return scope;
}

static int find_limit(const char *name) {
  for (int i = 0; i < LIMIT_COUNT; i++)
    if (g_ascii_strcasecmp(name, card_limit_names[i]) == 0) return i;
  return -1;
}

static bool check_limits_known(const Loader *loader, const char *origin, const char *text, GError **error) {
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(text_pattern("\\bDEVICE_[A-Z0-9_]+\\b"), text, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *name = g_match_info_fetch(match, 0);
    const int limit = find_limit(name);
    if (limit >= 0 && loader->limits[limit].kind == VALUE_UNBOUND)
      return error_set(error, ERROR_NO_CUDA, "%s: %s comes from the card; with none, give --set device.%s=VALUE",
                       origin, name, name);
  }
  return true;
}

Expr *loader_expr(const Loader *loader, const Entry *entry, const char *text, GError **error) {
  g_autofree char *bare = g_strstrip(text_unquote(text));
  g_autofree char *origin = g_strdup_printf("%s: %s", entry->origin, entry->key);
  if (!*bare) {
    entry_fail(entry, error, "a value is missing");
    return NULL;
  }
  g_autofree char *expanded = lengths_expand(loader, entry, bare, error);
  return expanded && check_limits_known(loader, origin, expanded, error)
             ? expr_parse(expanded, loader->scope, origin, error)
             : NULL;
}

char *loader_path(const Loader *loader, const Entry *entry, const char *text, GFileTest kind, GError **error) {
  g_autofree char *bare = text_unquote(text);
  g_autofree char *folder = g_path_get_dirname(loader->sweep->path);
  g_autofree char *shown = g_path_is_absolute(bare) ? g_strdup(bare) : g_build_filename(folder, bare, NULL);
  /* A file that is a link keeps its own name and folder, as it does for a compiler. */
  g_autofree char *parent = g_path_get_dirname(shown), *name = g_path_get_basename(shown);
  g_autofree char *real_parent = realpath(parent, NULL);
  g_autofree char *path = real_parent ? g_canonicalize_filename(name, real_parent) : NULL;
  if (!path || access(path, R_OK) != 0)
    entry_fail(entry, error, "cannot read %s: %s", shown, g_strerror(errno));
  else if (!g_file_test(path, kind))
    entry_fail(entry, error, "%s is not a %s", shown, kind == G_FILE_TEST_IS_DIR ? "folder" : "file");
  else
    return g_steal_pointer(&path);
  return NULL;
}

bool name_check(const char *name, const char *origin, GError **error) {
  return text_matches("^[A-Za-z_][A-Za-z0-9_]{0,127}$", name) ||
         error_set(error, ERROR_INPUT,
                   "%s: \"%.200s\" cannot be a name: use up to 128 letters, digits and _, with no digit first", origin,
                   name);
}

static bool load_limits(Loader *loader, const Card *card, GError **error) {
  if (card)
    FOR_EACH (Limit, limit, card->limits) {
      const int known = find_limit(limit->name);
      if (known >= 0) loader->limits[known] = value_int(limit->value);
    }

  FOR_EACH (Entry, entry, document_entries(loader->document, "device")) {
    const int limit = find_limit(entry->key);
    if (limit < 0) {
      g_autofree char *hint = choices_hint(entry->key, card_limit_names);
      return entry_fail(entry, error, "a card has no such limit%s", hint);
    }
    int64_t value = 0;
    g_autoptr(Expr) expr = expr_parse(entry->value, NULL, entry->origin, error);
    if (!expr || !expr_evaluate_int(expr, NULL, &value, error)) return false;
    loader->limits[limit] = value_int(value);
  }
  return true;
}

static void formula_free(void *data) {
  Formula *formula = data;
  g_free(formula->name);
  expr_unref(formula->expr);
  g_free(formula);
}

static void structure_free(void *data) {
  Structure *structure = data;
  FOR_EACH (Member, member, structure->members) {
    g_free(member->name);
    g_free(member->type);
  }
  g_ptr_array_unref(structure->members);
  g_free(structure->name);
  g_free(structure->origin);
  g_free(structure);
}

static void argument_free(void *data) {
  Argument *argument = data;
  g_free(argument->name);
  g_free(argument->origin);
  g_free(argument->type);
  expr_unref(argument->rows);
  expr_unref(argument->columns);
  expr_unref(argument->fill_a);
  expr_unref(argument->fill_b);
  g_free(argument->fill_path);
  g_free(argument->expected_path);
  FOR_EACH (Expr, value, argument->values) expr_unref(value);
  g_ptr_array_unref(argument->values);
  g_free(argument);
}

static void step_free(void *data) {
  Step *step = data;
  for (guint i = 0; i < G_N_ELEMENTS(step->block); i++) {
    expr_unref(step->block[i]);
    expr_unref(step->grid[i]);
    expr_unref(step->cluster[i]);
  }
  expr_unref(step->shared);
  expr_unref(step->cooperative);
  g_ptr_array_unref(step->arguments);
  g_free(step->origin);
  g_free(step->kernel);
  g_free(step);
}

Program program_empty(void) {
  return (Program){.steps = g_ptr_array_new_with_free_func(step_free)};
}

static void program_clear(Program *program) {
  g_free(program->source_path);
  g_ptr_array_unref(program->steps);
}

static Sweep *sweep_new(const char *path) {
  Sweep *sweep = g_new(Sweep, 1);
  *sweep = (Sweep){
      .path = g_strdup(path),
      .name = g_path_get_basename(path),
      .program = program_empty(),
      .options = g_ptr_array_new_with_free_func(g_free),
      .includes = g_ptr_array_new_with_free_func(g_free),
      .parameters = g_ptr_array_new_with_free_func(axis_free),
      .problem = g_ptr_array_new_with_free_func(axis_free),
      .derived = g_ptr_array_new_with_free_func(formula_free),
      .constraints = g_ptr_array_new_with_free_func(formula_free),
      .structures = g_ptr_array_new_with_free_func(structure_free),
      .arguments = g_ptr_array_new_with_free_func(argument_free),
  };
  char *extension = strrchr(sweep->name, '.');
  if (extension && extension > sweep->name + strspn(sweep->name, ".")) *extension = '\0';
  return sweep;
}

void sweep_free(Sweep *sweep) {
  if (!sweep) return;
  program_clear(&sweep->program);
  if (sweep->reference) program_clear(sweep->reference);
  GPtrArray *lists[] = {sweep->options, sweep->includes,    sweep->parameters, sweep->problem,
                        sweep->derived, sweep->constraints, sweep->structures, sweep->arguments};
  for (guint i = 0; i < G_N_ELEMENTS(lists); i++) g_ptr_array_unref(lists[i]);
  g_free(sweep->reference);
  g_free(sweep->path);
  g_free(sweep->name);
  g_free(sweep->arch);
  g_free(sweep->cannot_launch);
  g_free(sweep);
}

Sweep *loader_run(const char *path, const Document *document, const Card *card, bool space_only, GError **error) {
  g_autoptr(Sweep) sweep = sweep_new(path);
  Loader loader = {.document = document, .sweep = sweep};
  if (!load_limits(&loader, card, error)) return NULL;
  loader.scope = loader_constants(&loader);
  const bool loaded =
      load_axes(&loader, error) && load_baseline(&loader, error) && load_formulas(&loader, error) &&
      load_timing(&loader, error) &&
      (space_only || (load_records(&loader, error) && load_kernel(&loader, error) && load_arguments(&loader, error) &&
                      load_steps(&loader, error) && load_check(&loader, error)));
  scope_free(loader.scope);
  return loaded ? g_steal_pointer(&sweep) : NULL;
}
