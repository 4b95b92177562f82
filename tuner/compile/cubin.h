/* Reads a cubin, which is an ELF file with a .text section for each function. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Cubin Cubin;

/* `bytes` must come straight from NVRTC, since its offsets are trusted, and outlive the result. `ptx` is what it was
 * assembled from. */
Cubin *cubin_open(GBytes *bytes, const char *ptx);
void cubin_close(Cubin *cubin);

/* A digest of what these kernels (lowered names) execute: their instructions, attributes and constants, and the data
 * and functions in use beside them. It leaves out names, so it is the same alone and in a group. */
char *cubin_code_digest(const Cubin *cubin, const char *const *kernels, int count);

/* Whether no kernel's code can depend on the others. Code finds data by its slot in a constant bank, so that holds when
 * it uses none, or when a table of the math library is all the data there is. */
bool cubin_kernels_are_independent(const Cubin *cubin);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cubin, cubin_close)
