// A variant of templates/row_update.cu, written by hand.
__global__ void row_update(float *A, int n, const float *u, const float *v) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int j = 0; j < n; j++) A[j * n + i] += u[i] + v[i];
}
