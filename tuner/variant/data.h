/* Files of numbers: NumPy's .npy, or raw bytes in the buffer's own type. */
#pragma once

#include "variant/form.h"

typedef struct Data Data;

/* Reads the file's header and digests the whole. */
Data *data_open(const char *path, GError **error);
void data_free(Data *data);

/* How the file holds a buffer of this form and size; an error when it holds something else. */
DataFile *data_describe(const Data *data, const Form *form, int64_t rows, int64_t columns, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Data, data_free)
