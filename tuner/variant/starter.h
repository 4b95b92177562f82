/* A first sweep for a kernel, guessed from its source. */
#pragma once

#include <glib.h>

/* Starts each line of the sweep that its user should also be shown. */
#define STARTER_NOTE "; NOTE: "

/* The text of a commented sweep that is to be saved at `sweep_path`. `kernel` may be NULL when the source has one. */
char *starter_sweep(const char *source_path, const char *kernel, const char *sweep_path, GError **error);
