/* Python's expression grammar, by precedence climbing. After the first mistake every function returns NULL. */
#include "expr/near.h"
#include "expr/token.h"
#include "expr/tree.h"

#include <math.h>

typedef struct {
  const Token *tokens, *next;
  const Scope *scope;
  Builder builder;
  char *message;
  int nesting;
  int loops;
  const char *locals[MOST_LOOPS];
} Parser;

static Node *parse_binding(Parser *parser, Binding least);

G_GNUC_PRINTF(2, 3) static Node *refuse(Parser *parser, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!parser->message && !parser->builder.fault) parser->message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return NULL;
}

static Node *refuse_next(Parser *parser, const char *expected) {
  if (parser->next->kind == TOKEN_END) return refuse(parser, "expected %s at the end", expected);
  return refuse(parser, "expected %s before `%s`", expected, parser->next->text);
}

static bool is_symbol(const Token *token, const char *symbol) {
  return token->kind == TOKEN_SYMBOL && g_str_equal(token->text, symbol);
}

static bool take(Parser *parser, const char *symbol) {
  const bool found = is_symbol(parser->next, symbol);
  parser->next += found;
  return found;
}

/* `node`, if `symbol` follows it. */
static Node *followed_by(Parser *parser, Node *node, const char *symbol) {
  if (!node || take(parser, symbol)) return node;
  node_unref(node);
  g_autofree char *quoted = g_strdup_printf("`%s`", symbol);
  return refuse_next(parser, quoted);
}

static Node *binary(Parser *parser, NodeKind kind, Node *left, Node *right) {
  return node_new(&parser->builder, &(Node){.kind = kind}, (Node *[]){left, right}, 2);
}

/* Takes the nodes out of `items`. */
static Node *gather(Parser *parser, const Node *pattern, GPtrArray *items) {
  gsize count = 0;
  g_autofree Node **children = (Node **)g_ptr_array_steal(items, &count);
  return node_new(&parser->builder, pattern, children, (int)count);
}

/* From `for` to the closing bracket. `element` is where the comprehension starts. */
static Node *parse_clause(Parser *parser, const Token *element) {
  const Token *variable = ++parser->next;
  if (variable->kind != TOKEN_NAME || !is_symbol(variable + 1, "in"))
    return refuse(parser, "`for` takes one name and then `in`");
  if (parser->loops == MOST_LOOPS) return refuse(parser, "more than %d `for` clauses are nested", MOST_LOOPS);
  parser->next += 2;
  Node *source = parse_binding(parser, BINDS_OR);

  Node pattern = {.kind = NODE_FOR, .index = parser->loops};
  parser->locals[parser->loops++] = variable->text;
  Node *condition = node_constant(value_bool(true));
  while (condition && take(parser, "if"))
    condition = binary(parser, NODE_AND, condition, parse_binding(parser, BINDS_OR));
  Node *body = NULL;
  if (is_symbol(parser->next, "for")) {
    pattern.kind = NODE_FOR_JOINED;
    body = parse_clause(parser, element);
  } else {
    const Token *end = parser->next;
    parser->next = element;
    body = followed_by(parser, parse_binding(parser, BINDS_CONDITIONAL), "for");
    parser->next = end;
  }
  parser->loops--;
  return node_new(&parser->builder, &pattern, (Node *[]){source, condition, body}, 3);
}

/* What stands between commas, up to `closer`, or with NULL to the end. False after a mistake. */
static bool parse_items(Parser *parser, const char *closer, GPtrArray *items, bool *comma) {
  while (closer ? !take(parser, closer) : parser->next->kind != TOKEN_END) {
    if (items->len && !is_symbol(parser->next - 1, ",")) {
      g_autofree char *expected = closer ? g_strdup_printf("`%s`", closer) : g_strdup("an operator or a comma");
      return refuse_next(parser, expected);
    }
    Node *item = parse_binding(parser, BINDS_CONDITIONAL);
    if (!item) return false;
    g_ptr_array_add(items, item);
    *comma |= take(parser, ",");
  }
  return true;
}

/* After an opening bracket that has a clause. */
static Node *parse_comprehension(Parser *parser, const char *closer) {
  const Token *element = parser->next;
  parser->next = parser->tokens + element[-1].clause;
  return followed_by(parser, parse_clause(parser, element), closer);
}

/* After an opening bracket, or with no `closer` at the very start: a list, or one expression. */
static Node *parse_group(Parser *parser, const char *closer) {
  if (closer && parser->next[-1].clause) return parse_comprehension(parser, closer);
  g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(node_unref);
  bool is_list = g_strcmp0(closer, "]") == 0;
  if (!parse_items(parser, closer, items, &is_list)) return NULL;
  if (items->len == 1 && !is_list) return g_ptr_array_steal_index(items, 0);
  return gather(parser, &(Node){.kind = NODE_LIST}, items);
}

static const char *without_module(const char *name) {
  static const char *const modules[] = {"math.", "np.", "numpy."};
  for (size_t i = 0; i < G_N_ELEMENTS(modules); i++)
    if (g_str_has_prefix(name, modules[i])) return name + strlen(modules[i]);
  return name;
}

static const Function *find_function(Parser *parser, const char *name) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (const Function *function = functions; function->name; function++) {
    if (g_str_equal(function->name, without_module(name))) return function;
    g_ptr_array_add(names, (char *)function->name);
  }
  g_ptr_array_add(names, NULL);
  g_autofree char *hint = near_hint(without_module(name), (const char *const *)names->pdata);
  refuse(parser, "unknown function %s%s", name, hint);
  return NULL;
}

/* After the opening bracket. */
static Node *parse_call(Parser *parser, const char *name) {
  const Function *function = find_function(parser, name);
  if (!function) return NULL;
  g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(node_unref);
  bool comma = false;
  if (parser->next[-1].clause)
    g_ptr_array_add(arguments, parse_comprehension(parser, ")"));
  else if (!parse_items(parser, ")", arguments, &comma))
    return NULL;
  const int count = (int)arguments->len, limit = CLAMP(count, function->least, function->most);
  const Node pattern = {.kind = function->apply ? NODE_CALL : function->kind, .function = function};
  if (count == limit) return gather(parser, &pattern, arguments);
  const char *bound = function->least == function->most ? "" : count < limit ? "at least " : "at most ";
  return refuse(parser, "%s() takes %s%d argument%s, not %d", name, bound, limit, limit == 1 ? "" : "s", count);
}

static Node *parse_name(Parser *parser, const char *name) {
  for (int level = parser->loops - 1; level >= 0; level--)
    if (g_str_equal(parser->locals[level], name)) return node_variable(NODE_LOCAL, level, NULL);
  if (!scope_has(parser->scope, name)) {
    const char *bare = without_module(name);
    if (g_str_equal(bare, "pi")) return node_constant(value_real(G_PI));
    if (g_str_equal(bare, "inf")) return node_constant(value_real(INFINITY));
    if (g_str_equal(bare, "e") && bare != name) return node_constant(value_real(G_E));
  }
  g_autofree char *refusal = NULL;
  const Node *meaning = scope_find(parser->scope, name, &refusal);
  return meaning ? node_ref(meaning) : refuse(parser, "%s", refusal);
}

static Node *parse_atom(Parser *parser) {
  const Token *token = parser->next;
  if (take(parser, "(")) return parse_group(parser, ")");
  if (take(parser, "[")) return parse_group(parser, "]");
  if (token->kind != TOKEN_LITERAL && token->kind != TOKEN_NAME) return refuse_next(parser, "a value");
  parser->next++;
  if (token->kind == TOKEN_LITERAL) return node_constant(token->value);
  return take(parser, "(") ? parse_call(parser, token->text) : parse_name(parser, token->text);
}

/* Takes the next operator if it is a kind from `first` to `last` that binds at least so tightly. Else NODE_KINDS. */
static NodeKind take_operator(Parser *parser, NodeKind first, NodeKind last, Binding least) {
  if (parser->next->kind != TOKEN_SYMBOL) return NODE_KINDS;
  const bool not_in = is_symbol(parser->next, "not") && is_symbol(parser->next + 1, "in");
  const char *symbol = not_in ? "not in" : parser->next->text;
  for (NodeKind kind = first; kind <= last; kind++)
    if (operators[kind].binding >= least && g_str_equal(operators[kind].symbol, symbol)) {
      parser->next += 1 + not_in;
      return kind;
    }
  return NODE_KINDS;
}

static Node *parse_operand(Parser *parser, Binding least) {
  const NodeKind prefix = take_operator(parser, NODE_NOT, NODE_INVERT, least);
  if (prefix != NODE_KINDS) {
    Node *operand = parse_binding(parser, operators[prefix].binding);
    return node_new(&parser->builder, &(Node){.kind = prefix}, &operand, 1);
  }
  Node *node = parse_atom(parser);
  while (node && take(parser, "["))
    node = binary(parser, NODE_INDEX, node, followed_by(parser, parse_binding(parser, BINDS_CONDITIONAL), "]"));
  return node;
}

/* After the first operator. `a < b < c` becomes `a < b and b < c`. */
static Node *parse_comparisons(Parser *parser, NodeKind kind, Node *first) {
  g_autoptr(Node) left = first;
  Node *chain = node_constant(value_bool(true));
  do {
    Node *right = parse_binding(parser, BINDS_COMPARISON + 1);
    chain = binary(parser, NODE_AND, chain, binary(parser, kind, left, right ? node_ref(right) : NULL));
    left = right;
  } while (chain && (kind = take_operator(parser, NODE_EQUAL, NODE_NOT_IN, BINDS_COMPARISON)) != NODE_KINDS);
  return chain;
}

static Node *parse_binding(Parser *parser, Binding least) {
  if (parser->message || parser->builder.fault) return NULL;
  /* A level of the tree takes two of these at most: an operand, and its brackets. */
  if (parser->nesting > 2 * MOST_DEPTH) return refuse(parser, "it is nested more than %d deep", MOST_DEPTH);
  parser->nesting++;
  Node *node = parse_operand(parser, least);
  NodeKind kind = NODE_KINDS;
  while (node && (kind = take_operator(parser, NODE_OR, NODE_POWER, least)) != NODE_KINDS) {
    const Binding binding = operators[kind].binding;
    if (binding == BINDS_COMPARISON)
      node = parse_comparisons(parser, kind, node);
    else
      node = binary(parser, kind, node, parse_binding(parser, kind == NODE_POWER ? BINDS_SIGN : binding + 1));
  }
  if (node && least == BINDS_CONDITIONAL && take(parser, "if")) {
    Node *condition = followed_by(parser, parse_binding(parser, BINDS_OR), "else");
    Node *other = parse_binding(parser, BINDS_CONDITIONAL);
    node = node_new(&parser->builder, &(Node){.kind = NODE_CONDITIONAL}, (Node *[]){condition, node, other}, 3);
  }
  parser->nesting--;
  return node;
}

Node *parse(const char *text, const Scope *scope, char **message) {
  g_autoptr(GArray) tokens = tokenize(text, message);
  if (!tokens) return NULL;
  Parser parser = {.tokens = &g_array_index(tokens, Token, 0), .scope = scope};
  parser.next = parser.tokens;
  Node *root = tokens->len ? parse_group(&parser, NULL) : refuse(&parser, "the expression is empty");
  *message = parser.message ? parser.message : g_strdup(parser.builder.fault);
  return root;
}
