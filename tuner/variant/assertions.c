/* The static_asserts that hold each step's declared arguments against its kernel's signature. */
#include "variant/generator.h"

#include <string.h>

#include "model/resource.h"

#define ASSERTIONS_HEADER "warptune_arguments.cuh"

/* The compiler's log quotes the lines of other errors too, so the mark of a mismatch is spelt out only in a macro. */
static const char OPENING[] = "#line 1 \"declared arguments\"\n"
                              "#include \"" ASSERTIONS_HEADER "\"\n"
                              "#define WT_MISMATCH \"" ARGUMENT_MISMATCH "\"\n";

typedef struct {
  GString *out;
  bool messages;
} Writer;

/* Takes both strings. */
static void add_assertion(Writer *writer, char *condition, char *message) {
  for (char *at = message; *at; at++)
    if (strchr("\"\\", *at) || g_ascii_iscntrl(*at)) *at = '\'';
  g_string_append_printf(writer->out, "static_assert(%s,\n  WT_MISMATCH \"%s\");\n", condition,
                         writer->messages ? message : "");
  g_free(condition);
  g_free(message);
}

static const char *declared_kind(const Form *form) {
  const Scalar scalar = ((const Part *)form->parts->pdata[0])->element.scalar;
  if (form->is_record) return "wt_record";
  if (!scalar_is_real(scalar)) return "wt_integer";
  return scalar < SCALAR_FLOAT ? "wt_half" : "wt_real";
}

static void assert_argument(Writer *writer, const Argument *argument, const Form *form, guint step, guint index) {
  g_autofree char *parameter = g_strdup_printf("wt_parameter<%u, wt_kernel_%u>", index, step);
  g_autofree char *declared = g_strdup_printf(
      "%s: %s is declared as %s%s (%d bytes%s), but the kernel's parameter %u", argument->origin, argument->name,
      argument->is_buffer ? "a buffer of " : "", form->type, form->size, argument->is_buffer ? " each" : "", index + 1);
  if (!argument->is_buffer) {
    add_assertion(writer, g_strdup_printf("wt_takes_value<%s>(%s, %d)", parameter, declared_kind(form), form->size),
                  g_strconcat(declared, " has another type", NULL));
    return;
  }
  const int scalar = form->is_record ? 0 : scalar_size(((const Part *)form->parts->pdata[0])->element.scalar);
  add_assertion(writer, g_strdup_printf("wt_takes_buffer<%s>()", parameter),
                g_strconcat(declared, " is no pointer", NULL));
  add_assertion(writer,
                g_strdup_printf("wt_points_to<%s>(%s, %d, %d)", parameter, declared_kind(form), scalar, form->size),
                g_strconcat(declared, " points to another type", NULL));
}

char *assertions_write(const Generator *generator, const Shape *shape, bool messages) {
  Writer writer = {g_string_new(NULL), messages};
  FOR_EACH (const Step, step, generator->program->steps) {
    if (((const Signature *)shape->signatures->pdata[step_index])->generated) continue;
    if (!writer.out->len) g_string_append(writer.out, OPENING);
    g_string_append_printf(writer.out, "typedef decltype(&%s) wt_kernel_%u;\n",
                           (const char *)generator->kernels->pdata[step_index], step_index);
    const guint count = step->arguments->len;
    for (int more = 0; more <= 1; more++)
      add_assertion(
          &writer,
          g_strdup_printf("wt_parameter<0, wt_kernel_%u>::wt_left %s %u", step_index, more ? "<=" : ">=", count),
          g_strdup_printf("%s: %u declared, but %s takes %s", step->origin, count, step->kernel,
                          more ? "more" : "fewer"));
    FOR_EACH (const Argument, argument, step->arguments)
      assert_argument(&writer, argument, shape_form(generator->sweep, shape, argument), step_index, argument_index);
  }
  if (writer.out->len) g_string_append(writer.out, "#undef WT_MISMATCH\n");
  return g_string_free(writer.out, FALSE);
}

Header *assertions_header_new(void) {
  Header *header = record_new(&header_schema);
  *header = (Header){g_strdup(ASSERTIONS_HEADER), g_strdup(resource_text("variant/resources/arguments.cuh"))};
  return header;
}
