// Why did contiguous writes gain nothing over scattered ones?
// Each thread tests its box against the next 32, which the block stages in shared memory. With boxes an even number
// of words apart, a warp's reads meet in a few banks, and the kernel waits for those whichever way it writes.
enum { OTHERS = 32 };

WT_KERNEL(overlap) {
  __shared__ float staged[BLOCK + OTHERS][STRIDE + PADDING];
  const int first = blockIdx.x * BLOCK, i = first + threadIdx.x;
  for (int slot = threadIdx.x; slot < BLOCK + OTHERS; slot += BLOCK) {
    const Box box = boxes[(first + slot) % n];
    for (int axis = 0; axis < 3; axis++) {
      staged[slot][axis] = box.centre[axis];
      staged[slot][3 + axis] = box.extent[axis];
    }
  }
  __syncthreads();
  if (i >= n) return;

  const float *own = staged[threadIdx.x];
  for (int k = 0; k < OTHERS; k++) {
    const float *other = staged[threadIdx.x + 1 + k];
    bool hit = true;
    for (int axis = 0; axis < 3; axis++) hit &= fabsf(own[axis] - other[axis]) <= own[3 + axis] + other[3 + axis];
    hits(i, k) = hit;
  }
}
