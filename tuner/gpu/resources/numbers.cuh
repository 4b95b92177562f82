// Reading, writing and drawing numbers of any scalar type, in any layout.
#pragma once

#include "gpu/resources/helpers.h"

#ifdef __CUDACC__
__device__ static inline float half_to_float(unsigned short bits) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}

__device__ static inline unsigned short float_to_half(float value) {
  unsigned short bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
}
#endif

__device__ static inline int is_real(Scalar scalar) { return scalar >= SCALAR_BFLOAT16; }

__device__ static inline int size_of(Scalar scalar) {
  if (scalar == SCALAR_FLOAT || scalar == SCALAR_INT32 || scalar == SCALAR_UINT32) return 4;
  if (scalar == SCALAR_DOUBLE || scalar == SCALAR_INT64 || scalar == SCALAR_UINT64) return 8;
  return scalar <= SCALAR_UINT8 ? 1 : 2;
}

// The low bits of `bits` that a scalar holds.
__device__ static inline Word narrow(Scalar scalar, Word bits) { return bits & (~0ULL >> (64 - 8 * size_of(scalar))); }

typedef struct {
  Word row, column;
} Place;

// The element at the view's m-th place in memory.
__device__ static inline Place place_at(const View *view, Word m) {
  Place place = {0, m};
  if (view->rows > 1) {
    const Word run = view->column_major ? view->rows : view->columns;
    const Word outer = m / run;
    place.row = view->column_major ? m - outer * run : outer;
    place.column = view->column_major ? outer : m - outer * run;
  }
  return place;
}

__device__ static inline Word address_of(const View *view, Place place) {
  const Word m = view->column_major ? place.column * view->rows + place.row : place.row * view->columns + place.column;
  if (!view->tile) return view->address + m * view->stride;
  const Word tiles = m / view->tile;
  return view->address + tiles * view->tile_stride + (m - tiles * view->tile) * view->stride;
}

__device__ static inline Word load(const View *view, Word element, int lane) {
  const Word at = element + lane * view->lane_stride;
  const int size = size_of(view->scalar);
  if (size == 4) return *(const unsigned *)at;
  if (size == 8) return *(const Word *)at;
  return size == 2 ? *(const unsigned short *)at : *(const unsigned char *)at;
}

__device__ static inline void store(const View *view, Word element, int lane, Word bits) {
  const Word at = element + lane * view->lane_stride;
  const int size = size_of(view->scalar);
  if (size == 4) *(unsigned *)at = (unsigned)bits;
  else if (size == 8) *(Word *)at = bits;
  else if (size == 2) *(unsigned short *)at = (unsigned short)bits;
  else *(unsigned char *)at = (unsigned char)bits;
}

// An integer's bits, with its sign carried into all 64.
__device__ static inline Word widen(Scalar scalar, Word bits) {
  if (scalar == SCALAR_INT8) return (Word)(signed char)bits;
  if (scalar == SCALAR_INT16) return (Word)(short)bits;
  return scalar == SCALAR_INT32 ? (Word)(int)bits : bits;
}

__device__ static inline double decode(Scalar scalar, Word bits) {
  if (scalar == SCALAR_FLOAT) return __uint_as_float((unsigned)bits);
  if (scalar == SCALAR_DOUBLE) return __longlong_as_double((long long)bits);
  if (scalar == SCALAR_HALF) return half_to_float((unsigned short)bits);
  if (scalar == SCALAR_BFLOAT16) return __uint_as_float((unsigned)bits << 16);
  return scalar == SCALAR_UINT64 ? (double)bits : (double)(long long)widen(scalar, bits);
}

// Integers are rounded down.
__device__ static inline Word encode(Scalar scalar, double value) {
  if (scalar == SCALAR_FLOAT) return __float_as_uint((float)value);
  if (scalar == SCALAR_DOUBLE) return (Word)__double_as_longlong(value);
  if (scalar == SCALAR_HALF) return float_to_half((float)value);
  if (scalar == SCALAR_BFLOAT16) {
    const Word bits = __float_as_uint((float)value);
    return isnan(value) ? 0x7FFF : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16; // to nearest, ties to even
  }
  if (scalar == SCALAR_BOOL) return floor(value) != 0;
  return narrow(scalar, value < 0 ? (Word)(long long)floor(value) : (Word)value);
}

// Integers keep all their 64 bits, which a double would not.
__device__ static inline Word convert(Scalar to, Scalar from, Word bits) {
  if (to == from) return bits;
  if (is_real(to) || is_real(from) || to == SCALAR_BOOL) return encode(to, decode(from, bits));
  return narrow(to, widen(from, bits));
}

// POISON_NAN is a quiet NaN that no arithmetic gives. In an integer the two have opposite signs, so that an output
// built by atomicMin or atomicMax shows its dependence on them.
__device__ static inline Word poison_bits(Scalar scalar, Poison poison) {
  if (!is_real(scalar)) return narrow(scalar, poison == POISON_NAN ? 0xA5A5A5A5A5A5A5A5ULL : 0x5A5A5A5A5A5A5A5AULL);
  return poison == POISON_NAN ? narrow(scalar, 0xFFFDFFFDFFFDFFFDULL) : encode(scalar, 0.6180339887498949);
}

__device__ static inline int is_poison(Scalar scalar, Poison poison, Word bits) {
  return poison != POISON_NONE && bits == poison_bits(scalar, poison);
}

// The finaliser of SplitMix64.
__device__ static inline Word mix(Word x) {
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9ULL;
  x = (x ^ x >> 27) * 0x94D049BB133111EBULL;
  return x ^ x >> 31;
}

// Random bits that depend on the logical position alone, so that every layout and padding gets the same data.
__device__ static inline Word draw(Word seed, Place place, int lane) {
  return mix(seed + place.column * 0x9E3779B97F4A7C15ULL + place.row * 0xD1B54A32D192ED03ULL + lane * 0x8CB92BA72F3D8DD7ULL);
}

// 0 <= x < 1.
__device__ static inline double fraction(Word bits) { return (double)(bits >> 11) * 0x1p-53; }

// A bijection on 0..count-1: a Feistel network on the next even power of two, walked until it lands in range.
__device__ static inline Word shuffle(Word seed, Word index, Word count) {
  int half = 1;
  while (count >> half >> half) half++;
  const Word mask = (1ULL << half) - 1;
  do {
    for (Word round = 1; round <= 4; round++)
      index = (index & mask) << half | ((index >> half ^ mix((index & mask) + seed * round)) & mask);
  } while (index >= count);
  return index;
}
