#include "variant/data.h"

#include "model/error.h"
#include "model/npy.h"

struct Data {
  char *path, *digest;
  int64_t bytes;
  Npy npy; /* without its axes of size 1 */
};

static bool read_data(Data *data, GError **error) {
  Npy *npy = &data->npy;
  g_autoptr(GMappedFile) file = npy_open(data->path, npy, error);
  if (!file) return false;
  int kept = 0;
  for (int i = 0; i < npy->dimensions; i++)
    if (npy->shape[i] != 1) npy->shape[kept++] = npy->shape[i];
  npy->dimensions = kept;
  npy->fortran_order &= kept > 1;
  data->bytes = (int64_t)g_mapped_file_get_length(file);
  data->digest =
      g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guint8 *)g_mapped_file_get_contents(file), data->bytes);
  return true;
}

Data *data_open(const char *path, GError **error) {
  g_autoptr(Data) data = g_new0(Data, 1);
  data->path = g_strdup(path);
  if (read_data(data, error)) return g_steal_pointer(&data);
  g_prefix_error(error, "%s ", path);
  return NULL;
}

void data_free(Data *data) {
  if (!data) return;
  g_free(data->path);
  g_free(data->digest);
  npy_clear(&data->npy);
  g_free(data);
}

/* Do the file's last axes hold exactly `count` numbers? */
static bool has_boundary(const Data *data, int64_t count) {
  int64_t product = 1;
  for (int i = data->npy.dimensions - 1; i >= 0 && product < count; i--) product *= data->npy.shape[i];
  return product == count;
}

/* A flat file fits any buffer of its size. Otherwise each of the buffer's axes is one or more of the file's. */
static bool shape_fits(const Data *data, const Layout *layout, int64_t lanes) {
  if (data->npy.count != layout->rows * layout->columns * lanes) return false;
  return data->npy.dimensions <= 1 || (has_boundary(data, lanes) && has_boundary(data, layout->columns * lanes));
}

static bool place_in_npy(const Data *data, Layout *layout, GError **error) {
  int64_t lanes = 0;
  FOR_EACH (const Strand, strand, layout->strands) lanes += strand->lanes;
  if (!shape_fits(data, layout, lanes)) {
    g_autofree char *rows = layout->rows > 1 ? g_strdup_printf("%" G_GINT64_FORMAT ", ", layout->rows) : g_strdup("");
    g_autofree char *last = lanes > 1 ? g_strdup_printf(", %" G_GINT64_FORMAT, lanes) : g_strdup("");
    return error_set(error, ERROR_INPUT, "has shape %s, but the buffer needs (%s%" G_GINT64_FORMAT "%s)",
                     data->npy.shape_text, rows, layout->columns, last);
  }
  if (data->npy.fortran_order && data->npy.dimensions != (layout->rows > 1) + (layout->columns > 1) + (lanes > 1))
    return error_set(error, ERROR_INPUT,
                     "is in Fortran order with more axes than the buffer; save numpy.ascontiguousarray of it");
  const int size = scalar_size(data->npy.scalar);
  const int64_t lane_stride = data->npy.fortran_order ? layout->rows * layout->columns * size : size;
  int64_t offset = data->npy.start;
  FOR_EACH (Strand, strand, layout->strands) {
    if (scalar_is_real(data->npy.scalar) && !scalar_is_real(strand->scalar) && !strand->name)
      return error_set(error, ERROR_INPUT, "holds %s, but the buffer holds integers", scalar_name(data->npy.scalar));
    strand->scalar = data->npy.scalar;
    strand->offset = offset;
    strand->stride = data->npy.fortran_order ? size : size * lanes;
    strand->lane_stride = lane_stride;
    offset += strand->lanes * lane_stride;
  }
  layout->column_major = data->npy.fortran_order;
  layout->bytes = data->bytes;
  return true;
}

static bool check_raw(const Data *data, const Form *form, const Layout *layout, GError **error) {
  if (form->varies)
    return error_set(error, ERROR_INPUT,
                     "is raw bytes of no stated type, and the buffer's type varies; use a .npy file");
  if (data->bytes == layout->bytes) return true;
  return error_set(error, ERROR_INPUT, "has %" G_GINT64_FORMAT " bytes, but the buffer needs %" G_GINT64_FORMAT,
                   data->bytes, layout->bytes);
}

DataFile *data_describe(const Data *data, const Form *form, int64_t rows, int64_t columns, GError **error) {
  const Form plain = {.parts = form->parts, .size = form->size, .alignment = form->alignment};
  g_autoptr(DataFile) file = record_new(&data_file_schema);
  *file = (DataFile){g_strdup(data->path), g_strdup(data->digest), form_layout(&plain, rows, columns)};
  if (data->npy.shape_text ? place_in_npy(data, file->layout, error) : check_raw(data, form, file->layout, error))
    return g_steal_pointer(&file);
  g_prefix_error(error, "%s ", data->path);
  return NULL;
}
