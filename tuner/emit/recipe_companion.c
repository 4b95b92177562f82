#include "emit/recipe_companion.h"

void companion_add_method(CompanionWriter *writer, char *head, char *call, char *body) {
  *(Method *)record_append(writer->companion->methods, &method_schema) = (Method){head, call, body};
}

void companion_add_quantity(CompanionWriter *writer, char *name, const Expr *expr, bool real) {
  char *expression = expr_spell(expr, writer->environment, writer->error ? NULL : &writer->error);
  *(Quantity *)record_append(writer->companion->quantities, &quantity_schema) = (Quantity){name, expression, real};
}

const char *lane_suffix(const Part *part, int lane) {
  static const char *const suffixes[] = {".x", ".y", ".z", ".w"};
  return part->element.lanes > 1 ? suffixes[lane] : "";
}

/* The variant's macros hold only within its source, and the program's own of those names only outside it. */
static char *enclose_source(const Pieces *pieces) {
  GString *source = g_string_new(NULL);
  if (!pieces->includes_hoisted)
    g_string_append(source, "#error \"the template has an #include <...> that cannot be moved out of this namespace: "
                            "put it first in the file, and tune again\"\n");
  FOR_EACH (const char, name, pieces->macro_names)
    g_string_append_printf(source, "#pragma push_macro(\"%s\")\n#undef %s\n", name, name);
  const char *const parts[] = {pieces->types, pieces->macros, pieces->text};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
    g_autofree char *part = g_strstrip(g_strdup(parts[i]));
    if (*part) g_string_append_printf(source, "%s%s\n", source->len ? "\n" : "", part);
  }
  FOR_EACH (const char, name, pieces->macro_names)
    g_string_append_printf(source, "%s#undef %s\n#pragma pop_macro(\"%s\")\n", name_index ? "" : "\n", name, name);
  return g_string_free(source, FALSE);
}

/* The arguments that the program's kernels can reach, in the sweep's order. The others are the reference's. */
static GPtrArray *reached_arguments(const Generator *generator, const Value *environment) {
  const Sweep *sweep = generator->sweep;
  g_autoptr(GPtrArray) reached = g_ptr_array_new();
  g_ptr_array_extend(reached, generator->symbols, NULL, NULL);
  FOR_EACH (const Step, step, sweep->program.steps) g_ptr_array_extend(reached, step->arguments, NULL, NULL);
  FOR_EACH (const Argument, argument, reached)
    for (guint i = 0; argument && !argument->is_buffer && argument->structure && i < argument->values->len; i++)
      g_ptr_array_add(reached, (Argument *)pointed_buffer(sweep, argument->values->pdata[i], environment, NULL));
  GPtrArray *ordered = g_ptr_array_new();
  FOR_EACH (Argument, argument, sweep->arguments)
    if (g_ptr_array_find(reached, argument, NULL)) g_ptr_array_add(ordered, argument);
  return ordered;
}

Companion *companion_new(Generator *generator, const int *point, const Pieces *pieces, GError **error) {
  const Shape *shape = generator_shape(generator, point, error);
  if (!shape) return NULL;
  g_autofree Value *environment = generator_environment(generator, point, NULL);
  g_autoptr(Companion) companion = record_new(&companion_schema);
  companion->source = enclose_source(pieces);
  CompanionWriter writer = {generator->sweep, shape, environment, companion, NULL};
  g_autoptr(GPtrArray) arguments = reached_arguments(generator, environment);
  FOR_EACH (const Argument, argument, arguments)
    if (argument->is_buffer) companion_add_buffer(&writer, argument);
  companion_add_launcher(&writer, arguments, pieces);
  if (!writer.error) return g_steal_pointer(&companion);
  g_propagate_error(error, writer.error);
  return NULL;
}
