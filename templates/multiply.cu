// Does it cost time to pass a kernel its pointers, widths and heights in a struct, and not one by one?
// Arguments lie in the same constant memory either way. Only a pointer to the struct adds a load.
WT_KERNEL(multiply) {
  for (int i = blockIdx.x; i < c.rows; i += gridDim.x)
    for (int j = threadIdx.x; j < c.columns; j += blockDim.x) c(i, j) = a(i, j) * b(i, j);
}
