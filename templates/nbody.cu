// The softened gravitational pull on each of n bodies from all of them. A body is x, y, z and mass. Each thread sums the
// pull on BODIES bodies, over the others in tiles of THREADS.
constexpr float SOFTENING_SQUARED = 1e-4f;
constexpr int unrolled_pairs = UNROLL;

extern "C" __global__ void __launch_bounds__(THREADS)
nbody(float *__restrict__ accelerations, const float4 *__restrict__ bodies, int n) {
  const int first = blockIdx.x * THREADS * BODIES + threadIdx.x;
  float4 own[BODIES];
  float3 sums[BODIES] = {};
#pragma unroll
  for (int i = 0; i < BODIES; i++) own[i] = bodies[min(first + i * THREADS, n - 1)];

  for (int start = 0; start < n; start += THREADS) {
    const int count = min(THREADS, n - start);
#if STAGED
    __shared__ float4 tile[THREADS];
    __syncthreads();
    if (threadIdx.x < count) tile[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
#else
    const float4 *tile = bodies + start;
#endif
#pragma unroll unrolled_pairs
    for (int j = 0; j < count; j++) {
      const float4 other = tile[j];
#pragma unroll
      for (int i = 0; i < BODIES; i++) {
        const float x = other.x - own[i].x, y = other.y - own[i].y, z = other.z - own[i].z;
        const float squared = SOFTENING_SQUARED + x * x + y * y + z * z;
        const float inverse = RSQRT ? rsqrtf(squared) : 1.0f / sqrtf(squared);
        const float pull = other.w * inverse * inverse * inverse;
        sums[i].x += pull * x;
        sums[i].y += pull * y;
        sums[i].z += pull * z;
      }
    }
  }

#pragma unroll
  for (int i = 0; i < BODIES; i++) {
    const int body = first + i * THREADS;
    if (body >= n) return;
    accelerations[3 * body] = sums[i].x;
    accelerations[3 * body + 1] = sums[i].y;
    accelerations[3 * body + 2] = sums[i].z;
  }
}
