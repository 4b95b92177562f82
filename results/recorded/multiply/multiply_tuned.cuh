/* The tuned kernels of multiply, ready to launch. warptune wrote this file, and the header beside it says what won.
 *
 * find() gives the config for the current card and a size. For each buffer B, allocate bytes_B(config), and fill it
 * through pack_B(), which lays your own records out as that variant wants them. Then call launch(), and read results
 * through unpack_B(). A buffer packed for one config suits no other. Compile with MULTIPLY_TUNED_OPTIONS.
 */
#ifndef MULTIPLY_TUNED_CUH
#define MULTIPLY_TUNED_CUH

#include "multiply_tuned.h"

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

namespace multiply_tuned {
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
  void add(const multiply_tuned_launch &shape, Kernel *kernel, Arguments... arguments) {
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

  static cudaError_t start(const multiply_tuned_launch &shape, const void *function, void **arguments,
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

/* passing=scalars restrict=off BLOCK=256 BLOCKS_PER_SM=8 */
namespace variant0 {

namespace wt {
template <class Array> struct RowMajor {
  Array data;
  int rows, columns;
  template <class Row, class Column> __host__ __device__ auto operator()(Row i, Column j) const -> decltype(data[i]) {
    return data[i * columns + j];
  }
};
} // namespace wt

// Does it cost time to pass a kernel its pointers, widths and heights in a struct, and not one by one?
// Arguments lie in the same constant memory either way. Only a pointer to the struct adds a load.
__global__ void multiply(float *c_data, int c_rows, int c_columns, const float *a_data, const float *b_data) {
  const wt::RowMajor<float *> c{c_data, c_rows, c_columns};
  const wt::RowMajor<const float *> a{a_data, c_rows, c_columns};
  const wt::RowMajor<const float *> b{b_data, c_rows, c_columns};
  for (int i = blockIdx.x; i < c.rows; i += gridDim.x)
    for (int j = threadIdx.x; j < c.columns; j += blockDim.x) c(i, j) = a(i, j) * b(i, j);
}

namespace on_host {

inline size_t bytes_c(const multiply_tuned_config &config) {
  return sizeof(float) * size_t(config.rows_c * config.columns_c);
}

template <class Plain>
void pack_c(const multiply_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<float *>(packed);
  for (long long i = 0; i < config.rows_c * config.columns_c; i++) {
    items[i] = plain[i];
  }
}

template <class Plain>
void unpack_c(const multiply_tuned_config &config, const void *packed, Plain *plain) {
  auto *items = static_cast<const float *>(packed);
  for (long long i = 0; i < config.rows_c * config.columns_c; i++) {
    plain[i] = items[i];
  }
}

inline size_t bytes_a(const multiply_tuned_config &config) {
  return sizeof(float) * size_t(config.rows_a * config.columns_a);
}

template <class Plain>
void pack_a(const multiply_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<float *>(packed);
  for (long long i = 0; i < config.rows_a * config.columns_a; i++) {
    items[i] = plain[i];
  }
}

inline size_t bytes_b(const multiply_tuned_config &config) {
  return sizeof(float) * size_t(config.rows_b * config.columns_b);
}

template <class Plain>
void pack_b(const multiply_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<float *>(packed);
  for (long long i = 0; i < config.rows_b * config.columns_b; i++) {
    items[i] = plain[i];
  }
}

inline multiply_tuned::Launcher
prepare(const multiply_tuned_config &config, void *c, const void *a, const void *b, cudaStream_t stream = nullptr) {
  multiply_tuned::Launcher launcher(config.valid, stream);
  launcher.add(config.launch[0], variant0::multiply,
               static_cast<float *>(c),
               launcher.fit<int>(config.rows_c),
               launcher.fit<int>(config.columns_c),
               static_cast<const float *>(a),
               static_cast<const float *>(b));
  return launcher;
}

} // namespace on_host
} // namespace variant0

/* passing=struct restrict=on BLOCK=512 BLOCKS_PER_SM=8 */
namespace variant1 {

namespace wt {
template <class Array> struct RowMajor {
  Array data;
  int rows, columns;
  template <class Row, class Column> __host__ __device__ auto operator()(Row i, Column j) const -> decltype(data[i]) {
    return data[i * columns + j];
  }
};
} // namespace wt

struct multiply_arguments {
  float *c_data;
  int c_rows;
  int c_columns;
  const float *a_data;
  const float *b_data;
};

// Does it cost time to pass a kernel its pointers, widths and heights in a struct, and not one by one?
// Arguments lie in the same constant memory either way. Only a pointer to the struct adds a load.
__global__ void multiply(const multiply_arguments arguments) {
  float *__restrict__ c_data = arguments.c_data;
  int c_rows = arguments.c_rows;
  int c_columns = arguments.c_columns;
  const float *__restrict__ a_data = arguments.a_data;
  const float *__restrict__ b_data = arguments.b_data;
  const wt::RowMajor<float *> c{c_data, c_rows, c_columns};
  const wt::RowMajor<const float *> a{a_data, c_rows, c_columns};
  const wt::RowMajor<const float *> b{b_data, c_rows, c_columns};
  for (int i = blockIdx.x; i < c.rows; i += gridDim.x)
    for (int j = threadIdx.x; j < c.columns; j += blockDim.x) c(i, j) = a(i, j) * b(i, j);
}

namespace on_host {

inline size_t bytes_c(const multiply_tuned_config &config) {
  return sizeof(float) * size_t(config.rows_c * config.columns_c);
}

template <class Plain>
void pack_c(const multiply_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<float *>(packed);
  for (long long i = 0; i < config.rows_c * config.columns_c; i++) {
    items[i] = plain[i];
  }
}

template <class Plain>
void unpack_c(const multiply_tuned_config &config, const void *packed, Plain *plain) {
  auto *items = static_cast<const float *>(packed);
  for (long long i = 0; i < config.rows_c * config.columns_c; i++) {
    plain[i] = items[i];
  }
}

inline size_t bytes_a(const multiply_tuned_config &config) {
  return sizeof(float) * size_t(config.rows_a * config.columns_a);
}

template <class Plain>
void pack_a(const multiply_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<float *>(packed);
  for (long long i = 0; i < config.rows_a * config.columns_a; i++) {
    items[i] = plain[i];
  }
}

inline size_t bytes_b(const multiply_tuned_config &config) {
  return sizeof(float) * size_t(config.rows_b * config.columns_b);
}

template <class Plain>
void pack_b(const multiply_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<float *>(packed);
  for (long long i = 0; i < config.rows_b * config.columns_b; i++) {
    items[i] = plain[i];
  }
}

inline multiply_tuned::Launcher
prepare(const multiply_tuned_config &config, void *c, const void *a, const void *b, cudaStream_t stream = nullptr) {
  multiply_tuned::Launcher launcher(config.valid, stream);
  launcher.add(config.launch[0], variant1::multiply, multiply_arguments{
               static_cast<float *>(c),
               launcher.fit<int>(config.rows_c),
               launcher.fit<int>(config.columns_c),
               static_cast<const float *>(a),
               static_cast<const float *>(b)});
  return launcher;
}

} // namespace on_host
} // namespace variant1

/* The config for the current card at this size. Asking the driver takes a while, so keep it.
 * One file is compiled with one set of options, so a pick that needs others gives way to the best single variant. */
inline multiply_tuned_config find(long long size_height, long long size_width) {
  int device = 0;
  cudaDeviceProp card = {};
  if (cudaGetDevice(&device) == cudaSuccess) cudaGetDeviceProperties(&card, device);
  const multiply_tuned_config config = multiply_tuned_find(card.name, 10 * card.major + card.minor, size_height, size_width);
  if (!config.valid || strcmp(config.options, MULTIPLY_TUNED_OPTIONS) == 0) return config;
  return multiply_tuned_variant(MULTIPLY_TUNED_VARIANT, size_height, size_width);
}

inline size_t bytes_c(const multiply_tuned_config &config) {
  if (config.variant == 1) return variant1::on_host::bytes_c(config);
  return variant0::on_host::bytes_c(config);
}

template <class Plain>
void pack_c(const multiply_tuned_config &config, const Plain *plain, void *packed) {
  if (config.variant == 1) return variant1::on_host::pack_c(config, plain, packed);
  return variant0::on_host::pack_c(config, plain, packed);
}

template <class Plain>
void unpack_c(const multiply_tuned_config &config, const void *packed, Plain *plain) {
  if (config.variant == 1) return variant1::on_host::unpack_c(config, packed, plain);
  return variant0::on_host::unpack_c(config, packed, plain);
}

inline size_t bytes_a(const multiply_tuned_config &config) {
  if (config.variant == 1) return variant1::on_host::bytes_a(config);
  return variant0::on_host::bytes_a(config);
}

template <class Plain>
void pack_a(const multiply_tuned_config &config, const Plain *plain, void *packed) {
  if (config.variant == 1) return variant1::on_host::pack_a(config, plain, packed);
  return variant0::on_host::pack_a(config, plain, packed);
}

inline size_t bytes_b(const multiply_tuned_config &config) {
  if (config.variant == 1) return variant1::on_host::bytes_b(config);
  return variant0::on_host::bytes_b(config);
}

template <class Plain>
void pack_b(const multiply_tuned_config &config, const Plain *plain, void *packed) {
  if (config.variant == 1) return variant1::on_host::pack_b(config, plain, packed);
  return variant0::on_host::pack_b(config, plain, packed);
}

inline multiply_tuned::Launcher
prepare(const multiply_tuned_config &config, void *c, const void *a, const void *b, cudaStream_t stream = nullptr) {
  if (config.variant == 1) return variant1::on_host::prepare(config, c, a, b, stream);
  return variant0::on_host::prepare(config, c, a, b, stream);
}

/* Takes what prepare() takes, and launches once. */
template <class... Arguments> cudaError_t launch(const multiply_tuned_config &config, Arguments... arguments) {
  return prepare(config, arguments...).launch();
}

} // namespace
} // namespace multiply_tuned

#pragma GCC diagnostic pop
#pragma nv_diagnostic pop

#endif
