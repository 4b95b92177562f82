// Why is a plain copy of triangles slower than the same copy with a 4x4 inverse in the middle (triangles_inverse.cu)?
// As an array of structs, each load takes 16 bytes of every 48. And without restrict, no load may pass the store
// before it.
WT_KERNEL(copy_triangles) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[i].a = in[i].a;
  out[i].b = in[i].b;
  out[i].c = in[i].c;
}
