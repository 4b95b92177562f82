// Times a launch as warptune does: a cold L2 cache, and a stream held so that the host's cost stays outside the events.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

inline void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  std::exit(EXIT_FAILURE);
}

class DeviceMemory {
public:
  explicit DeviceMemory(size_t size) : bytes(size) { check(cudaMalloc(&data, size)); }
  DeviceMemory(const DeviceMemory &) = delete;
  ~DeviceMemory() { cudaFree(data); }
  void *data = nullptr;
  const size_t bytes;
};

// Reading leaves no dirty lines to be written back while the next kernel runs.
static __global__ void read_zeros(uint4 *zeros, size_t count) {
  unsigned any = 0;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    any |= zeros[i].x | zeros[i].y | zeros[i].z | zeros[i].w;
  if (any) zeros[0].x = 0;
}

static __global__ void hold_stream() {
  const long long start = clock64(), cycles = 400000; // about 200 us: time for the host to queue what follows
  while (clock64() - start < cycles) {
  }
}

// The median of many launches. The launcher has run once already, so its module is loaded.
template <class Launcher> double time_us(const Launcher &launcher, cudaStream_t stream) {
  cudaDeviceProp card;
  check(cudaGetDeviceProperties(&card, 0));
  const DeviceMemory zeros(2 * size_t(card.l2CacheSize));
  check(cudaMemsetAsync(zeros.data, 0, zeros.bytes, stream));
  cudaEvent_t start, end;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&end));

  const int block = 256, grid = card.multiProcessorCount * card.maxThreadsPerMultiProcessor / block;
  std::vector<float> times_ms(501);
  for (float &time_ms : times_ms) {
    read_zeros<<<grid, block, 0, stream>>>(static_cast<uint4 *>(zeros.data), zeros.bytes / sizeof(uint4));
    hold_stream<<<1, 1, 0, stream>>>();
    check(cudaEventRecord(start, stream));
    check(launcher.launch());
    check(cudaEventRecord(end, stream));
    check(cudaEventSynchronize(end));
    check(cudaEventElapsedTime(&time_ms, start, end));
  }
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(end));
  std::sort(times_ms.begin(), times_ms.end());
  return 1000.0 * times_ms[times_ms.size() / 2];
}
