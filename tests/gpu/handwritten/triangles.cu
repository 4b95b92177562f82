// Variants of templates/triangles.cu, written by hand.
struct Triangle {
  float4 a, b, c;
};

struct Tile {
  float4 a[32], b[32], c[32];
};

__global__ void copy_aos(Triangle *out, const Triangle *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[i].a = in[i].a;
  out[i].b = in[i].b;
  out[i].c = in[i].c;
}

// The three arrays lie end to end, as the tuner lays them, for their addresses alone can move the time by 2%.
__global__ void copy_soa(float4 *__restrict__ out, const float4 *__restrict__ in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[i] = in[i];
  out[n + i] = in[n + i];
  out[2 * n + i] = in[2 * n + i];
}

__global__ void copy_aosoa(Tile *__restrict__ out, const Tile *__restrict__ in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[i >> 5].a[i & 31] = in[i >> 5].a[i & 31];
  out[i >> 5].b[i & 31] = in[i >> 5].b[i & 31];
  out[i >> 5].c[i & 31] = in[i >> 5].c[i & 31];
}
