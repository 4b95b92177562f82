/* A tree as text that the parser reads back, with no more brackets than it needs. */
#include "expr/tree.h"

#include <math.h>

static void spell(GString *out, const Node *node, Binding least);

static void spell_constant(GString *out, Value value) {
  g_autofree char *spelt = value_spell(value);
  g_autoptr(GString) text = g_string_new(spelt);
  if (value.kind == VALUE_BOOL) g_string_assign(text, value.integer ? "True" : "False");
  if (value.kind == VALUE_INT && value.integer == INT64_MIN) g_string_assign(text, "(-9223372036854775807 - 1)");
  g_string_replace(text, "\\", "\\\\", 0);
  g_string_replace(text, "\"", "\\\"", 0);
  g_string_replace(text, "\n", "\\n", 0);
  g_string_append_printf(out, value.kind == VALUE_TEXT ? "\"%s\"" : "%s", text->str);
}

static const Node *unfolded(const Node *node) {
  return node->kind == NODE_CONSTANT && node->count ? node->children[0] : node;
}

static void spell_after(GString *out, const char *before, const Node *node, Binding least) {
  g_string_append(out, before);
  spell(out, node, least);
}

static void spell_items(GString *out, const Node *node, const char *opener, const char *closer) {
  g_string_append(out, opener);
  for (int i = 0; i < node->count; i++) spell_after(out, i ? ", " : "", node->children[i], BINDS_CONDITIONAL);
  g_string_append(out, closer);
}

static void spell_comprehension(GString *out, const Node *node) {
  const Node *last = node;
  while (last->kind == NODE_FOR_JOINED) last = unfolded(last->children[2]);
  spell_after(out, "[", last->children[2], BINDS_CONDITIONAL);
  for (;; node = unfolded(node->children[2])) {
    const Node *condition = node->children[1];
    g_string_append_printf(out, " for _item%d", node->index);
    spell_after(out, " in ", node->children[0], BINDS_OR);
    if (condition->kind != NODE_CONSTANT || !value_is_true(condition->value))
      spell_after(out, " if ", condition, BINDS_OR);
    if (node == last) break;
  }
  g_string_append_c(out, ']');
}

static void spell_operator(GString *out, const Node *node) {
  const Binding binding = operators[node->kind].binding;
  if (node->count == 1) {
    spell_after(out, node->kind == NODE_NOT ? "not " : operators[node->kind].symbol, node->children[0], binding);
    return;
  }
  spell(out, node->children[0], binding + (binding == BINDS_COMPARISON || binding == BINDS_POWER));
  g_string_append_printf(out, " %s ", operators[node->kind].symbol);
  spell(out, node->children[1], binding == BINDS_POWER ? BINDS_SIGN : binding + 1);
}

static void spell_bare(GString *out, const Node *node) {
  switch (node->kind) {
  case NODE_CONSTANT:
    spell_constant(out, node->value);
    break;
  case NODE_SLOT:
    g_string_append(out, node->name);
    break;
  case NODE_LOCAL: /* the user's own name might hide a name that a derived value reads */
    g_string_append_printf(out, "_item%d", node->index);
    break;
  case NODE_LIST:
    spell_items(out, node, "[", "]");
    break;
  case NODE_INDEX:
    spell(out, node->children[0], BINDS_ATOM);
    spell_after(out, "[", node->children[1], BINDS_CONDITIONAL);
    g_string_append_c(out, ']');
    break;
  case NODE_CALL:
    g_string_append(out, node->function->name);
    spell_items(out, node, "(", ")");
    break;
  case NODE_FOR:
  case NODE_FOR_JOINED:
    spell_comprehension(out, node);
    break;
  case NODE_CONDITIONAL:
    spell(out, node->children[1], BINDS_OR);
    spell_after(out, " if ", node->children[0], BINDS_OR);
    spell_after(out, " else ", node->children[2], BINDS_CONDITIONAL);
    break;
  default:
    spell_operator(out, node);
  }
}

static Binding binding_of(const Node *node) {
  if (node->kind == NODE_CONSTANT && value_is_number(node->value) && signbit(value_as_double(node->value)))
    return BINDS_SIGN;
  return node->kind >= NODE_CONDITIONAL ? operators[node->kind].binding : BINDS_ATOM;
}

static void spell(GString *out, const Node *node, Binding least) {
  node = unfolded(node);
  const bool bracketed = binding_of(node) < least;
  if (bracketed) g_string_append_c(out, '(');
  spell_bare(out, node);
  if (bracketed) g_string_append_c(out, ')');
}

char *expr_spell(const Expr *expr, const Value *environment, GError **error) {
  g_autoptr(Node) root = expr_bind(expr, environment, error);
  if (!root) return NULL;
  GString *out = g_string_new(NULL);
  spell(out, root, BINDS_CONDITIONAL);
  return g_string_free(out, FALSE);
}
