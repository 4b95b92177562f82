/* Sweeps written into a scratch folder whose name has a space and an accent, and a dump of all that they hold. */
#pragma once

#include "model/error.h"
#include "sweep/sweep.h"

/* The start of a sweep that needs only more sections to vary it: six lines, and then [arguments] with one more. */
#define KERNEL "[kernel]\nsource = k.cu\nname = k\n[launch]\nblock = 128\ngrid = 4\n[arguments]\ny = out float[512]\n"

/* Makes the folder, with k.cu, x.npy and headers/, runs the tests in it, and removes it. */
int fixture_run(void);
void fixture_write(const char *name, const char *text);
/* Loads `text` as s.ini, or as s.json when it starts with a brace. `overrides` are apart by line breaks, or NULL. */
Sweep *fixture_try(const char *text, const char *overrides, GError **error);
Sweep *fixture_load(const char *text, const char *overrides);
/* Asserts that the sweep is refused with a message that matches the glob `pattern`. */
void assert_refused(const char *text, const char *overrides, const char *pattern);

char *fixture_dump(const Sweep *sweep);
/* Asserts that the sweep's dump has each line of `lines`. */
void assert_holds(const char *text, const char *overrides, const char *lines);
