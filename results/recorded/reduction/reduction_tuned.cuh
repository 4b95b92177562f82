/* The tuned kernels of reduction, ready to launch. warptune wrote this file, and the header beside it says what won.
 *
 * find() gives the config for the current card and a size. For each buffer B, allocate bytes_B(config), and fill it
 * through pack_B(), which lays your own records out as that variant wants them. Then call launch(), and read results
 * through unpack_B(). A buffer packed for one config suits no other. Compile with REDUCTION_TUNED_OPTIONS.
 */
#ifndef REDUCTION_TUNED_CUH
#define REDUCTION_TUNED_CUH

#include "reduction_tuned.h"

#include <cuda_runtime.h>
#include <functional>
#include <memory>
#include <vector>

#pragma nv_diagnostic push
#pragma nv_diag_suppress declared_but_not_referenced, set_but_not_used
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused"
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-parameter"

namespace reduction_tuned {
namespace { // each translation unit has its own kernels

/* Kernels bound to their arguments and a stream. Whatever had to be set up is, so launch() only launches. */
class Launcher {
public:
  Launcher(bool valid, cudaStream_t stream)
      : stream_(stream), error_(valid ? cudaSuccess : cudaErrorInvalidConfiguration) {}

  /* Queues the kernels, and gives the first error of this call or of setting up. */
  cudaError_t launch() const {
    cudaError_t error = error_;
    for (size_t i = 0; i < steps_.size() && error == cudaSuccess; i++) error = steps_[i]();
    return error;
  }

  template <class Kernel, class... Arguments>
  void add(const reduction_tuned_launch &shape, Kernel *kernel, Arguments... arguments) {
    const void *function = reinterpret_cast<const void *>(kernel);
    if (error_ == cudaSuccess && shape.shared_bytes) error_ = allow_shared(function, int(shape.shared_bytes));
    if (error_ == cudaSuccess && shape.cluster[0] * shape.cluster[1] * shape.cluster[2] > 8)
      error_ = cudaFuncSetAttribute(function, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
    const cudaStream_t stream = stream_;
    steps_.push_back([=]() mutable -> cudaError_t {
      void *addresses[] = {&arguments..., nullptr};
      return start(shape, function, addresses, stream);
    });
  }

  /* The number in a kernel's own type. If it does not fit, nothing is launched. */
  template <class Integer> Integer fit(long long number) {
    if (static_cast<long long>(Integer(number)) != number) error_ = cudaErrorInvalidValue;
    return Integer(number);
  }

  /* Sets a device variable before each launch. */
  template <class Value> void set(const void *symbol, Value value) {
    const cudaStream_t stream = stream_;
    steps_.push_back(
        [=] { return cudaMemcpyToSymbolAsync(symbol, &value, sizeof value, 0, cudaMemcpyHostToDevice, stream); });
  }

  /* A copy on the card, which is freed in stream order with the launcher. */
  template <class Value> const Value *upload(const Value &value) {
    const cudaStream_t stream = stream_;
    void *copy = nullptr;
    if (error_ == cudaSuccess) error_ = cudaMallocAsync(&copy, sizeof value, stream);
    if (error_ != cudaSuccess) return nullptr;
    uploads_.emplace_back(copy, [=](void *memory) { cudaFreeAsync(memory, stream); });
    error_ = cudaMemcpyAsync(copy, &value, sizeof value, cudaMemcpyHostToDevice, stream);
    return static_cast<const Value *>(copy);
  }

private:
  /* Only ever raises the limit, since a launcher for a larger size may still be in use. */
  static cudaError_t allow_shared(const void *function, int bytes) {
    cudaFuncAttributes attributes;
    const cudaError_t error = cudaFuncGetAttributes(&attributes, function);
    if (error != cudaSuccess || attributes.maxDynamicSharedSizeBytes >= bytes) return error;
    return cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  }

  static dim3 dimensions(const long long *sizes) {
    return dim3(unsigned(sizes[0]), unsigned(sizes[1]), unsigned(sizes[2]));
  }

  static cudaError_t start(const reduction_tuned_launch &shape, const void *function, void **arguments,
                           cudaStream_t stream) {
    cudaLaunchAttribute attributes[2] = {};
    unsigned count = 0;
    if (shape.cluster[0]) {
      attributes[count].id = cudaLaunchAttributeClusterDimension;
      attributes[count++].val.clusterDim = {unsigned(shape.cluster[0]), unsigned(shape.cluster[1]),
                                            unsigned(shape.cluster[2])};
    }
    if (shape.cooperative) {
      attributes[count].id = cudaLaunchAttributeCooperative;
      attributes[count++].val.cooperative = 1;
    }
    const cudaLaunchConfig_t config = {
        dimensions(shape.grid), dimensions(shape.block), size_t(shape.shared_bytes), stream, attributes, count};
    return cudaLaunchKernelExC(&config, function, arguments);
  }

  cudaStream_t stream_;
  cudaError_t error_;
  std::vector<std::function<cudaError_t()>> steps_;
  std::vector<std::shared_ptr<void>> uploads_;
};

/* The array that starts this many bytes into a buffer. */
template <class Item> Item *array_at(const void *buffer, size_t bytes) {
  return reinterpret_cast<Item *>(static_cast<char *>(const_cast<void *>(buffer)) + bytes);
}

/* How many groups of `size` hold `count` elements. */
inline size_t groups_of(size_t size, long long count) { return (size_t(count) + size - 1) / size; }

/* BLOCK=256 BLOCKS_PER_SM=1 UNROLL=1 SHUFFLE=0 */
namespace variant0 {

#pragma push_macro("BLOCK")
#undef BLOCK
#pragma push_macro("UNROLL")
#undef UNROLL
#pragma push_macro("SHUFFLE")
#undef SHUFFLE

#define BLOCK 256
#define UNROLL 1
#define SHUFFLE 0

// How many blocks should the first pass of a two-pass sum have, and do warp shuffles pay?
// More blocks speed the first pass and lengthen the second, so the two are timed as one.

// The sum of `values` from `first` on, a thread's own `stride` apart, over the whole block. Thread 0 has it.
__device__ inline float block_sum(const float *values, int count, int first, int stride) {
  float sum = 0;
  constexpr int unroll = UNROLL;
#pragma unroll unroll
  for (int i = first + threadIdx.x; i < count; i += stride) sum += values[i];

  __shared__ float sums[BLOCK];
  sums[threadIdx.x] = sum;
  __syncthreads();
  for (int half = BLOCK / 2; half >= (SHUFFLE ? 32 : 1); half /= 2) {
    if (threadIdx.x < half) sums[threadIdx.x] = sum += sums[threadIdx.x + half];
    __syncthreads();
  }
  if (SHUFFLE && threadIdx.x < 32)
    for (int half = 16; half >= 1; half /= 2) sum += __shfl_down_sync(0xffffffff, sum, half);
  return sum;
}

__global__ void sum_blocks(float *partial, const float *x, int n) {
  const float sum = block_sum(x, n, blockIdx.x * BLOCK, gridDim.x * BLOCK);
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

__global__ void sum_partials(float *total, float *partial, int count) {
  const float sum = block_sum(partial, count, 0, BLOCK);
  if (threadIdx.x == 0) total[0] = sum;
}

#undef BLOCK
#pragma pop_macro("BLOCK")
#undef UNROLL
#pragma pop_macro("UNROLL")
#undef SHUFFLE
#pragma pop_macro("SHUFFLE")

namespace on_host {

inline size_t bytes_total(const reduction_tuned_config &config) {
  return sizeof(float) * size_t(config.length_total);
}

template <class Plain>
void pack_total(const reduction_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<float *>(packed);
  for (long long i = 0; i < config.length_total; i++) {
    items[i] = plain[i];
  }
}

template <class Plain>
void unpack_total(const reduction_tuned_config &config, const void *packed, Plain *plain) {
  auto *items = static_cast<const float *>(packed);
  for (long long i = 0; i < config.length_total; i++) {
    plain[i] = items[i];
  }
}

inline size_t bytes_partial(const reduction_tuned_config &config) {
  return sizeof(float) * size_t(config.length_partial);
}

inline size_t bytes_x(const reduction_tuned_config &config) {
  return sizeof(float) * size_t(config.length_x);
}

template <class Plain>
void pack_x(const reduction_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<float *>(packed);
  for (long long i = 0; i < config.length_x; i++) {
    items[i] = plain[i];
  }
}

inline reduction_tuned::Launcher
prepare(const reduction_tuned_config &config, void *total, void *partial, const void *x, cudaStream_t stream = nullptr) {
  reduction_tuned::Launcher launcher(config.valid, stream);
  int n_value = launcher.fit<int>(config.value_n);
  int count_value = launcher.fit<int>(config.value_count);
  launcher.add(config.launch[0], variant0::sum_blocks,
               static_cast<float *>(partial),
               static_cast<const float *>(x),
               n_value);
  launcher.add(config.launch[1], variant0::sum_partials,
               static_cast<float *>(total),
               static_cast<float *>(partial),
               count_value);
  return launcher;
}

} // namespace on_host
} // namespace variant0

/* BLOCK=256 BLOCKS_PER_SM=8 UNROLL=4 SHUFFLE=0 */
namespace variant1 {

#pragma push_macro("BLOCK")
#undef BLOCK
#pragma push_macro("UNROLL")
#undef UNROLL
#pragma push_macro("SHUFFLE")
#undef SHUFFLE

#define BLOCK 256
#define UNROLL 4
#define SHUFFLE 0

// How many blocks should the first pass of a two-pass sum have, and do warp shuffles pay?
// More blocks speed the first pass and lengthen the second, so the two are timed as one.

// The sum of `values` from `first` on, a thread's own `stride` apart, over the whole block. Thread 0 has it.
__device__ inline float block_sum(const float *values, int count, int first, int stride) {
  float sum = 0;
  constexpr int unroll = UNROLL;
#pragma unroll unroll
  for (int i = first + threadIdx.x; i < count; i += stride) sum += values[i];

  __shared__ float sums[BLOCK];
  sums[threadIdx.x] = sum;
  __syncthreads();
  for (int half = BLOCK / 2; half >= (SHUFFLE ? 32 : 1); half /= 2) {
    if (threadIdx.x < half) sums[threadIdx.x] = sum += sums[threadIdx.x + half];
    __syncthreads();
  }
  if (SHUFFLE && threadIdx.x < 32)
    for (int half = 16; half >= 1; half /= 2) sum += __shfl_down_sync(0xffffffff, sum, half);
  return sum;
}

__global__ void sum_blocks(float *partial, const float *x, int n) {
  const float sum = block_sum(x, n, blockIdx.x * BLOCK, gridDim.x * BLOCK);
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

__global__ void sum_partials(float *total, float *partial, int count) {
  const float sum = block_sum(partial, count, 0, BLOCK);
  if (threadIdx.x == 0) total[0] = sum;
}

#undef BLOCK
#pragma pop_macro("BLOCK")
#undef UNROLL
#pragma pop_macro("UNROLL")
#undef SHUFFLE
#pragma pop_macro("SHUFFLE")

namespace on_host {

inline size_t bytes_total(const reduction_tuned_config &config) {
  return sizeof(float) * size_t(config.length_total);
}

template <class Plain>
void pack_total(const reduction_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<float *>(packed);
  for (long long i = 0; i < config.length_total; i++) {
    items[i] = plain[i];
  }
}

template <class Plain>
void unpack_total(const reduction_tuned_config &config, const void *packed, Plain *plain) {
  auto *items = static_cast<const float *>(packed);
  for (long long i = 0; i < config.length_total; i++) {
    plain[i] = items[i];
  }
}

inline size_t bytes_partial(const reduction_tuned_config &config) {
  return sizeof(float) * size_t(config.length_partial);
}

inline size_t bytes_x(const reduction_tuned_config &config) {
  return sizeof(float) * size_t(config.length_x);
}

template <class Plain>
void pack_x(const reduction_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<float *>(packed);
  for (long long i = 0; i < config.length_x; i++) {
    items[i] = plain[i];
  }
}

inline reduction_tuned::Launcher
prepare(const reduction_tuned_config &config, void *total, void *partial, const void *x, cudaStream_t stream = nullptr) {
  reduction_tuned::Launcher launcher(config.valid, stream);
  int n_value = launcher.fit<int>(config.value_n);
  int count_value = launcher.fit<int>(config.value_count);
  launcher.add(config.launch[0], variant1::sum_blocks,
               static_cast<float *>(partial),
               static_cast<const float *>(x),
               n_value);
  launcher.add(config.launch[1], variant1::sum_partials,
               static_cast<float *>(total),
               static_cast<float *>(partial),
               count_value);
  return launcher;
}

} // namespace on_host
} // namespace variant1

/* The config for the current card at this size. Asking the driver takes a while, so keep it.
 * One file is compiled with one set of options, so a pick that needs others gives way to the best single variant. */
inline reduction_tuned_config find(long long size_n) {
  int device = 0;
  cudaDeviceProp card = {};
  if (cudaGetDevice(&device) == cudaSuccess) cudaGetDeviceProperties(&card, device);
  const reduction_tuned_config config = reduction_tuned_find(card.name, 10 * card.major + card.minor, size_n);
  if (!config.valid || strcmp(config.options, REDUCTION_TUNED_OPTIONS) == 0) return config;
  return reduction_tuned_variant(REDUCTION_TUNED_VARIANT, size_n);
}

inline size_t bytes_total(const reduction_tuned_config &config) {
  if (config.variant == 1) return variant1::on_host::bytes_total(config);
  return variant0::on_host::bytes_total(config);
}

template <class Plain>
void pack_total(const reduction_tuned_config &config, const Plain *plain, void *packed) {
  if (config.variant == 1) return variant1::on_host::pack_total(config, plain, packed);
  return variant0::on_host::pack_total(config, plain, packed);
}

template <class Plain>
void unpack_total(const reduction_tuned_config &config, const void *packed, Plain *plain) {
  if (config.variant == 1) return variant1::on_host::unpack_total(config, packed, plain);
  return variant0::on_host::unpack_total(config, packed, plain);
}

inline size_t bytes_partial(const reduction_tuned_config &config) {
  if (config.variant == 1) return variant1::on_host::bytes_partial(config);
  return variant0::on_host::bytes_partial(config);
}

inline size_t bytes_x(const reduction_tuned_config &config) {
  if (config.variant == 1) return variant1::on_host::bytes_x(config);
  return variant0::on_host::bytes_x(config);
}

template <class Plain>
void pack_x(const reduction_tuned_config &config, const Plain *plain, void *packed) {
  if (config.variant == 1) return variant1::on_host::pack_x(config, plain, packed);
  return variant0::on_host::pack_x(config, plain, packed);
}

inline reduction_tuned::Launcher
prepare(const reduction_tuned_config &config, void *total, void *partial, const void *x, cudaStream_t stream = nullptr) {
  if (config.variant == 1) return variant1::on_host::prepare(config, total, partial, x, stream);
  return variant0::on_host::prepare(config, total, partial, x, stream);
}

/* Takes what prepare() takes, and launches once. */
template <class... Arguments> cudaError_t launch(const reduction_tuned_config &config, Arguments... arguments) {
  return prepare(config, arguments...).launch();
}

} // namespace
} // namespace reduction_tuned

#pragma GCC diagnostic pop
#pragma nv_diagnostic pop

#endif
