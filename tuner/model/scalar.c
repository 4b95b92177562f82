#include "model/scalar.h"

#include <glib.h>
#include <string.h>

enum { MOST_LANES = 4, MOST_ALIGNMENT = 16 };

static const struct {
  int size;
  double tolerance;         /* some tens to thousands of rounding errors */
  const char *stems[4];     /* a lane count may follow these */
  const char *spellings[9]; /* the first is scalar_name's */
} scalars[] = {
    [SCALAR_BOOL] = {1, 0, {0}, {"bool"}},
    [SCALAR_INT8] = {1, 0, {"char"}, {"signed char", "char", "int8_t"}},
    [SCALAR_UINT8] = {1, 0, {"uchar"}, {"unsigned char", "uchar", "uint8_t"}},
    [SCALAR_INT16] = {2, 0, {"short"}, {"short", "short int", "int16_t"}},
    [SCALAR_UINT16] = {2, 0, {"ushort"}, {"unsigned short", "unsigned short int", "ushort", "uint16_t"}},
    [SCALAR_INT32] = {4, 0, {"int"}, {"int", "signed int", "int32_t"}},
    [SCALAR_UINT32] = {4, 0, {"uint"}, {"unsigned int", "unsigned", "uint", "uint32_t"}},
    [SCALAR_INT64] = {8,
                      0,
                      {"long", "longlong"},
                      {"long long", "long", "long int", "long long int", "int64_t", "ptrdiff_t"}},
    [SCALAR_UINT64] = {8,
                       0,
                       {"ulong", "ulonglong"},
                       {"unsigned long long", "unsigned long", "unsigned long int", "unsigned long long int", "ulong",
                        "uint64_t", "size_t"}},
    [SCALAR_BFLOAT16] = {2,
                         2e-2,
                         {"__nv_bfloat16", "nv_bfloat16", "bfloat16"},
                         {"__nv_bfloat16", "nv_bfloat16", "bfloat16"}},
    [SCALAR_HALF] = {2, 4e-3, {"__half", "half"}, {"__half", "half"}},
    [SCALAR_FLOAT] = {4, 1e-5, {"float"}, {"float"}},
    [SCALAR_DOUBLE] = {8, 1e-12, {"double"}, {"double"}},
};

int scalar_size(Scalar scalar) {
  return scalars[scalar].size;
}

double scalar_epsilon(Scalar scalar) {
  static const double epsilons[] = {
      [SCALAR_BFLOAT16] = 0x1p-7, [SCALAR_HALF] = 0x1p-10, [SCALAR_FLOAT] = 0x1p-23, [SCALAR_DOUBLE] = 0x1p-52};
  return epsilons[scalar];
}

bool scalar_is_real(Scalar scalar) {
  return scalar >= SCALAR_BFLOAT16;
}

const char *scalar_name(Scalar scalar) {
  return scalars[scalar].spellings[0];
}

double scalar_tolerance(Scalar scalar) {
  return scalars[scalar].tolerance;
}

static void add_spelling(GHashTable *table, char *name, Scalar scalar, int lanes) {
  const int size = scalar_size(scalar);
  const Element element = {scalar, lanes, lanes == 3 ? size : MIN(size * lanes, MOST_ALIGNMENT)};
  g_hash_table_insert(table, name, g_memdup2(&element, sizeof element));
}

static GHashTable *spelling_table(void) {
  static GHashTable *table;
  if (table) return table;
  table = g_hash_table_new(g_str_hash, g_str_equal);
  for (Scalar scalar = 0; scalar < G_N_ELEMENTS(scalars); scalar++) {
    for (const char *const *name = scalars[scalar].spellings; *name; name++)
      add_spelling(table, g_strdup(*name), scalar, 1);
    const bool only_pairs = scalar == SCALAR_HALF || scalar == SCALAR_BFLOAT16;
    for (const char *const *stem = scalars[scalar].stems; *stem; stem++)
      for (int lanes = only_pairs ? 2 : 1; lanes <= (only_pairs ? 2 : MOST_LANES); lanes++)
        add_spelling(table, g_strdup_printf("%s%d", *stem, lanes), scalar, lanes);
  }
  return table;
}

bool element_parse(const char *name, Element *element) {
  const Element *found =
      g_hash_table_lookup(spelling_table(), g_str_has_prefix(name, "std::") ? name + strlen("std::") : name);
  if (found) *element = *found;
  return found;
}

char **element_spellings(void) {
  g_autofree char **names = (char **)g_hash_table_get_keys_as_array(spelling_table(), NULL);
  return g_strdupv(names);
}
