// Takes a known number of cycles. SALT changes the machine code and not the work.
__global__ void spin(int *y, long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {}
  *y = cycles < 0 ? SALT : 1;
}
