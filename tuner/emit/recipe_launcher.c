/* The host function that binds one variant's kernels to their arguments. */
#include "emit/recipe_companion.h"

typedef struct {
  CompanionWriter *writer;
  GString *templates, *parameters, *names, *body;
} Preparer;

/* An argument's name in the function, which has a few names of its own. */
static const char *local_name(const Argument *argument) {
  const bool taken = g_strv_contains((const char *[]){"config", "stream", "launcher", NULL}, argument->name);
  g_autofree char *name = g_strconcat(argument->name, taken ? "_" : "", NULL);
  return g_intern_string(name);
}

static void add_parameter(Preparer *preparer, const char *type, const Argument *argument) {
  const char *gap = g_ascii_isalnum(type[strlen(type) - 1]) ? " " : "";
  g_string_append_printf(preparer->parameters, "%s%s%s, ", type, gap, local_name(argument));
  g_string_append_printf(preparer->names, "%s, ", local_name(argument));
}

/* A type that differs between variants is taken as whatever the caller has. */
static void add_value_parameter(Preparer *preparer, const Argument *argument, const Form *form) {
  Element element;
  const bool is_real = g_str_equal(argument->type, "real");
  if (is_real || (!argument->structure && element_parse(argument->type, &element))) {
    add_parameter(preparer, is_real ? "double" : form->type, argument);
    return;
  }
  g_autofree char *type = g_strdup_printf("const Plain_%s &", argument->name);
  g_string_append_printf(preparer->templates, "%sclass Plain_%s", preparer->templates->len ? ", " : "", argument->name);
  add_parameter(preparer, type, argument);
}

static bool is_derived(const Sweep *sweep, const Expr *expr) {
  for (int slot = 0; slot < sweep_slots(sweep); slot++)
    if (expr_uses(expr, slot)) return true;
  return false;
}

/* Adds to the declaration of a value an assignment of one of its numbers. What the sweep derives from the size or the
 * parameters is derived here too; what it states outright is the caller's to give, and then this returns true. */
static bool add_lane(Preparer *preparer, const Argument *argument, const Part *part, const char *path, guint index) {
  CompanionWriter *writer = preparer->writer;
  const Expr *expr = argument->values->pdata[index];
  const char *name = local_name(argument);
  if (*path) g_string_append_printf(preparer->body, ";\n  %s_value%s", argument->name, path);
  g_string_append(preparer->body, " = ");
  if (!part->type) {
    const Argument *buffer = pointed_buffer(writer->sweep, expr, writer->environment, NULL);
    g_string_append_printf(preparer->body, "array_at<%s>(%s, 0)",
                           shape_form(writer->sweep, writer->shape, buffer)->type, local_name(buffer));
    return false;
  }
  if (!is_derived(writer->sweep, expr)) {
    g_string_append_printf(preparer->body, "%s%s", name, path);
    return true;
  }
  char *quantity = g_strdup_printf(argument->values->len > 1 ? "value_%s_%u" : "value_%s", argument->name, index);
  const bool real = scalar_is_real(part->element.scalar);
  if (real)
    g_string_append_printf(preparer->body, "config.%s", quantity);
  else
    g_string_append_printf(preparer->body, "launcher.fit<%s>(config.%s)", scalar_name(part->element.scalar), quantity);
  companion_add_quantity(writer, quantity, expr, real);
  return false;
}

/* Declares NAME_value, in the variant's own type. */
static void add_value(Preparer *preparer, const Argument *argument) {
  const Form *form = shape_form(preparer->writer->sweep, preparer->writer->shape, argument);
  g_string_append_printf(preparer->body, "  %s %s_value", form->type, argument->name);
  bool given = false;
  guint index = 0;
  FOR_EACH (const Part, part, form->parts)
    for (int lane = 0; lane < part_lanes(part); lane++) {
      g_autoptr(GString) path = g_string_new(NULL);
      if (part->name) g_string_printf(path, ".%s", part->name);
      if (part->count) g_string_append_printf(path, "[%d]", lane / part->element.lanes);
      g_string_append(path, lane_suffix(part, lane % part->element.lanes));
      given |= add_lane(preparer, argument, part, path->str, index++);
    }
  g_string_append(preparer->body, ";\n");
  if (given) add_value_parameter(preparer, argument, form);
  if (argument->is_symbol)
    g_string_append_printf(preparer->body, "  launcher.set(&@variant@::%s, %s_value);\n", argument->name,
                           argument->name);
}

static void append_port(const Preparer *preparer, const Port *port) {
  const Argument *argument = port->argument;
  const Form *form = shape_form(preparer->writer->sweep, preparer->writer->shape, argument);
  GString *body = preparer->body;
  g_autofree char *pitch = buffer_pitch(argument);
  const int before = port->member > 0 ? soa_bytes_before(form, (guint)port->member) : 0;
  if (port->kind == PORT_VALUE)
    g_string_append_printf(body, "%s_value", argument->name);
  else if (port->kind == PORT_PITCH)
    g_string_append(body, pitch);
  else if (port->kind != PORT_POINTER)
    g_string_append_printf(body, "launcher.fit<int>(config.%s_%s)", port->kind == PORT_ROWS ? "rows" : "columns",
                           argument->name);
  else if (!before)
    g_string_append_printf(body, "static_cast<%s>(%s)", port->type, local_name(argument));
  else
    g_string_append_printf(body, "array_at<%s>(%s, %d * (%s))", ((const Part *)form->parts->pdata[port->member])->type,
                           local_name(argument), before, pitch);
}

static void add_step(const Preparer *preparer, guint step, const char *kernel, const Signature *signature) {
  GString *body = preparer->body;
  const bool indirect = signature->passing == PASSING_POINTER;
  g_string_append_printf(body, "  launcher.add(config.launch[%u], @variant@::%s", step, kernel + strspn(kernel, ":"));
  if (signature->structure)
    g_string_append_printf(body, ", %s%s{", indirect ? "launcher.upload(" : "", signature->structure);
  FOR_EACH (const Port, port, signature->ports) {
    g_string_append_printf(body, "%s\n               ", port_index || !signature->structure ? "," : "");
    append_port(preparer, port);
  }
  g_string_append_printf(body, "%s%s);\n", signature->structure ? "}" : "", indirect ? ")" : "");
}

void companion_add_launcher(CompanionWriter *writer, const GPtrArray *arguments, const Pieces *pieces) {
  g_autoptr(GString) templates = g_string_new(NULL);
  g_autoptr(GString) parameters = g_string_new(NULL);
  g_autoptr(GString) names = g_string_new(NULL);
  GString *body = g_string_new("  @prefix@_tuned::Launcher launcher(config.valid, stream);\n");
  Preparer preparer = {writer, templates, parameters, names, body};
  FOR_EACH (const Argument, argument, arguments)
    if (!argument->is_buffer)
      add_value(&preparer, argument);
    else if (!argument->is_symbol)
      add_parameter(&preparer, argument->role == ROLE_IN ? "const void *" : "void *", argument);
  FOR_EACH (const Signature, signature, pieces->signatures)
    add_step(&preparer, signature_index, pieces->kernels->pdata[signature_index], signature);
  g_string_append(body, "  return launcher;\n");

  if (templates->len) g_string_append(g_string_prepend(templates, "template <"), ">\n");
  char *head = g_strdup_printf("%sinline @prefix@_tuned::Launcher\nprepare(" CONFIG_PARAMETER
                               ", %scudaStream_t stream = nullptr)",
                               templates->str, parameters->str);
  companion_add_method(writer, head, g_strdup_printf("prepare(config, %sstream)", names->str),
                       g_string_free(body, FALSE));
}
