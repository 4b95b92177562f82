// With FORGET, the kernel ignores the variables that the sweep sets.
__constant__ float weights[16];
__constant__ int shift;
__device__ unsigned long long total;

__global__ void symbols(float *y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  y[i] = (FORGET == 1 ? 0 : weights[i % 16]) + (FORGET == 2 ? 0 : shift);
  if (i % 32 == 0 && FORGET != 3) atomicAdd(&total, 1ULL);
}
