/* Reads a sweep from an INI file or a T1 JSON file. */
#pragma once

#include "expr/expr.h"
#include "model/card.h"
#include "model/sweep.h"

/* `overrides` holds each --set as section.key=value and ends in NULL; it may be NULL. device.DEVICE_SMS=132 gives or
 * replaces one of the card's limits. `card` may be NULL: then a limit that is used and not set is an error with the
 * code ERROR_NO_CUDA, whose message names the --set that would do. Any other mistake is ERROR_INPUT or EXPR_ERROR. */
Sweep *sweep_load(const char *path, const char *const *overrides, const Card *card, GError **error);
void sweep_free(Sweep *sweep);
/* For a run with no sweep: the default timing with these overrides, which may name no other section. */
bool sweep_load_timing(const char *const *overrides, Timing *timing, GError **error);

/* A size is an array with a Value for each problem value. There is at least one size. */
int sweep_size_count(const Sweep *sweep);
Value *sweep_size(const Sweep *sweep, int index);

/* Reads words such as BLOCK=128 or n=1000, ending in NULL, over what `point` and `size` already hold. A parameter's
 * value must be one of its own; a problem value may be any. */
bool sweep_assign(const Sweep *sweep, const char *const *words, int *point, Value *size, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sweep, sweep_free)
