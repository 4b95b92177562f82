// Counts bytes with atomics: in global memory, or in COPIES private tables for each block.
#include <stdint.h>

__global__ void histogram(unsigned *counts, const uint8_t *bytes, int n) {
  __shared__ unsigned tables[COPIES ? COPIES * 256 : 1];
  for (int k = threadIdx.x; k < COPIES * 256; k += blockDim.x) tables[k] = 0;
  __syncthreads();
  unsigned *table = COPIES ? tables + threadIdx.x / 32 % (COPIES ? COPIES : 1) * 256 : counts;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) atomicAdd(table + bytes[i], 1);
  __syncthreads();
  for (int k = threadIdx.x; k < COPIES * 256; k += blockDim.x) atomicAdd(counts + k % 256, tables[k]);
}
