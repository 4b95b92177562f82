/* Sizes that come from .npy files. */
#include <stdlib.h>
#include <string.h>

#include "model/npy.h"
#include "sweep/loader.h"
#include "sweep/text.h"

static bool read_npy(const Entry *entry, const char *path, Npy *npy, GError **error) {
  g_autoptr(GError) cause = NULL;
  g_autoptr(GMappedFile) file = npy_open(path, npy, &cause);
  if (!file) return entry_fail(entry, error, "%s %s", path, cause->message);
  return npy->shape_text || entry_fail(entry, error, "%s is no .npy file, so it does not say its length", path);
}

/* `operands` are a path and perhaps an axis. */
static bool append_length(const Loader *loader, const Entry *entry, const char *operands, GString *out,
                          GError **error) {
  g_auto(GStrv) parts = text_groups("(?s)^\\s*(.*?)\\s*(?:,\\s*(\\d{1,9})\\s*)?$", operands);
  g_autofree char *path = loader_path(loader, entry, parts[1], G_FILE_TEST_IS_REGULAR, error);
  g_auto(Npy) npy = {0};
  if (!path || !read_npy(entry, path, &npy, error)) return false;
  const long axis = strtol(parts[2], NULL, 10);
  if (axis >= npy.dimensions)
    return entry_fail(entry, error, "%s has shape %s, and so no axis %ld", parts[1], npy.shape_text, axis);
  g_string_append_printf(out, "%" G_GINT64_FORMAT, npy.shape[axis]);
  return true;
}

char *lengths_expand(const Loader *loader, const Entry *entry, const char *text, GError **error) {
  g_autoptr(GString) out = g_string_new(NULL);
  for (const char *at = text; *at; at++) {
    const bool calls = g_str_has_prefix(at, "length(") && (at == text || !(g_ascii_isalnum(at[-1]) || at[-1] == '_'));
    const char *open = calls ? strchr(at, '(') : NULL, *close = open ? text_closing(open) : NULL;
    const char *last = close ? close : text_skip_quoted(text, at);
    g_autofree char *operands = close ? g_strndup(open + 1, close - open - 1) : NULL;
    if (!close) g_string_append_len(out, at, last + 1 - at);
    if (close && !append_length(loader, entry, operands, out, error)) return NULL;
    at = last;
  }
  return g_strdup(out->str);
}

Expr *lengths_of_buffer(const Loader *loader, const Entry *entry, const char *path, int lanes, GError **error) {
  g_auto(Npy) npy = {0};
  if (!read_npy(entry, path, &npy, error)) return NULL;
  if (!lanes || npy.count % lanes) {
    entry_fail(entry, error, "%s has shape %s, which is no whole number of this type's elements", path, npy.shape_text);
    return NULL;
  }
  g_autofree char *count = g_strdup_printf("%" G_GINT64_FORMAT, npy.count / lanes);
  return loader_expr(loader, entry, count, error);
}
