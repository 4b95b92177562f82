/* What a template finds declared: real, namespace wt, its records, their views and its structs of arguments. */
#include "variant/generator.h"

#include <string.h>

#include "model/resource.h"

typedef struct {
  const Generator *generator;
  const Shape *shape;
  const int *point;
  GString *library, *types; /* namespace wt, and what follows it */
  GHashTable *written;      /* the interned names of what is declared */
} Writer;

static bool is_new(Writer *writer, const char *name) {
  return g_hash_table_add(writer->written, (char *)token_intern(name));
}

/* A section of the library, with each $name replaced: pairs of name and text follow, and end in NULL. */
static G_GNUC_NULL_TERMINATED char *section(const char *title, ...) {
  g_autofree char *heading = g_strdup_printf("// [%s]\n", title);
  const char *start = strstr(resource_text("variant/resources/library.cuh"), heading) + strlen(heading);
  const char *end = strstr(start, "\n\n");
  GString *text = g_string_new_len(start, end ? end + 1 - start : (gssize)strlen(start));
  va_list pairs;
  va_start(pairs, title);
  for (const char *name; (name = va_arg(pairs, const char *));)
    g_string_replace(text, name, va_arg(pairs, const char *), 0);
  va_end(pairs);
  return g_string_free(text, FALSE);
}

static void need_library(Writer *writer, const char *title) {
  g_autofree char *text = section(title, NULL);
  if (is_new(writer, text)) g_string_append(writer->library, text);
}

static void write_functions(Writer *writer, const char *title) {
  g_autofree char *text = section(title, NULL);
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (char **line = lines; **line; line++) {
    g_autofree char *head = g_strndup(*line, strcspn(*line, "("));
    if (g_hash_table_contains(writer->generator->survey->library_calls, token_intern(strrchr(head, ' ') + 1)))
      g_string_append_printf(writer->library, "%s\n", *line);
  }
}

char *view_type(const Form *form, const Argument *buffer) {
  const char *prefix = buffer->role == ROLE_IN ? "Const" : "";
  if (form->arrangement == ARRANGE_SOA) return g_strconcat(prefix, form->type, "Soa", NULL);
  return form->arrangement == ARRANGE_AOSOA ? g_strdup_printf("%s%sAosoa%d", prefix, form->type, form->tile) : NULL;
}

/* A statement that copies one member, with `to` and `from` before its name. */
static void append_copy(GString *out, const Part *part, const char *to, const char *from) {
  if (part->count) g_string_append_printf(out, "    for (int k_ = 0; k_ < %d; k_++)", part->count);
  const char *index = part->count ? "[k_]" : "";
  g_string_append_printf(out, "%s%s%s%s = %s%s%s;\n", part->count ? " " : "    ", to, part->name, index, from,
                         part->name, index);
}

/* What p[i] is when an element's members lie apart. */
static void write_reference(Writer *writer, const Form *form, const Argument *buffer, const char *name) {
  g_autoptr(GString) members = g_string_new(NULL);
  g_autoptr(GString) loads = g_string_new(NULL);
  g_autoptr(GString) stores = g_string_new(NULL);
  FOR_EACH (const Part, part, form->parts) {
    if (part->count) need_library(writer, "Strided");
    g_string_append_printf(members, part->count ? "  wt::Strided<%s%s> %s;\n" : "  %s%s &%s;\n",
                           buffer_qualifier(buffer), part->type, part->name);
    append_copy(loads, part, "copy_.", "");
    append_copy(stores, part, "", "from_.");
  }
  g_autofree char *assignments = section("assignments", "$stores", stores->str, NULL);
  g_autofree char *text = section("Ref", "$assignments", buffer->role == ROLE_IN ? "" : assignments, "$members",
                                  members->str, "$loads", loads->str, "$Ref", name, "$Record", form->type, NULL);
  g_string_append_printf(writer->types, "\n%s", text);
}

static char *soa_view(const Form *form, const Argument *buffer, const char *view, const char *reference) {
  g_autoptr(GString) members = g_string_new(NULL);
  g_autoptr(GString) items = g_string_new(NULL);
  bool has_arrays = false;
  FOR_EACH (const Part, part, form->parts) {
    g_string_append_printf(members, "  %s%s *%s;\n", buffer_qualifier(buffer), part->type, part->name);
    g_string_append_printf(items, part->count ? "%s{%s + i_, pitch_}" : "%s%s[i_]", part_index ? ", " : "", part->name);
    has_arrays |= part->count > 0;
  }
  if (has_arrays) g_string_append(members, "  size_t pitch_;\n");
  return section("Soa", "$members", members->str, "$items", items->str, "$View", view, "$Ref", reference, NULL);
}

/* The record itself, or with `tile` above 0 that many of it as a struct of arrays. */
static void write_struct(Writer *writer, const Form *form, const char *name, int tile, const GPtrArray *pointees) {
  if (!is_new(writer, name)) return;
  g_string_append_printf(writer->types, "\nstruct %s {\n", name);
  FOR_EACH (const Part, part, form->parts) {
    const char *type = pointees && !part->type ? pointees->pdata[part_index] : part->type;
    g_string_append_printf(writer->types, "  %s %s%s", type, part->type ? "" : "*", part->name);
    if (part->count) g_string_append_printf(writer->types, "[%d]", part->count);
    if (tile) g_string_append_printf(writer->types, "[%d]", tile);
    g_string_append(writer->types, ";\n");
  }
  g_string_append(writer->types, "};\n");
}

static char *aosoa_view(Writer *writer, const Form *form, const Argument *buffer, const char *view,
                        const char *reference) {
  g_autofree char *name = g_strdup_printf("%sTile%d", form->type, form->tile);
  write_struct(writer, form, name, form->tile, NULL);
  g_autoptr(GString) items = g_string_new(NULL);
  FOR_EACH (const Part, part, form->parts) {
    g_string_append(items, part_index ? ", " : "");
    if (part->count) g_string_append_printf(items, "{&tile.%s[0][lane], %d}", part->name, form->tile);
    if (!part->count) g_string_append_printf(items, "tile.%s[lane]", part->name);
  }
  const bool shifts = !(form->tile & (form->tile - 1)); /* a signed / or % would cost a correction for negatives */
  g_autofree char *quotient =
      g_strdup_printf(shifts ? "i >> %d" : "i / %d", shifts ? g_bit_nth_lsf(form->tile, -1) : form->tile);
  g_autofree char *remainder = g_strdup_printf(shifts ? "i & %d" : "i %% %d", form->tile - shifts);
  g_autofree char *tile = g_strconcat(buffer_qualifier(buffer), name, NULL);
  return section("Aosoa", "$items", items->str, "$quotient", quotient, "$remainder", remainder, "$Tile", tile, "$View",
                 view, "$Ref", reference, NULL);
}

static void write_view(Writer *writer, const Argument *buffer, const Form *form) {
  if (buffer->columns) need_library(writer, form->column_major ? "ColumnMajor" : "RowMajor");
  g_autofree char *view = view_type(form, buffer);
  if (!view || !is_new(writer, view)) return;
  g_autofree char *reference = g_strconcat(buffer->role == ROLE_IN ? "Const" : "", form->type, "Ref", NULL);
  if (is_new(writer, reference)) write_reference(writer, form, buffer, reference);
  g_autofree char *text = form->arrangement == ARRANGE_SOA ? soa_view(form, buffer, view, reference)
                                                           : aosoa_view(writer, form, buffer, view, reference);
  g_string_append_printf(writer->types, "\n%s", text);
}

/* For each part of the record, what it points to in the first argument that has this record as its value. */
static GPtrArray *pointee_types(const Writer *writer, const Structure *structure, const Form *form) {
  const Sweep *sweep = writer->generator->sweep;
  const GPtrArray *values = NULL;
  FOR_EACH (const Argument, argument, sweep->arguments)
    if (!values && argument->structure == structure && !argument->is_buffer) values = argument->values;
  g_autofree Value *environment = generator_environment(writer->generator, writer->point, NULL);
  GPtrArray *types = g_ptr_array_new_with_free_func(g_free);
  guint lane = 0;
  FOR_EACH (const Part, part, form->parts) {
    const bool given = !part->type && values && lane < values->len;
    const Argument *buffer = given ? pointed_buffer(sweep, values->pdata[lane], environment, NULL) : NULL;
    g_ptr_array_add(types, buffer ? g_strconcat(buffer_qualifier(buffer), buffer->structure ? "struct " : "",
                                                shape_form(sweep, writer->shape, buffer)->type, NULL)
                                  : g_strdup("void"));
    lane += part_lanes(part);
  }
  return types;
}

static bool write_records(Writer *writer, GError **error) {
  const Sweep *sweep = writer->generator->sweep;
  FOR_EACH (const Structure, structure, sweep->structures) {
    g_autoptr(Form) form = form_new(sweep, writer->point, structure->name, structure, structure->origin, error);
    if (!form) return false;
    g_autoptr(GPtrArray) pointees = pointee_types(writer, structure, form);
    write_struct(writer, form, structure->name, 0, pointees);
  }
  return true;
}

/* `mentioned` gains the types that the kernel's own text will name. */
static void write_step(Writer *writer, const Signature *signature, GString *mentioned) {
  g_autoptr(GString) members = g_string_new(NULL);
  FOR_EACH (const Port, port, signature->ports) {
    const Form *form = shape_form(writer->generator->sweep, writer->shape, port->argument);
    if (port->kind == PORT_POINTER) write_view(writer, port->argument, form);
    g_string_append_printf(members, "  %s%s%s;\n", port->type, port->kind == PORT_POINTER ? "" : " ", port->name);
  }
  g_string_append(mentioned, members->str);
  if (signature->structure && is_new(writer, signature->structure))
    g_string_append_printf(writer->types, "\nstruct %s {\n%s};\n", signature->structure, members->str);
}

static bool mentions(const Token *tokens, const char *words) {
  for (; tokens->kind != TOKEN_END; tokens++)
    if (token_among(tokens, words)) return true;
  return false;
}

/* Declares only what is used, so that an axis that changes nothing leaves the text, and so the key, as it is. */
static void assemble(const Writer *writer, const char *mentioned, Shape *shape) {
  static const char *const reals[] = {"real", "real2", "real3", "real4"};
  g_autofree char *generated = g_strconcat(mentioned, writer->library->str, writer->types->str, NULL);
  g_autoptr(Token) tokens = tokens_new(generated, "");
  GString *out = g_string_new(NULL), *includes = g_string_new(NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(reals); i++)
    if (survey_has_word(writer->generator->survey, reals[i]) || mentions(tokens, reals[i]))
      g_string_append_printf(out, "using %s = %s;\n", reals[i],
                             real_type(writer->generator->sweep, writer->point, reals[i]));
  if (strstr(out->str, "__half") || mentions(tokens, "__half __half2"))
    g_string_append(includes, "#include <cuda_fp16.h>\n");
  if (strstr(out->str, "__nv_bfloat16") || mentions(tokens, "__nv_bfloat16 __nv_bfloat162"))
    g_string_append(includes, "#include <cuda_bf16.h>\n");
  if (writer->library->len)
    g_string_append_printf(out, "\nnamespace wt {\n%s} // namespace wt\n", writer->library->str);
  g_string_append(out, writer->types->str);
  shape->types = g_strchug(g_string_free(out, FALSE));
  shape->includes = g_string_free(includes, FALSE);
}

static bool write_template(Writer *writer, GString *mentioned, GError **error) {
  const Sweep *sweep = writer->generator->sweep;
  const char *precision = axis_choice(sweep, writer->point, AXIS_PRECISION, NULL, "float");
  const bool is_double = !strcmp(precision, "double");
  const bool fast = !is_double && !strcmp(axis_choice(sweep, writer->point, AXIS_INTRINSICS, NULL, "off"), "on");
  write_functions(writer, "double");
  write_functions(writer, fast ? "intrinsics" : "float");
  if (!is_double && strcmp(precision, "float")) write_functions(writer, "narrow");
  if (!write_records(writer, error)) return false;
  FOR_EACH (const Signature, signature, writer->shape->signatures)
    if (signature->generated) write_step(writer, signature, mentioned);
  return true;
}

bool types_write(const Generator *generator, Shape *shape, const int *point, GError **error) {
  if (!generator->is_template) {
    shape->types = g_strdup("");
    shape->includes = g_strdup("");
    return true;
  }
  g_autoptr(GString) library = g_string_new(NULL);
  g_autoptr(GString) types = g_string_new(NULL);
  g_autoptr(GString) mentioned = g_string_new(NULL);
  g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
  Writer writer = {generator, shape, point, library, types, written};
  if (!write_template(&writer, mentioned, error)) return false;
  assemble(&writer, mentioned->str, shape);
  return true;
}
