/* Stand-ins for the standard headers, which NVRTC lacks. */
#pragma once

#include <glib.h>

/* Appends each one's name and text, unless `names` has that name already. */
void standard_add_headers(GPtrArray *names, GPtrArray *texts);
/* What nvcc gives a source that includes nothing. */
const char *standard_implicit(void);
char *standard_digest(void);
