/* NAME_tuned.h, and for a template NAME_tuned.cuh. */
#pragma once

#include "model/recipe.h"
#include "model/run.h"
#include "variant/variant.h"

/* The recipe of one variant, which the run then keeps. A replay has none. */
Recipe *recipe_new(const Sweep *sweep, Generator *generator, const Card *card, const GArray *point, GError **error);

/* Writes the header for `runs` (of Run) at `path`, and any companion beside it; each whole or not at all. */
bool header_save(const GPtrArray *runs, const char *path, GError **error);
/* Which files header_save wrote at `path`, and how to build with them, in lines for the user. The caller frees it. */
char *header_describe(const GPtrArray *runs, const char *path);
