/* Host functions that move a buffer between the user's plain records and one variant's layout. */
#include "emit/recipe_companion.h"

char *buffer_length(const Argument *buffer) {
  return buffer->columns ? g_strdup_printf("config.rows_%s * config.columns_%s", buffer->name, buffer->name)
                         : g_strdup_printf("config.length_%s", buffer->name);
}

char *buffer_pitch(const Argument *buffer) {
  g_autofree char *length = buffer_length(buffer);
  const int grain = (int)soa_pitch(1);
  return g_strdup_printf("%d * groups_of(%d, %s)", grain, grain, length);
}

int soa_bytes_before(const Form *form, guint member) {
  return (int)(soa_offset(form, member, 1) / soa_pitch(1));
}

static char *bytes_body(const Argument *buffer, const Form *form) {
  g_autofree char *length = buffer_length(buffer), *pitch = buffer_pitch(buffer);
  if (form->arrangement == ARRANGE_SOA)
    return g_strdup_printf("  return %d * (%s);\n", soa_bytes_before(form, form->parts->len), pitch);
  if (form->arrangement == ARRANGE_AOSOA)
    return g_strdup_printf("  return sizeof(%sTile%d) * groups_of(%d, %s);\n", form->type, form->tile, form->tile,
                           length);
  return g_strdup_printf("  return sizeof(%s) * size_t(%s);\n", form->type, length);
}

/* ".name" or ".name[k]"; "" for the whole of a plain type. */
static char *member_path(const Part *part) {
  return part->name ? g_strconcat(".", part->name, part->count ? "[k]" : "", NULL) : g_strdup("");
}

/* Where a member of the element at `place` lies in the packed buffer. */
static char *packed_member(const Form *form, guint member, const char *place) {
  const Part *part = form->parts->pdata[member];
  g_autofree char *path = member_path(part);
  if (form->arrangement == ARRANGE_SOA)
    return g_strdup_printf("array_at<%s>(packed, %d * pitch)[%s%s]", part->type, soa_bytes_before(form, member),
                           part->count ? "k * pitch + " : "", place);
  if (form->arrangement == ARRANGE_AOSOA)
    return g_strdup_printf("tiles[%s / %d]%s[%s %% %d]", place, form->tile, path, place, form->tile);
  return g_strdup_printf("items[%s]%s", place, path);
}

/* A vector whose precision is tuned is converted lane by lane. */
static void append_copies(GString *body, const Argument *buffer, const Form *form, guint member, bool packing) {
  const Part *part = form->parts->pdata[member];
  g_autofree char *path = member_path(part), *packed = packed_member(form, member, form->column_major ? "place" : "i");
  Element declared;
  const char *type =
      buffer->structure ? ((const Member *)buffer->structure->members->pdata[member])->type : buffer->type;
  const bool whole = element_parse(type, &declared) && declared.lanes > 1;
  const bool narrow = !whole && (part->element.scalar == SCALAR_HALF || part->element.scalar == SCALAR_BFLOAT16);
  for (int lane = 0; lane < (whole ? 1 : part->element.lanes); lane++) {
    const char *suffix = whole ? "" : lane_suffix(part, lane);
    g_string_append(body, "    ");
    if (part->count) g_string_append_printf(body, "for (int k = 0; k < %d; k++) ", part->count);
    if (packing)
      g_string_append_printf(body, "%s%s = plain[i]%s%s;\n", packed, suffix, path, suffix);
    else /* a 16-bit number converts to double only by way of float */
      g_string_append_printf(body, narrow ? "plain[i]%s%s = float(%s%s);\n" : "plain[i]%s%s = %s%s;\n", path, suffix,
                             packed, suffix);
  }
}

static char *copy_body(const Argument *buffer, const Form *form, bool packing) {
  g_autofree char *length = buffer_length(buffer), *pitch = buffer_pitch(buffer);
  const char *name = buffer->name, *qualifier = packing ? "" : "const ";
  GString *body = g_string_new(NULL);
  if (form->arrangement == ARRANGE_SOA)
    g_string_printf(body, "  const size_t pitch = %s;\n", pitch);
  else if (form->arrangement == ARRANGE_AOSOA)
    g_string_printf(body, "  auto *tiles = static_cast<%s%sTile%d *>(packed);\n", qualifier, form->type, form->tile);
  else
    g_string_printf(body, "  auto *items = static_cast<%s%s *>(packed);\n", qualifier, form->type);
  if (packing && form->is_record) g_string_append_printf(body, "  memset(packed, 0, bytes_%s(config));\n", name);
  g_string_append_printf(body, "  for (long long i = 0; i < %s; i++) {\n", length);
  if (form->column_major)
    g_string_append_printf(
        body, "    const long long place = i %% config.columns_%s * config.rows_%s + i / config.columns_%s;\n", name,
        name, name);
  for (guint member = 0; member < form->parts->len; member++) append_copies(body, buffer, form, member, packing);
  return g_string_free(g_string_append(body, "  }\n"), FALSE);
}

void companion_add_buffer(CompanionWriter *writer, const Argument *buffer) {
  const Form *form = shape_form(writer->sweep, writer->shape, buffer);
  const char *name = buffer->name;
  companion_add_quantity(writer, g_strconcat(buffer->columns ? "rows_" : "length_", name, NULL), buffer->rows, false);
  if (buffer->columns) companion_add_quantity(writer, g_strconcat("columns_", name, NULL), buffer->columns, false);

  companion_add_method(writer, g_strdup_printf("inline size_t bytes_%s(" CONFIG_PARAMETER ")", name),
                       g_strdup_printf("bytes_%s(config)", name), bytes_body(buffer, form));
  if (buffer->is_symbol)
    companion_add_method(writer,
                         g_strdup_printf("inline cudaError_t address_%s(" CONFIG_PARAMETER ", void **address)", name),
                         g_strdup_printf("address_%s(config, address)", name),
                         g_strdup_printf("  return cudaGetSymbolAddress(address, @variant@::%s);\n", name));
  if (buffer->role == ROLE_SCRATCH) return;
  companion_add_method(writer,
                       g_strdup_printf("template <class Plain>\nvoid pack_%s(" CONFIG_PARAMETER
                                       ", const Plain *plain, void *packed)",
                                       name),
                       g_strdup_printf("pack_%s(config, plain, packed)", name), copy_body(buffer, form, true));
  if (buffer->role == ROLE_IN) return;
  companion_add_method(writer,
                       g_strdup_printf("template <class Plain>\nvoid unpack_%s(" CONFIG_PARAMETER
                                       ", const void *packed, Plain *plain)",
                                       name),
                       g_strdup_printf("unpack_%s(config, packed, plain)", name), copy_body(buffer, form, false));
}
