/* This process's precompiled headers, one for each prelude and set of options. NVRTC can use one only in the process
 * that made it. */
#pragma once

#include <glib.h>

/* Adds to `options` the one that makes or uses the precompiled form of `prelude`, if that is worth having. */
void precompiled_add_option(const char *prelude, GPtrArray *options);
/* After the compilation: opens and unlinks any file that it made, so that none outlives the process. */
void precompiled_keep(void);
