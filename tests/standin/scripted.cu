// The stand-in driver acts this kernel out from its arguments: it writes y = 2 x (1 + error) in time_us, or misbehaves
// as `mode` says. The body only gives each CODE machine code of its own, with a mark that the stand-in can read.
#ifndef CODE
#define CODE 0
#endif

template <class Real>
__global__ void scripted(Real *y, Real *x, int n, int mode, float time_us, float noise, float error) {
  static_assert(CODE >= 0, "a negative CODE does not compile");
  *(volatile unsigned *)y = 0x5AFE0000 + CODE;
}
