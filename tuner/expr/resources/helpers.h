static inline long long PREFIX_mod(long long a, long long b) {
  if (b == 0 || b == -1) return 0;
  return a % b != 0 && (a < 0) != (b < 0) ? a % b + b : a % b;
}

static inline long long PREFIX_floor_div(long long a, long long b) {
  if (b == 0 || b == -1) return b == 0 || a < -9223372036854775807LL ? 0 : -a;
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static inline long long PREFIX_ceil_div(long long a, long long b) {
  if (b == 0 || b == -1) return b == 0 || a < -9223372036854775807LL ? 0 : -a;
  return a / b + (a % b != 0 && (a < 0) == (b < 0));
}

static inline double PREFIX_divide(double a, double b) {
  return b == 0 ? 0 : a / b;
}

static inline long long PREFIX_power(long long base, long long exponent) {
  unsigned long long power = 1, square = (unsigned long long)base;
  for (; exponent > 0; exponent /= 2, square *= square)
    if (exponent % 2) power *= square;
  return (long long)power;
}

static inline double PREFIX_exp2(long long exponent) {
  double power = 1;
  for (; exponent > 0 && power * 2 > power; exponent--) power *= 2;
  for (; exponent < 0 && power > 0; exponent++) power /= 2;
  return power;
}

static inline long long PREFIX_shift_left(long long a, long long places) {
  return places < 0 || places > 63 ? 0 : (long long)((unsigned long long)a << places);
}

static inline long long PREFIX_shift_right(long long a, long long places) {
  return places < 0 ? 0 : a >> (places < 63 ? places : 63);
}

static inline long long PREFIX_floor_log2(long long a) {
  long long bits = 0;
  for (; a > 1; a /= 2) bits++;
  return bits;
}

static inline long long PREFIX_ceil_log2(long long a) {
  return a > 1 ? PREFIX_floor_log2(a - 1) + 1 : 0;
}

static inline long long PREFIX_trunc(double a) {
  return a >= -9223372036854775808.0 && a < 9223372036854775808.0 ? (long long)a : 0;
}

static inline long long PREFIX_floor(double a) {
  return PREFIX_trunc(a) - (a < (double)PREFIX_trunc(a));
}

static inline long long PREFIX_ceil(double a) {
  return PREFIX_trunc(a) + (a > (double)PREFIX_trunc(a));
}

static inline long long PREFIX_round(double a) {
  const long long below = PREFIX_floor(a);
  const double rest = a - (double)below;
  return below + (rest > 0.5 || (rest == 0.5 && below % 2 != 0));
}

static inline long long PREFIX_abs(long long a) {
  return a < 0 ? -a : a;
}

static inline long long PREFIX_min(long long a, long long b) {
  return b < a ? b : a;
}

static inline long long PREFIX_max(long long a, long long b) {
  return b > a ? b : a;
}

static inline double PREFIX_real_abs(double a) {
  return a < 0 ? -a : a;
}

static inline double PREFIX_real_min(double a, double b) {
  return b < a ? b : a;
}

static inline double PREFIX_real_max(double a, double b) {
  return b > a ? b : a;
}

static inline double PREFIX_fmod(double a, double b) {
  const double unit = PREFIX_real_abs(b);
  double rest = PREFIX_real_abs(a), part = unit;
  if (unit == 0 || rest / 2 == rest) return 0;
  while (part <= rest / 2) part *= 2;
  for (; rest >= unit; part /= 2)
    if (rest >= part) rest -= part;
  return a < 0 ? -rest : rest;
}

static inline double PREFIX_real_mod(double a, double b) {
  const double rest = PREFIX_fmod(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static inline double PREFIX_real_floor_div(double a, double b) {
  const double rest = PREFIX_fmod(a, b);
  const double quotient = PREFIX_divide(a - rest, b) - (rest != 0 && (rest < 0) != (b < 0));
  const double below = (double)PREFIX_floor(quotient);
  return PREFIX_real_abs(quotient) < 1e18 ? below + (quotient - below > 0.5) : quotient;
}

static inline long long PREFIX_gcd(long long a, long long b) {
  return b == 0 ? PREFIX_abs(a) : PREFIX_gcd(b, PREFIX_mod(a, b));
}

static inline int PREFIX_same_text(const char *a, const char *b) {
  for (; *a && *a == *b; a++) b++;
  return *a == *b;
}
