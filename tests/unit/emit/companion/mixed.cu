#include <stdint.h>
#define TWICE(x) ((x) + (x))

__constant__ real weights[4];
__device__ real bias;

WT_KERNEL(push) {
  const int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (j < n) bodies[j].position[k % 3] += TWICE(dt) * wt::exp(grid(1, j).mass) * config(j, 1) * weights[1] + bias;
  field.table[0] = T(field.count);
}

extern "C" __global__ void sum(float *table, int32_t n) { table[threadIdx.x] += n; }
