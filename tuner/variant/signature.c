/* Which of a kernel's parameters each declared argument becomes. */
#include "variant/generator.h"

#include <string.h>

bool step_is_generated(const Generator *generator, const Step *step) {
  for (const Token *token = generator->tokens; generator->is_template && token->kind != TOKEN_END; token++)
    if (token_is(token, "WT_KERNEL") && step_launches(generator->sweep, step, token[2].text)) return true;
  return false;
}

const char *buffer_qualifier(const Argument *buffer) {
  return buffer->role == ROLE_IN ? "const " : "";
}

const Port *signature_extent(const Signature *signature, const Expr *extent) {
  FOR_EACH (const Port, port, signature->ports) {
    if (port->kind != PORT_ROWS && port->kind != PORT_COLUMNS) continue;
    const Expr *given = port->kind == PORT_ROWS ? port->argument->rows : port->argument->columns;
    if (!strcmp(expr_text(given), expr_text(extent))) return port;
  }
  return NULL;
}

/* `port` lacks its name and offset, and gives up its type. */
static void add_port(Signature *signature, Port port, const char *suffix, int alignment, int *most_alignment) {
  port.name = g_strconcat(port.argument->name, suffix ? "_" : NULL, suffix, NULL);
  port.offset = (int)align_up(signature->size, alignment);
  signature->size = port.offset + port.size;
  *most_alignment = MAX(*most_alignment, alignment);
  g_ptr_array_add(signature->ports, g_memdup2(&port, sizeof port));
}

static void add_pointer(Signature *signature, const Argument *buffer, const char *type, int member, const char *suffix,
                        int *alignment) {
  const Port port = {.kind = PORT_POINTER,
                     .type = g_strconcat(buffer_qualifier(buffer), type, " *", NULL),
                     .argument = buffer,
                     .member = member,
                     .size = sizeof(uint64_t)};
  add_port(signature, port, suffix, port.size, alignment);
}

static void add_count(Signature *signature, const Argument *buffer, PortKind kind, const char *suffix, int *alignment) {
  const bool wide = kind == PORT_PITCH;
  const Port port = {.kind = kind,
                     .type = g_strdup(wide ? "size_t" : "int"),
                     .argument = buffer,
                     .member = -1,
                     .size = wide ? sizeof(uint64_t) : sizeof(int32_t)};
  add_port(signature, port, suffix, port.size, alignment);
}

static void add_buffer(Signature *signature, const Argument *buffer, const Form *form, int *alignment) {
  const bool is_matrix = signature->generated && buffer->columns;
  if (form->arrangement == ARRANGE_SOA) {
    bool has_arrays = false;
    FOR_EACH (const Part, part, form->parts) {
      add_pointer(signature, buffer, part->type, (int)part_index, part->name, alignment);
      has_arrays |= part->count > 0;
    }
    if (has_arrays) add_count(signature, buffer, PORT_PITCH, "pitch", alignment);
  } else if (form->arrangement == ARRANGE_AOSOA) {
    g_autofree char *tile = g_strdup_printf("%sTile%d", form->type, form->tile);
    add_pointer(signature, buffer, tile, -1, "tiles", alignment);
  } else {
    add_pointer(signature, buffer, form->type, -1, is_matrix ? "data" : NULL, alignment);
  }
  if (!is_matrix) return;
  if (!signature_extent(signature, buffer->rows)) add_count(signature, buffer, PORT_ROWS, "rows", alignment);
  if (!signature_extent(signature, buffer->columns)) add_count(signature, buffer, PORT_COLUMNS, "columns", alignment);
}

Signature *signature_new(const Generator *generator, const Shape *shape, const Step *step, const int *point) {
  Signature *signature = g_new(Signature, 1);
  *signature = (Signature){.generated = step_is_generated(generator, step), .ports = g_ptr_array_new()};
  int alignment = 1;
  FOR_EACH (const Argument, argument, step->arguments) {
    const Form *form = shape_form(generator->sweep, shape, argument);
    if (argument->is_buffer) {
      add_buffer(signature, argument, form, &alignment);
    } else {
      const Port port = {.type = g_strdup(form->type), .argument = argument, .member = -1, .size = form->size};
      add_port(signature, port, NULL, form->alignment, &alignment);
    }
  }
  signature->size = (int)align_up(signature->size, alignment);
  const char *passing = axis_choice(generator->sweep, point, AXIS_PASSING, NULL, "scalars");
  if (!signature->generated || !signature->ports->len || !strcmp(passing, "scalars")) return signature;
  signature->passing = strcmp(passing, "struct") ? PASSING_POINTER : PASSING_STRUCT;
  signature->structure = g_strconcat(step_kernel_word(step), "_arguments", NULL);
  return signature;
}

void signature_free(Signature *signature) {
  FOR_EACH (Port, port, signature->ports) {
    g_free(port->name);
    g_free(port->type);
    g_free(port);
  }
  g_ptr_array_unref(signature->ports);
  g_free(signature->structure);
  g_free(signature);
}
