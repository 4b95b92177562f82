// Reverses each row through the last words of its dynamic shared memory.
__global__ void reverse(int *y, const int *x, int words) {
  extern __shared__ int room[];
  room[words - 1 - threadIdx.x] = x[blockIdx.x * 256 + threadIdx.x];
  __syncthreads();
  y[blockIdx.x * 256 + threadIdx.x] = room[words - 256 + threadIdx.x];
}
