/* Expressions that read as Python's do. Every error starts with the expression's origin. */
#pragma once

#include "expr/value.h"

#define EXPR_ERROR g_quark_from_static_string("warptune-expression")

typedef struct Expr Expr;
typedef struct Scope Scope;

Scope *scope_new(void);
void scope_free(Scope *scope);
/* `name` reads slot `slot` of the environment. */
void scope_add_slot(Scope *scope, const char *name, int slot);
void scope_add_constant(Scope *scope, const char *name, Value value);
/* `name` stands for a constant list, as a parameter's name does in a T1 size. */
void scope_add_list(Scope *scope, const char *name, const Value *values, int count);
/* `name` stands for `expr`, which parsed expressions then hold a reference to. */
void scope_add_expr(Scope *scope, const char *name, Expr *expr);
/* `name` is known but may not be used; `reason` completes the message. */
void scope_add_refusal(Scope *scope, const char *name, const char *reason);
bool scope_has(const Scope *scope, const char *name);

/* `origin` labels messages, such as `scale.ini:14: constraint "fits"`. The result does not need `scope`. */
Expr *expr_parse(const char *text, const Scope *scope, const char *origin, GError **error);
void expr_unref(Expr *expr); /* accepts NULL */

const char *expr_text(const Expr *expr);
const char *expr_origin(const Expr *expr);
bool expr_uses(const Expr *expr, int slot);
/* From now on, a text result that does not fit a line of source is an error: at once, if it is a constant. */
bool expr_make_macro(Expr *expr, GError **error);

/* A limit on all the parsing and evaluation that one thread does between the two calls, which do not nest. */
typedef struct {
  int64_t free_steps;  /* of each evaluation, which do not count */
  int64_t steps_left;  /* negative once it has been overdrawn */
  const char *refusal; /* the fault of an evaluation that overdraws it */
} Ration;
void expr_ration_begin(Ration *ration);
void expr_ration_end(void);

/* Safe on several threads at once. An error names the values that the expression used. */
bool expr_evaluate(const Expr *expr, const Value *environment, Value *value, GError **error);
/* Takes 4 and 4.0, and refuses 4.5 with a hint of ceil() or //. */
bool expr_evaluate_int(const Expr *expr, const Value *environment, int64_t *integer, GError **error);
bool expr_evaluate_real(const Expr *expr, const Value *environment, double *real, GError **error);
/* A GArray of Value: the items of a list, tuple, range or comprehension, or the one value of any other expression. */
GArray *expr_evaluate_list(const Expr *expr, const Value *environment, GError **error);

/* The expression with the environment's bound slots folded in, as text that expr_parse reads. */
char *expr_spell(const Expr *expr, const Value *environment, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expr, expr_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scope, scope_free)
