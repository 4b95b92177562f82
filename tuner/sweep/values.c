/* Lists of values: numbers, ranges and words. */
#include <math.h>
#include <string.h>

#include "expr/line.h"
#include "sweep/loader.h"
#include "sweep/text.h"

/* In all of a sweep's lists together. The largest published spaces list a few thousand. */
enum { MOST_LISTED_VALUES = 100000 };

void axis_free(void *axis) {
  Axis *owned = axis;
  g_free(owned->name);
  g_free(owned->origin);
  g_free(owned->buffer);
  g_free(owned->values);
  g_strfreev(owned->texts);
  g_free(owned);
}

/* A word or a C++ type, a compiler option, or a number with one of C's suffixes. */
static bool reads_as_text(const char *item) {
  return text_matches("^[A-Za-z_][\\w: ]*+(<.*>[\\w: ]*+)?[*& ]*$|^--?[A-Za-z]", item) ||
         text_matches("(?i)^[-+]?((\\d++\\.?\\d*+|\\.\\d++)(e[-+]?\\d+)?[ful]+|0x[\\da-f]+[ul]+)$", item);
}

static GArray *one_value(Value value) {
  return g_array_append_val(g_array_new(FALSE, FALSE, sizeof(Value)), value);
}

static GArray *evaluate_item(const Loader *loader, const Entry *entry, const char *item, GError **error) {
  g_autoptr(Expr) expr = loader_expr(loader, entry, item, error);
  return expr ? expr_evaluate_list(expr, NULL, error) : NULL;
}

static GArray *read_item(const Loader *loader, const Entry *entry, const char *item, bool words, GError **error) {
  g_autofree char *bare = text_unquote(item);
  if (text_matches("(?i)^(true|false)$", bare)) return one_value(value_bool(g_ascii_tolower(*bare) == 't'));
  const bool quoted = text_is_quoted(item), is_name = text_matches("^[A-Za-z_]\\w*$", bare);
  const bool may_be_text = words && !text_matches("\\bDEVICE_", bare) &&
                           (quoted || (reads_as_text(bare) && !scope_has(loader->scope, bare)));
  /* A size written as 1e6 is a count. */
  const double size = !words && text_matches("^\\d+(\\.\\d+)?[eE]\\+?\\d+$", bare) ? g_ascii_strtod(bare, NULL) : NAN;
  if (size == floor(size) && size < 0x1p63) return one_value(value_int((int64_t)size));
  if (!may_be_text) return evaluate_item(loader, entry, item, error);
  GArray *values = is_name || text_is_quoted(bare) ? NULL : evaluate_item(loader, entry, item, NULL);
  return values ? values : one_value(value_text(bare));
}

static bool check_slips(const Entry *entry, GError **error) {
  if (text_matches("^[^\"']*\\b(2|10) *\\^", entry->value))
    return entry_fail(entry, error, "^ is exclusive or: write a power as 2**20");
  if (!text_matches("\\d,0\\d|^\\d+,\\d+(,? +\\d+,\\d+)++$", entry->value)) return true;
  return entry_fail(entry, error,
                    "a comma separates values, so %.60s is ambiguous: write numbers as 0.001 and 1000000, and lists "
                    "with a space after each comma",
                    entry->value);
}

static bool check_value(const Entry *entry, Value value, bool words, GError **error) {
  if (value.kind == VALUE_REAL && !isfinite(value.real)) return entry_fail(entry, error, "a value is not finite");
  if (value.kind != VALUE_TEXT) return true;
  if (!words) return entry_fail(entry, error, "it takes numbers, not text");
  return text_fits_a_line(value.text) || entry_fail(entry, error, "%s", text_line_rule);
}

/* Unlike value_spell, this keeps true and false, which C++ and NVRTC's options tell from 1 and 0. */
static char *spell(Value value) {
  return value.kind == VALUE_BOOL ? g_strdup(value.integer ? "true" : "false") : value_spell(value);
}

static bool gather(Loader *loader, const Entry *entry, bool words, GArray *all, GError **error) {
  g_auto(GStrv) items = text_split_list(entry->value);
  for (char **item = items; *item; item++) {
    if (!**item) return entry_fail(entry, error, "nothing stands before a comma (write \"\" for an empty value)");
    g_autoptr(GArray) values = read_item(loader, entry, *item, words, error);
    if (!values) return false;
    loader->listed_values += (int)values->len;
    if (loader->listed_values > MOST_LISTED_VALUES)
      return entry_fail(entry, error, "a sweep's lists may hold at most %d values in all", MOST_LISTED_VALUES);
    for (guint i = 0; i < values->len; i++)
      if (!check_value(entry, g_array_index(values, Value, i), words, error)) return false;
    g_array_append_vals(all, values->data, values->len);
  }
  return all->len > 0 || entry_fail(entry, error, "the list has no values");
}

bool values_read(Loader *loader, const Entry *entry, bool words, Axis *axis, GError **error) {
  g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Value));
  if (!check_slips(entry, error) || !gather(loader, entry, words, all, error)) return false;
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  axis->values = g_new(Value, all->len);
  axis->texts = g_new0(char *, all->len + 1);
  for (guint i = 0; i < all->len; i++) {
    g_autofree char *text = spell(g_array_index(all, Value, i));
    if (g_hash_table_contains(seen, text)) continue;
    g_hash_table_add(seen, text);
    axis->values[axis->count] = g_array_index(all, Value, i);
    axis->texts[axis->count++] = g_steal_pointer(&text);
  }
  return true;
}

static int find_text(const Axis *axis, const char *text) {
  for (int i = 0; i < axis->count; i++)
    if ((axis->kind == AXIS_MACRO ? strcmp : g_ascii_strcasecmp)(text, axis->texts[i]) == 0) return i;
  return -1;
}

int values_find(Loader *loader, const Entry *entry, const Axis *axis, GError **error) {
  int index = find_text(axis, entry->value);
  if (index >= 0) return index;
  g_autoptr(Axis) given = g_new0(Axis, 1);
  if (!values_read(loader, entry, true, given, error)) return -1;
  if (given->count > 1) {
    entry_fail(entry, error, "give one value, not %d", given->count);
    return -1;
  }
  index = find_text(axis, given->texts[0]);
  for (int i = 0; index < 0 && i < axis->count; i++)
    if (value_equal(given->values[0], axis->values[i])) index = i;
  if (index >= 0) return index;
  g_autofree char *all = g_strjoinv(", ", axis->texts);
  entry_fail(entry, error, "%s is not among its values at %s: %s", given->texts[0], axis->origin, all);
  return -1;
}
