// y = a * x + y, ITEMS elements a thread.
extern "C" __global__ void saxpy(float *__restrict__ y, const float *__restrict__ x, float a, int n) {
#pragma unroll
  for (int item = 0; item < ITEMS; item++) {
    const int i = (blockIdx.x * ITEMS + item) * THREADS + threadIdx.x;
    if (i < n) y[i] += a * x[i];
  }
}
