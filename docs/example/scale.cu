// Doubles an array. T and BLOCK are macros that the build supplies.
__global__ void scale(float *x, int n) {
  for (int k = 0; k < T; k++) {
    const int i = (blockIdx.x * T + k) * BLOCK + threadIdx.x;
    if (i < n) x[i] *= 2;
  }
}

#ifndef __CUDACC_RTC__ // the tuner compiles only device code
#include <cstdio>
#include <numeric>
#include <vector>

int main() {
  const int n = 1000003;
  std::vector<float> x(n);
  std::iota(x.begin(), x.end(), 1.0f);
  float *on_card = nullptr;
  cudaMalloc(&on_card, n * sizeof(float));
  cudaMemcpy(on_card, x.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  scale<<<(n + BLOCK * T - 1) / (BLOCK * T), BLOCK>>>(on_card, n);
  cudaMemcpy(x.data(), on_card, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(on_card);

  int wrong = 0;
  for (int i = 0; i < n; i++) wrong += x[i] != 2.0f * (i + 1);
  std::printf("{\"T\": %d, \"BLOCK\": %d, \"wrong\": %d}\n", T, BLOCK, wrong);
  return wrong != 0;
}
#endif
