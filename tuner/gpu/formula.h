/* Fills given as an expression in i, evaluated on the host so that they mean what every other expression does. */
#pragma once

#include "gpu/gpu.h"

/* Puts the formula's value for each i below `count` in `memory`, as doubles or else as 64-bit integers. An expression
 * that fails is ERROR_INPUT. */
bool formula_upload(const Gpu *gpu, const Buffer *buffer, bool as_doubles, Memory *memory, GError **error);
