// In A[i][j] += u[i] + v[i], can double beat float, and what does coalescing gain?
// When a warp's threads touch 32 different cache lines, the lines set the time, and the element's size hardly does.
enum Mapping { row_a_thread, row_a_block, element_a_thread };

WT_KERNEL(row_update) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (MAPPING == row_a_thread) {
    if (thread >= A.rows) return;
    for (int j = 0; j < A.columns; j++) A(thread, j) += u[thread] + v[thread];
  } else if (MAPPING == row_a_block) {
    const int i = blockIdx.x;
    for (int j = threadIdx.x; j < A.columns; j += blockDim.x) A(i, j) += u[i] + v[i];
  } else {
    const int i = blockIdx.y;
    if (thread < A.columns) A(i, thread) += u[i] + v[i];
  }
}
