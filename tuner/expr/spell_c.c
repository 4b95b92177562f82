#include "expr/spell_c.h"

#include "expr/tree.h"

#include <math.h>

/* `or` and `in` repeat an operand, so that nesting them multiplies the text. */
enum { MOST_C_BYTES = 1 << 16, MOST_CHOICES = 64 };

/* Coarser than C's own, so that the code needs no look at a table and draws no warning. */
typedef enum { C_LOOSE, C_ALL, C_COMPARISON, C_SUM, C_PRODUCT, C_ATOM } Tightness;

typedef struct {
  const char *text;
  ValueKind kind;
  Tightness tightness;
  bool narrow;  /* its C type is int */
  bool natural; /* it is never negative */
} Code;

typedef struct {
  const CVariable *variables;
  const char *prefix;
  GPtrArray *texts;    /* owns the text of each Code */
  const char *unspelt; /* the first thing that has no C form */
} Speller;

static Code spell(Speller *speller, const Node *node);

static Code give_up(Speller *speller, const char *what) {
  if (!speller->unspelt) speller->unspelt = what;
  return (Code){.text = "0", .kind = VALUE_INT, .tightness = C_ATOM};
}

G_GNUC_PRINTF(4, 5) static Code code(Speller *speller, ValueKind kind, Tightness tightness, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_ptr_array_add(speller->texts, text);
  if (strlen(text) > MOST_C_BYTES) return give_up(speller, "an expression this long");
  return (Code){text, kind, tightness, .narrow = kind == VALUE_BOOL, .natural = kind == VALUE_BOOL};
}

static const char *at_least(Speller *speller, Code operand, Tightness least) {
  return operand.tightness >= least ? operand.text : code(speller, operand.kind, C_ATOM, "(%s)", operand.text).text;
}

static Code cast(Speller *speller, ValueKind kind, Code operand) {
  if (operand.kind == kind && !operand.narrow) return operand;
  return code(speller, kind, C_ATOM, "(%s)%s", kind == VALUE_REAL ? "double" : "long long",
              at_least(speller, operand, C_ATOM));
}

/* As an operand beside a double. */
static Code promoted(Speller *speller, ValueKind kind, Code operand) {
  return kind == VALUE_REAL && !operand.narrow ? cast(speller, kind, operand) : operand;
}

static ValueKind wider(Code a, Code b) {
  return MAX(VALUE_INT, MAX(a.kind, b.kind));
}

static Code number(Speller *speller, const Node *node) {
  const Code operand = spell(speller, node);
  return operand.kind == VALUE_TEXT ? give_up(speller, "this use of text") : operand;
}

static Code truth(Speller *speller, Code operand) {
  if (operand.kind == VALUE_BOOL) return operand;
  return code(speller, VALUE_BOOL, C_COMPARISON, "%s != 0", at_least(speller, operand, C_SUM));
}

static Code call(Speller *speller, ValueKind kind, const char *name, Code operand) {
  return code(speller, kind, C_ATOM, "%s_%s(%s)", speller->prefix, name, operand.text);
}

static Code call_pair(Speller *speller, ValueKind kind, const char *name, Code a, Code b) {
  return code(speller, kind, C_ATOM, "%s_%s(%s, %s)", speller->prefix, name, promoted(speller, kind, a).text,
              promoted(speller, kind, b).text);
}

static Code infix(Speller *speller, ValueKind kind, Tightness tightness, Code a, const char *symbol, Code b) {
  /* Sums and products group from the left, and && from either side. Nothing else is left to a precedence. */
  const Tightness left = tightness == C_COMPARISON ? C_SUM : tightness == C_LOOSE ? C_COMPARISON : tightness;
  const Tightness right = tightness >= C_SUM ? tightness + 1 : left;
  return code(speller, kind, tightness, "%s %s %s", at_least(speller, a, left), symbol, at_least(speller, b, right));
}

static Code spell_constant(Speller *speller, Value value) {
  if (value.kind == VALUE_LIST || isinf(value_as_double(value))) return give_up(speller, "a list or infinity");
  if (value.kind == VALUE_INT && value.integer == INT64_MIN)
    return code(speller, VALUE_INT, C_SUM, "-9223372036854775807 - 1");
  g_autofree char *plain = value_spell(value);
  g_autofree char *escaped = g_strescape(plain, NULL);
  g_autoptr(GString) text = g_string_new(value.kind == VALUE_TEXT ? escaped : plain);
  g_string_replace(text, "?", "\\?", 0); /* or two of them might start a trigraph */
  Code constant = code(speller, value.kind, C_ATOM, value.kind == VALUE_TEXT ? "\"%s\"" : "%s", text->str);
  constant.narrow = value_is_whole(value) && value.integer >= -INT32_MAX && value.integer <= INT32_MAX;
  constant.natural = value_as_double(value) >= 0;
  return constant;
}

static bool is_positive_constant(const Node *node) {
  return node->kind == NODE_CONSTANT && value_as_double(node->value) > 0;
}

static Code spell_equality(Speller *speller, const char *symbol, Code a, Code b) {
  const bool equal = *symbol == '=';
  if ((a.kind == VALUE_TEXT) != (b.kind == VALUE_TEXT)) return spell_constant(speller, value_bool(!equal));
  if (a.kind != VALUE_TEXT) return infix(speller, VALUE_BOOL, C_COMPARISON, a, symbol, b);
  const Code same = call_pair(speller, VALUE_BOOL, "same_text", a, b);
  return equal ? same : code(speller, VALUE_BOOL, C_COMPARISON, "!%s", same.text);
}

/* C's remainder is zero exactly when Python's is. */
static Code spell_compared(Speller *speller, const Node *node, const Node *other) {
  if (node->kind == NODE_MODULO && is_positive_constant(node->children[1]) && other->kind == NODE_CONSTANT &&
      value_equal(other->value, value_int(0))) {
    const Code a = number(speller, node->children[0]), b = number(speller, node->children[1]);
    if (wider(a, b) == VALUE_INT) return infix(speller, VALUE_INT, C_PRODUCT, a, "%", b);
    return call_pair(speller, VALUE_REAL, "fmod", a, b);
  }
  return spell(speller, node);
}

static Code spell_membership(Speller *speller, const Node *node) {
  const Node *list = node->children[1];
  const bool constant = list->kind == NODE_CONSTANT && list->value.kind == VALUE_LIST;
  const int64_t count = constant ? list->value.list->count : list->count;
  if ((!constant && list->kind != NODE_LIST) || count > MOST_CHOICES) return give_up(speller, "`in` over this list");
  const Code item = spell(speller, node->children[0]);
  Code all = spell_constant(speller, value_bool(true));
  for (int i = 0; i < count; i++) {
    const Code choice =
        constant ? spell_constant(speller, list_item(list->value.list, i)) : spell(speller, list->children[i]);
    const Code differs = spell_equality(speller, "!=", item, choice);
    all = i ? infix(speller, VALUE_BOOL, C_ALL, all, "&&", differs) : differs;
  }
  return node->kind == NODE_NOT_IN ? all : code(speller, VALUE_BOOL, C_COMPARISON, "!(%s)", all.text);
}

static Code spell_choice(Speller *speller, Code condition, Code a, Code b) {
  if ((a.kind == VALUE_TEXT) != (b.kind == VALUE_TEXT)) return give_up(speller, "a choice of text or a number");
  const ValueKind kind = wider(a, b);
  Code choice =
      code(speller, kind, C_LOOSE, "%s ? %s : %s", at_least(speller, truth(speller, condition), C_ALL),
           at_least(speller, promoted(speller, kind, a), C_ALL), at_least(speller, promoted(speller, kind, b), C_ALL));
  choice.narrow = a.narrow && b.narrow;
  return choice;
}

static Code spell_logic(Speller *speller, NodeKind kind, Code a, Code b) {
  if (a.kind == VALUE_BOOL && b.kind == VALUE_BOOL)
    return infix(speller, VALUE_BOOL, kind == NODE_AND ? C_ALL : C_LOOSE, a, kind == NODE_AND ? "&&" : "||", b);
  return spell_choice(speller, a, kind == NODE_AND ? b : a,
                      kind == NODE_AND ? spell_constant(speller, value_int(0)) : b);
}

static Code spell_whole_operator(Speller *speller, const Node *node, Code a, Code b) {
  const Node *base = node->children[0];
  if (wider(a, b) != VALUE_INT) return give_up(speller, "a power of reals");
  if (node->kind == NODE_POWER && b.natural) return call_pair(speller, VALUE_INT, "power", a, b);
  if (node->kind == NODE_POWER && base->kind == NODE_CONSTANT && base->value.integer == 2)
    return call(speller, VALUE_REAL, "exp2", b);
  if (node->kind == NODE_POWER) return give_up(speller, "a power that may be negative");
  if (node->kind > NODE_BIT_AND)
    return call_pair(speller, VALUE_INT, node->kind == NODE_SHIFT_LEFT ? "shift_left" : "shift_right", a, b);
  return code(speller, VALUE_INT, C_LOOSE, "%s %s %s",
              at_least(speller, a.narrow ? cast(speller, VALUE_INT, a) : a, C_ATOM), operators[node->kind].symbol,
              at_least(speller, b, C_ATOM));
}

static Code spell_binary(Speller *speller, const Node *node) {
  const Operator *written = &operators[node->kind];
  Code a = number(speller, node->children[0]);
  const Code b = number(speller, node->children[1]);
  const ValueKind kind = wider(a, b);
  const bool real = kind == VALUE_REAL;
  switch (node->kind) {
  case NODE_AND:
  case NODE_OR:
    return spell_logic(speller, node->kind, a, b);
  case NODE_ADD:
  case NODE_SUBTRACT:
  case NODE_MULTIPLY:
    if (node->kind == NODE_MULTIPLY && g_str_equal(b.text, "1")) return a;
    if (a.narrow && b.narrow) a = cast(speller, VALUE_INT, a);
    return infix(speller, kind, written->binding == BINDS_SUM ? C_SUM : C_PRODUCT, promoted(speller, kind, a),
                 written->symbol, promoted(speller, kind, b));
  case NODE_DIVIDE:
    if (!is_positive_constant(node->children[1])) return call_pair(speller, VALUE_REAL, "divide", a, b);
    return infix(speller, VALUE_REAL, C_PRODUCT, cast(speller, VALUE_REAL, a), "/", b);
  case NODE_FLOOR_DIVIDE:
    return call_pair(speller, kind, real ? "real_floor_div" : "floor_div", a, b);
  case NODE_MODULO:
    return call_pair(speller, kind, real ? "real_mod" : "mod", a, b);
  default:
    return written->binding == BINDS_COMPARISON ? infix(speller, VALUE_BOOL, C_COMPARISON, a, written->symbol, b)
                                                : spell_whole_operator(speller, node, a, b);
  }
}

/* `name` is ceil, floor, trunc or round. Of a quotient or a log2 of integers, the first two need no reals. */
static Code spell_rounding(Speller *speller, const char *name, const Node *operand) {
  const bool up = g_str_equal(name, "ceil"), down = g_str_equal(name, "floor");
  if ((up || down) && operand->kind == NODE_DIVIDE) {
    const Code a = number(speller, operand->children[0]), b = number(speller, operand->children[1]);
    if (wider(a, b) == VALUE_INT) return call_pair(speller, VALUE_INT, up ? "ceil_div" : "floor_div", a, b);
    return call(speller, VALUE_INT, name, call_pair(speller, VALUE_REAL, "divide", a, b));
  }
  if (!g_str_equal(name, "round") && operand->kind == NODE_CALL && g_str_equal(operand->function->name, "log2")) {
    const Code a = number(speller, operand->children[0]);
    Code bits = call(speller, VALUE_INT, up ? "ceil_log2" : "floor_log2", a);
    bits.natural = true;
    return a.kind == VALUE_REAL ? give_up(speller, "log2 of a real") : bits;
  }
  const Code a = number(speller, operand);
  return a.kind == VALUE_REAL ? call(speller, VALUE_INT, name, a) : a;
}

static bool is_among(const char *name, const char *names) {
  g_auto(GStrv) list = g_strsplit(names, " ", 0);
  return g_strv_contains((const char *const *)list, name);
}

static Code spell_call(Speller *speller, const Node *node) {
  const char *name = g_str_equal(node->function->name, "int") ? "trunc" : node->function->name;
  if (node->count == 1 && is_among(name, "ceil floor trunc round"))
    return spell_rounding(speller, name, node->children[0]);
  if (g_str_equal(name, "bool")) return truth(speller, number(speller, node->children[0]));
  if (!is_among(name, node->count == 1 ? "abs float" : "min max gcd")) return give_up(speller, name);

  Code a = number(speller, node->children[0]);
  if (g_str_equal(name, "float")) return cast(speller, VALUE_REAL, a);
  if (node->count == 1) return call(speller, wider(a, a), a.kind == VALUE_REAL ? "real_abs" : "abs", a);
  for (int i = 1; i < node->count; i++) {
    const Code b = number(speller, node->children[i]);
    if (wider(a, b) == VALUE_REAL && g_str_equal(name, "gcd")) return give_up(speller, "gcd of reals");
    g_autofree char *helper = g_strconcat(wider(a, b) == VALUE_REAL ? "real_" : "", name, NULL);
    a = call_pair(speller, wider(a, b), helper, a, b);
  }
  return a;
}

static Code spell_sign(Speller *speller, const Node *node) {
  Code a = number(speller, node->children[0]);
  if (node->kind == NODE_PLUS) return a;
  if (node->kind == NODE_INVERT && a.kind == VALUE_REAL) return give_up(speller, "~ of a real");
  a = cast(speller, wider(a, a), a);
  return code(speller, a.kind, C_PRODUCT, "%s%s", operators[node->kind].symbol, at_least(speller, a, C_ATOM));
}

static Code spell(Speller *speller, const Node *node) {
  Node *const *children = node->children;
  switch (node->kind) {
  case NODE_CONSTANT:
    return spell_constant(speller, node->value);
  case NODE_SLOT: {
    const CVariable variable =
        speller->variables ? speller->variables[node->index] : (CVariable){node->name, VALUE_INT};
    return (Code){.text = variable.name, .kind = MAX(variable.kind, VALUE_INT), .tightness = C_ATOM};
  }
  case NODE_CALL:
    return spell_call(speller, node);
  case NODE_CONDITIONAL:
    return spell_choice(speller, number(speller, children[0]), spell(speller, children[1]),
                        spell(speller, children[2]));
  case NODE_NOT:
    return code(speller, VALUE_BOOL, C_COMPARISON, "!(%s)", truth(speller, number(speller, children[0])).text);
  case NODE_EQUAL:
  case NODE_UNEQUAL:
    return spell_equality(speller, operators[node->kind].symbol, spell_compared(speller, children[0], children[1]),
                          spell(speller, children[1]));
  case NODE_IN:
  case NODE_NOT_IN:
    return spell_membership(speller, node);
  default:
    if (node->kind < NODE_NOT) return give_up(speller, "a list");
    return node->count == 1 ? spell_sign(speller, node) : spell_binary(speller, node);
  }
}

char *expr_spell_c(const Expr *expr, const Value *environment, const CVariable *variables, const char *prefix,
                   GError **error) {
  g_autoptr(Node) root = expr_bind(expr, environment, error);
  if (!root) return NULL;
  g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
  Speller speller = {.variables = variables, .prefix = prefix, .texts = texts};
  const Code whole = spell(&speller, root);
  if (!speller.unspelt) return g_strdup(whole.text);
  expr_fail(expr, error, "%s cannot be written in C with a value that is known only at run time", speller.unspelt);
  return NULL;
}

/* A helper calls only those above it. */
char *expr_c_helpers(const char *library, const char *caller, const char *prefix) {
  g_autoptr(GString) renamed = g_string_new(library);
  g_string_replace(renamed, "PREFIX", prefix, 0);
  g_auto(GStrv) helpers = g_strsplit(renamed->str, "\n\n", 0);
  GString *needed = g_string_new(NULL);
  for (guint i = g_strv_length(helpers); i-- > 0;) {
    const char *bracket = strchr(helpers[i], '('), *name = g_strrstr_len(helpers[i], bracket - helpers[i], " ") + 1;
    g_autofree char *use = g_strndup(name, bracket + 1 - name);
    if (!strstr(caller, use) && !strstr(needed->str, use)) continue;
    g_string_prepend(needed, "\n\n");
    g_string_prepend(needed, g_strchomp(helpers[i]));
  }
  return g_string_free(needed, FALSE);
}
