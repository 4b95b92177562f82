// How can a copy of triangles get faster with a 4x4 inverse between load and store (compare triangles.cu)?
// The inverse needs all three loads before the first store, so they overlap even without restrict.

// Gauss-Jordan elimination in place. The matrix must be diagonally dominant, since no pivot is sought.
__device__ inline void invert(float (&m)[4][4]) {
#pragma unroll
  for (int k = 0; k < 4; k++) {
    const float scale = 1 / m[k][k];
    m[k][k] = 1;
#pragma unroll
    for (int column = 0; column < 4; column++) m[k][column] *= scale;
#pragma unroll
    for (int row = 0; row < 4; row++) {
      if (row == k) continue;
      const float factor = m[row][k];
      m[row][k] = 0;
#pragma unroll
      for (int column = 0; column < 4; column++) m[row][column] -= factor * m[k][column];
    }
  }
}

WT_KERNEL(invert_triangles) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const Triangle t = in[i];
  const float shift = 6; // outweighs the rest of a row, whose numbers lie between -1 and 1
  float m[4][4] = {{t.a.x + shift, t.a.y, t.a.z, t.a.w},
                   {t.b.x, t.b.y + shift, t.b.z, t.b.w},
                   {t.c.x, t.c.y, t.c.z + shift, t.c.w},
                   {t.a.y, t.b.z, t.c.x, t.a.x + shift}};
  invert(m);
  out[i] = {{m[0][0], m[0][1], m[0][2], m[0][3]},
            {m[1][0], m[1][1], m[1][2], m[1][3]},
            {m[2][0], m[2][1], m[2][2], m[2][3]}};
}
