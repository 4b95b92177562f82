// Holds a companion's buffers and launches against the tuner's own plans, which expected.h spells out.
// The linker sends the runtime's calls to the __wrap_ functions here, so no card is needed.
#define TWICE 7
#include "mixed_tuned.cuh"

#include <cassert>
#include <cstdlib>

static_assert(TWICE == 7, "the template's macros stay inside it");
bool other_unit_launches();

struct Body {
  double mass, position[3];
  struct {
    double x, y;
  } spin;
  double weight;
};

struct Field {
  double gain;
};

static mixed_tuned_config config;
static std::vector<char> memory[5];
static int step, uploads, shared_allowed;
static void check_launch(const cudaLaunchConfig_t *launch, void **arguments);

// Number k of a plain buffer is k % 127, which every precision holds exactly.
template <class Plain, class Number>
static void round_trip(int buffer, size_t count, size_t bytes,
                       void (*pack)(const mixed_tuned_config &, const Plain *, void *),
                       void (*unpack)(const mixed_tuned_config &, const void *, Plain *)) {
  std::vector<Plain> plain(count), back(count);
  for (size_t k = 0; k < count * sizeof(Plain) / sizeof(Number); k++) {
    const Number number = k % 127;
    memcpy(reinterpret_cast<char *>(plain.data()) + k * sizeof number, &number, sizeof number);
  }
  memory[buffer] = std::vector<char>(bytes);
  pack(config, plain.data(), memory[buffer].data());
  if (!unpack) return;
  unpack(config, memory[buffer].data(), back.data());
  assert(memcmp(plain.data(), back.data(), count * sizeof(Plain)) == 0);
}

static void run(long long n) {
  using namespace mixed_tuned;
  config = mixed_tuned_find("H100", 90, n);
  round_trip<Body, double>(0, n, bytes_bodies(config), pack_bodies, unpack_bodies);
  round_trip<Body, double>(1, 3 * (n + 1), bytes_grid(config), pack_grid, unpack_grid);
  round_trip<float, float>(2, 2 * n, bytes_config(config), pack_config, nullptr);
  round_trip<float, float>(3, config.length_table, bytes_table(config), pack_table, unpack_table);
  round_trip<double, double>(4, 4, bytes_weights(config), pack_weights, nullptr);
  step = 0;
  assert(launch(config, memory[0].data(), memory[1].data(), memory[2].data(), memory[3].data(), 0.25, Field{0.5}, 2) ==
         cudaSuccess);
  assert(step == 2 && uploads == 0);
}

template <class Value> static Value read_at(const void *bytes, size_t offset) {
  Value value;
  memcpy(static_cast<void *>(&value), static_cast<const char *>(bytes) + offset, sizeof value);
  return value;
}

#include "expected.h"

extern "C" {
cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t *launch, const void *, void **arguments) {
  assert(launch->dynamicSmemBytes <= 48 * 1024 || int(launch->dynamicSmemBytes) == shared_allowed);
  assert(step == 0 ? launch->numAttrs == 0 : launch->attrs[0].val.clusterDim.x == 2);
  check_launch(launch, arguments);
  step++;
  return cudaSuccess;
}

cudaError_t __wrap_cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *) {
  attributes->maxDynamicSharedSizeBytes = 48 * 1024;
  return cudaSuccess;
}

cudaError_t __wrap_cudaFuncSetAttribute(const void *, cudaFuncAttribute, int bytes) {
  shared_allowed = bytes;
  return cudaSuccess;
}

cudaError_t __wrap_cudaMallocAsync(void **copy, size_t bytes, cudaStream_t) {
  uploads++;
  *copy = malloc(bytes);
  return cudaSuccess;
}

cudaError_t __wrap_cudaFreeAsync(void *copy, cudaStream_t) {
  uploads--;
  free(copy);
  return cudaSuccess;
}

cudaError_t __wrap_cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind, cudaStream_t) {
  memcpy(to, from, bytes);
  return cudaSuccess;
}

cudaError_t __wrap_cudaMemcpyToSymbolAsync(const void *, const void *value, size_t bytes, size_t, cudaMemcpyKind,
                                           cudaStream_t) {
  assert(bytes != sizeof(double) || read_at<double>(value, 0) == 2);
  return cudaSuccess;
}
}

int main() {
  check_buffers();
  assert(!other_unit_launches());
}
