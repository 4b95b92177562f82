/* The functions that expressions may call. */
#include "expr/tree.h"

#include <math.h>

static const char fault_not_whole[] = "a function that takes integers was given something else";

static bool all_are(const List *list, bool (*test)(Value)) {
  for (int64_t i = 0; i < list->count; i++)
    if (!test(list->items[i])) return false;
  return true;
}

/* The first argument, if it is a list that there is time to go through. */
static const List *first_list(Evaluation *evaluation, const List *arguments) {
  const Value first = arguments->items[0];
  const bool usable =
      first.kind == VALUE_LIST ? evaluation_spend(evaluation, first.list->count) : fail(evaluation, fault_not_list);
  return usable ? first.list : NULL;
}

static bool apply_real(Evaluation *evaluation, const Function *function, const List *arguments, Value *value) {
  if (!value_is_number(arguments->items[0])) return fail(evaluation, fault_not_number);
  const double argument = value_as_double(arguments->items[0]), result = function->real(argument);
  *value = value_real(result);
  if (isnan(result) || (isinf(result) && isfinite(argument)))
    return fail(evaluation, "a function's argument is outside its domain, or its result is too large");
  return true;
}

static bool apply_log(Evaluation *evaluation, const Function *function, const List *arguments, Value *value) {
  if (!apply_real(evaluation, function, arguments, value)) return false;
  Value base;
  return arguments->count == 1 ||
         (apply_real(evaluation, function, &(List){.count = 1, .items = arguments->items + 1}, &base) &&
          operate(evaluation, NODE_DIVIDE, *value, base, value));
}

static bool apply_to_whole(Evaluation *evaluation, const Function *function, const List *arguments, Value *value) {
  const Value argument = arguments->items[0];
  if (!value_is_number(argument)) return fail(evaluation, fault_not_number);
  const double whole = argument.kind == VALUE_REAL ? function->real(argument.real) : 0;
  if (!(whole >= -0x1p63 && whole < 0x1p63)) return fail(evaluation, fault_overflow);
  *value = value_int(argument.kind == VALUE_REAL ? (int64_t)whole : argument.integer);
  return true;
}

static bool apply_round(Evaluation *evaluation, const Function *function, const List *arguments, Value *value) {
  enum { MOST_PLACES = 99, MOST_DIGITS = 310 + MOST_PLACES + 3 };
  const Value places = arguments->items[arguments->count - 1];
  if (arguments->count == 2 && (!value_is_whole(places) || places.integer < 0 || places.integer > MOST_PLACES))
    return fail(evaluation, "round() takes 0 to 99 places");
  if (arguments->count == 1 || arguments->items[0].kind != VALUE_REAL)
    return apply_to_whole(evaluation, function, arguments, value);
  char format[sizeof "%.99f"], digits[MOST_DIGITS];
  g_snprintf(format, sizeof format, "%%.%df", (int)places.integer);
  *value = value_real(g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, format, arguments->items[0].real), NULL));
  return evaluation_spend(evaluation, (int64_t)strlen(digits));
}

static bool apply_abs(Evaluation *evaluation, const Function *function, const List *arguments, Value *value) {
  const Value argument = arguments->items[0];
  if (!value_is_whole(argument)) return apply_real(evaluation, function, arguments, value);
  return operate_unary(evaluation, argument.integer < 0 ? NODE_NEGATE : NODE_PLUS, argument, value);
}

static bool apply_extreme(Evaluation *evaluation, const Function *function, const List *arguments, Value *value) {
  const List *list = arguments->count > 1 ? arguments : first_list(evaluation, arguments);
  if (!list) return false;
  if (list->count == 0) return fail(evaluation, "an empty list has no least or greatest item");
  *value = list_item(list, 0);
  for (int64_t i = 1; i < list->count; i++) {
    Value better;
    if (!operate(evaluation, function->kind, list_item(list, i), *value, &better)) return false;
    if (better.integer) *value = list_item(list, i);
  }
  return true;
}

static bool apply_total(Evaluation *evaluation, const Function *function, const List *arguments, Value *value) {
  const List *list = first_list(evaluation, arguments);
  *value = arguments->count == 2 ? arguments->items[1] : value_int(function->kind == NODE_MULTIPLY);
  for (int64_t i = 0; list && i < list->count; i++)
    if (!operate(evaluation, function->kind, *value, list_item(list, i), value)) return false;
  return list != NULL;
}

static bool apply_quantifier(Evaluation *evaluation, const Function *function, const List *arguments, Value *value) {
  const List *list = first_list(evaluation, arguments);
  const bool decisive = function->kind == NODE_OR;
  *value = value_bool(!decisive);
  for (int64_t i = 0; list && i < list->count; i++)
    if (value_is_true(list_item(list, i)) == decisive) *value = value_bool(decisive);
  return list != NULL;
}

static uint64_t magnitude(int64_t integer) {
  return integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
}

static uint64_t common_divisor(uint64_t a, uint64_t b) {
  return b ? common_divisor(b, a % b) : a;
}

static bool apply_common(Evaluation *evaluation, const Function *function, const List *arguments, Value *value) {
  if (!all_are(arguments, value_is_whole)) return fail(evaluation, fault_not_whole);
  const bool multiple = function->kind == NODE_MULTIPLY;
  uint64_t common = multiple;
  for (int64_t i = 0; i < arguments->count; i++) {
    const uint64_t next = magnitude(arguments->items[i].integer), divisor = common_divisor(common, next);
    if (!multiple)
      common = divisor;
    else if (divisor && __builtin_mul_overflow(common / divisor, next, &common))
      return fail(evaluation, fault_overflow);
  }
  *value = value_int((int64_t)common);
  return common <= INT64_MAX || fail(evaluation, fault_overflow);
}

static bool apply_range(Evaluation *evaluation, G_GNUC_UNUSED const Function *function, const List *arguments,
                        Value *value) {
  if (!all_are(arguments, value_is_whole)) return fail(evaluation, "range() takes integers: divide with //");
  const Value *items = arguments->items;
  const int64_t start = arguments->count > 1 ? items[0].integer : 0, stop = items[arguments->count > 1].integer;
  const int64_t step = arguments->count > 2 ? items[2].integer : 1;
  if (step == 0) return fail(evaluation, "range() has a step of 0");
  const int64_t low = step > 0 ? start : stop, high = step > 0 ? stop : start;
  const uint64_t count = low < high ? ((uint64_t)high - low - 1) / magnitude(step) + 1 : 0;
  if (count > INT64_MAX) return fail(evaluation, fault_overflow);
  List *range = evaluation_list(evaluation, 0, value);
  if (range) *range = (List){.count = (int64_t)count, .start = start, .step = step};
  return range != NULL;
}

static bool apply_list(Evaluation *evaluation, G_GNUC_UNUSED const Function *function, const List *arguments,
                       Value *value) {
  *value = arguments->items[0];
  return value->kind == VALUE_LIST || fail(evaluation, fault_not_list);
}

static bool apply_len(Evaluation *evaluation, const Function *function, const List *arguments, Value *value) {
  const Value argument = arguments->items[0];
  if (argument.kind != VALUE_TEXT && !apply_list(evaluation, function, arguments, value)) return false;
  *value = value_int(argument.kind == VALUE_TEXT ? g_utf8_strlen(argument.text, -1) : argument.list->count);
  return argument.kind != VALUE_TEXT || evaluation_spend(evaluation, value->integer);
}

static bool apply_bool(G_GNUC_UNUSED Evaluation *evaluation, G_GNUC_UNUSED const Function *function,
                       const List *arguments, Value *value) {
  *value = value_bool(value_is_true(arguments->items[0]));
  return true;
}

static bool apply_str(Evaluation *evaluation, G_GNUC_UNUSED const Function *function, const List *arguments,
                      Value *value) {
  enum { STEPS_TO_INTERN = 100 }; /* the text is kept for good */
  if (arguments->items[0].kind == VALUE_LIST) return fail(evaluation, "str() takes one value, not a list");
  g_autofree char *text = value_spell(arguments->items[0]);
  *value = value_text(text);
  return evaluation_spend(evaluation, STEPS_TO_INTERN + (int64_t)strlen(text));
}

static double unchanged(double real) {
  return real;
}

#define REAL_FUNCTION(name)                                                                                            \
  { #name, 1, 1, apply_real, .real = (name) }

const Function functions[] = {
    {"ceil", 1, 1, apply_to_whole, .real = ceil, .rising = true},
    {"floor", 1, 1, apply_to_whole, .real = floor, .rising = true},
    {"int", 1, 1, apply_to_whole, .real = trunc, .rising = true},
    {"trunc", 1, 1, apply_to_whole, .real = trunc, .rising = true},
    {"round", 1, 2, apply_round, .real = nearbyint},
    {"float", 1, 1, apply_real, .real = unchanged, .rising = true},
    {"bool", 1, 1, .apply = apply_bool},
    {"str", 1, 1, .apply = apply_str},
    {"abs", 1, 1, apply_abs, .real = fabs},
    {"min", 1, MOST_NODES, apply_extreme, .kind = NODE_LESS, .rising = true},
    {"max", 1, MOST_NODES, apply_extreme, .kind = NODE_GREATER, .rising = true},
    {"sum", 1, 2, apply_total, .kind = NODE_ADD},
    {"prod", 1, 1, apply_total, .kind = NODE_MULTIPLY},
    {"any", 1, 1, apply_quantifier, .kind = NODE_OR},
    {"all", 1, 1, apply_quantifier, .kind = NODE_AND},
    {"gcd", 1, MOST_NODES, apply_common, .kind = NODE_MODULO},
    {"lcm", 1, MOST_NODES, apply_common, .kind = NODE_MULTIPLY},
    {"pow", 2, 2, .kind = NODE_POWER},
    {"range", 1, 3, .apply = apply_range},
    {"arange", 1, 3, .apply = apply_range},
    {"list", 1, 1, .apply = apply_list},
    {"tuple", 1, 1, .apply = apply_list},
    {"len", 1, 1, .apply = apply_len},
    {"log", 1, 2, apply_log, .real = log},
    REAL_FUNCTION(log2),
    REAL_FUNCTION(log10),
    REAL_FUNCTION(exp),
    REAL_FUNCTION(sqrt),
    REAL_FUNCTION(fabs),
    REAL_FUNCTION(sin),
    REAL_FUNCTION(cos),
    REAL_FUNCTION(tan),
    REAL_FUNCTION(asin),
    REAL_FUNCTION(acos),
    REAL_FUNCTION(atan),
    REAL_FUNCTION(sinh),
    REAL_FUNCTION(cosh),
    REAL_FUNCTION(tanh),
    REAL_FUNCTION(erf),
    {0},
};
