#include "variant/generator.h"

#include <string.h>

#include "model/error.h"
#include "model/trial.h"

const Form *shape_form(const Sweep *sweep, const Shape *shape, const Argument *argument) {
  guint index = 0;
  g_ptr_array_find(sweep->arguments, argument, &index);
  return shape->forms->pdata[index];
}

const Argument *pointed_buffer(const Sweep *sweep, const Expr *expr, const Value *environment, GError **error) {
  Value name;
  if (!expr_evaluate(expr, environment, &name, error)) return NULL;
  FOR_EACH (const Argument, argument, sweep->arguments)
    if (argument->is_buffer && name.kind == VALUE_TEXT && !strcmp(argument->name, name.text)) return argument;
  error_set(error, ERROR_INPUT, "%s: a pointer needs a buffer's name, not %s", expr_origin(expr), expr_text(expr));
  return NULL;
}

/* Hand-written kernels, device variables and a struct's pointers know only the plain arrangement. */
static bool is_arranged(const Generator *generator, const Argument *buffer, const Value *environment) {
  FOR_EACH (const Step, step, generator->program->steps)
    if (g_ptr_array_find(step->arguments, buffer, NULL) && !step_is_generated(generator, step)) return false;
  FOR_EACH (const Argument, argument, generator->sweep->arguments)
    for (guint i = 0; !argument->is_buffer && argument->structure && i < argument->values->len; i++)
      if (pointed_buffer(generator->sweep, argument->values->pdata[i], environment, NULL) == buffer) return false;
  return generator->is_template && !buffer->is_symbol;
}

static bool add_forms(const Generator *generator, Shape *shape, const int *point, GError **error) {
  g_autofree Value *environment = generator_environment(generator, point, NULL);
  FOR_EACH (const Argument, argument, generator->sweep->arguments) {
    Form *form = form_new(generator->sweep, point, argument->type, argument->structure, argument->origin, error);
    if (!form) return false;
    if (argument->is_buffer && is_arranged(generator, argument, environment))
      form_arrange(form, generator->sweep, point, argument);
    g_ptr_array_add(shape->forms, form);
  }
  return true;
}

static bool share_text(const Generator *generator, const Shape *shape, int flags, char **shared, GError **error) {
  g_autofree char *text = rewrite_source(generator, shape, flags, error);
  g_autofree char *renamed = text ? platform_rename(generator->platform, text) : NULL;
  if (text) *shared = g_ref_string_new_intern(renamed);
  return text;
}

static bool fill_shape(const Generator *generator, Shape *shape, const int *point, GError **error) {
  if (!add_forms(generator, shape, point, error)) return false;
  FOR_EACH (const Step, step, generator->program->steps)
    g_ptr_array_add(shape->signatures, signature_new(generator, shape, step, point));
  if (!types_write(generator, shape, point, error) || !share_text(generator, shape, 0, &shape->text, error) ||
      !share_text(generator, shape, REWRITE_CPP_LINKAGE, &shape->grouped_text, error))
    return false;
  shape->assertions = assertions_write(generator, shape, true);
  g_autofree char *conditions = assertions_write(generator, shape, false);
  shape->digest = text_digest(generator->digest, shape->includes, shape->types, shape->text, conditions,
                              generator->assertions_header->text, NULL);
  return true;
}

const Shape *generator_shape(Generator *generator, const int *point, GError **error) {
  const Sweep *sweep = generator->sweep;
  g_autoptr(GArray) key = point_new(point, (int)sweep->parameters->len);
  for (guint i = 0; i < key->len; i++) g_array_index(key, int, i) *= generator->shaping[i];
  Shape *shape = g_hash_table_lookup(generator->shapes, key);
  if (shape) return shape;
  shape = g_new(Shape, 1);
  *shape = (Shape){.forms = g_ptr_array_new_with_free_func((GDestroyNotify)form_free),
                   .signatures = g_ptr_array_new_with_free_func((GDestroyNotify)signature_free),
                   .restricted = !strcmp(axis_choice(sweep, point, AXIS_RESTRICT, NULL, "off"), "on")};
  if (!fill_shape(generator, shape, point, error)) {
    shape_free(shape);
    return NULL;
  }
  g_hash_table_insert(generator->shapes, g_steal_pointer(&key), shape);
  return shape;
}

void shape_free(Shape *shape) {
  g_ptr_array_unref(shape->forms);
  g_ptr_array_unref(shape->signatures);
  g_free(shape->includes);
  g_free(shape->types);
  g_clear_pointer(&shape->text, g_ref_string_release);
  g_clear_pointer(&shape->grouped_text, g_ref_string_release);
  g_free(shape->assertions);
  g_free(shape->digest);
  g_free(shape);
}
