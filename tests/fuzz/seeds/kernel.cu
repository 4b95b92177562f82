#include <stdint.h>
#include "kernel.cuh"
#define BINS 256
constexpr int RADIUS = 3;
namespace a { namespace b {
struct View { const float *data; float *sums; int n, pad[2]; __device__ float at(int i) const { return data[i]; } };
typedef struct { float x, y; int id; } Point;
__constant__ float taps[2 * RADIUS + 1];
__constant__ int shift;
#ifndef TILE
#define TILE (16) /* a default */
#endif
using Index = unsigned long long;
template <typename T, int ITEMS = 2, bool FAST = false>
__global__ void __launch_bounds__(512) hist(unsigned *bins, const uint8_t *values, Point *p, View v, T scale, float4 c, Index count) {
  extern __shared__ float s[];
  size_t i = (blockIdx.x * blockDim.x + threadIdx.x) * ITEMS;
#if MODE == 1
#elif MODE == 2
#endif
#ifdef USE_LDG
#endif
  if (i < count) { atomicAdd(&bins[values[i] % BINS], 1u); p[i].x *= scale * taps[0] + shift; v.sums[i] = v.data[i] * FLT_MAX; }
}
}}
