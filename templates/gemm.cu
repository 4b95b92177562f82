// c[m, n] = a[m, k] * b[k, n], all row by row. A block walks along k in slabs of DEPTH, staged in shared memory, and each
// thread keeps TILE_Y by TILE_X sums in registers. Memory moves in packs of VECTOR, which must divide n, k and TILE_X.
constexpr int THREADS = THREADS_X * THREADS_Y;
constexpr int ROWS = THREADS_Y * TILE_Y, COLUMNS = THREADS_X * TILE_X;
constexpr int unrolled_steps = UNROLL;

struct alignas(4 * VECTOR) Pack {
  float values[VECTOR];
};

// A thread's share of a HEIGHT by WIDTH window of a matrix, held in registers on its way to shared memory.
template <int HEIGHT, int WIDTH> struct Share {
  static constexpr int ACROSS = WIDTH / VECTOR, COUNT = (HEIGHT * ACROSS + THREADS - 1) / THREADS;
  Pack packs[COUNT];

  // Calls visit(pack, row, column) for each of this thread's packs.
  template <typename Visit> __device__ __forceinline__ void each(Visit visit) {
#pragma unroll
    for (int i = 0; i < COUNT; i++) {
      const int index = i * THREADS + threadIdx.y * THREADS_X + threadIdx.x;
      if (HEIGHT * ACROSS % THREADS == 0 || index < HEIGHT * ACROSS)
        visit(packs[i], index / ACROSS, index % ACROSS * VECTOR);
    }
  }

  // What lies outside the matrix reads as zero.
  __device__ __forceinline__ void load(const float *matrix, int height, int width, int top, int left) {
    each([&](Pack &pack, int y, int x) {
      pack = Pack{};
      if (top + y < height && left + x < width)
        pack = *reinterpret_cast<const Pack *>(matrix + (top + y) * width + left + x);
    });
  }
};

extern "C" __global__ void __launch_bounds__(THREADS)
gemm(float *__restrict__ c, const float *__restrict__ a, const float *__restrict__ b, int m, int n, int k) {
  __shared__ __align__(16) float a_slab[DEPTH][ROWS + PAD]; // transposed; the padding spreads its stores over the banks
  __shared__ Pack b_slab[DEPTH][COLUMNS / VECTOR];
  const int top = blockIdx.y * ROWS, left = blockIdx.x * COLUMNS;

  Share<ROWS, DEPTH> a_share;
  Share<DEPTH, COLUMNS> b_share;
  const auto load = [&](int start) {
    a_share.load(a, m, k, top, start);
    b_share.load(b, k, n, start, left);
  };

  Pack sums[TILE_Y][TILE_X / VECTOR] = {};
  if (PREFETCH) load(0);
  for (int start = 0; start < k; start += DEPTH) {
    if (!PREFETCH) load(start);
    a_share.each([&](Pack &pack, int y, int x) {
#pragma unroll
      for (int v = 0; v < VECTOR; v++) a_slab[x + v][y] = pack.values[v];
    });
    b_share.each([&](Pack &pack, int y, int x) { b_slab[y][x / VECTOR] = pack; });
    __syncthreads();
    if (PREFETCH) load(start + DEPTH);

#pragma unroll unrolled_steps
    for (int step = 0; step < DEPTH; step++)
#pragma unroll
      for (int j = 0; j < TILE_X / VECTOR; j++) {
        const Pack from_b = b_slab[step][j * THREADS_X + threadIdx.x];
#pragma unroll
        for (int i = 0; i < TILE_Y; i++)
#pragma unroll
          for (int v = 0; v < VECTOR; v++)
            sums[i][j].values[v] += a_slab[step][threadIdx.y * TILE_Y + i] * from_b.values[v];
      }
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < TILE_Y; i++)
#pragma unroll
    for (int j = 0; j < TILE_X / VECTOR; j++) {
      const int y = top + threadIdx.y * TILE_Y + i, x = left + (j * THREADS_X + threadIdx.x) * VECTOR;
      if (y < m && x < n) *reinterpret_cast<Pack *>(c + y * n + x) = sums[i][j];
    }
}
