// A stencil that leaves its border unwritten, except with SPILL, and a sum by atomics.
__global__ void smooth(float *y, float *sum, const float *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (SPILL && i == 0) y[0] = 0;
  if (i < 1 || i >= n - 1) return;
  y[i] = (x[i - 1] + x[i] + x[i + 1]) / 3;
  atomicAdd(sum, x[i]);
}
