/* The values of expressions. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { VALUE_UNBOUND, VALUE_BOOL, VALUE_INT, VALUE_REAL, VALUE_TEXT } ValueKind;

/* Copied freely: it owns nothing. */
typedef struct Value {
  ValueKind kind;
  union {
    int64_t integer; /* VALUE_INT and VALUE_BOOL */
    double real;
    const char *text;        /* from value_text: equal texts share one copy, which is never freed */
    const struct List *list; /* only inside expr/ */
  };
} Value;

static inline Value value_int(int64_t integer) {
  return (Value){.kind = VALUE_INT, .integer = integer};
}

static inline Value value_bool(bool truth) {
  return (Value){.kind = VALUE_BOOL, .integer = truth};
}

static inline Value value_real(double real) {
  return (Value){.kind = VALUE_REAL, .real = real};
}

Value value_text(const char *text);

bool value_is_number(Value value);
double value_as_double(Value value);
bool value_is_true(Value value);
/* As Python's ==. */
bool value_equal(Value a, Value b);
/* Of two numbers: -1, 0 or 1. */
int value_order(Value a, Value b);
/* As it is written into source: 128, 0.5, 2.0, float; a truth value is 1 or 0. A number's text is valid JSON. */
char *value_spell(Value value);
