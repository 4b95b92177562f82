/* What can be said of an expression while only some of its slots are bound. */
#pragma once

#include "expr/expr.h"

/* The least and the greatest of some numbers. It is zeroed when they are not known. */
typedef struct {
  Value low, high;
} Interval;

/* False only if the expression is not true, and divides by no zero, wherever each unbound slot lies in its interval. */
bool expr_may_hold(const Expr *expr, const Value *environment, const Interval *intervals);

/* Appends to `parts` (of Expr) the largest pieces of the expression that read only slots marked in `bound`. Once their
 * values are known, those slots no longer matter: of A * B + C, with A and B bound, only A * B does. */
void expr_add_parts(const Expr *expr, const bool *bound, GPtrArray *parts);
