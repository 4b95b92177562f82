/* A variant's recipe, from its sweep. */
#include "emit/header.h"

#include "emit/recipe_companion.h"

static bool spell_into(char **text, const Expr *expr, const Value *environment, GError **error) {
  return !expr || (*text = expr_spell(expr, environment, error));
}

static bool spell_onto(GPtrArray *texts, Expr *const *exprs, int count, const Value *environment, GError **error) {
  for (int i = 0; i < count && exprs[i]; i++) {
    char *text = expr_spell(exprs[i], environment, error);
    if (!text) return false;
    g_ptr_array_add(texts, text);
  }
  return true;
}

static bool spell_rule(LaunchRule *rule, const Step *step, const Value *environment, GError **error) {
  return spell_onto(rule->grid, step->grid, 3, environment, error) &&
         spell_onto(rule->block, step->block, 3, environment, error) &&
         spell_onto(rule->cluster, step->cluster, 3, environment, error) &&
         spell_into(&rule->shared, step->shared, environment, error) &&
         spell_into(&rule->cooperative, step->cooperative, environment, error);
}

static bool uses_size(const Sweep *sweep, const Expr *expr) {
  for (guint i = 0; i < sweep->problem->len; i++)
    if (expr_uses(expr, (int)(sweep->parameters->len + i))) return true;
  return false;
}

static char *digest_interface(const Sweep *sweep, const Companion *companion) {
  g_autoptr(GString) text = g_string_new(NULL);
  FOR_EACH (const Step, step, sweep->program.steps) {
    g_string_append_printf(text, "%s\n", step->kernel);
    FOR_EACH (const Argument, argument, step->arguments)
      g_string_append_printf(text, "%s %s\n", argument->name, argument->type);
  }
  if (companion) {
    FOR_EACH (const Method, method, companion->methods) g_string_append(text, method->head);
    FOR_EACH (const Quantity, quantity, companion->quantities) g_string_append(text, quantity->name);
  }
  return text_digest(text->str, NULL);
}

Recipe *recipe_new(const Sweep *sweep, Generator *generator, const Card *card, const GArray *point, GError **error) {
  const int *indexes = (const int *)(const void *)point->data;
  g_autoptr(Pieces) pieces = variant_pieces(generator, indexes, error);
  if (!pieces) return NULL;
  g_autofree Value *environment = generator_environment(generator, indexes, NULL);

  g_autoptr(Recipe) recipe = record_new(&recipe_schema);
  recipe->card = record_ref(card);
  g_array_append_vals(recipe->point, indexes, point->len);
  if (generator->is_template && !(recipe->companion = companion_new(generator, indexes, pieces, error))) return NULL;
  recipe->interface = digest_interface(sweep, recipe->companion);
  recipe->arch = g_strdup(sweep->arch);
  recipe->prelude = g_strdup(pieces->prelude);
  recipe->macros = g_strdup(pieces->macros);
  FOR_EACH (const char, option, pieces->options) g_ptr_array_add(recipe->options, g_strdup(option));
  FOR_EACH (const Formula, constraint, sweep->constraints)
    if (uses_size(sweep, constraint->expr) &&
        !spell_onto(recipe->constraints, &constraint->expr, 1, environment, error))
      return NULL;
  FOR_EACH (const Step, step, sweep->program.steps) {
    LaunchRule *rule = record_append(recipe->rules, &launch_rule_schema);
    rule->kernel = g_strdup(pieces->kernels->pdata[step_index]);
    if (!spell_rule(rule, step, environment, error)) return NULL;
  }
  return g_steal_pointer(&recipe);
}
