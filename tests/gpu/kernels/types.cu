// Every kind of element, a struct by value, and the usual headers beside parameters with their favourite names.
#include <cfloat>
#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <math.h>

struct Affine {
  double scale;
  char shift;
  const int16_t *table;
};

__global__ void types(T *y, const T *x, half *h, nv_bfloat16 *b, double3 *d, uchar4 *c, bool *flags, int64_t *wide,
                      Affine affine, float2 pair, int n) {
  const int i = blockIdx.x * N + threadIdx.x;
  if (i >= n) return;
  y[i] = x[i] + (T)(size - size);
  h[i] = __float2half(pair.x * (i % 64));
  b[i] = __float2bfloat16(pair.y * (i % 64));
  d[i] = make_double3(affine.scale * i, affine.shift, fmin((double)affine.table[i], DBL_MAX));
  c[i] = make_uchar4(i, 1, 2, 3);
  flags[i] = i % 3;
  wide[i] = INT64_MAX - i;
}

__global__ void expected(T *y, const T *x, half *h, nv_bfloat16 *b, double3 *d, uchar4 *c, bool *flags, int64_t *wide,
                         int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    y[i] = x[i];
    h[i] = __float2half(0.5f * (i % 64));
    b[i] = __float2bfloat16(2.0f * (i % 64));
    d[i] = make_double3(0.25 * i, 7, i % 100);
    c[i] = make_uchar4(i, 1, 2, 3);
    flags[i] = i % 3;
    wide[i] = INT64_MAX - i;
  }
}
