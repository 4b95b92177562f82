#include "expr/partial.h"

#include "expr/tree.h"

typedef struct {
  Evaluation evaluation;
  const Interval *intervals;
} Bounding;

/* Also stands for an operation that may raise an error. */
static const Interval unknown = {0};

static Interval bound_node(Bounding *bounding, const Node *node);

static Interval truth_interval(bool always, bool ever) {
  return (Interval){value_bool(always), value_bool(ever)};
}

static Interval hull(Interval a, Interval b) {
  if (!a.low.kind || !b.low.kind) return unknown;
  return (Interval){value_order(a.low, b.low) <= 0 ? a.low : b.low, value_order(a.high, b.high) >= 0 ? a.high : b.high};
}

static bool is_point(Interval interval) {
  return value_equal(interval.low, interval.high);
}

static bool holds_zero(Interval interval) {
  return value_as_double(interval.low) <= 0 && value_as_double(interval.high) >= 0;
}

/* For an operation that only rises or only falls with each operand. */
static Interval bound_corners(Bounding *bounding, NodeKind kind, Interval a, Interval b) {
  Interval result = unknown;
  for (int corner = 0; corner < 4; corner++) {
    if ((corner & 1 && is_point(a)) || (corner & 2 && is_point(b))) continue;
    Value value;
    if (!operate(&bounding->evaluation, kind, corner & 1 ? a.high : a.low, corner & 2 ? b.high : b.low, &value))
      return unknown;
    result = corner ? hull(result, (Interval){value, value}) : (Interval){value, value};
  }
  return result;
}

static Interval bound_binary(Bounding *bounding, NodeKind kind, Interval a, Interval b) {
  if (!a.low.kind || !b.low.kind) return unknown;
  bool monotonic = false;
  switch (kind) {
  case NODE_EQUAL:
  case NODE_UNEQUAL:
    monotonic = value_order(a.high, b.low) < 0 || value_order(b.high, a.low) < 0;
    if (!monotonic && !(is_point(a) && is_point(b))) return truth_interval(false, true);
    break;
  case NODE_MODULO:
    if (!holds_zero(b) && !(is_point(a) && is_point(b))) return hull(b, (Interval){value_int(0), value_int(0)});
    break;
  case NODE_DIVIDE:
  case NODE_FLOOR_DIVIDE:
    monotonic = !holds_zero(b);
    break;
  case NODE_POWER:
    monotonic = value_as_double(a.low) >= 1;
    break;
  default:
    monotonic = (kind >= NODE_LESS && kind <= NODE_AT_LEAST) || (kind >= NODE_SHIFT_LEFT && kind <= NODE_MULTIPLY);
  }
  return monotonic || (is_point(a) && is_point(b)) ? bound_corners(bounding, kind, a, b) : unknown;
}

static Interval bound_logic(Bounding *bounding, const Node *node, Interval first) {
  if (!first.low.kind) return unknown;
  const bool always = !holds_zero(first), never = !always && is_point(first);
  if (node->kind == NODE_NOT) return truth_interval(never, !always);
  if (node->kind == NODE_AND ? never : always) return first;
  const Interval second = bound_node(bounding, node->children[1]);
  if (always || never) return second;
  return hull(node->kind == NODE_AND ? truth_interval(false, false) : first, second);
}

static Interval bound_call(Bounding *bounding, const Node *node) {
  enum { MOST_ARGUMENTS = 8 };
  if (!node->function->rising || node->count > MOST_ARGUMENTS) return unknown;
  Value lows[MOST_ARGUMENTS], highs[MOST_ARGUMENTS];
  for (int i = 0; i < node->count; i++) {
    const Interval argument = bound_node(bounding, node->children[i]);
    if (!argument.low.kind) return unknown;
    lows[i] = argument.low;
    highs[i] = argument.high;
  }
  const Function *function = node->function;
  Interval result;
  const bool known =
      function->apply(&bounding->evaluation, function, &(List){.count = node->count, .items = lows}, &result.low) &&
      function->apply(&bounding->evaluation, function, &(List){.count = node->count, .items = highs}, &result.high);
  return known ? result : unknown;
}

static Interval bound_node(Bounding *bounding, const Node *node) {
  if (node->kind == NODE_CONSTANT || node->kind == NODE_SLOT) {
    const Value value = node->kind == NODE_SLOT ? bounding->evaluation.environment[node->index] : node->value;
    if (value.kind == VALUE_UNBOUND) return bounding->intervals[node->index];
    return value_is_number(value) ? (Interval){value, value} : unknown;
  }
  if (node->kind == NODE_CALL) return bound_call(bounding, node);
  if (node->kind != NODE_NOT && node->kind < NODE_OR) return unknown;
  const Interval first = bound_node(bounding, node->children[0]);
  if (node->kind <= NODE_AND) return bound_logic(bounding, node, first);
  return bound_binary(bounding, node->kind, first, bound_node(bounding, node->children[1]));
}

bool expr_may_hold(const Expr *expr, const Value *environment, const Interval *intervals) {
  Bounding bounding;
  bounding.intervals = intervals;
  evaluation_begin(&bounding.evaluation, environment);
  const Interval result = bound_node(&bounding, expr->root);
  evaluation_end(&bounding.evaluation);
  return !result.low.kind || value_is_true(result.low) || value_is_true(result.high);
}

/* Appends the node's parts to `nodes`, and says whether it reads nothing but bound slots. */
static bool find_parts(const Node *node, const bool *bound, GPtrArray *nodes) {
  if (node->kind == NODE_CONSTANT) return true;
  const guint before = nodes->len;
  bool whole = node->kind == NODE_SLOT ? bound[node->index] : node->kind != NODE_LOCAL;
  for (int i = 0; i < node->count; i++) whole &= find_parts(node->children[i], bound, nodes);
  if (whole && node->kind != NODE_LIST) {
    g_ptr_array_set_size(nodes, (int)before);
    g_ptr_array_add(nodes, (Node *)node);
  }
  return whole;
}

void expr_add_parts(const Expr *expr, const bool *bound, GPtrArray *parts) {
  g_autoptr(GPtrArray) nodes = g_ptr_array_new();
  find_parts(expr->root, bound, nodes);
  for (guint i = 0; i < nodes->len; i++) g_ptr_array_add(parts, expr_new(node_ref(nodes->pdata[i]), "", expr->origin));
}
