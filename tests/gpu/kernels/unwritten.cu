// A tree sum that reads the next power of two of words, which a block of 96 or 192 threads never wrote.
__global__ void tree(float *sums, const float *x) {
  __shared__ volatile float words[256];
  const int t = threadIdx.x;
  words[t] = 0;
  for (int i = t; i < 768; i += BLOCK) words[t] += x[blockIdx.x * 768 + i];
  for (int step = BLOCK > 128 ? 128 : 64; step; step /= 2) {
    __syncthreads();
    if (t < step) words[t] += words[t + step];
  }
  if (t == 0) sums[blockIdx.x] = words[0];
}
