// A variant of templates/transcendental.cu, written by hand.
__global__ void sum_terms(float *sums, const float *start, float step, int terms, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float x = start[i], sum = 0;
  for (int k = 0; k < terms; k++, x += step) sum += __expf(x) * __cosf(x);
  sums[i] = sum;
}
