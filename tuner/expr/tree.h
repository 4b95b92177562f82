/* What the files of expr/ share: the tree of an expression, and the state of one evaluation. */
#pragma once

#include "expr/expr.h"

/* The limits keep the stack, the memory and the time that any text can ask for small. Messages quote them. */
#define MOST_DEPTH 500       /* operations inside one another, with derived names written out */
#define MOST_NODES 100000    /* operations and operands, likewise */
#define MOST_LOOPS 16        /* `for` clauses inside one another */
#define MOST_ITEMS 1048576   /* in a list */
#define MOST_STEPS 10000000  /* operations and list items in one evaluation */
#define MOST_CHARACTERS 4096 /* in text that an expression builds */

/* Lists, tuples and ranges are one kind of value, which never leaves this folder. */
#define VALUE_LIST ((ValueKind)(VALUE_TEXT + 1))

typedef struct List {
  int64_t count;
  Value *items; /* NULL in a range */
  int64_t start, step;
} List;

static inline Value list_item(const List *list, int64_t index) {
  if (list->items) return list->items[index];
  return value_int((int64_t)((uint64_t)list->start + (uint64_t)index * (uint64_t)list->step));
}

static inline bool value_is_whole(Value value) {
  return value.kind == VALUE_INT || value.kind == VALUE_BOOL;
}

typedef enum {
  NODE_CONSTANT, /* a constant list has one child: the tree that it was folded from */
  NODE_SLOT,
  NODE_LOCAL, /* a comprehension's variable */
  NODE_LIST,
  NODE_INDEX,
  NODE_CALL,
  NODE_FOR,         /* children: what it runs over, its condition, its element */
  NODE_FOR_JOINED,  /* the same, where the element is the next `for` clause and its lists are joined */
  NODE_CONDITIONAL, /* children: the condition, then the two choices */

  NODE_NOT,
  NODE_NEGATE,
  NODE_PLUS,
  NODE_INVERT,

  NODE_OR,
  NODE_AND,
  NODE_EQUAL,
  NODE_UNEQUAL,
  NODE_LESS,
  NODE_AT_MOST,
  NODE_GREATER,
  NODE_AT_LEAST,
  NODE_IN,
  NODE_NOT_IN,
  NODE_BIT_OR,
  NODE_BIT_XOR,
  NODE_BIT_AND,
  NODE_SHIFT_LEFT,
  NODE_SHIFT_RIGHT,
  NODE_ADD,
  NODE_SUBTRACT,
  NODE_MULTIPLY,
  NODE_DIVIDE,
  NODE_FLOOR_DIVIDE,
  NODE_MODULO,
  NODE_POWER,
  NODE_KINDS,
} NodeKind;

typedef enum {
  BINDS_CONDITIONAL,
  BINDS_OR,
  BINDS_AND,
  BINDS_NOT,
  BINDS_COMPARISON,
  BINDS_BIT_OR,
  BINDS_BIT_XOR,
  BINDS_BIT_AND,
  BINDS_SHIFT,
  BINDS_SUM,
  BINDS_PRODUCT,
  BINDS_SIGN,
  BINDS_POWER,
  BINDS_ATOM,
} Binding;

typedef struct {
  const char *symbol;
  Binding binding;
} Operator;

/* Indexed by NodeKind, from NODE_CONDITIONAL on. */
extern const Operator operators[NODE_KINDS];

typedef struct Function Function;

/* Counted and never changed, so that trees share their derived names. */
typedef struct Node {
  NodeKind kind;
  int index;        /* a slot, or the level of a comprehension's variable */
  Value value;      /* NODE_CONSTANT */
  const char *name; /* NODE_SLOT; interned */
  const Function *function;
  GPtrArray *storage; /* the lists of a constant */
  int depth, size;
  int needs; /* the outermost loop level that it reads; NEEDS_NOTHING when it can be folded, NEEDS_SLOTS when never */
  int count;
  struct Node *children[];
} Node;

enum { NEEDS_SLOTS = -1, NEEDS_NOTHING = MOST_LOOPS };

struct Expr {
  Node *root;
  char *text, *origin;
  GPtrArray *slots; /* of Node, borrowed: one for each slot that it reads */
  bool is_macro;
};

/* Room for the short lists of constraints such as `A in (B, 2 * B)`, so that they allocate nothing. */
enum { SCRATCH_VALUES = 64 };

typedef struct {
  const Value *environment;
  const char *fault; /* why it failed */
  int64_t steps, most_steps;
  GPtrArray *storage; /* the lists that did not fit in `scratch`; NULL when none */
  size_t scratch_used;
  Value locals[MOST_LOOPS];
  Value scratch[SCRATCH_VALUES];
} Evaluation;

/* Each of these that returns false or NULL has set the evaluation's fault. */
void evaluation_begin(Evaluation *evaluation, const Value *environment);
void evaluation_end(Evaluation *evaluation);
bool evaluation_spend(Evaluation *evaluation, int64_t steps);
/* A list that lasts as long as the evaluation. The caller fills in its items. */
List *evaluation_list(Evaluation *evaluation, int64_t count, Value *value);
bool evaluate(Evaluation *evaluation, const Node *node, Value *value);
bool operate_unary(Evaluation *evaluation, NodeKind kind, Value a, Value *value);
bool operate(Evaluation *evaluation, NodeKind kind, Value a, Value b, Value *value);

static inline bool fail(Evaluation *evaluation, const char *fault) {
  evaluation->fault = fault;
  return false;
}

extern const char fault_overflow[], fault_steps[], fault_items[], fault_not_number[], fault_not_list[];

struct Function {
  const char *name;
  int least, most; /* arguments */
  bool (*apply)(Evaluation *evaluation, const Function *function, const List *arguments, Value *value);
  double (*real)(double);
  NodeKind kind; /* the operator that it applies; with no `apply`, that it stands for */
  bool rising;   /* it never falls as an argument rises */
};

/* Ends in a row with no name. */
extern const Function functions[];

/* What building one tree may spend on folding, and the limit that it broke, if any. */
typedef struct {
  int64_t steps;
  const char *fault;
} Builder;

Node *node_constant(Value value);
Node *node_variable(NodeKind kind, int index, const char *name);
/* A node with the kind, index and function of `pattern`, folded where that is possible. It takes the children. NULL
 * when one of them is NULL, or a limit is broken. */
Node *node_new(Builder *builder, const Node *pattern, Node *const *children, int count);
/* The tree with the environment's bound slots folded in. */
Node *expr_bind(const Expr *expr, const Value *environment, GError **error);
Node *node_ref(const Node *node);
void node_unref(void *node); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Node, node_unref)

/* What `name` stands for, borrowed; or NULL, with a message in `refusal` that the caller frees. */
const Node *scope_find(const Scope *scope, const char *name, char **refusal);

Node *parse(const char *text, const Scope *scope, char **message);
/* Takes `root`. */
Expr *expr_new(Node *root, const char *text, const char *origin);
/* Sets `error` to the expression's origin and the message, and returns false. */
bool expr_fail(const Expr *expr, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);
