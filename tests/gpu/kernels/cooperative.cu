// Two passes in one launch, with the whole grid waiting between them.
#include <cooperative_groups.h>

__global__ void two_passes(float *y, float *between, const float *x, int n) {
  const auto grid = cooperative_groups::this_grid();
  for (int i = grid.thread_rank(); i < n; i += grid.size()) between[i] = 2 * x[i];
  grid.sync();
  for (int i = grid.thread_rank(); i < n; i += grid.size()) y[i] = between[n - 1 - i];
}
