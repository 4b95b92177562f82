/* The header of a file in NumPy's .npy format. */
#pragma once

#include <glib.h>
#include <stdint.h>

#include "model/scalar.h"

enum { NPY_MOST_DIMENSIONS = 64 }; /* NumPy's own limit */

typedef struct {
  char *shape_text;     /* "(3, 4)"; NULL in a raw file */
  int64_t start, count; /* where the numbers begin, and how many they are */
  Scalar scalar;
  bool fortran_order;
  int dimensions;
  int64_t shape[NPY_MOST_DIMENSIONS];
} Npy;

/* Maps a .npy or raw file, and reads any header into the zeroed `npy`. An error's message is to follow the path. */
GMappedFile *npy_open(const char *path, Npy *npy, GError **error);
void npy_clear(Npy *npy);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Npy, npy_clear)
