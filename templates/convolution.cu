// A 2-D convolution with the filter loops unrolled. Each block stages its part of the image in shared memory, and each
// thread computes TILE_X by TILE_Y outputs. The image has a border of FILTER - 1 more rows and columns than the result.
constexpr int FILTER = 15;
constexpr int COLUMNS = THREADS_X * TILE_X, ROWS = THREADS_Y * TILE_Y;

__constant__ float weights[FILTER * FILTER];

extern "C" __global__ void __launch_bounds__(THREADS_X * THREADS_Y)
convolution(float *result, const float *image, int width, int height) {
  __shared__ float patch[ROWS + FILTER - 1][COLUMNS + FILTER - 1];
  const int left = blockIdx.x * COLUMNS, top = blockIdx.y * ROWS;
  const int image_width = width + FILTER - 1, image_height = height + FILTER - 1;

  for (int y = threadIdx.y; y < ROWS + FILTER - 1; y += THREADS_Y)
    for (int x = threadIdx.x; x < COLUMNS + FILTER - 1; x += THREADS_X) {
      const bool inside = top + y < image_height && left + x < image_width;
      patch[y][x] = inside ? image[(top + y) * image_width + left + x] : 0.0f;
    }
  __syncthreads();

  // A thread's columns lie a block's width apart, so that a warp reads neighbours. Its rows are adjacent, which reuses
  // loaded values, or lie a block's height apart.
  const int first_row = ADJACENT ? threadIdx.y * TILE_Y : threadIdx.y;
  constexpr int row_step = ADJACENT ? 1 : THREADS_Y;
  float sums[TILE_Y][TILE_X] = {};
#pragma unroll
  for (int v = 0; v < FILTER; v++)
#pragma unroll
    for (int u = 0; u < FILTER; u++)
#pragma unroll
      for (int i = 0; i < TILE_Y; i++)
#pragma unroll
        for (int j = 0; j < TILE_X; j++)
          sums[i][j] += weights[v * FILTER + u] * patch[first_row + i * row_step + v][threadIdx.x + j * THREADS_X + u];

#pragma unroll
  for (int i = 0; i < TILE_Y; i++)
#pragma unroll
    for (int j = 0; j < TILE_X; j++) {
      const int y = top + first_row + i * row_step, x = left + threadIdx.x + j * THREADS_X;
      if (y < height && x < width) result[y * width + x] = sums[i][j];
    }
}
