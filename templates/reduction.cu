// How many blocks should the first pass of a two-pass sum have, and do warp shuffles pay?
// More blocks speed the first pass and lengthen the second, so the two are timed as one.

// The sum of `values` from `first` on, a thread's own `stride` apart, over the whole block. Thread 0 has it.
__device__ inline float block_sum(const float *values, int count, int first, int stride) {
  float sum = 0;
  constexpr int unroll = UNROLL;
#pragma unroll unroll
  for (int i = first + threadIdx.x; i < count; i += stride) sum += values[i];

  __shared__ float sums[BLOCK];
  sums[threadIdx.x] = sum;
  __syncthreads();
  for (int half = BLOCK / 2; half >= (SHUFFLE ? 32 : 1); half /= 2) {
    if (threadIdx.x < half) sums[threadIdx.x] = sum += sums[threadIdx.x + half];
    __syncthreads();
  }
  if (SHUFFLE && threadIdx.x < 32)
    for (int half = 16; half >= 1; half /= 2) sum += __shfl_down_sync(0xffffffff, sum, half);
  return sum;
}

WT_KERNEL(sum_blocks) {
  const float sum = block_sum(x, n, blockIdx.x * BLOCK, gridDim.x * BLOCK);
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

WT_KERNEL(sum_partials) {
  const float sum = block_sum(partial, count, 0, BLOCK);
  if (threadIdx.x == 0) total[0] = sum;
}
