#include "variant/form.h"

#include <stdlib.h>
#include <string.h>

#include "model/error.h"
#include "variant/token.h"

enum {
  MOST_RECORD_BYTES = 1 << 20,
  MOST_TILE = 1024,
  SOA_GRAIN = 128, /* elements: every array then starts on a cache line */
};
static const double MOST_BUFFER_BYTES = 0x1p56; /* leaves room for padding in 63 bits */

const char *axis_choice(const Sweep *sweep, const int *point, AxisKind kind, const char *buffer, const char *fallback) {
  FOR_EACH (const Axis, axis, sweep->parameters) {
    if (axis->kind != kind) continue;
    if (!g_strcmp0(axis->buffer, buffer)) return axis->texts[point[axis_index]];
    if (!axis->buffer) fallback = axis->texts[point[axis_index]];
  }
  return fallback;
}

/* Names that a standard header or a toolkit alias would have to declare give way to the type that they stand for. */
static const char *spell(const char *name, const Element *element) {
  const Token token = {.text = name};
  if (element->scalar == SCALAR_HALF && element->lanes == 2) return "__half2";
  if (element->scalar == SCALAR_BFLOAT16 && element->lanes == 2) return "__nv_bfloat162";
  const bool is_vector = element->lanes > 1 || (g_str_has_suffix(name, "1") && element->scalar != SCALAR_BFLOAT16);
  return is_vector || token_among(&token, "char long size_t") ? name : scalar_name(element->scalar);
}

const char *real_type(const Sweep *sweep, const int *point, const char *name) {
  g_autofree char *type =
      g_strconcat(axis_choice(sweep, point, AXIS_PRECISION, NULL, "float"), name + strlen("real"), NULL);
  Element element;
  return token_intern(element_parse(type, &element) ? spell(type, &element) : type);
}

static bool resolve_part(const Sweep *sweep, const int *point, const char *type, Form *form, Part *part) {
  if (!strcmp(type, "pointer")) {
    part->element = (Element){SCALAR_UINT64, 1, sizeof(uint64_t)};
    return true;
  }
  FOR_EACH (const Axis, axis, sweep->parameters) {
    if (strcmp(axis->name, type)) continue;
    type = axis->texts[point[axis_index]];
    form->varies |= axis->count > 1;
    break;
  }
  part->type = type;
  if (token_among(&(Token){.text = type}, "real real2 real3 real4")) {
    FOR_EACH (const Axis, axis, sweep->parameters) form->varies |= axis->kind == AXIS_PRECISION && axis->count > 1;
    return element_parse(real_type(sweep, point, type), &part->element);
  }
  if (!element_parse(type, &part->element)) return false;
  part->type = spell(type, &part->element);
  return true;
}

int part_size(const Part *part) {
  return scalar_size(part->element.scalar) * part->element.lanes;
}

int part_lanes(const Part *part) {
  return MAX(part->count, 1) * part->element.lanes;
}

int64_t align_up(int64_t offset, int64_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

static bool add_part(const Sweep *sweep, const int *point, const Member *member, Form *form, GError **error) {
  Part *part = g_new(Part, 1);
  *part = (Part){.name = member->name, .count = member->count};
  g_ptr_array_add(form->parts, part);
  if (!resolve_part(sweep, point, member->type, form, part))
    return error_set(error, ERROR_INPUT, "%s is %s here, which is no element type", member->type,
                     g_str_has_prefix(part->type, "real") ? real_type(sweep, point, part->type) : part->type);
  part->offset = (int)align_up(form->size, part->element.alignment);
  const int64_t end = part->offset + (int64_t)part_size(part) * MAX(part->count, 1);
  if (end > MOST_RECORD_BYTES)
    return error_set(error, ERROR_INPUT, "a record may hold at most %d bytes", MOST_RECORD_BYTES);
  form->size = (int)end;
  form->alignment = MAX(form->alignment, part->element.alignment);
  return true;
}

Form *form_new(const Sweep *sweep, const int *point, const char *type, const Structure *structure, const char *origin,
               GError **error) {
  g_autoptr(Form) form = g_new(Form, 1);
  *form = (Form){.is_record = structure, .parts = g_ptr_array_new_with_free_func(g_free), .alignment = 1};
  const Member whole = {.type = (char *)type};
  for (guint i = 0; i < (structure ? structure->members->len : 1); i++) {
    if (add_part(sweep, point, structure ? structure->members->pdata[i] : &whole, form, error)) continue;
    g_prefix_error(error, "%s: ", origin);
    return NULL;
  }
  form->size = (int)align_up(form->size, form->alignment);
  form->type = structure ? structure->name : ((Part *)form->parts->pdata[0])->type;
  return g_steal_pointer(&form);
}

void form_arrange(Form *form, const Sweep *sweep, const int *point, const Argument *buffer) {
  const char *layout = form->is_record ? axis_choice(sweep, point, AXIS_LAYOUT, buffer->name, "aos") : "aos";
  if (!strcmp(layout, "soa")) form->arrangement = ARRANGE_SOA;
  if (g_str_has_prefix(layout, "aosoa")) {
    const long tile = strtol(layout + strlen("aosoa"), NULL, 10);
    form->arrangement = ARRANGE_AOSOA;
    form->tile = (int)CLAMP(tile, 1, MOST_TILE);
  }
  form->column_major = buffer->columns && !strcmp(axis_choice(sweep, point, AXIS_ORDER, buffer->name, "row"), "column");
}

void form_free(Form *form) {
  if (!form) return;
  g_ptr_array_unref(form->parts);
  g_free(form);
}

int64_t soa_pitch(int64_t elements) {
  return align_up(elements, SOA_GRAIN);
}

/* Where a part starts in a struct of arrays that each hold `run` items. */
static int64_t run_offset(const Form *form, guint part, int64_t run) {
  int64_t offset = 0;
  FOR_EACH (const Part, earlier, form->parts) {
    offset = align_up(offset, earlier->element.alignment);
    if (earlier_index == part) return offset;
    offset += part_size(earlier) * run * MAX(earlier->count, 1);
  }
  return align_up(offset, form->alignment);
}

int64_t soa_offset(const Form *form, guint part, int64_t elements) {
  return run_offset(form, part, soa_pitch(elements));
}

/* An array of vectors has a strand for each, since SoA keeps a vector's lanes together and the vectors apart. */
static void add_strands(Layout *layout, const Form *form, guint index, int64_t run, int64_t run_bytes) {
  const Part *part = form->parts->pdata[index];
  const bool split = part->count && part->element.lanes > 1, of_scalars = part->count && !split;
  const int64_t item_stride = part_size(part) * run, offset = run_offset(form, index, run);
  for (int item = 0; item < (split ? part->count : 1); item++) {
    Strand *strand = record_append(layout->strands, &strand_schema);
    *strand = (Strand){.name = split ? g_strdup_printf("%s[%d]", part->name, item) : g_strdup(part->name),
                       .scalar = part->element.scalar,
                       .lanes = of_scalars ? part->count : part->element.lanes,
                       .offset = offset + item * item_stride,
                       .stride = form->arrangement == ARRANGE_AOS ? form->size : part_size(part),
                       .lane_stride = of_scalars ? item_stride : scalar_size(part->element.scalar),
                       .tile = form->tile,
                       .tile_stride = form->tile ? run_bytes : 0};
  }
}

Layout *form_layout(const Form *form, int64_t rows, int64_t columns) {
  if ((double)rows * (double)columns * form->size > MOST_BUFFER_BYTES) return NULL;
  /* Each arrangement is an array of structs of arrays: they differ in how many elements one struct holds. */
  const int64_t run = form->arrangement == ARRANGE_SOA ? soa_pitch(rows * columns) : MAX(form->tile, 1);
  const int64_t run_bytes = run_offset(form, form->parts->len, run);
  Layout *layout = record_new(&layout_schema);
  layout->rows = rows;
  layout->columns = columns;
  layout->column_major = form->column_major;
  layout->bytes = align_up(rows * columns, run) / run * run_bytes;
  for (guint i = 0; i < form->parts->len; i++) add_strands(layout, form, i, run, run_bytes);
  return layout;
}
