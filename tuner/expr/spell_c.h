/* Expressions as C, for generated headers. */
#pragma once

#include "expr/expr.h"

/* The resource that holds every helper function that expr_spell_c may call. */
#define EXPR_C_LIBRARY "expr/resources/helpers.h"

/* How C spells an unbound slot. */
typedef struct {
  const char *name;
  ValueKind kind; /* VALUE_INT is a long long, VALUE_REAL a double, and VALUE_TEXT a const char * */
} CVariable;

/* The expression with the environment's bound slots folded in, as C99 and C++11 that needs no header and no library.
 * `variables` is indexed by slot; with NULL, each is a long long of its own name. The result is a `long long`, or a
 * `double` where Python's may be a float; it has no comma outside brackets, and needs brackets to be an operand. Where
 * Python would raise, as for a zero divisor, the operation gives 0. Integers must fit 64 bits, or 53 beside a real.
 * Helpers are called as PREFIX_ceil_div(n, 512). An operation on a variable that has no such spelling, such as sin(n),
 * is an error.
 */
char *expr_spell_c(const Expr *expr, const Value *environment, const CVariable *variables, const char *prefix,
                   GError **error);

/* The `static inline` definitions from `library`, the text of EXPR_C_LIBRARY, that `caller` calls under `prefix`. Each
 * is followed by a blank line. The result is empty when it calls none. */
char *expr_c_helpers(const char *library, const char *caller, const char *prefix);
