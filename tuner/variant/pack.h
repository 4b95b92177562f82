/* A value's bytes as a kernel takes them. */
#pragma once

#include "expr/expr.h"
#include "model/scalar.h"

/* Is the value within the type's range? */
bool scalar_holds(Scalar scalar, double value);
/* Evaluates `expr` into the scalar at `bytes`. A value that the type cannot hold is an error. */
bool scalar_pack(Scalar scalar, const Expr *expr, const Value *environment, guint8 *bytes, GError **error);
