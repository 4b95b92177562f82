// With NARROW, the index wraps at 2^32, so the end of the buffer stays unwritten.
__global__ void large(unsigned char *y, long long n) {
  const long long i = blockIdx.x * 1024LL + threadIdx.x;
  if (4 * i < n) *(unsigned *)(y + (NARROW ? (unsigned)(4 * i) : 4 * i)) = 0x01020304;
}
