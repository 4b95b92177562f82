#include "variant/host.h"

#include <stdlib.h>

#include "model/scalar.h"
#include "variant/hoist.h"

#define DEVICE_MARKS "__global__ __device__ __constant__ __shared__ __managed__ WT_KERNEL"
#define TYPE_WORDS "typedef using struct class union enum namespace concept static_assert"
#define HOST_LIBRARY                                                                                                   \
  "vector string list deque map set unordered_map unordered_set unique_ptr shared_ptr function cout cerr endl "        \
  "ostream ifstream ofstream stringstream setw mt19937 runtime_error exception thread filesystem"

typedef struct {
  GHashTable *doubtful;   /* macros that may hide an execution space: all but those that name an element type */
  GHashTable *prototypes; /* functions declared for the device, whose definitions need not say so again */
  GHashTable *host;       /* what host code has declared so far */
} Names;

/* False when conditionals or macros hide where declarations end. */
static bool braces_pair_up(const Token *tokens) {
  int depths[2] = {0}; /* in code, and in the current directive */
  for (const Token *token = tokens; token->kind != TOKEN_END; token++) {
    depths[token->in_directive] += token_is(token, "{") - token_is(token, "}");
    if (depths[0] < 0 || (token->kind == TOKEN_DIRECTIVE_END && depths[1])) return false;
  }
  return !depths[0];
}

static void find_doubtful(const Token *tokens, GHashTable *doubtful) {
  Element element;
  for (const Token *token = tokens; token->kind != TOKEN_END; token++)
    if (token_is(token, "#define") && token[1].kind == TOKEN_WORD &&
        !element_parse(span_text((Span){token + 2, token_directive_end(token)}), &element))
      g_hash_table_add(doubtful, (char *)token[1].text);
}

static bool may_mark_device(const Names *names, const Token *token) {
  return token_among(token, DEVICE_MARKS) || g_hash_table_contains(names->doubtful, token->text) ||
         (configures_toolkit(token->text) && !token_among(token, "__host__ __inline__ __forceinline__ __half"));
}

/* As span_find, but passes the = of a comparison or of an operator's name. */
static const Token *find_end(Span span, const char *texts) {
  const Token *end = span_find(span, texts);
  while (end < span.end && token_is(end, "=") &&
         (token_is(end + 1, "=") || token_among(end - 1, "= ! < > + - * / operator")))
    end = span_find((Span){end + 1, span.end}, texts);
  return end;
}

/* Looks at what stands outside brackets, before any value or body. */
static bool may_be_for_device(const Names *names, Span span) {
  const Token *end = find_end(span, "= {");
  for (const Token *token = span.first; token < end; token++) {
    if (may_mark_device(names, token)) return true;
    if (token_among(token, "( [")) token = token_closing(token);
  }
  return token_is(span.first + 1, "("); /* a macro's call */
}

static void find_prototypes(const Token *code, Names *names) {
  const Token *mark = NULL;
  for (const Token *token = code; token->kind != TOKEN_END; token++) {
    if (may_mark_device(names, token)) mark = token;
    if (token_among(token, "; { }")) mark = NULL;
    if (!mark || token == mark || !token_is(token + 1, "(")) continue;
    const Token *close = token_closing(token + 1), *after = close + 1;
    while (token_among(after, "const noexcept")) after++;
    if (token_is(after, ";")) g_hash_table_add(names->prototypes, (char *)token->text);
    token = close;
  }
}

static int compare_starts(const void *a, const void *b) {
  return ((const Token *)a)->start - ((const Token *)b)->start;
}

static bool holds_directive(const Outline *outline, Span span) {
  const Token *token = bsearch(span.first, outline->tokens, outline->token_count, sizeof(Token), compare_starts);
  return !token || token[span.end - span.first - 1].start != span.end[-1].start;
}

/* Does it name the host's libraries, with nothing in it that may be meant for the device? */
static bool needs_host(const Outline *outline, Span span) {
  bool needs = false;
  for (const Token *token = span.first; token < span.end; token++) {
    if (token_among(token, DEVICE_MARKS)) return false;
    needs |= (token_is(token, "std") && token_is(token + 1, "::") && token_among(token + 2, HOST_LIBRARY)) ||
             token_among(token, "chrono cudaEventRecord cudaMalloc cudaFree");
  }
  return needs && !holds_directive(outline, span);
}

/* The list that the declaration belongs in, or NULL. */
static GArray *classify(const Outline *outline, const Names *names, const Declaration *declaration, HostCode *host) {
  const Span span = declaration->rest, head = {span.first, find_end(span, "( [ = {")};
  const bool specialises = token_is(declaration->start, "template") && span.first <= declaration->start + 3;
  if (span.end - span.first < 2 || specialises || may_be_for_device(names, span)) return NULL;
  const bool has_parameters = head.end < span.end && token_is(head.end, "(");
  if (token_among(head.end - 1, "alignas decltype")) return NULL;
  if (has_parameters && g_hash_table_contains(names->prototypes, head.end[-1].text)) return NULL;
  if (span_find(head, TYPE_WORDS) < head.end) return needs_host(outline, span) ? host->declarations : NULL;
  const bool has_body = has_parameters && token_is(span.end - 1, "}");
  if (span_find(head, "constexpr consteval") < head.end) return has_body ? host->constexprs : NULL;
  const Token *last = head.end - 1;
  while (last > head.first && !token_among(last, "const * >")) last--;
  const bool is_constant = !has_body && !token_is(last, "*") && span_find(head, "const") < head.end;
  return !is_constant || needs_host(outline, span) ? host->declarations : NULL;
}

const Token *declared_name(Span declaration) {
  const Token *name = span_find(declaration, "( [ = {") - 1;
  for (int angles = 0; name > declaration.first && (angles || token_is(name, ">")); name--)
    angles += token_is(name, ">") - token_is(name, "<");
  return name;
}

/* Does it instantiate or specialise a function template that was found to be the host's? */
static bool follows_host_template(const Names *names, Span whole) {
  return token_is(whole.first, "template") && span_find(whole, "(") < whole.end &&
         g_hash_table_contains(names->host, declared_name(whole)->text);
}

/* A specialisation, an operator or an enum takes effect without its own name being spelled. */
static bool is_optional(const Outline *outline, const Names *names, const Declaration *declaration) {
  const Span whole = {declaration->start, declaration->rest.end}, rest = declaration->rest;
  if (whole.end - whole.first < 2 || holds_directive(outline, whole)) return false;
  for (const Token *token = whole.first; token < whole.end; token++)
    if (token_among(token, DEVICE_MARKS)) return false;
  const Token *body = span_find(rest, "{");
  if (may_be_for_device(names, whole) ||
      (body < rest.end && may_be_for_device(names, (Span){token_closing(body), rest.end})))
    return false;
  if (follows_host_template(names, whole)) return true;
  if (span_find(whole, "template") < whole.end && token_is(span_find(rest, "< = { :"), "<")) return false;
  if (span_find(whole, "enum operator static_assert") < whole.end || span_has(whole, "using namespace")) return false;
  return rest.first < rest.end && span_find(rest, TYPE_WORDS " const constexpr") < span_find(rest, "( = {");
}

HostCode *host_code_find(const Outline *outline) {
  HostCode *host = g_new(HostCode, 1);
  *host = (HostCode){.declarations = g_array_new(FALSE, FALSE, sizeof(Span)),
                     .constexprs = g_array_new(FALSE, FALSE, sizeof(Span)),
                     .optional = g_array_new(FALSE, FALSE, sizeof(Span)),
                     .own_names = g_hash_table_new(NULL, NULL)};
  if (!braces_pair_up(outline->tokens)) return host;
  g_autoptr(GHashTable) doubtful = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) prototypes = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) host_names = g_hash_table_new(NULL, NULL);
  Names names = {doubtful, prototypes, host_names};
  find_doubtful(outline->tokens, doubtful);
  find_prototypes(&g_array_index(outline->code, Token, TOKEN_MARGIN), &names);
  for (guint i = 0; i < outline->declarations->len; i++) {
    const Declaration *declaration = &g_array_index(outline->declarations, Declaration, i);
    GArray *list = classify(outline, &names, declaration, host);
    if (!list && is_optional(outline, &names, declaration)) list = host->optional;
    const Span span = {list == host->constexprs ? declaration->rest.first : declaration->start, declaration->rest.end};
    if (list) g_array_append_val(list, span);
    if (list != host->declarations) continue;
    g_hash_table_add(host_names, (char *)declared_name(declaration->rest)->text);
    host->is_program |= span_has(span, "(") || needs_host(outline, span);
  }
  /* With no host function to use it, a bare variable or a stray line is a slip, which the compiler should name. */
  if (!host->is_program) g_array_set_size(host->declarations, 0);
  return host;
}

void host_code_free(HostCode *host) {
  if (!host) return;
  g_array_unref(host->declarations);
  g_array_unref(host->constexprs);
  g_array_unref(host->optional);
  g_hash_table_unref(host->own_names);
  g_free(host);
}
