#include "expr/tree.h"

#include <math.h>

/* g_intern_string would do, but its memory grows with the square of the number of texts. */
Value value_text(const char *text) {
  enum { CHUNK_BYTES = 4096 };
  static GMutex lock;
  static GStringChunk *texts;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  if (!texts) texts = g_string_chunk_new(CHUNK_BYTES);
  return (Value){.kind = VALUE_TEXT, .text = g_string_chunk_insert_const(texts, text)};
}

bool value_is_number(Value value) {
  return value_is_whole(value) || value.kind == VALUE_REAL;
}

double value_as_double(Value value) {
  return value.kind == VALUE_REAL ? value.real : value_is_whole(value) ? (double)value.integer : NAN;
}

bool value_is_true(Value value) {
  if (value_is_whole(value)) return value.integer != 0;
  if (value.kind == VALUE_REAL) return value.real != 0;
  if (value.kind == VALUE_TEXT) return *value.text != '\0';
  return value.kind == VALUE_LIST && value.list->count > 0;
}

/* A long double holds every int64_t, so 2**53 + 1 differs from 2.0**53, as in Python. */
static long double exactly(Value number) {
  return number.kind == VALUE_REAL ? (long double)number.real : (long double)number.integer;
}

int value_order(Value a, Value b) {
  if (value_is_whole(a) && value_is_whole(b)) return (a.integer > b.integer) - (a.integer < b.integer);
  return (exactly(a) > exactly(b)) - (exactly(a) < exactly(b));
}

bool value_equal(Value a, Value b) {
  if (value_is_number(a) && value_is_number(b)) return value_order(a, b) == 0;
  return a.kind == VALUE_TEXT && b.kind == VALUE_TEXT && a.text == b.text;
}

/* The fewest digits that read back as the same number. */
static char *spell_real(double real) {
  if (isinf(real)) return g_strdup(real > 0 ? "1e999" : "-1e999");
  static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
    if (g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, formats[i], real), NULL) == real) break;
  return g_strconcat(digits, strpbrk(digits, ".en") ? "" : ".0", NULL);
}

char *value_spell(Value value) {
  if (value.kind == VALUE_REAL) return spell_real(value.real);
  if (value_is_whole(value)) return g_strdup_printf("%" G_GINT64_FORMAT, value.integer);
  return g_strdup(value.kind == VALUE_TEXT ? value.text : "");
}
