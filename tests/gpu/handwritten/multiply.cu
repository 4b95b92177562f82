// A variant of templates/multiply.cu, written by hand.
struct Images {
  float *c;
  int height, width;
  const float *a, *b;
};

__global__ void multiply(const Images images) {
  for (int i = blockIdx.x; i < images.height; i += gridDim.x)
    for (int j = threadIdx.x; j < images.width; j += blockDim.x)
      images.c[i * images.width + j] = images.a[i * images.width + j] * images.b[i * images.width + j];
}
