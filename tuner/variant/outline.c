#include "variant/outline.h"

#include <string.h>

#define ATTRIBUTES "__launch_bounds__ __cluster_dims__ __maxnreg__ __attribute__ __align__ alignas"
#define QUALIFIERS                                                                                                     \
  "const constexpr volatile restrict __restrict __restrict__ __grid_constant__ __constant__ __device__ struct static " \
  "extern inline typedef public private protected : &"

const char *interned(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return token_intern(text);
}

static void append_token(GString *text, const Token *token) {
  const bool after_word = text->len && (g_ascii_isalnum(text->str[text->len - 1]) || text->str[text->len - 1] == '_');
  g_string_append_printf(text, "%s%s", after_word && token->kind != TOKEN_SYMBOL ? " " : "", token->text);
}

const char *span_text(Span span) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (const Token *token = span.first; token < span.end; token++) append_token(text, token);
  return token_intern(text->str);
}

/* The token after this one, or after the brackets that it opens. */
static const Token *step_over(const Token *token, const Token *end) {
  int depth = 0;
  do {
    depth += token_among(token, "( [ {") - token_among(token, ") ] }");
  } while (++token < end && depth > 0);
  return MIN(token, end);
}

const char *span_type(Span span) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (const Token *token = span.first; token < span.end; token = step_over(token, span.end))
    if (!token_among(token, QUALIFIERS " " ATTRIBUTES " * (")) append_token(text, token);
  return token_intern(text->str);
}

const Token *span_find(Span span, const char *texts) {
  const Token *token = span.first;
  while (token < span.end && !token_among(token, texts)) token = step_over(token, span.end);
  return MIN(token, span.end);
}

const Token *span_search(Span span, const char *pattern) {
  g_auto(GStrv) words = g_strsplit(pattern, " ", -1);
  for (const Token *token = span.first; token < span.end; token++) {
    int i = 0;
    while (words[i] && token + i < span.end && (*words[i] == '?' || token_is(token + i, words[i]))) i++;
    if (!words[i]) return token;
  }
  return NULL;
}

bool span_has(Span span, const char *pattern) {
  return span_search(span, pattern);
}

const Span *span_around(const GArray *spans, guint *next, const Token *token) {
  for (; *next < spans->len; ++*next) {
    const Span *span = &g_array_index(spans, Span, *next);
    if (token->start < span->end[-1].end) return token->start >= span->first->start ? span : NULL;
  }
  return NULL;
}

const Token *span_find_outside_angles(Span span, const char *texts) {
  const Token *token = span.first;
  for (int angles = 0; token < span.end && (angles > 0 || !token_among(token, texts));
       token = step_over(token, span.end))
    angles += token_is(token, "<") - token_is(token, ">");
  return MIN(token, span.end);
}

/* `shared` is the variable before it in `float x, y`, or NULL. */
static Variable read_variable(Span span, const Variable *shared) {
  const Token *equals = span_find(span, "="), *bracket = span_find((Span){span.first, equals}, "[");
  Variable variable = {.lengths = {bracket, equals}, .value = {MIN(equals + 1, span.end), span.end}};
  const Token *name = bracket - 1;
  const bool named = name >= span.first && name->kind == TOKEN_WORD &&
                     (shared || *span_type((Span){span.first, name})) &&
                     !token_among(name, QUALIFIERS " int long short char") && !token_is(name - 1, "::");
  variable.name = named ? name->text : NULL;
  variable.type = shared ? shared->type : span_type((Span){span.first, named ? name : bracket});
  variable.is_const = shared && shared->is_const;
  for (const Token *token = span.first; token < bracket; token++) {
    variable.is_const |= token_among(token, "const constexpr") && !variable.pointers;
    variable.pointers += token_is(token, "*");
  }
  return variable;
}

static GPtrArray *read_variables(Span span, bool share_type) {
  GPtrArray *variables = g_ptr_array_new_with_free_func(g_free);
  for (const Token *first = span.first; first < span.end;) {
    const Token *comma = span_find_outside_angles((Span){first, span.end}, ",");
    const Variable variable =
        read_variable((Span){first, comma}, share_type && variables->len ? variables->pdata[0] : NULL);
    if (variable.pointers || !g_str_equal(variable.type, "void"))
      g_ptr_array_add(variables, g_memdup2(&variable, sizeof variable));
    first = comma + 1;
  }
  return variables;
}

static Span inside(const Token *open, const Token *end) {
  return (Span){open + 1, MAX(open + 1, step_over(open, end) - 1)};
}

/* The ( that opens a function's parameters, or the span's end. */
static const Token *find_parameters(Span span) {
  const Token *open = span_find(span, "( =");
  while (open < span.end && token_among(open - 1, ATTRIBUTES))
    open = span_find((Span){step_over(open, span.end), span.end}, "( =");
  return open < span.end && token_is(open, "(") ? open : span.end;
}

/* A declaration, up to its ; or to the end of a function's body. */
static Span next_declaration(const Token *first, const Token *end) {
  const Token *stop = span_find((Span){first, end}, "; { }");
  if (stop == end || !token_is(stop, "{")) return (Span){first, stop};
  const Span head = {first, stop};
  const bool is_function =
      span_find(head, "template operator") < stop ? span_find(head, "(") < stop : find_parameters(head) < stop;
  return (Span){first, is_function ? step_over(stop, end) : span_find((Span){stop, end}, "; }")};
}

static void add_meaning(Outline *outline, const char *name, Span meaning) {
  if (name && !g_hash_table_contains(outline->meanings, name))
    g_hash_table_insert(outline->meanings, (char *)name, g_memdup2(&meaning, sizeof meaning));
}

static void add_structure(Outline *outline, Span declaration, const Token *open) {
  GPtrArray *members = g_ptr_array_new_with_free_func(g_free);
  const Span body = inside(open, declaration.end);
  if (span_has(body, "__device__")) g_array_append_val(outline->device_code, body);
  for (const Token *first = body.first; first < body.end;) {
    const Span member = next_declaration(first, body.end);
    if (find_parameters(member) == member.end && span_find(member, "static using typedef operator") == member.end)
      g_ptr_array_extend_and_steal(members, read_variables(member, true));
    first = MAX(member.end, first + 1);
  }
  g_hash_table_insert(outline->structures, (char *)open[-1].text, members);
  if (token_is(declaration.first, "typedef"))
    g_hash_table_insert(outline->structures, (char *)declaration.end[-1].text, g_ptr_array_ref(members));
}

static void add_function(Outline *outline, Span declaration, Span template_values, const char *scope) {
  const Token *open = find_parameters(declaration), *brace = span_find((Span){open, declaration.end}, "{");
  const Span head = {declaration.first, open};
  if (brace == declaration.end || span_find(head, "__global__ __device__") == open) return;
  g_array_append_val(outline->device_code, declaration);
  if (span_find(head, "__global__") == open || open[-1].kind != TOKEN_WORD) return;
  const Token *bounds = span_find((Span){declaration.first, brace}, "__launch_bounds__");
  const Kernel kernel = {.name = interned("%s%s", scope, open[-1].text),
                         .template_values = read_variables(template_values, false),
                         .parameters = read_variables(inside(open, brace), false),
                         .head = head,
                         .bounds = bounds < brace ? inside(bounds + 1, brace) : (Span){0},
                         .body = inside(brace, declaration.end)};
  g_ptr_array_add(outline->kernels, g_memdup2(&kernel, sizeof kernel));
}

static void add_variables(Outline *outline, Span declaration, const char *scope) {
  g_autoptr(GPtrArray) variables = read_variables(declaration, true);
  FOR_EACH (Variable, variable, variables) {
    if (!variable->name) continue;
    if (token_is(declaration.first, "typedef")) {
      add_meaning(outline, variable->name, (Span){declaration.first, declaration.end - 1});
    } else if (variable->value.first < variable->value.end) {
      add_meaning(outline, variable->name, variable->value);
      if (variable->is_const) g_array_append_val(outline->device_code, variable->value);
    } else if (span_find(declaration, "__constant__") < declaration.end) {
      variable->name = interned("%s%s", scope, variable->name);
      g_ptr_array_add(outline->constants, g_memdup2(variable, sizeof *variable));
    }
  }
}

static void add_declaration(Outline *outline, Span declaration, const char *scope) {
  const Token *start = declaration.first - token_is(declaration.first - 1, "inline");
  Span template_values = {0};
  if (token_is(declaration.first, "template") && declaration.first + 2 < declaration.end) {
    template_values = (Span){declaration.first + 2, declaration.end};
    template_values.end = span_find_outside_angles(template_values, ">");
    declaration.first = MIN(template_values.end + 1, declaration.end);
  }
  g_array_append_vals(outline->declarations, &(Declaration){start, declaration}, 1);
  const Token *brace = span_find(declaration, "{ =");
  if (find_parameters(declaration) < brace)
    add_function(outline, declaration, template_values, scope);
  else if (brace == declaration.end || !token_is(brace, "{"))
    add_variables(outline, declaration, scope);
  else if (span_find(declaration, "struct class") < brace)
    add_structure(outline, declaration, brace);
}

static void read_code(Outline *outline, const Token *first, const Token *end) {
  enum { MOST_SCOPES = 32 };
  const char *scopes[MOST_SCOPES] = {""};
  for (int depth = 0; first < end;) {
    const bool is_namespace = token_is(first, "namespace") && !token_is(first - 1, "using");
    const Token *open = is_namespace ? span_find((Span){first, end}, "{ ;") : first + 2;
    if ((is_namespace || token_is(first, "extern")) && token_is(open, "{") && depth + 1 < MOST_SCOPES) {
      const char *name = is_namespace ? span_text((Span){first + 1, open}) : "";
      scopes[depth + 1] = interned("%s%s%s", scopes[depth], name, *name ? "::" : "");
      depth++;
      first = open + 1;
    } else if (token_among(first, "} ; inline")) {
      depth -= depth > 0 && token_is(first, "}");
      first++;
    } else {
      const Span declaration = next_declaration(first, end);
      add_declaration(outline, declaration, scopes[depth]);
      first = declaration.end;
    }
  }
}

static void kernel_free(void *data) {
  Kernel *kernel = data;
  g_ptr_array_unref(kernel->template_values);
  g_ptr_array_unref(kernel->parameters);
  g_free(kernel);
}

Outline *outline_new(const char *source, const char *file) {
  Outline *outline = g_new(Outline, 1);
  *outline = (Outline){.tokens = tokens_new(source, file),
                       .declarations = g_array_new(FALSE, FALSE, sizeof(Declaration)),
                       .code = g_array_new(FALSE, FALSE, sizeof(Token)),
                       .kernels = g_ptr_array_new_with_free_func(kernel_free),
                       .constants = g_ptr_array_new_with_free_func(g_free),
                       .device_code = g_array_new(FALSE, FALSE, sizeof(Span)),
                       .structures = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
                       .meanings = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
  const Token *token = outline->tokens;
  g_array_append_vals(outline->code, token - TOKEN_MARGIN, TOKEN_MARGIN);
  for (; token->kind != TOKEN_END; token++) {
    if (!token->in_directive) g_array_append_vals(outline->code, token, 1);
    if (token->kind == TOKEN_DIRECTIVE && token_is(token, "#define") && token[1].kind == TOKEN_WORD)
      add_meaning(outline, token[1].text, (Span){token + 2, token_directive_end(token)});
  }
  outline->token_count = (size_t)(token - outline->tokens);
  g_array_append_vals(outline->code, token, TOKEN_MARGIN);
  const Token *code = &g_array_index(outline->code, Token, 0);
  read_code(outline, code + TOKEN_MARGIN, code + outline->code->len - TOKEN_MARGIN);
  return outline;
}

void outline_free(Outline *outline) {
  tokens_free(outline->tokens);
  g_array_unref(outline->declarations);
  g_array_unref(outline->code);
  g_ptr_array_unref(outline->kernels);
  g_ptr_array_unref(outline->constants);
  g_array_unref(outline->device_code);
  g_hash_table_unref(outline->structures);
  g_hash_table_unref(outline->meanings);
  g_free(outline);
}
