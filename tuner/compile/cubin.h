/* Reads a cubin, which is an ELF file with a .text section for each function. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A digest of what these kernels (lowered names) execute: their instructions, attributes and constants, and the user's
 * data and functions beside them. It leaves out names, so it is the same alone and in a group. */
char *cubin_code_digest(GBytes *cubin, const char *const *kernels, int count);

/* Whether no kernel's code can depend on the others: they share no data or function of the user's, and at most one of
 * the math library's tables, whose place in a constant bank would otherwise follow the order of use. */
bool cubin_kernels_are_independent(GBytes *cubin);
