/* Walks a tree. */
#include "expr/tree.h"

const char fault_steps[] = "it takes more than " G_STRINGIFY(MOST_STEPS) " steps to evaluate";
const char fault_items[] = "a list has more than " G_STRINGIFY(MOST_ITEMS) " items";
const char fault_not_list[] = "a list is needed where there is one value";

static _Thread_local Ration *thread_ration;

void expr_ration_begin(Ration *ration) {
  g_assert(!thread_ration);
  thread_ration = ration;
}

void expr_ration_end(void) {
  thread_ration = NULL;
}

/* Leaves the arrays alone: clearing them would cost more than most expressions do. */
void evaluation_begin(Evaluation *evaluation, const Value *environment) {
  evaluation->environment = environment;
  evaluation->fault = NULL;
  evaluation->steps = 0;
  evaluation->most_steps = MOST_STEPS;
  evaluation->storage = NULL;
  evaluation->scratch_used = 0;
}

void evaluation_end(Evaluation *evaluation) {
  if (thread_ration && evaluation->steps > thread_ration->free_steps)
    thread_ration->steps_left -= evaluation->steps - thread_ration->free_steps;
  if (evaluation->storage) g_ptr_array_unref(evaluation->storage);
}

bool evaluation_spend(Evaluation *evaluation, int64_t steps) {
  evaluation->steps += MIN(steps, MOST_STEPS + 1);
  if (evaluation->steps > evaluation->most_steps) return fail(evaluation, fault_steps);
  return !thread_ration || evaluation->steps <= thread_ration->free_steps + MAX(thread_ration->steps_left, 0) ||
         fail(evaluation, thread_ration->refusal);
}

List *evaluation_list(Evaluation *evaluation, int64_t count, Value *value) {
  if (count > MOST_ITEMS) {
    fail(evaluation, fault_items);
    return NULL;
  }
  const size_t header = (sizeof(List) + sizeof(Value) - 1) / sizeof(Value), room = header + count;
  if (!evaluation_spend(evaluation, (int64_t)room)) return NULL;
  Value *memory = evaluation->scratch + evaluation->scratch_used;
  if (room <= SCRATCH_VALUES - evaluation->scratch_used) {
    evaluation->scratch_used += room;
  } else {
    if (!evaluation->storage) evaluation->storage = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(evaluation->storage, memory = g_new(Value, room));
  }
  List *list = (List *)memory;
  *list = (List){.count = count, .items = memory + header};
  *value = (Value){.kind = VALUE_LIST, .list = list};
  return list;
}

/* Spares a leaf the call. */
static inline bool operand(Evaluation *evaluation, const Node *node, Value *value) {
  if (node->kind == NODE_CONSTANT) {
    *value = node->value;
    return true;
  }
  if (node->kind != NODE_SLOT) return evaluate(evaluation, node, value);
  *value = evaluation->environment ? evaluation->environment[node->index] : (Value){0};
  return value->kind != VALUE_UNBOUND || fail(evaluation, "a name has no value here");
}

static bool evaluate_children(Evaluation *evaluation, const Node *node, Value *value) {
  List *list = evaluation_list(evaluation, node->count, value);
  for (int i = 0; list && i < node->count; i++)
    if (!operand(evaluation, node->children[i], &list->items[i])) return false;
  return list != NULL;
}

/* Appends what a comprehension gives for the present value of its variable. */
static bool evaluate_element(Evaluation *evaluation, const Node *node, GArray *items) {
  Value wanted, element;
  if (!evaluation_spend(evaluation, 1) || !operand(evaluation, node->children[1], &wanted)) return false;
  if (!value_is_true(wanted)) return true;
  if (!operand(evaluation, node->children[2], &element)) return false;
  if (node->kind == NODE_FOR)
    g_array_append_val(items, element);
  else
    g_array_append_vals(items, element.list->items, element.list->count);
  return items->len <= MOST_ITEMS || fail(evaluation, fault_items);
}

G_GNUC_NO_INLINE static bool evaluate_comprehension(Evaluation *evaluation, const Node *node, Value *value) {
  Value source;
  if (!operand(evaluation, node->children[0], &source)) return false;
  if (source.kind != VALUE_LIST) return fail(evaluation, fault_not_list);
  g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(Value));
  /* A derived name's comprehension starts again at level 0, and may stand inside another. */
  const Value outer = evaluation->locals[node->index];
  for (int64_t i = 0; i < source.list->count; i++) {
    evaluation->locals[node->index] = list_item(source.list, i);
    if (!evaluate_element(evaluation, node, items)) return false;
  }
  evaluation->locals[node->index] = outer;
  List *list = evaluation_list(evaluation, items->len, value);
  if (list && items->len) memcpy(list->items, items->data, items->len * sizeof(Value));
  return list != NULL;
}

/* What constraints and fills mostly do. False leaves the operation, or its error, to operate(). */
static inline bool operate_quickly(NodeKind kind, int64_t a, int64_t b, Value *value) {
  value->kind = kind <= NODE_AT_LEAST ? VALUE_BOOL : VALUE_INT;
  switch (kind) {
  case NODE_ADD:
    return !__builtin_add_overflow(a, b, &value->integer);
  case NODE_MULTIPLY:
    return !__builtin_mul_overflow(a, b, &value->integer);
  case NODE_EQUAL:
    value->integer = a == b;
    return true;
  case NODE_AT_MOST:
    value->integer = a <= b;
    return true;
  default:
    return false;
  }
}

bool evaluate(Evaluation *evaluation, const Node *node, Value *value) {
  Value a, b;
  evaluation->steps++;
  switch (node->kind) {
  case NODE_CONSTANT:
  case NODE_SLOT:
    return operand(evaluation, node, value);
  case NODE_LOCAL:
    *value = evaluation->locals[node->index];
    return true;
  case NODE_LIST:
    return evaluate_children(evaluation, node, value);
  case NODE_CALL:
    return evaluate_children(evaluation, node, &a) && node->function->apply(evaluation, node->function, a.list, value);
  case NODE_FOR:
  case NODE_FOR_JOINED:
    return evaluate_comprehension(evaluation, node, value);
  case NODE_CONDITIONAL:
    return operand(evaluation, node->children[0], &a) &&
           operand(evaluation, node->children[value_is_true(a) ? 1 : 2], value);
  case NODE_AND:
  case NODE_OR:
    return operand(evaluation, node->children[0], value) &&
           (value_is_true(*value) == (node->kind == NODE_OR) || operand(evaluation, node->children[1], value));
  default:
    if (!operand(evaluation, node->children[0], &a)) return false;
    if (node->count == 1) return operate_unary(evaluation, node->kind, a, value);
    if (!operand(evaluation, node->children[1], &b)) return false;
    return (a.kind == VALUE_INT && b.kind == VALUE_INT && operate_quickly(node->kind, a.integer, b.integer, value)) ||
           operate(evaluation, node->kind, a, b, value);
  }
}
