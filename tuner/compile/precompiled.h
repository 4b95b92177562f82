/* This process's precompiled headers, one for each prelude and set of options. NVRTC can use one only in the process
 * that made it. */
#pragma once

#include "model/unit.h"

/* Compiles the unit's prelude and nothing else. */
typedef bool (*CompilePrelude)(const Unit *unit, const GPtrArray *options);

/* Adds to `options` the one that uses the precompiled form of the unit's prelude, if that is worth having and can be
 * made. */
void precompiled_add_option(const Unit *unit, GPtrArray *options, CompilePrelude compile);
