// Without its barrier, a thread may read a word that another warp has not yet written.
__global__ void swap(int *y, const int *x) {
  __shared__ volatile int tile[1024];
  tile[threadIdx.x] = x[blockIdx.x * 1024 + threadIdx.x];
  if (BARRIER) __syncthreads();
  y[blockIdx.x * 1024 + threadIdx.x] = tile[1023 - threadIdx.x];
}
