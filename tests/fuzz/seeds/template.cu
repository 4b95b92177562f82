WT_KERNEL(drift) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i].x += dt * wt::exp(-p[i].v[0]) * a(0, i);
}
