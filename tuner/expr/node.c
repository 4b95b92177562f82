/* Builds trees, folding constants and holding them to the limits. */
#include "expr/tree.h"

const Operator operators[NODE_KINDS] = {
    [NODE_CONDITIONAL] = {"if", BINDS_CONDITIONAL},
    [NODE_NOT] = {"not", BINDS_NOT},
    [NODE_NEGATE] = {"-", BINDS_SIGN},
    [NODE_PLUS] = {"+", BINDS_SIGN},
    [NODE_INVERT] = {"~", BINDS_SIGN},
    [NODE_OR] = {"or", BINDS_OR},
    [NODE_AND] = {"and", BINDS_AND},
    [NODE_EQUAL] = {"==", BINDS_COMPARISON},
    [NODE_UNEQUAL] = {"!=", BINDS_COMPARISON},
    [NODE_LESS] = {"<", BINDS_COMPARISON},
    [NODE_AT_MOST] = {"<=", BINDS_COMPARISON},
    [NODE_GREATER] = {">", BINDS_COMPARISON},
    [NODE_AT_LEAST] = {">=", BINDS_COMPARISON},
    [NODE_IN] = {"in", BINDS_COMPARISON},
    [NODE_NOT_IN] = {"not in", BINDS_COMPARISON},
    [NODE_BIT_OR] = {"|", BINDS_BIT_OR},
    [NODE_BIT_XOR] = {"^", BINDS_BIT_XOR},
    [NODE_BIT_AND] = {"&", BINDS_BIT_AND},
    [NODE_SHIFT_LEFT] = {"<<", BINDS_SHIFT},
    [NODE_SHIFT_RIGHT] = {">>", BINDS_SHIFT},
    [NODE_ADD] = {"+", BINDS_SUM},
    [NODE_SUBTRACT] = {"-", BINDS_SUM},
    [NODE_MULTIPLY] = {"*", BINDS_PRODUCT},
    [NODE_DIVIDE] = {"/", BINDS_PRODUCT},
    [NODE_FLOOR_DIVIDE] = {"//", BINDS_PRODUCT},
    [NODE_MODULO] = {"%", BINDS_PRODUCT},
    [NODE_POWER] = {"**", BINDS_POWER},
};

static Node *allocate(NodeKind kind, int count) {
  Node *node = g_atomic_rc_box_alloc0(sizeof(Node) + count * sizeof(Node *));
  node->kind = kind;
  node->count = count;
  node->size = 1;
  node->needs = NEEDS_NOTHING;
  return node;
}

static void clear(void *data) {
  Node *node = data;
  for (int i = 0; i < node->count; i++) node_unref(node->children[i]);
  if (node->storage) g_ptr_array_unref(node->storage);
}

Node *node_ref(const Node *node) {
  return g_atomic_rc_box_acquire((Node *)node);
}

void node_unref(void *node) {
  if (node) g_atomic_rc_box_release_full(node, clear);
}

Node *node_constant(Value value) {
  Node *node = allocate(NODE_CONSTANT, 0);
  node->value = value;
  return node;
}

Node *node_variable(NodeKind kind, int index, const char *name) {
  Node *node = allocate(kind, 0);
  node->index = index;
  node->name = name ? value_text(name).text : NULL;
  node->needs = kind == NODE_SLOT ? NEEDS_SLOTS : index;
  return node;
}

/* The child that a constant first operand selects, or NULL. */
static const Node *selected_child(const Node *node) {
  if (node->count == 0 || node->children[0]->kind != NODE_CONSTANT) return NULL;
  const bool truth = value_is_true(node->children[0]->value);
  if (node->kind == NODE_CONDITIONAL) return node->children[truth ? 1 : 2];
  if (node->kind == NODE_AND || node->kind == NODE_OR) return node->children[truth == (node->kind == NODE_AND)];
  return NULL;
}

static Node *constant_list(const Node *source, Value value, GPtrArray *storage) {
  Node *node = allocate(NODE_CONSTANT, 1);
  node->children[0] = node_ref(source);
  node->depth = source->depth;
  node->size = source->size;
  node->value = value;
  node->storage = storage;
  return node;
}

static Node *fold(Builder *builder, Node *node) {
  Evaluation evaluation;
  evaluation_begin(&evaluation, NULL);
  evaluation.most_steps -= builder->steps;
  evaluation.scratch_used = SCRATCH_VALUES; /* a folded list outlives the evaluation */
  Value value;
  Node *folded = NULL;
  if (evaluate(&evaluation, node, &value)) {
    folded = value.kind == VALUE_LIST ? constant_list(node, value, g_steal_pointer(&evaluation.storage))
                                      : node_constant(value);
  } else if (!evaluation_spend(&evaluation, 0)) {
    builder->fault = evaluation.fault;
  } else { /* such as 1 / 0, which is an error only if it is reached */
    node->needs = NEEDS_SLOTS;
    folded = node_ref(node);
  }
  builder->steps += evaluation.steps;
  evaluation_end(&evaluation);
  return folded;
}

Node *node_new(Builder *builder, const Node *pattern, Node *const *children, int count) {
  g_autoptr(Node) node = allocate(pattern->kind, count);
  node->index = pattern->index;
  node->function = pattern->function;
  for (int i = 0; i < count; i++) node->children[i] = children[i];
  for (int i = 0; i < count; i++) {
    if (!children[i]) return NULL;
    node->depth = MAX(node->depth, children[i]->depth + 1);
    node->size = MIN(node->size + children[i]->size, MOST_NODES + 1);
    node->needs = MIN(node->needs, children[i]->needs);
  }
  if ((node->kind == NODE_FOR || node->kind == NODE_FOR_JOINED) && node->needs >= node->index)
    node->needs = NEEDS_NOTHING;

  if (node->depth > MOST_DEPTH)
    builder->fault = "more than " G_STRINGIFY(MOST_DEPTH) " operations are chained or nested";
  if (node->size > MOST_NODES)
    builder->fault = "it has more than " G_STRINGIFY(MOST_NODES) " terms, with derived names written out";
  if (builder->fault) return NULL;

  const Node *selected = selected_child(node);
  if (selected) return node_ref(selected);
  return node->needs == NEEDS_NOTHING ? fold(builder, node) : g_steal_pointer(&node);
}

static Node *substitute(Builder *builder, const Node *node, const Value *environment) {
  if (node->kind == NODE_SLOT && environment[node->index].kind != VALUE_UNBOUND)
    return node_constant(environment[node->index]);
  if (node->needs != NEEDS_SLOTS || node->count == 0) return node_ref(node);
  g_autofree Node **children = g_new(Node *, node->count);
  for (int i = 0; i < node->count; i++) children[i] = substitute(builder, node->children[i], environment);
  return node_new(builder, node, children, node->count);
}

Node *expr_bind(const Expr *expr, const Value *environment, GError **error) {
  Builder builder = {0};
  Node *root = environment ? substitute(&builder, expr->root, environment) : node_ref(expr->root);
  if (!root) expr_fail(expr, error, "%s", builder.fault);
  return root;
}
