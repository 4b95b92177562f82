#include "variant/pack.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "model/error.h"

enum { HALF_FRACTION_BITS = 10, BFLOAT16_FRACTION_BITS = 7, NARROW_BITS = 16 };

/* Rounds to the nearest 16-bit number, ties to even. False when a finite value is too large. */
static bool round_narrow(double value, int fraction_bits, uint64_t *bits) {
  const int exponent_bits = NARROW_BITS - 1 - fraction_bits, bias = (1 << (exponent_bits - 1)) - 1;
  const unsigned infinity = ((1U << exponent_bits) - 1) << fraction_bits;
  unsigned magnitude = infinity | (isnan(value) ? 1U << (fraction_bits - 1) : 0);
  if (isfinite(value)) {
    const int exponent = value == 0 ? 1 - bias : MAX(ilogb(value), 1 - bias);
    const unsigned significand = (unsigned)nearbyint(ldexp(fabs(value), fraction_bits - exponent));
    magnitude = ((unsigned)(exponent + bias - 1) << fraction_bits) + significand; /* its leading 1 carries over */
  }
  *bits = magnitude | (signbit(value) ? 1U << (NARROW_BITS - 1) : 0);
  return magnitude < infinity || !isfinite(value);
}

static bool round_real(Scalar scalar, double value, uint64_t *bits) {
  if (scalar == SCALAR_HALF) return round_narrow(value, HALF_FRACTION_BITS, bits);
  if (scalar == SCALAR_BFLOAT16) return round_narrow(value, BFLOAT16_FRACTION_BITS, bits);
  const float single = (float)value;
  memcpy(bits, scalar == SCALAR_FLOAT ? (const void *)&single : &value, scalar_size(scalar));
  return scalar == SCALAR_DOUBLE || isfinite(single) || !isfinite(value);
}

static bool integer_fits(Scalar scalar, int64_t value) {
  const bool is_signed =
      scalar == SCALAR_INT8 || scalar == SCALAR_INT16 || scalar == SCALAR_INT32 || scalar == SCALAR_INT64;
  const int bits = scalar == SCALAR_BOOL ? 1 : scalar_size(scalar) * CHAR_BIT - is_signed;
  if (value < 0 && !is_signed) return false;
  return !((value < 0 ? ~value : value) >> MIN(bits, 63));
}

bool scalar_holds(Scalar scalar, double value) {
  uint64_t bits = 0;
  if (scalar_is_real(scalar)) return round_real(scalar, value, &bits);
  if (fabs(value) < 0x1p63) return integer_fits(scalar, (int64_t)value);
  /* A bound this large was rounded, perhaps up to the first number that does not fit. */
  return scalar == SCALAR_UINT64 ? value > 0 && value <= 0x1p64 : scalar == SCALAR_INT64 && fabs(value) == 0x1p63;
}

bool scalar_pack(Scalar scalar, const Expr *expr, const Value *environment, guint8 *bytes, GError **error) {
  double real = 0;
  int64_t integer = 0;
  const bool is_real = scalar_is_real(scalar);
  if (is_real ? !expr_evaluate_real(expr, environment, &real, error)
              : !expr_evaluate_int(expr, environment, &integer, error))
    return false;
  uint64_t bits = (uint64_t)integer;
  if (is_real ? !round_real(scalar, real, &bits) : !integer_fits(scalar, integer)) {
    g_autofree char *text = value_spell(is_real ? value_real(real) : value_int(integer));
    return error_set(error, ERROR_INPUT, "%s: %s does not fit in the type %s", expr_origin(expr), text,
                     scalar_name(scalar));
  }
  memcpy(bytes, &bits, scalar_size(scalar)); /* CUDA's hosts are little-endian */
  return true;
}
