/* The few edits that the user's source gets. But for a reader's copy, none moves a line. */
#include "variant/generator.h"

#include <string.h>

#include "model/error.h"

enum { LINE_WIDTH = 120 };

typedef struct {
  const Generator *generator;
  const Shape *shape;
  bool readable;
  GString *out;
  int copied;                      /* bytes of the source that are dealt with */
  guint next_host, next_constexpr; /* the first spans of host code that do not lie behind */
} Rewriter;

/* Puts `text` in place of the source's bytes from `start` to `end`. */
static void replace(Rewriter *rewriter, int start, int end, const char *text) {
  const char *source = rewriter->generator->scanned;
  g_string_append_len(rewriter->out, source + rewriter->copied, start - rewriter->copied);
  for (; *text; text++) g_string_append_c(rewriter->out, *text == '\n' && !rewriter->readable ? ' ' : *text);
  for (int at = start; at < end && !rewriter->readable; at++)
    if (source[at] == '\n') g_string_append_c(rewriter->out, '\n');
  rewriter->copied = end;
}

static void append_declarator(GString *out, const Port *port, bool restricted) {
  const char *gap = port->kind != PORT_POINTER ? " " : restricted ? "__restrict__ " : "";
  g_string_append_printf(out, "%s%s%s", port->type, gap, port->name);
}

static char *kernel_head(const Signature *signature, const char *name, bool restricted) {
  GString *out = g_string_new(NULL);
  g_string_printf(out, "__global__ void %s(", name);
  const size_t indent = out->len;
  if (signature->structure) {
    const char *pointer = restricted ? "*__restrict__ " : "*";
    g_string_append_printf(out, "const %s %sarguments", signature->structure,
                           signature->passing == PASSING_POINTER ? pointer : "");
  }
  for (guint i = 0, line = 0; !signature->structure && i < signature->ports->len; i++) {
    if (i) g_string_append(out, ", ");
    const size_t start = out->len;
    append_declarator(out, signature->ports->pdata[i], restricted);
    if (!i || out->len - line + strlen(") {") <= LINE_WIDTH) continue;
    out->str[start - 1] = '\n';
    line = start;
    for (size_t k = 0; k < indent; k++) g_string_insert_c(out, (gssize)start, ' ');
  }
  return g_string_free(g_string_append_c(out, ')'), FALSE);
}

/* Starts the line that declares an argument's name, which the kernel's body may never use. */
static void start_declaration(GString *out, const char *name, const Token *body) {
  const Token *token = body, *end = token_closing(body);
  while (name && token < end && !token_is(token, name)) token++;
  g_string_append(out, token == end ? "\n  [[maybe_unused]] " : "\n  ");
}

static void append_view(GString *out, const Signature *signature, const Argument *buffer, const Form *form,
                        const Token *body) {
  g_autofree char *view = view_type(form, buffer);
  if (!view && !buffer->columns) return;
  g_autoptr(GString) members = g_string_new(NULL);
  const char *pointer = NULL;
  FOR_EACH (const Port, port, signature->ports) {
    if (port->argument != buffer || port->kind == PORT_ROWS || port->kind == PORT_COLUMNS) continue;
    g_string_append_printf(members, "%s%s", members->len ? ", " : "", port->name);
    pointer = port->type;
  }
  start_declaration(out, buffer->name, body);
  if (!buffer->columns) {
    g_string_append_printf(out, "const %s %s{%s};", view, buffer->name, members->str);
    return;
  }
  if (view) g_string_append_c(g_string_prepend_c(members, '{'), '}');
  g_string_append_printf(out, "const wt::%s<%s> %s{%s, %s, %s};", form->column_major ? "ColumnMajor" : "RowMajor",
                         view ? view : pointer, buffer->name, members->str,
                         signature_extent(signature, buffer->rows)->name,
                         signature_extent(signature, buffer->columns)->name);
}

/* The opening brace, and the declarations that give each argument its name. */
static char *kernel_opening(const Rewriter *rewriter, const Step *step, const Signature *signature, const Token *body) {
  GString *out = g_string_new("{");
  FOR_EACH (const Port, port, signature->ports) {
    if (!signature->structure) break;
    start_declaration(out, strcmp(port->name, port->argument->name) ? NULL : port->name, body);
    append_declarator(out, port, rewriter->shape->restricted);
    g_string_append_printf(out, " = arguments%s%s;", signature->passing == PASSING_POINTER ? "->" : ".", port->name);
  }
  FOR_EACH (const Argument, argument, step->arguments)
    if (argument->is_buffer)
      append_view(out, signature, argument, shape_form(rewriter->generator->sweep, rewriter->shape, argument), body);
  return g_string_free(out, FALSE);
}

static bool signatures_agree(const Rewriter *rewriter, guint first, guint second) {
  const Signature *a = rewriter->shape->signatures->pdata[first], *b = rewriter->shape->signatures->pdata[second];
  const Sweep *sweep = rewriter->generator->sweep;
  if (a->ports->len != b->ports->len) return false;
  FOR_EACH (const Port, port, a->ports) {
    const Port *other = b->ports->pdata[port_index];
    const Form *form = shape_form(sweep, rewriter->shape, port->argument);
    const Form *other_form = shape_form(sweep, rewriter->shape, other->argument);
    if (port->kind != other->kind || strcmp(form->type, other_form->type) || form->tile != other_form->tile ||
        form->arrangement != other_form->arrangement || form->column_major != other_form->column_major)
      return false;
  }
  return true;
}

/* The first step that launches this kernel gives it its signature; `*first` is -1 when there is none. */
static bool find_step(const Rewriter *rewriter, const char *name, int *first, GError **error) {
  *first = -1;
  FOR_EACH (const Step, step, rewriter->generator->program->steps) {
    if (!step_launches(rewriter->generator->sweep, step, name)) continue;
    if (*first < 0) *first = (int)step_index;
    if (!signatures_agree(rewriter, *first, step_index))
      return error_set(error, ERROR_INPUT, "%s: an earlier step gives %s arguments of other types or layouts",
                       step->origin, name);
  }
  return true;
}

/* Writes out the WT_KERNEL at `*token`, and moves that past all that it replaced. */
static bool rewrite_kernel(Rewriter *rewriter, const Token **token, GError **error) {
  const Token *macro = *token, *name = macro + 2, *body = macro + 4;
  if (macro->in_directive || !token_is(macro + 1, "(") || name->kind != TOKEN_WORD || !token_is(name + 1, ")") ||
      !token_is(body, "{"))
    return error_set(error, ERROR_INPUT, "%s:%d: expected WT_KERNEL(name) { ... }, outside any macro", macro->file,
                     macro->line);
  int step = -1;
  if (!find_step(rewriter, name->text, &step, error)) return false;
  if (step < 0) { /* the reference's, say: it has no signature here */
    *token = token_closing(body);
    g_autofree char *empty = g_strdup_printf("__global__ void %s();", name->text);
    replace(rewriter, macro->start, (*token)->end, empty);
    return true;
  }
  const Signature *signature = rewriter->shape->signatures->pdata[step];
  g_autofree char *head = kernel_head(signature, name->text, rewriter->shape->restricted);
  g_autofree char *opening =
      kernel_opening(rewriter, rewriter->generator->program->steps->pdata[step], signature, body);
  replace(rewriter, macro->start, name[1].end, head);
  replace(rewriter, body->start, body->end, opening);
  return true;
}

/* Whether a condition holds is the compiler's to say, so a #define that would override a parameter reports itself. */
static bool overrides_parameter(const Generator *generator, const Token *directive) {
  return token_is(directive, "#define") && g_hash_table_contains(generator->macros, directive[1].text) &&
         !is_default_definition(directive);
}

static void rewrite_directive(Rewriter *rewriter, const Token *directive) {
  const int end = token_directive_end(directive)->end;
  if (g_hash_table_contains(rewriter->generator->hoist->lifted, directive) ||
      (rewriter->readable && token_is(directive, "#line"))) {
    replace(rewriter, directive->start, end + rewriter->readable, "");
  } else if (overrides_parameter(rewriter->generator, directive)) {
    const char *name = directive[1].text;
    g_autofree char *text = g_strdup_printf("#error " OVERRIDE_MESSAGE, name, name);
    replace(rewriter, directive->start, end, text);
  }
}

/* Directives within host code stay. */
static void rewrite_host_code(Rewriter *rewriter, const Token *token) {
  const HostCode *host = rewriter->generator->host;
  if (!host || token->in_directive) return;
  const Span *function = rewriter->readable ? NULL : span_around(host->constexprs, &rewriter->next_constexpr, token);
  if (function && token->start == function->first->start) replace(rewriter, token->start, token->start, "__device__ ");
  const Span *span = span_around(host->declarations, &rewriter->next_host, token);
  if (!span) return;
  const bool is_last = token->start == span->end[-1].start || token[1].in_directive;
  replace(rewriter, token->start, is_last ? token->end : token[1].start, "");
  if (is_last && token_is(token + 1, ";")) replace(rewriter, token[1].start, token[1].end, "");
}

char *rewrite_source(const Generator *generator, const Shape *shape, int flags, GError **error) {
  g_autoptr(GString) out = g_string_new(NULL);
  Rewriter rewriter = {generator, shape, flags & REWRITE_READABLE, out, 0, 0, 0};
  const int length = (int)strlen(generator->bundle->text);
  for (const Token *token = generator->tokens; token->start < length; token++) {
    if (token->start >= rewriter.copied && !(flags & REWRITE_KEEP_HOST)) rewrite_host_code(&rewriter, token);
    if (token->start < rewriter.copied) continue;
    if (token->kind == TOKEN_DIRECTIVE) rewrite_directive(&rewriter, token);
    if (token_is(token, "WT_KERNEL") && !rewrite_kernel(&rewriter, &token, error)) return NULL;
    if (flags & REWRITE_CPP_LINKAGE && token_is(token, "extern") && token_is(token + 1, "\"C\""))
      replace(&rewriter, token[1].start, token[1].end, "\"C++\"");
  }
  replace(&rewriter, MAX(length, rewriter.copied), MAX(length, rewriter.copied), "");
  return g_string_free(g_steal_pointer(&out), FALSE);
}
