#include "model/npy.h"

#include <string.h>

#include "model/error.h"

static const char NPY_MAGIC[] = "\x93NUMPY";
enum {
  NPY_VERSION_AT = sizeof NPY_MAGIC - 1,
  NPY_LENGTH_AT = NPY_VERSION_AT + 2,
  NPY_NEWEST_VERSION = 3,
  MOST_HEADER_BYTES = 1 << 16,
};

/* The part of a dictionary's entry that `value` captures, or NULL. */
static char *header_entry(const char *header, const char *key, const char *value) {
  g_autofree char *pattern = g_strdup_printf("['\"]%s['\"]\\s*:\\s*%s", key, value);
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  return g_regex_match(regex, header, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static bool read_type(Npy *npy, const char *type, GError **error) {
  static const char *const codes[] = {
      [SCALAR_BOOL] = "b1",   [SCALAR_INT8] = "i1",  [SCALAR_UINT8] = "u1",  [SCALAR_INT16] = "i2",
      [SCALAR_UINT16] = "u2", [SCALAR_INT32] = "i4", [SCALAR_UINT32] = "u4", [SCALAR_INT64] = "i8",
      [SCALAR_UINT64] = "u8", [SCALAR_HALF] = "f2",  [SCALAR_FLOAT] = "f4",  [SCALAR_DOUBLE] = "f8"};
  if (*type == '[')
    return error_set(error, ERROR_INPUT, "has a structured dtype; save a plain array whose last axis is the fields");
  if (*type == '>') return error_set(error, ERROR_INPUT, "is big-endian; save it with astype('<%s')", type + 1);
  for (npy->scalar = 0; npy->scalar < G_N_ELEMENTS(codes); npy->scalar++)
    if (!g_strcmp0(codes[npy->scalar], type + strspn(type, "<|="))) return true;
  return error_set(error, ERROR_INPUT, "has dtype %s, which is no bool, integer, float16, float32 or float64", type);
}

static bool read_shape(Npy *npy) {
  npy->count = 1;
  for (char *at = npy->shape_text; *(at += strcspn(at, "0123456789"));) {
    const int64_t size = g_ascii_strtoll(at, &at, 10);
    if (npy->dimensions == NPY_MOST_DIMENSIONS || __builtin_mul_overflow(npy->count, size, &npy->count)) return false;
    npy->shape[npy->dimensions++] = size;
  }
  return true;
}

static bool read_header(Npy *npy, const guint8 *bytes, int64_t size, GError **error) {
  const int version = bytes[NPY_VERSION_AT], length_bytes = version == 1 ? 2 : 4;
  if (version < 1 || version > NPY_NEWEST_VERSION)
    return error_set(error, ERROR_INPUT, "is .npy version %d; versions 1 to %d are read", version, NPY_NEWEST_VERSION);
  uint32_t length = 0;
  memcpy(&length, bytes + NPY_LENGTH_AT, length_bytes);
  npy->start = (int64_t)NPY_LENGTH_AT + length_bytes + length;
  if (npy->start > size) return error_set(error, ERROR_INPUT, "is cut short within its header");
  g_autofree char *header = g_strndup((const char *)bytes + npy->start - length, MIN(length, MOST_HEADER_BYTES));
  g_autofree char *type = header_entry(header, "descr", "['\"]?(\\[|[<>|=\\w]+)");
  g_autofree char *order = header_entry(header, "fortran_order", "(True|False)");
  npy->shape_text = header_entry(header, "shape", "(\\([0-9L, ]*\\))");
  if (!type || !order || !npy->shape_text || !read_shape(npy))
    return error_set(error, ERROR_INPUT, "has a damaged .npy header");
  npy->fortran_order = *order == 'T';
  if (!read_type(npy, type, error)) return false;
  if (npy->count > (size - npy->start) / scalar_size(npy->scalar))
    return error_set(error, ERROR_INPUT, "is cut short: it holds fewer numbers than its shape %s", npy->shape_text);
  return true;
}

static bool read_file(const char *path, GMappedFile **file, Npy *npy, GError **error) {
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) return error_set(error, ERROR_INPUT, "is not there, or is no file");
  g_autoptr(GError) cause = NULL;
  if (!(*file = g_mapped_file_new(path, FALSE, &cause)))
    return error_set(error, ERROR_INPUT, "cannot be read: %s", cause->message);
  const guint8 *bytes = (const guint8 *)g_mapped_file_get_contents(*file);
  const int64_t size = (int64_t)g_mapped_file_get_length(*file);
  if (size >= NPY_LENGTH_AT + (int)sizeof(uint32_t) && !memcmp(bytes, NPY_MAGIC, NPY_VERSION_AT))
    return read_header(npy, bytes, size, error);
  if (!g_str_has_suffix(path, ".npy") && !g_str_has_suffix(path, ".npz")) return true;
  return error_set(error, ERROR_INPUT, "is not in the .npy format; write one array with numpy.save");
}

GMappedFile *npy_open(const char *path, Npy *npy, GError **error) {
  g_autoptr(GMappedFile) file = NULL;
  return read_file(path, &file, npy, error) ? g_steal_pointer(&file) : NULL;
}

void npy_clear(Npy *npy) {
  g_free(npy->shape_text);
}
