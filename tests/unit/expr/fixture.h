/* The names that the tests' expressions may use, and their values. */
#pragma once

#include "expr/expr.h"

enum { SLOT_A, SLOT_B, SLOT_N, SLOT_LAYOUT, SLOTS };

/* A, B, n and layout are slots. BLOCK is 256, sizes is [15, 17], and TILE is A * B. */
Scope *fixture_scope(void);
/* A = 6, B = -4, n = 1000, layout = "soa". */
const Value *fixture_values(void);
/* A number as Python's repr gives it, text as it is, or "error: " and the message. A list's items are apart by spaces.
 */
char *fixture_answer(const char *text, const Value *environment);
