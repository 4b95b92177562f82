/* The tuned kernels of transcendental, ready to launch. warptune wrote this file, and the header beside it says what won.
 *
 * find() gives the config for the current card and a size. For each buffer B, allocate bytes_B(config), and fill it
 * through pack_B(), which lays your own records out as that variant wants them. Then call launch(), and read results
 * through unpack_B(). A buffer packed for one config suits no other. Compile with TRANSCENDENTAL_TUNED_OPTIONS.
 */
#ifndef TRANSCENDENTAL_TUNED_CUH
#define TRANSCENDENTAL_TUNED_CUH

#include "transcendental_tuned.h"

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

namespace transcendental_tuned {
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
  void add(const transcendental_tuned_launch &shape, Kernel *kernel, Arguments... arguments) {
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

  static cudaError_t start(const transcendental_tuned_launch &shape, const void *function, void **arguments,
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

/* precision=double intrinsics=off BLOCK=256 */
namespace variant0 {

using real = double;

namespace wt {
__device__ inline double exp(double x) { return ::exp(x); }
__device__ inline double cos(double x) { return ::cos(x); }
__device__ inline float exp(float x) { return expf(x); }
__device__ inline float cos(float x) { return cosf(x); }
} // namespace wt

// What do __expf and __cosf gain over expf and cosf, and at what error?
// The sum is stored: were it not, the compiler would remove the loop and every variant would time an empty kernel.
__global__ void sum_terms(real *sums, const real *start, real step, int terms, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  real x = start[i], sum = 0;
  for (int k = 0; k < terms; k++, x += step) sum += wt::exp(x) * wt::cos(x);
  sums[i] = sum;
}

namespace on_host {

inline size_t bytes_sums(const transcendental_tuned_config &config) {
  return sizeof(real) * size_t(config.length_sums);
}

template <class Plain>
void pack_sums(const transcendental_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<real *>(packed);
  for (long long i = 0; i < config.length_sums; i++) {
    items[i] = plain[i];
  }
}

template <class Plain>
void unpack_sums(const transcendental_tuned_config &config, const void *packed, Plain *plain) {
  auto *items = static_cast<const real *>(packed);
  for (long long i = 0; i < config.length_sums; i++) {
    plain[i] = items[i];
  }
}

inline size_t bytes_start(const transcendental_tuned_config &config) {
  return sizeof(real) * size_t(config.length_start);
}

template <class Plain>
void pack_start(const transcendental_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<real *>(packed);
  for (long long i = 0; i < config.length_start; i++) {
    items[i] = plain[i];
  }
}

inline transcendental_tuned::Launcher
prepare(const transcendental_tuned_config &config, void *sums, const void *start, double step, int terms, cudaStream_t stream = nullptr) {
  transcendental_tuned::Launcher launcher(config.valid, stream);
  real step_value = step;
  int terms_value = terms;
  int n_value = launcher.fit<int>(config.value_n);
  launcher.add(config.launch[0], variant0::sum_terms,
               static_cast<real *>(sums),
               static_cast<const real *>(start),
               step_value,
               terms_value,
               n_value);
  return launcher;
}

} // namespace on_host
} // namespace variant0

/* precision=float intrinsics=on BLOCK=64 */
namespace variant1 {

using real = float;

namespace wt {
__device__ inline double exp(double x) { return ::exp(x); }
__device__ inline double cos(double x) { return ::cos(x); }
__device__ inline float exp(float x) { return __expf(x); }
__device__ inline float cos(float x) { return __cosf(x); }
} // namespace wt

// What do __expf and __cosf gain over expf and cosf, and at what error?
// The sum is stored: were it not, the compiler would remove the loop and every variant would time an empty kernel.
__global__ void sum_terms(real *sums, const real *start, real step, int terms, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  real x = start[i], sum = 0;
  for (int k = 0; k < terms; k++, x += step) sum += wt::exp(x) * wt::cos(x);
  sums[i] = sum;
}

namespace on_host {

inline size_t bytes_sums(const transcendental_tuned_config &config) {
  return sizeof(real) * size_t(config.length_sums);
}

template <class Plain>
void pack_sums(const transcendental_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<real *>(packed);
  for (long long i = 0; i < config.length_sums; i++) {
    items[i] = plain[i];
  }
}

template <class Plain>
void unpack_sums(const transcendental_tuned_config &config, const void *packed, Plain *plain) {
  auto *items = static_cast<const real *>(packed);
  for (long long i = 0; i < config.length_sums; i++) {
    plain[i] = items[i];
  }
}

inline size_t bytes_start(const transcendental_tuned_config &config) {
  return sizeof(real) * size_t(config.length_start);
}

template <class Plain>
void pack_start(const transcendental_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<real *>(packed);
  for (long long i = 0; i < config.length_start; i++) {
    items[i] = plain[i];
  }
}

inline transcendental_tuned::Launcher
prepare(const transcendental_tuned_config &config, void *sums, const void *start, double step, int terms, cudaStream_t stream = nullptr) {
  transcendental_tuned::Launcher launcher(config.valid, stream);
  real step_value = step;
  int terms_value = terms;
  int n_value = launcher.fit<int>(config.value_n);
  launcher.add(config.launch[0], variant1::sum_terms,
               static_cast<real *>(sums),
               static_cast<const real *>(start),
               step_value,
               terms_value,
               n_value);
  return launcher;
}

} // namespace on_host
} // namespace variant1

/* The config for the current card at this size. Asking the driver takes a while, so keep it.
 * One file is compiled with one set of options, so a pick that needs others gives way to the best single variant. */
inline transcendental_tuned_config find(long long size_n) {
  int device = 0;
  cudaDeviceProp card = {};
  if (cudaGetDevice(&device) == cudaSuccess) cudaGetDeviceProperties(&card, device);
  const transcendental_tuned_config config = transcendental_tuned_find(card.name, 10 * card.major + card.minor, size_n);
  if (!config.valid || strcmp(config.options, TRANSCENDENTAL_TUNED_OPTIONS) == 0) return config;
  return transcendental_tuned_variant(TRANSCENDENTAL_TUNED_VARIANT, size_n);
}

inline size_t bytes_sums(const transcendental_tuned_config &config) {
  if (config.variant == 1) return variant1::on_host::bytes_sums(config);
  return variant0::on_host::bytes_sums(config);
}

template <class Plain>
void pack_sums(const transcendental_tuned_config &config, const Plain *plain, void *packed) {
  if (config.variant == 1) return variant1::on_host::pack_sums(config, plain, packed);
  return variant0::on_host::pack_sums(config, plain, packed);
}

template <class Plain>
void unpack_sums(const transcendental_tuned_config &config, const void *packed, Plain *plain) {
  if (config.variant == 1) return variant1::on_host::unpack_sums(config, packed, plain);
  return variant0::on_host::unpack_sums(config, packed, plain);
}

inline size_t bytes_start(const transcendental_tuned_config &config) {
  if (config.variant == 1) return variant1::on_host::bytes_start(config);
  return variant0::on_host::bytes_start(config);
}

template <class Plain>
void pack_start(const transcendental_tuned_config &config, const Plain *plain, void *packed) {
  if (config.variant == 1) return variant1::on_host::pack_start(config, plain, packed);
  return variant0::on_host::pack_start(config, plain, packed);
}

inline transcendental_tuned::Launcher
prepare(const transcendental_tuned_config &config, void *sums, const void *start, double step, int terms, cudaStream_t stream = nullptr) {
  if (config.variant == 1) return variant1::on_host::prepare(config, sums, start, step, terms, stream);
  return variant0::on_host::prepare(config, sums, start, step, terms, stream);
}

/* Takes what prepare() takes, and launches once. */
template <class... Arguments> cudaError_t launch(const transcendental_tuned_config &config, Arguments... arguments) {
  return prepare(config, arguments...).launch();
}

} // namespace
} // namespace transcendental_tuned

#pragma GCC diagnostic pop
#pragma nv_diagnostic pop

#endif
