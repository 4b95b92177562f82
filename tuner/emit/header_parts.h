/* The parts of a header. Each fills its slots of resources/tuned.h.in. */
#pragma once

#include "emit/header_catalog.h"
#include "emit/header_text.h"

/* The opening comment: what was measured, and where. */
void header_add_record(Slots *slots, const Catalog *catalog);
/* The macros, and the switch that applies them to the kernel's own source. */
void header_add_constants(Slots *slots, const Catalog *catalog);
/* The table of cards and sizes, with each variant's parameters and launch. */
bool header_add_lookup(Slots *slots, const Catalog *catalog, GError **error);
/* For a template: the slots of resources/tuned.cuh.in. It comes after the lookup, whose slots it uses. */
void header_add_companion(Slots *slots, const Catalog *catalog);

/* The options as one line for a shell. The caller frees it. */
char *recipe_options(const Recipe *recipe);
