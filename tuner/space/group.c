#include "space/group.h"

static void layer_free(void *data) {
  Layer *layer = data;
  g_ptr_array_unref(layer->finished);
  g_ptr_array_unref(layer->open);
  g_array_unref(layer->starts);
  g_array_unref(layer->edges);
  g_free(layer);
}

Group *group_new(Interval *intervals) {
  Group *group = g_rc_box_new0(Group);
  group->layers = g_ptr_array_new_with_free_func(layer_free);
  group->constraints = g_ptr_array_new();
  group->intervals = g_rc_box_acquire(intervals);
  group->seeds = g_array_new(FALSE, FALSE, sizeof(int));
  group->seed_weights = g_array_new(FALSE, FALSE, sizeof(double));
  return group;
}

static void group_clear(void *data) {
  Group *group = data;
  g_ptr_array_unref(group->layers);
  g_ptr_array_unref(group->constraints);
  g_array_unref(group->seeds);
  g_array_unref(group->seed_weights);
  g_clear_error(&group->fault);
  g_rc_box_release(group->intervals);
  g_free(group->key);
}

void group_unref(void *data) {
  g_rc_box_release_full(data, group_clear);
}

void group_add_layer(Group *group, int parameter, const Axis *axis, int fixed) {
  const Layer layer = {
      .parameter = parameter,
      .axis = axis,
      .first = MAX(fixed, 0),
      .end = fixed < 0 ? axis->count : fixed + 1,
      .finished = g_ptr_array_new(),
      .open = g_ptr_array_new(),
      .starts = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(guint)), 1),
      .edges = g_array_new(FALSE, FALSE, sizeof(Edge)),
  };
  g_ptr_array_add(group->layers, g_memdup2(&layer, sizeof layer));
}

void group_add_constraint(Group *group, Expr *constraint) {
  g_ptr_array_add(group->constraints, constraint);
  bool placed = false;
  for (guint depth = group->layers->len; depth-- > 0;) {
    Layer *layer = group_layer(group, depth);
    if (!expr_uses(constraint, layer->parameter)) continue;
    g_ptr_array_add(placed ? layer->open : layer->finished, constraint);
    placed = true;
  }
}

char *group_key(const Group *group, const Value *environment, int slots) {
  GString *key = g_string_new(NULL);
  FOR_EACH (const Layer, layer, group->layers)
    g_string_append_printf(key, "%d:%d-%d ", layer->parameter, layer->first, layer->end);
  FOR_EACH (const Expr, constraint, group->constraints) {
    g_string_append_printf(key, "%p ", (const void *)constraint);
    for (int slot = 0; slot < slots; slot++)
      if (environment[slot].kind != VALUE_UNBOUND && expr_uses(constraint, slot))
        g_string_append_printf(key, "%d=%d,%" G_GINT64_FORMAT " ", slot, environment[slot].kind,
                               environment[slot].integer);
  }
  return g_string_free(key, FALSE);
}

bool constraints_allow(const GPtrArray *constraints, const Value *environment, bool *faulty) {
  FOR_EACH (const Expr, constraint, constraints) {
    Value holds;
    if (!expr_evaluate(constraint, environment, &holds, NULL))
      *faulty = true;
    else if (!value_is_true(holds))
      return false;
  }
  return true;
}

bool layer_bind(const Layer *layer, int value, Value *environment, bool *faulty) {
  environment[layer->parameter] = layer->axis->values[value];
  return constraints_allow(layer->finished, environment, faulty);
}

bool group_may_complete(const Group *group, const Layer *layer, const Value *environment) {
  FOR_EACH (const Expr, constraint, layer->open)
    if (!expr_may_hold(constraint, environment, group->intervals)) return false;
  return true;
}

void group_keep_fault(Group *group, const Value *environment) {
  Value ignored;
  FOR_EACH (const Expr, constraint, group->constraints)
    if (!group->fault) expr_evaluate(constraint, environment, &ignored, &group->fault);
}
