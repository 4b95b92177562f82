// What do __expf and __cosf gain over expf and cosf, and at what error?
// The sum is stored: were it not, the compiler would remove the loop and every variant would time an empty kernel.
WT_KERNEL(sum_terms) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  real x = start[i], sum = 0;
  for (int k = 0; k < terms; k++, x += step) sum += wt::exp(x) * wt::cos(x);
  sums[i] = sum;
}
