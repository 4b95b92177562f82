/* Python's operators, on 64-bit integers and on reals that are never NaN. */
#include "expr/tree.h"

#include <math.h>

const char fault_overflow[] = "an integer does not fit in 64 bits";
const char fault_not_number[] = "a number is needed where there is text or a list";
static const char fault_zero[] = "division by zero";
static const char fault_bits[] = "bit operators take integers";

static bool real_result(Evaluation *evaluation, double real, Value *value) {
  *value = value_real(real);
  return !isnan(real) || fail(evaluation, "the result is not a real number");
}

static bool real_power(Evaluation *evaluation, double a, double b, Value *value) {
  if (a == 0 && b < 0 && isfinite(b)) return fail(evaluation, fault_zero);
  const double power = pow(a, b);
  if (isinf(power) && isfinite(a) && isfinite(b)) return fail(evaluation, "a power is too large");
  return real_result(evaluation, power, value);
}

/* The remainder takes the divisor's sign. The quotient comes from it, so that the two agree: 1 // 0.1 is 9. */
static double real_floor_division(NodeKind kind, double a, double b) {
  const double truncated = fmod(a, b);
  const bool adjust = truncated != 0 && (truncated < 0) != (b < 0);
  if (kind == NODE_MODULO) return adjust ? truncated + b : copysign(truncated, b);
  const double quotient = (a - truncated) / b - adjust, below = floor(quotient);
  return quotient == 0 ? copysign(0, a / b) : below + (quotient - below > 0.5);
}

static bool operate_on_reals(Evaluation *evaluation, NodeKind kind, double a, double b, Value *value) {
  switch (kind) {
  case NODE_ADD:
    return real_result(evaluation, a + b, value);
  case NODE_SUBTRACT:
    return real_result(evaluation, a - b, value);
  case NODE_MULTIPLY:
    return real_result(evaluation, a * b, value);
  case NODE_DIVIDE:
  case NODE_FLOOR_DIVIDE:
  case NODE_MODULO:
    if (b == 0) return fail(evaluation, fault_zero);
    return real_result(evaluation, kind == NODE_DIVIDE ? a / b : real_floor_division(kind, a, b), value);
  case NODE_POWER:
    return real_power(evaluation, a, b, value);
  default:
    return fail(evaluation, fault_bits);
  }
}

/* These three return false on overflow. */

static bool whole_power(int64_t base, int64_t exponent, int64_t *power) {
  for (*power = 1; exponent; exponent /= 2) {
    if (exponent % 2 && __builtin_mul_overflow(*power, base, power)) return false;
    if (exponent > 1 && __builtin_mul_overflow(base, base, &base)) return false;
  }
  return true;
}

static bool whole_floor_division(NodeKind kind, int64_t a, int64_t b, int64_t *result) {
  if (b == -1) return !__builtin_mul_overflow(a, kind == NODE_MODULO ? 0 : -1, result);
  const bool adjust = a % b != 0 && (a < 0) != (b < 0);
  *result = kind == NODE_MODULO ? a % b + (adjust ? b : 0) : a / b - adjust;
  return true;
}

static bool whole_shift(NodeKind kind, int64_t a, int64_t places, int64_t *result) {
  if (kind == NODE_SHIFT_LEFT)
    return !__builtin_mul_overflow(a, (uint64_t)1 << MIN(places, 63), result) && (places < 64 || !a);
  *result = a >> MIN(places, 63);
  return true;
}

static bool operate_on_wholes(Evaluation *evaluation, NodeKind kind, int64_t a, int64_t b, Value *value) {
  int64_t result = 0;
  bool fits = true;
  switch (kind) {
  case NODE_ADD:
    fits = !__builtin_add_overflow(a, b, &result);
    break;
  case NODE_SUBTRACT:
    fits = !__builtin_sub_overflow(a, b, &result);
    break;
  case NODE_MULTIPLY:
    fits = !__builtin_mul_overflow(a, b, &result);
    break;
  case NODE_DIVIDE:
    /* Doubles hold integers only up to 2^53. */
    if (b != 0 && (fabs((double)a) >= 0x1p53 || fabs((double)b) >= 0x1p53))
      return real_result(evaluation, (double)((long double)a / (long double)b), value);
    return operate_on_reals(evaluation, kind, (double)a, (double)b, value);
  case NODE_FLOOR_DIVIDE:
  case NODE_MODULO:
    if (b == 0) return fail(evaluation, fault_zero);
    fits = whole_floor_division(kind, a, b, &result);
    break;
  case NODE_POWER:
    if (b < 0) return real_power(evaluation, (double)a, (double)b, value);
    fits = whole_power(a, b, &result);
    break;
  case NODE_SHIFT_LEFT:
  case NODE_SHIFT_RIGHT:
    if (b < 0) return fail(evaluation, "a shift is by a negative count");
    fits = whole_shift(kind, a, b, &result);
    break;
  default:
    result = kind == NODE_BIT_AND ? a & b : kind == NODE_BIT_OR ? a | b : a ^ b;
  }
  *value = value_int(result);
  return fits || fail(evaluation, fault_overflow);
}

/* Sets `order` below, at or above 0. Unless the two are to be `ranked`, unlike kinds simply differ. */
static bool compare(Evaluation *evaluation, Value a, Value b, bool ranked, int *order) {
  *order = 0;
  if (value_is_number(a) && value_is_number(b)) {
    *order = value_order(a, b);
  } else if (a.kind != b.kind) {
    *order = 1;
    return !ranked || fail(evaluation, "numbers, text and lists have no order among each other");
  } else if (a.kind == VALUE_TEXT) {
    *order = ranked ? strcmp(a.text, b.text) : a.text != b.text;
  } else {
    for (int64_t i = 0; !*order && i < MIN(a.list->count, b.list->count); i++)
      if (!evaluation_spend(evaluation, 1) ||
          !compare(evaluation, list_item(a.list, i), list_item(b.list, i), ranked, order))
        return false;
    if (!*order) *order = (a.list->count > b.list->count) - (a.list->count < b.list->count);
  }
  return true;
}

static bool operate_comparison(Evaluation *evaluation, NodeKind kind, Value a, Value b, Value *value) {
  static const bool outcomes[][3] = {
      [NODE_EQUAL] = {0, 1, 0},   [NODE_UNEQUAL] = {1, 0, 1}, [NODE_LESS] = {1, 0, 0},
      [NODE_AT_MOST] = {1, 1, 0}, [NODE_GREATER] = {0, 0, 1}, [NODE_AT_LEAST] = {0, 1, 1},
  };
  int order = 0;
  if (!compare(evaluation, a, b, kind >= NODE_LESS, &order)) return false;
  *value = value_bool(outcomes[kind][1 + (order > 0) - (order < 0)]);
  return true;
}

static bool range_contains(const List *range, int64_t integer) {
  if (range->step > 0 ? integer < range->start : integer > range->start) return false;
  const uint64_t sign = range->step > 0 ? 1 : -1;
  const uint64_t distance = ((uint64_t)integer - range->start) * sign, step = range->step * sign;
  return distance % step == 0 && distance / step < (uint64_t)range->count;
}

static bool operate_membership(Evaluation *evaluation, NodeKind kind, Value item, Value holder, Value *value) {
  bool found = false;
  if (item.kind == VALUE_TEXT && holder.kind == VALUE_TEXT) {
    if (!evaluation_spend(evaluation, (int64_t)strlen(holder.text))) return false;
    found = strstr(holder.text, item.text) != NULL;
  } else if (holder.kind != VALUE_LIST) {
    return fail(evaluation, fault_not_list);
  } else if (!holder.list->items && value_is_whole(item)) {
    found = range_contains(holder.list, item.integer);
  } else {
    for (int64_t i = 0; !found && i < holder.list->count; i++) {
      int order = 0;
      if (!evaluation_spend(evaluation, 1) || !compare(evaluation, item, list_item(holder.list, i), false, &order))
        return false;
      found = order == 0;
    }
  }
  *value = value_bool(found == (kind == NODE_IN));
  return true;
}

static bool operate_index(Evaluation *evaluation, Value list, Value index, Value *value) {
  if (list.kind != VALUE_LIST) return fail(evaluation, fault_not_list);
  if (!value_is_whole(index)) return fail(evaluation, "an index must be an integer");
  const int64_t at = index.integer < 0 ? index.integer + list.list->count : index.integer;
  if (at < 0 || at >= list.list->count) return fail(evaluation, "an index is outside its list");
  *value = list_item(list.list, at);
  return true;
}

/* `first` so many times, then `last`. */
static bool join_lists(Evaluation *evaluation, const List *first, int64_t times, const List *last, Value *value) {
  const int64_t too_many = MOST_ITEMS + 1, repeated = MIN(first->count, too_many) * CLAMP(times, 0, too_many);
  List *list = evaluation_list(evaluation, repeated + MIN(last->count, too_many), value);
  for (int64_t i = 0; list && i < list->count; i++)
    list->items[i] = i < repeated ? list_item(first, i % first->count) : list_item(last, i - repeated);
  return list != NULL;
}

static bool join_texts(Evaluation *evaluation, const char *a, const char *b, Value *value) {
  g_autofree char *joined = g_strconcat(a, b, NULL);
  const size_t length = strlen(joined);
  if (length > MOST_CHARACTERS) return fail(evaluation, "text is longer than " G_STRINGIFY(MOST_CHARACTERS) " bytes");
  *value = value_text(joined);
  return evaluation_spend(evaluation, (int64_t)length);
}

static bool operate_on_sequences(Evaluation *evaluation, NodeKind kind, Value a, Value b, Value *value) {
  static const List empty = {0};
  if (kind == NODE_ADD && a.kind == b.kind)
    return a.kind == VALUE_LIST ? join_lists(evaluation, a.list, 1, b.list, value)
                                : join_texts(evaluation, a.text, b.text, value);
  const Value list = a.kind == VALUE_LIST ? a : b, times = a.kind == VALUE_LIST ? b : a;
  if (kind == NODE_MULTIPLY && list.kind == VALUE_LIST && value_is_whole(times))
    return join_lists(evaluation, list.list, times.integer, &empty, value);
  return fail(evaluation, fault_not_number);
}

bool operate(Evaluation *evaluation, NodeKind kind, Value a, Value b, Value *value) {
  if (kind == NODE_INDEX) return operate_index(evaluation, a, b, value);
  if (kind <= NODE_AT_LEAST) return operate_comparison(evaluation, kind, a, b, value);
  if (kind <= NODE_NOT_IN) return operate_membership(evaluation, kind, a, b, value);
  if (value_is_whole(a) && value_is_whole(b)) {
    if (!operate_on_wholes(evaluation, kind, a.integer, b.integer, value)) return false;
    if (kind <= NODE_BIT_AND && a.kind == b.kind) value->kind = a.kind;
    return true;
  }
  if (value_is_number(a) && value_is_number(b))
    return operate_on_reals(evaluation, kind, value_as_double(a), value_as_double(b), value);
  return operate_on_sequences(evaluation, kind, a, b, value);
}

bool operate_unary(Evaluation *evaluation, NodeKind kind, Value a, Value *value) {
  if (kind == NODE_NOT) {
    *value = value_bool(!value_is_true(a));
    return true;
  }
  if (!value_is_number(a)) return fail(evaluation, fault_not_number);
  return operate(evaluation, kind == NODE_INVERT ? NODE_BIT_XOR : NODE_MULTIPLY, a,
                 value_int(kind == NODE_PLUS ? 1 : -1), value);
}
