// C = A B on tensor cores. Each warp computes TILES tiles of 16 x 16 side by side.
#include <mma.h>
using namespace nvcuda;

__global__ void tensor(float *c, const half *a, const half *b, int n) {
  const int row = (blockIdx.y * WARPS + threadIdx.y) * 16, column = blockIdx.x * TILES * 16;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[TILES];
  for (auto &sum : sums) wmma::fill_fragment(sum, 0.0f);
  for (int k = 0; k < n; k += 16) {
    wmma::load_matrix_sync(left, a + row * n + k, n);
#pragma unroll
    for (int t = 0; t < TILES; t++) {
      wmma::load_matrix_sync(right, b + k * n + column + 16 * t, n);
      wmma::mma_sync(sums[t], left, right, sums[t]);
    }
  }
#pragma unroll
  for (int t = 0; t < TILES; t++) wmma::store_matrix_sync(c + row * n + column + 16 * t, sums[t], n, wmma::mem_row_major);
}

__global__ void plain(float *c, const half *a, const half *b, int n) {
  float sum = 0;
  for (int k = 0; k < n; k++) sum += (float)a[blockIdx.x * n + k] * (float)b[k * n + threadIdx.x];
  c[blockIdx.x * n + threadIdx.x] = sum;
}
