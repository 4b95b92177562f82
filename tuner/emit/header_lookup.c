/* A header's lookup: the table of cards and sizes, and each variant's parameters and launch. */
#include "emit/header_parts.h"

#include "expr/spell_c.h"
#include "model/resource.h"

/* The C type that holds every value of a parameter or problem value. */
static const char *const type_names[] = {
    [VALUE_INT] = "long long ", [VALUE_REAL] = "double ", [VALUE_TEXT] = "const char *"};

typedef struct {
  Slots *slots;
  const Catalog *catalog;
  const GPtrArray *problem; /* of Setting */
  CVariable *sizes;         /* one for each */
  Scope *scope;             /* their names in the sweep */
  char *prefix;             /* of helper functions */
} Lookup;

static Value read_value(const char *text, bool numeric) {
  gint64 integer = 0;
  if (!numeric) return value_text(text);
  if (g_str_equal(text, "true") || g_str_equal(text, "false")) return value_int(*text == 't');
  if (g_ascii_string_to_signed(text, 10, -G_MAXINT64, G_MAXINT64, &integer, NULL)) return value_int(integer);
  return value_real(g_ascii_strtod(text, NULL));
}

static ValueKind parameter_kind(const Parameter *parameter) {
  ValueKind kind = VALUE_INT;
  FOR_EACH (const char, text, parameter->values) kind = MAX(kind, read_value(text, parameter->numeric).kind);
  return kind;
}

/* The prefix keeps it from being a keyword, one of our own names, or the macro of a parameter. */
static char *member_name(const char *prefix, const char *name) {
  return g_strcanon(g_strconcat(prefix, name, NULL), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
}

static CVariable size_variable(const Catalog *catalog, guint index) {
  CVariable variable = {.kind = VALUE_INT};
  FOR_EACH (const Entry, entry, catalog->entries) {
    const Setting *setting = entry->result->size->pdata[index];
    variable.kind = MAX(variable.kind, read_value(setting->value, true).kind);
    g_autofree char *name = member_name(g_str_equal(setting->name, "t") ? "size_of_" : "size_", setting->name);
    variable.name = g_intern_string(name);
  }
  return variable;
}

static void add_equality(GString *out, const CVariable *size, const char *other) {
  g_string_append_printf(out, "%s%s == %s", out->len ? " && " : "", size->name, other);
}

static void add_size(Slots *slots, const CVariable *size) {
  const char *type = type_names[size->kind], *name = size->name;
  slots_add(slots, "members", "  %s%s;\n", type, name);
  slots_add(slots, "row_sizes", "    %s%s;\n", type, name);
  slots_add(slots, "more_sizes", ", %s%s", type, name);
  slots_add(slots, "more_names", ", %s", name);
  slots_add(slots, "keep_sizes", "  config.%s = %s;\n", name, name);
  slots_add(slots, "sizes", "%s%s%s", slots_text(slots, "sizes")->len ? ", " : "", type, name);
  g_autofree char *tuned = g_strconcat("tuned[i].", name, NULL);
  add_equality(slots_text(slots, "exact"), size, tuned);
  if (slots_text(slots, "distance")->len) slots_add(slots, "distance", " *\n                            ");
  slots_add(slots, "distance", "%s_tuned_ratio((double)%s, (double)%s)", slots_text(slots, "prefix")->str, name, tuned);
}

static void add_row(const Lookup *lookup, const Entry *entry) {
  g_autofree char *card = c_string(entry->result->card->name);
  slots_add(lookup->slots, "rows", "      {%s, %d, ", card, entry->result->card->arch);
  FOR_EACH (const Setting, setting, entry->result->size) {
    g_autofree char *value = value_spell(read_value(setting->value, true));
    slots_add(lookup->slots, "rows", "%s, ", value);
  }
  slots_add(lookup->slots, "rows", "%d, %d, %d},\n", entry->pick, entry->pick_general ? entry->pick : -1,
            entry->baseline_sound ? entry->baseline : -1);
}

/* An expression that needs the maths library, such as sin(n), becomes its value at each tuned size. At any other
 * the variant is not valid. */
static char *tabulate(const Lookup *lookup, const Expr *expr) {
  g_autofree Value *environment = g_new0(Value, lookup->problem->len + 1);
  GString *table = g_string_new(NULL);
  FOR_EACH (const Entry, entry, lookup->catalog->entries) {
    g_autoptr(GString) here = g_string_new(NULL);
    FOR_EACH (const Setting, setting, entry->result->size) {
      environment[setting_index] = read_value(setting->value, true);
      g_autofree char *value = value_spell(read_value(setting->value, true));
      add_equality(here, &lookup->sizes[setting_index], value);
    }
    g_autofree char *value = expr_spell_c(expr, environment, lookup->sizes, lookup->prefix, NULL);
    if (value) g_string_append_printf(table, "%s ? %s : ", here->str, value);
  }
  return g_string_free(g_string_append(table, "(config.valid = 0)"), FALSE);
}

static bool add_expression(const Lookup *lookup, const char *text, GError **error) {
  g_autoptr(Expr) expr = expr_parse(text, lookup->scope, "the stored launch", error);
  if (!expr) return false;
  g_autofree Value *unbound = g_new0(Value, lookup->problem->len + 1);
  g_autofree char *code = expr_spell_c(expr, unbound, lookup->sizes, lookup->prefix, NULL);
  if (!code) code = tabulate(lookup, expr);
  slots_add(lookup->slots, "cases", "%s", code);
  return true;
}

/* A statement of `before`, the expression and `after`; nothing when there is no expression. */
static bool add_statement(const Lookup *lookup, const char *before, const char *text, const char *after,
                          GError **error) {
  if (!text) return true;
  slots_add(lookup->slots, "cases", "    %s", before);
  if (!add_expression(lookup, text, error)) return false;
  slots_add(lookup->slots, "cases", "%s;\n", after);
  return true;
}

static bool add_dimensions(const Lookup *lookup, guint step, const char *member, const GPtrArray *texts,
                           GError **error) {
  slots_add(lookup->slots, "cases", "    %s_set(config.launch[%u].%s", lookup->prefix, step, member);
  for (guint axis = 0; axis < 3; axis++) {
    slots_add(lookup->slots, "cases", ", ");
    if (!add_expression(lookup, axis < texts->len ? texts->pdata[axis] : "1", error)) return false;
  }
  slots_add(lookup->slots, "cases", ");\n");
  return true;
}

static bool add_launch(const Lookup *lookup, guint step, const LaunchRule *rule, GError **error) {
  g_autofree char *kernel = c_string(rule->kernel),
                  *shared = g_strdup_printf("config.launch[%u].shared_bytes = ", step),
                  *cooperative = g_strdup_printf("config.launch[%u].cooperative = ", step);
  slots_add(lookup->slots, "cases", "    config.launch[%u].kernel = %s;\n", step, kernel);
  return add_dimensions(lookup, step, "grid", rule->grid, error) &&
         add_dimensions(lookup, step, "block", rule->block, error) &&
         (!rule->cluster->len || add_dimensions(lookup, step, "cluster", rule->cluster, error)) &&
         add_statement(lookup, shared, rule->shared, "", error) &&
         add_statement(lookup, cooperative, rule->cooperative, "", error);
}

static bool add_recipe(const Lookup *lookup, const Recipe *recipe, bool first, GError **error) {
  g_autofree char *options = recipe_options(recipe), *string = c_string(options);
  slots_add(lookup->slots, "cases", "    config.options = %s;\n", string);
  FOR_EACH (const LaunchRule, rule, recipe->rules)
    if (!add_launch(lookup, rule_index, rule, error)) return false;
  FOR_EACH (const char, constraint, recipe->constraints) {
    g_autofree char *truth = g_strdup_printf("bool(%s)", constraint);
    if (!add_statement(lookup, "if (!(", truth, ")) config.valid = 0", error)) return false;
  }
  if (!recipe->companion) return true;
  FOR_EACH (const Quantity, quantity, recipe->companion->quantities) {
    if (first)
      slots_add(lookup->slots, "members", "  %s%s;\n", type_names[quantity->real ? VALUE_REAL : VALUE_INT],
                quantity->name);
    g_autofree char *member = g_strdup_printf("config.%s = ", quantity->name);
    if (!add_statement(lookup, member, quantity->expression, "", error)) return false;
  }
  return true;
}

static bool add_cases(const Lookup *lookup, GError **error) {
  const Run *run = lookup->catalog->run;
  FOR_EACH (const Offer, offer, lookup->catalog->offers) {
    slots_add(lookup->slots, "cases", "  case %u:\n", offer_index);
    FOR_EACH (const Parameter, parameter, run->parameters) {
      const ValueKind kind = parameter_kind(parameter);
      g_autofree char *name = member_name("param_", parameter->name),
                      *value =
                          (kind == VALUE_TEXT ? c_string : c_tokens)(run_value(run, offer->point, parameter_index));
      if (offer_index == 0) slots_add(lookup->slots, "members", "  %s%s;\n", type_names[kind], name);
      slots_add(lookup->slots, "cases", "    config.%s = %s;\n", name, value);
    }
    if (offer->recipe && !add_recipe(lookup, offer->recipe, offer_index == 0, error)) return false;
    slots_add(lookup->slots, "cases", "    break;\n");
  }
  return true;
}

static void add_launch_support(const Lookup *lookup, const Recipe *recipe) {
  Slots *slots = lookup->slots;
  slots_add(slots, "members", "  const char *options; /* for the compiler */\n  %s_launch launch[%u];\n",
            lookup->prefix, recipe->rules->len);
  slots_include(slots, "check_launches", "emit/resources/tuned_check.h.in");
  slots_include(slots, "helpers", "emit/resources/tuned_launch.h.in");
  g_autofree char *helpers =
      expr_c_helpers(resource_text(EXPR_C_LIBRARY), slots_text(slots, "cases")->str, lookup->prefix);
  slots_add(slots, "helpers", "%s", helpers);
}

bool header_add_lookup(Slots *slots, const Catalog *catalog, GError **error) {
  const GPtrArray *problem = ((const Entry *)catalog->entries->pdata[0])->result->size;
  g_autofree CVariable *sizes = g_new0(CVariable, problem->len + 1);
  g_autofree char *prefix = g_strconcat(slots_text(slots, "prefix")->str, "_tuned", NULL);
  g_autoptr(Scope) scope = scope_new();
  const Lookup lookup = {slots, catalog, problem, sizes, scope, prefix};
  FOR_EACH (const Setting, setting, problem) {
    scope_add_slot(scope, setting->name, (int)setting_index);
    sizes[setting_index] = size_variable(catalog, setting_index);
    add_size(slots, &sizes[setting_index]);
  }
  if (problem->len) {
    slots_include(slots, "helpers", "emit/resources/tuned_ratio.h.in");
  } else {
    slots_add(slots, "exact", "1");
    slots_add(slots, "distance", "1");
  }
  FOR_EACH (const Entry, entry, catalog->entries) add_row(&lookup, entry);
  if (!add_cases(&lookup, error)) return false;
  const Recipe *recipe = ((const Offer *)catalog->offers->pdata[0])->recipe;
  if (recipe) add_launch_support(&lookup, recipe);
  return true;
}
