// A sparse matrix in CSR form times a vector, with LANES threads to a row.
__global__ void spmv(float *y, const int *starts, const int *columns, const float *values, const float *x, int rows) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x, row = thread / LANES;
  float sum = 0;
  if (row < rows)
    for (int k = starts[row] + thread % LANES; k < starts[row + 1]; k += LANES) sum += values[k] * x[columns[k]];
  for (int step = LANES / 2; step; step /= 2) sum += __shfl_down_sync(~0U, sum, step, LANES);
  if (row < rows && thread % LANES == 0) y[row] = sum;
}
