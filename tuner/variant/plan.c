/* A variant's buffers, operands and launches at one size. */
#include "variant/generator.h"

#include <math.h>
#include <string.h>

#include "model/error.h"
#include "variant/data.h"
#include "variant/pack.h"

typedef struct {
  const Generator *generator;
  const Shape *shape;
  const Value *environment;
  Plan *plan;
} Planner;

/* The bytes of an operand as they are being written. */
typedef struct {
  Operand *operand;
  guint8 *bytes;
} Draft;

static const Form *form_of(const Planner *planner, const Argument *argument) {
  return shape_form(planner->generator->sweep, planner->shape, argument);
}

static int name_index(const Generator *generator, const Argument *argument) {
  guint index = 0;
  return g_ptr_array_find(generator->symbols, argument, &index) ? (int)(generator->kernels->len + index) : -1;
}

static int buffer_index(const Plan *plan, const Argument *argument) {
  guint index = 0;
  while (strcmp(((const Buffer *)plan->buffers->pdata[index])->name, argument->name)) index++;
  return (int)index;
}

static bool evaluate_extent(const Planner *planner, const Expr *expr, int64_t *extent, GError **error) {
  if (!expr_evaluate_int(expr, planner->environment, extent, error)) return false;
  return *extent > 0 || error_set(error, ERROR_INPUT, "%s: the size %s is %" G_GINT64_FORMAT ", and must be at least 1",
                                  expr_origin(expr), expr_text(expr), *extent);
}

static bool describe_file(const Planner *planner, const Argument *argument, const char *path, const Layout *layout,
                          DataFile **file, GError **error) {
  if (!path) return true;
  *file = data_describe(g_hash_table_lookup(planner->generator->data, path), form_of(planner, argument), layout->rows,
                        layout->columns, error);
  if (!*file) g_prefix_error(error, "%s: %s: ", argument->origin, argument->name);
  return *file;
}

static bool check_range(const Argument *argument, const Buffer *buffer, GError **error) {
  const bool is_range = argument->fill == FILL_UNIFORM || argument->fill == FILL_INTEGERS;
  if (!is_range && argument->fill != FILL_CONSTANT) return true;
  FOR_EACH (const Strand, strand, buffer->layout->strands) {
    /* A record's one fill serves all its members, so its flags and unsigned counts take what they can. */
    if (argument->structure && (argument->fill != FILL_INTEGERS || strand->scalar == SCALAR_BOOL)) continue;
    const bool whole = argument->fill == FILL_INTEGERS || !scalar_is_real(strand->scalar);
    const double last = !is_range ? buffer->fill_a : whole ? ceil(buffer->fill_b) - 1 : buffer->fill_b;
    const double extreme = scalar_holds(strand->scalar, buffer->fill_a) ? last : buffer->fill_a;
    if (!scalar_holds(strand->scalar, extreme))
      return error_set(error, ERROR_INPUT, "%s: %s: its fill reaches %.15g, which does not fit in the type %s",
                       argument->origin, argument->name, extreme, scalar_name(strand->scalar));
  }
  return true;
}

static bool plan_fill(const Planner *planner, const Argument *argument, Buffer *buffer, GError **error) {
  if (argument->fill == FILL_FORMULA)
    return (buffer->formula = expr_spell(argument->fill_a, planner->environment, error));
  if ((argument->fill_a && !expr_evaluate_real(argument->fill_a, planner->environment, &buffer->fill_a, error)) ||
      (argument->fill_b && !expr_evaluate_real(argument->fill_b, planner->environment, &buffer->fill_b, error)))
    return false;
  if ((argument->fill == FILL_UNIFORM || argument->fill == FILL_INTEGERS) && !(buffer->fill_a < buffer->fill_b))
    return error_set(error, ERROR_INPUT, "%s: %s: no number is at least %g and below %g", argument->origin,
                     argument->name, buffer->fill_a, buffer->fill_b);
  return check_range(argument, buffer, error) &&
         describe_file(planner, argument, argument->fill_path, buffer->layout, &buffer->file, error);
}

static bool plan_buffer(const Planner *planner, const Argument *argument, GError **error) {
  int64_t rows = 1, columns = 0;
  if (!evaluate_extent(planner, argument->rows, argument->columns ? &rows : &columns, error) ||
      (argument->columns && !evaluate_extent(planner, argument->columns, &columns, error)))
    return false;
  Buffer *buffer = record_append(planner->plan->buffers, &buffer_schema);
  *buffer = (Buffer){.name = g_strdup(argument->name),
                     .role = argument->role,
                     .layout = form_layout(form_of(planner, argument), rows, columns),
                     .symbol = name_index(planner->generator, argument),
                     .fill = argument->fill,
                     .tolerance = argument->tolerance};
  if (!buffer->layout)
    return error_set(error, ERROR_INPUT, "%s: %s has %.3g elements, more than any memory holds", argument->origin,
                     argument->name, (double)rows * (double)columns);
  return plan_fill(planner, argument, buffer, error) &&
         describe_file(planner, argument, argument->expected_path, buffer->layout, &buffer->expected, error);
}

static Draft add_operand(GPtrArray *operands, int size) {
  const Draft draft = {record_append(operands, &operand_schema), g_malloc0(size)};
  draft.operand->bytes = g_bytes_new_take(draft.bytes, size);
  draft.operand->symbol = -1;
  return draft;
}

static void write_address(const Planner *planner, Draft draft, int at, const Argument *buffer, int64_t offset) {
  Address *address = record_append(draft.operand->addresses, &address_schema);
  *address = (Address){at, buffer_index(planner->plan, buffer), offset};
}

static bool write_value(const Planner *planner, Draft draft, int at, const Argument *argument, GError **error) {
  const Form *form = form_of(planner, argument);
  guint lanes = 0, next = 0;
  FOR_EACH (const Part, part, form->parts) lanes += part_lanes(part);
  if (lanes != argument->values->len)
    return error_set(error, ERROR_INPUT, "%s: %s: %s takes %u values, not %u", argument->origin, argument->name,
                     form->type, lanes, argument->values->len);
  FOR_EACH (const Part, part, form->parts)
    for (int lane = 0; lane < part_lanes(part); lane++) {
      const Expr *expr = argument->values->pdata[next++];
      const int offset = at + part->offset + lane * scalar_size(part->element.scalar);
      const Argument *buffer =
          part->type ? NULL : pointed_buffer(planner->generator->sweep, expr, planner->environment, error);
      if (buffer) write_address(planner, draft, offset, buffer, 0);
      if (part->type ? !scalar_pack(part->element.scalar, expr, planner->environment, draft.bytes + offset, error)
                     : !buffer)
        return false;
    }
  return true;
}

static bool write_port(const Planner *planner, Draft draft, int at, const Port *port, GError **error) {
  const Argument *argument = port->argument;
  if (port->kind == PORT_VALUE) return write_value(planner, draft, at, argument, error);
  if (port->kind == PORT_ROWS || port->kind == PORT_COLUMNS)
    return scalar_pack(SCALAR_INT32, port->kind == PORT_ROWS ? argument->rows : argument->columns, planner->environment,
                       draft.bytes + at, error);
  const Buffer *buffer = planner->plan->buffers->pdata[buffer_index(planner->plan, argument)];
  const int64_t elements = buffer->layout->rows * buffer->layout->columns, pitch = soa_pitch(elements);
  if (port->kind == PORT_PITCH)
    memcpy(draft.bytes + at, &pitch, sizeof pitch);
  else
    write_address(planner, draft, at, argument,
                  port->member < 0 ? 0 : soa_offset(form_of(planner, argument), port->member, elements));
  return true;
}

static bool plan_operands(const Planner *planner, const Signature *signature, Launch *launch, GError **error) {
  Draft draft = {0};
  FOR_EACH (const Port, port, signature->ports) {
    if (!signature->structure || !port_index)
      draft = add_operand(launch->operands, signature->structure ? signature->size : port->size);
    draft.operand->indirect = signature->passing == PASSING_POINTER;
    if (!write_port(planner, draft, signature->structure ? port->offset : 0, port, error)) return false;
  }
  return true;
}

/* Leaves `count` as it is when there is no expression. A number that no launch can have is the plan's refusal. */
static bool evaluate_count(const Planner *planner, const Expr *expr, const char *what, int least, int *count,
                           GError **error) {
  int64_t value = *count;
  if (expr && !expr_evaluate_int(expr, planner->environment, &value, error)) return false;
  if (value >= least && value <= G_MAXINT)
    *count = (int)value;
  else if (!planner->plan->refusal)
    planner->plan->refusal = g_strdup_printf("%s = %s is %" G_GINT64_FORMAT ", and a launch needs %d to %d", what,
                                             expr_text(expr), value, least, G_MAXINT);
  return true;
}

static bool plan_dimensions(const Planner *planner, struct Expr *const exprs[3], const char *what, GArray *dimensions,
                            GError **error) {
  for (int i = 0; i < 3; i++) {
    int count = 1;
    if (!evaluate_count(planner, exprs[i], what, 1, &count, error)) return false;
    g_array_append_val(dimensions, count);
  }
  return true;
}

static bool plan_launch(const Planner *planner, const Step *step, guint index, GError **error) {
  Launch *launch = record_append(planner->plan->launches, &launch_schema);
  launch->kernel = (int)index;
  Value cooperative = value_int(0);
  if (step->cooperative && !expr_evaluate(step->cooperative, planner->environment, &cooperative, error)) return false;
  launch->cooperative = value_is_true(cooperative);
  return plan_dimensions(planner, step->block, "block", launch->block, error) &&
         plan_dimensions(planner, step->grid, "grid", launch->grid, error) &&
         (!step->cluster[0] || plan_dimensions(planner, step->cluster, "cluster", launch->cluster, error)) &&
         evaluate_count(planner, step->shared, "shared", 0, &launch->shared_bytes, error) &&
         plan_operands(planner, planner->shape->signatures->pdata[index], launch, error);
}

static bool fill_plan(const Planner *planner, GError **error) {
  const Generator *generator = planner->generator;
  FOR_EACH (const Argument, argument, generator->sweep->arguments)
    if (argument->is_buffer && !plan_buffer(planner, argument, error)) return false;
  FOR_EACH (const Argument, symbol, generator->symbols) {
    if (symbol->is_buffer) continue;
    const Draft draft = add_operand(planner->plan->constants, form_of(planner, symbol)->size);
    draft.operand->symbol = name_index(generator, symbol);
    if (!write_value(planner, draft, 0, symbol, error)) return false;
  }
  FOR_EACH (const Step, step, generator->program->steps)
    if (!plan_launch(planner, step, step_index, error)) return false;
  return true;
}

Plan *variant_plan(Generator *generator, const int *point, const Value *size, GError **error) {
  const Shape *shape = generator_shape(generator, point, error);
  if (!shape) return NULL;
  g_autofree Value *environment = generator_environment(generator, point, size);
  g_autoptr(Plan) plan = record_new(&plan_schema);
  const Planner planner = {generator, shape, environment, plan};
  return fill_plan(&planner, error) ? g_steal_pointer(&plan) : NULL;
}
