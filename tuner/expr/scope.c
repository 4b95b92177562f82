#include "expr/near.h"
#include "expr/tree.h"

/* One of the two is NULL. */
typedef struct {
  Node *node;
  char *refusal;
} Meaning;

struct Scope {
  GHashTable *meanings; /* by name */
};

static void meaning_free(void *data) {
  Meaning *meaning = data;
  node_unref(meaning->node);
  g_free(meaning->refusal);
  g_free(meaning);
}

Scope *scope_new(void) {
  Scope *scope = g_new(Scope, 1);
  scope->meanings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, meaning_free);
  return scope;
}

void scope_free(Scope *scope) {
  if (scope) g_hash_table_unref(scope->meanings);
  g_free(scope);
}

static void add(Scope *scope, const char *name, Meaning meaning) {
  g_hash_table_insert(scope->meanings, g_strdup(name), g_memdup2(&meaning, sizeof meaning));
}

void scope_add_slot(Scope *scope, const char *name, int slot) {
  add(scope, name, (Meaning){.node = node_variable(NODE_SLOT, slot, name)});
}

void scope_add_constant(Scope *scope, const char *name, Value value) {
  add(scope, name, (Meaning){.node = node_constant(value)});
}

void scope_add_list(Scope *scope, const char *name, const Value *values, int count) {
  g_autofree Node **items = g_new(Node *, count);
  for (int i = 0; i < count; i++) items[i] = node_constant(values[i]);
  Builder builder = {0};
  Node *list = node_new(&builder, &(Node){.kind = NODE_LIST}, items, count);
  if (list)
    add(scope, name, (Meaning){.node = list});
  else
    scope_add_refusal(scope, name, "has too many values to be used as a list");
}

void scope_add_expr(Scope *scope, const char *name, Expr *expr) {
  add(scope, name, (Meaning){.node = node_ref(expr->root)});
}

void scope_add_refusal(Scope *scope, const char *name, const char *reason) {
  add(scope, name, (Meaning){.refusal = g_strconcat(name, " ", reason, NULL)});
}

bool scope_has(const Scope *scope, const char *name) {
  return scope && g_hash_table_contains(scope->meanings, name);
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static char *unknown_name(const Scope *scope, const char *name) {
  guint count = 0;
  g_autofree const char **names = scope ? (const char **)g_hash_table_get_keys_as_array(scope->meanings, &count) : NULL;
  names = g_renew(const char *, names, count + 3);
  qsort(names, count, sizeof *names, compare_names);
  memcpy(names + count, (const char *[]){"True", "False", NULL}, 3 * sizeof *names);
  g_autofree char *hint = near_hint(name, names);
  return g_strdup_printf("unknown name %s%s", name, hint);
}

const Node *scope_find(const Scope *scope, const char *name, char **refusal) {
  const Meaning *meaning = scope ? g_hash_table_lookup(scope->meanings, name) : NULL;
  if (meaning && meaning->node) return meaning->node;
  *refusal = meaning ? g_strdup(meaning->refusal) : unknown_name(scope, name);
  return NULL;
}
