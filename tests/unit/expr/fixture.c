#include "fixture.h"

Scope *fixture_scope(void) {
  Scope *scope = scope_new();
  scope_add_slot(scope, "A", SLOT_A);
  scope_add_slot(scope, "B", SLOT_B);
  scope_add_slot(scope, "n", SLOT_N);
  scope_add_slot(scope, "layout", SLOT_LAYOUT);
  scope_add_constant(scope, "BLOCK", value_int(256));
  scope_add_list(scope, "sizes", (Value[]){value_int(15), value_int(17)}, 2);
  scope_add_refusal(scope, "i", "is only for fills");
  g_autoptr(Expr) tile = expr_parse("A * B", scope, "tile", NULL);
  scope_add_expr(scope, "TILE", tile);
  return scope;
}

const Value *fixture_values(void) {
  static Value values[SLOTS];
  values[SLOT_A] = value_int(6);
  values[SLOT_B] = value_int(-4);
  values[SLOT_N] = value_int(1000);
  values[SLOT_LAYOUT] = value_text("soa");
  return values;
}

char *fixture_answer(const char *text, const Value *environment) {
  g_autoptr(Scope) scope = fixture_scope();
  g_autoptr(GError) error = NULL;
  g_autoptr(Expr) expr = expr_parse(text, scope, "error", &error);
  g_autoptr(GArray) items = expr ? expr_evaluate_list(expr, environment, &error) : NULL;
  if (!items) return g_strdup(error->message);
  GString *answer = g_string_new(NULL);
  for (guint i = 0; i < items->len; i++) {
    const Value item = g_array_index(items, Value, i);
    g_autofree char *spelt = value_spell(item);
    g_string_append_printf(answer, "%s%s", i ? " " : "",
                           item.kind != VALUE_BOOL ? spelt
                           : item.integer          ? "True"
                                                   : "False");
  }
  return g_string_free(answer, FALSE);
}
