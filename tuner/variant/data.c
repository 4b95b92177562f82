#include "variant/data.h"

#include <string.h>

#include "model/error.h"

static const char NPY_MAGIC[] = "\x93NUMPY";
enum {
  NPY_VERSION_AT = sizeof NPY_MAGIC - 1,
  NPY_LENGTH_AT = NPY_VERSION_AT + 2,
  NPY_NEWEST_VERSION = 3,
  MOST_DIMENSIONS = 64, /* NumPy's own limit */
  MOST_HEADER_BYTES = 1 << 16,
};

struct Data {
  char *path, *digest;
  int64_t bytes;

  /* .npy only. */
  char *shape_text; /* NULL in a raw file */
  int64_t start, count;
  Scalar scalar;
  bool fortran_order;
  int dimensions;
  int64_t shape[MOST_DIMENSIONS]; /* without those of size 1 */
};

/* The part of a dictionary's entry that `value` captures, or NULL. */
static char *header_entry(const char *header, const char *key, const char *value) {
  g_autofree char *pattern = g_strdup_printf("['\"]%s['\"]\\s*:\\s*%s", key, value);
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  return g_regex_match(regex, header, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static bool read_type(Data *data, const char *type, GError **error) {
  static const char *const codes[] = {
      [SCALAR_BOOL] = "b1",   [SCALAR_INT8] = "i1",  [SCALAR_UINT8] = "u1",  [SCALAR_INT16] = "i2",
      [SCALAR_UINT16] = "u2", [SCALAR_INT32] = "i4", [SCALAR_UINT32] = "u4", [SCALAR_INT64] = "i8",
      [SCALAR_UINT64] = "u8", [SCALAR_HALF] = "f2",  [SCALAR_FLOAT] = "f4",  [SCALAR_DOUBLE] = "f8"};
  if (*type == '[')
    return error_set(error, ERROR_INPUT, "has a structured dtype; save a plain array whose last axis is the fields");
  if (*type == '>') return error_set(error, ERROR_INPUT, "is big-endian; save it with astype('<%s')", type + 1);
  for (data->scalar = 0; data->scalar < G_N_ELEMENTS(codes); data->scalar++)
    if (!g_strcmp0(codes[data->scalar], type + strspn(type, "<|="))) return true;
  return error_set(error, ERROR_INPUT, "has dtype %s, which is no bool, integer, float16, float32 or float64", type);
}

static bool read_shape(Data *data) {
  data->count = 1;
  for (char *at = data->shape_text; *(at += strcspn(at, "0123456789"));) {
    const int64_t size = g_ascii_strtoll(at, &at, 10);
    if (data->dimensions == MOST_DIMENSIONS || __builtin_mul_overflow(data->count, size, &data->count)) return false;
    if (size != 1) data->shape[data->dimensions++] = size;
  }
  return true;
}

static bool read_npy_header(Data *data, const guint8 *bytes, GError **error) {
  const int version = bytes[NPY_VERSION_AT], length_bytes = version == 1 ? 2 : 4;
  if (version < 1 || version > NPY_NEWEST_VERSION)
    return error_set(error, ERROR_INPUT, "is .npy version %d; versions 1 to %d are read", version, NPY_NEWEST_VERSION);
  uint32_t length = 0;
  memcpy(&length, bytes + NPY_LENGTH_AT, length_bytes);
  data->start = (int64_t)NPY_LENGTH_AT + length_bytes + length;
  if (data->start > data->bytes) return error_set(error, ERROR_INPUT, "is cut short within its header");
  g_autofree char *header = g_strndup((const char *)bytes + data->start - length, MIN(length, MOST_HEADER_BYTES));
  g_autofree char *type = header_entry(header, "descr", "['\"]?(\\[|[<>|=\\w]+)");
  g_autofree char *order = header_entry(header, "fortran_order", "(True|False)");
  data->shape_text = header_entry(header, "shape", "(\\([0-9L, ]*\\))");
  if (!type || !order || !data->shape_text || !read_shape(data))
    return error_set(error, ERROR_INPUT, "has a damaged .npy header");
  data->fortran_order = *order == 'T' && data->dimensions > 1;
  if (!read_type(data, type, error)) return false;
  if (data->count > (data->bytes - data->start) / scalar_size(data->scalar))
    return error_set(error, ERROR_INPUT, "is cut short: it holds fewer numbers than its shape %s", data->shape_text);
  return true;
}

static bool read_data(Data *data, GError **error) {
  if (!g_file_test(data->path, G_FILE_TEST_IS_REGULAR))
    return error_set(error, ERROR_INPUT, "is not there, or is no file");
  g_autoptr(GError) cause = NULL;
  g_autoptr(GMappedFile) file = g_mapped_file_new(data->path, FALSE, &cause);
  if (!file) return error_set(error, ERROR_INPUT, "cannot be read: %s", cause->message);
  const guint8 *bytes = (const guint8 *)g_mapped_file_get_contents(file);
  data->bytes = (int64_t)g_mapped_file_get_length(file);
  if (data->bytes >= NPY_LENGTH_AT + (int)sizeof(uint32_t) && !memcmp(bytes, NPY_MAGIC, NPY_VERSION_AT)) {
    if (!read_npy_header(data, bytes, error)) return false;
  } else if (g_str_has_suffix(data->path, ".npy") || g_str_has_suffix(data->path, ".npz")) {
    return error_set(error, ERROR_INPUT, "is not in the .npy format; write one array with numpy.save");
  }
  data->digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, data->bytes);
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
  g_free(data->shape_text);
  g_free(data);
}

/* Do the file's last axes hold exactly `count` numbers? */
static bool has_boundary(const Data *data, int64_t count) {
  int64_t product = 1;
  for (int i = data->dimensions - 1; i >= 0 && product < count; i--) product *= data->shape[i];
  return product == count;
}

/* A flat file fits any buffer of its size. Otherwise each of the buffer's axes is one or more of the file's. */
static bool shape_fits(const Data *data, const Layout *layout, int64_t lanes) {
  if (data->count != layout->rows * layout->columns * lanes) return false;
  return data->dimensions <= 1 || (has_boundary(data, lanes) && has_boundary(data, layout->columns * lanes));
}

static bool place_in_npy(const Data *data, Layout *layout, GError **error) {
  int64_t lanes = 0;
  FOR_EACH (const Strand, strand, layout->strands) lanes += strand->lanes;
  if (!shape_fits(data, layout, lanes)) {
    g_autofree char *rows = layout->rows > 1 ? g_strdup_printf("%" G_GINT64_FORMAT ", ", layout->rows) : g_strdup("");
    g_autofree char *last = lanes > 1 ? g_strdup_printf(", %" G_GINT64_FORMAT, lanes) : g_strdup("");
    return error_set(error, ERROR_INPUT, "has shape %s, but the buffer needs (%s%" G_GINT64_FORMAT "%s)",
                     data->shape_text, rows, layout->columns, last);
  }
  if (data->fortran_order && data->dimensions != (layout->rows > 1) + (layout->columns > 1) + (lanes > 1))
    return error_set(error, ERROR_INPUT,
                     "is in Fortran order with more axes than the buffer; save numpy.ascontiguousarray of it");
  const int size = scalar_size(data->scalar);
  const int64_t lane_stride = data->fortran_order ? layout->rows * layout->columns * size : size;
  int64_t offset = data->start;
  FOR_EACH (Strand, strand, layout->strands) {
    if (scalar_is_real(data->scalar) && !scalar_is_real(strand->scalar) && !strand->name)
      return error_set(error, ERROR_INPUT, "holds %s, but the buffer holds integers", scalar_name(data->scalar));
    strand->scalar = data->scalar;
    strand->offset = offset;
    strand->stride = data->fortran_order ? size : size * lanes;
    strand->lane_stride = lane_stride;
    offset += strand->lanes * lane_stride;
  }
  layout->column_major = data->fortran_order;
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
  if (data->shape_text ? place_in_npy(data, file->layout, error) : check_raw(data, form, file->layout, error))
    return g_steal_pointer(&file);
  g_prefix_error(error, "%s ", data->path);
  return NULL;
}
