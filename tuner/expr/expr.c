#include "expr/line.h"
#include "expr/tree.h"

#include <math.h>

bool expr_fail(const Expr *expr, GError **error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_set_error(error, EXPR_ERROR, 0, "%s: %s", expr->origin, message);
  return false;
}

static void collect_slots(const Node *node, GHashTable *seen, GPtrArray *slots) {
  if (node->kind == NODE_SLOT && g_hash_table_add(seen, (void *)&node->index)) g_ptr_array_add(slots, (Node *)node);
  for (int i = 0; node->needs == NEEDS_SLOTS && i < node->count; i++) collect_slots(node->children[i], seen, slots);
}

Expr *expr_new(Node *root, const char *text, const char *origin) {
  Expr *expr = g_atomic_rc_box_new(Expr);
  *expr = (Expr){root, g_strdup(text), g_strdup(origin), g_ptr_array_new(), false};
  g_autoptr(GHashTable) seen = g_hash_table_new(g_int_hash, g_int_equal);
  collect_slots(root, seen, expr->slots);
  return expr;
}

Expr *expr_parse(const char *text, const Scope *scope, const char *origin, GError **error) {
  g_autofree char *message = NULL;
  Node *root = parse(text, scope, &message);
  if (root) return expr_new(root, text, origin);
  g_set_error(error, EXPR_ERROR, 0, "%s: %s", origin, message);
  return NULL;
}

static void clear(void *data) {
  Expr *expr = data;
  node_unref(expr->root);
  g_free(expr->text);
  g_free(expr->origin);
  g_ptr_array_unref(expr->slots);
}

void expr_unref(Expr *expr) {
  if (expr) g_atomic_rc_box_release_full(expr, clear);
}

const char *expr_text(const Expr *expr) {
  return expr->text;
}

const char *expr_origin(const Expr *expr) {
  return expr->origin;
}

bool expr_make_macro(Expr *expr, GError **error) {
  expr->is_macro = true;
  const bool is_text = expr->root->kind == NODE_CONSTANT && expr->root->value.kind == VALUE_TEXT;
  return !is_text || expr_evaluate(expr, NULL, &(Value){0}, error);
}

bool expr_uses(const Expr *expr, int slot) {
  for (guint i = 0; i < expr->slots->len; i++)
    if (((const Node *)expr->slots->pdata[i])->index == slot) return true;
  return false;
}

/* Sets `error` to the fault, followed by the values that the expression reads. */
static bool report(const Expr *expr, const Value *environment, const char *fault, GError **error) {
  if (!error) return false;
  g_autoptr(GString) values = g_string_new(NULL);
  for (guint i = 0; i < expr->slots->len; i++) {
    const Node *slot = expr->slots->pdata[i];
    const bool bound = environment && environment[slot->index].kind != VALUE_UNBOUND;
    g_autofree char *text = bound ? value_spell(environment[slot->index]) : g_strdup("?");
    g_string_append_printf(values, "%s%s=%s", i ? ", " : " (with ", slot->name, text);
  }
  return expr_fail(expr, error, "%s%s%s", fault, values->str, values->len ? ")" : "");
}

bool expr_evaluate(const Expr *expr, const Value *environment, Value *value, GError **error) {
  Evaluation evaluation;
  evaluation_begin(&evaluation, environment);
  Value result; /* `value` may be a slot of the environment */
  const bool done = evaluate(&evaluation, expr->root, &result) && evaluation_spend(&evaluation, 0) &&
                    (result.kind != VALUE_LIST || fail(&evaluation, "one value is needed, not a list")) &&
                    (result.kind != VALUE_TEXT || !expr->is_macro || text_fits_a_line(result.text) ||
                     fail(&evaluation, text_line_rule));
  evaluation_end(&evaluation);
  if (done) *value = result;
  return done || report(expr, environment, evaluation.fault, error);
}

static bool refuse_value(const Expr *expr, const Value *environment, Value value, const char *reason, GError **error) {
  g_autofree char *text = value_spell(value);
  g_autofree char *fault = g_strconcat(text, " ", reason, NULL);
  return report(expr, environment, fault, error);
}

static bool evaluate_number(const Expr *expr, const Value *environment, Value *value, GError **error) {
  return expr_evaluate(expr, environment, value, error) &&
         (value_is_number(*value) || refuse_value(expr, environment, *value, "is text, not a number", error));
}

bool expr_evaluate_int(const Expr *expr, const Value *environment, int64_t *integer, GError **error) {
  Value value = {0};
  if (!evaluate_number(expr, environment, &value, error)) return false;
  if (value.kind == VALUE_REAL && value.real != floor(value.real))
    return refuse_value(expr, environment, value, "is not a whole number: round it with ceil() or //", error);
  if (value.kind == VALUE_REAL && !(value.real >= -0x1p63 && value.real < 0x1p63))
    return refuse_value(expr, environment, value, "does not fit in 64 bits", error);
  *integer = value.kind == VALUE_REAL ? (int64_t)value.real : value.integer;
  return true;
}

bool expr_evaluate_real(const Expr *expr, const Value *environment, double *real, GError **error) {
  Value value = {0};
  if (!evaluate_number(expr, environment, &value, error)) return false;
  *real = value_as_double(value);
  return true;
}

static bool append_items(Evaluation *evaluation, Value value, GArray *items) {
  const List *list = value.kind == VALUE_LIST ? value.list : &(List){.count = 1, .items = &value};
  if (list->count > MOST_ITEMS) return fail(evaluation, fault_items);
  for (int64_t i = 0; i < list->count; i++) {
    const Value item = list_item(list, i);
    if (item.kind == VALUE_LIST)
      return fail(evaluation, "a list stands where one value is needed: join lists with +, as in [1] + range(2, 9)");
    g_array_append_val(items, item);
  }
  return true;
}

GArray *expr_evaluate_list(const Expr *expr, const Value *environment, GError **error) {
  g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(Value));
  Evaluation evaluation;
  evaluation_begin(&evaluation, environment);
  Value value;
  const bool done = evaluate(&evaluation, expr->root, &value) && append_items(&evaluation, value, items);
  evaluation_end(&evaluation);
  if (done) return g_steal_pointer(&items);
  report(expr, environment, evaluation.fault, error);
  return NULL;
}
