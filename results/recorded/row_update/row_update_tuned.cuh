/* The tuned kernels of row_update, ready to launch. warptune wrote this file, and the header beside it says what won.
 *
 * find() gives the config for the current card and a size. For each buffer B, allocate bytes_B(config), and fill it
 * through pack_B(), which lays your own records out as that variant wants them. Then call launch(), and read results
 * through unpack_B(). A buffer packed for one config suits no other. Compile with ROW_UPDATE_TUNED_OPTIONS.
 */
#ifndef ROW_UPDATE_TUNED_CUH
#define ROW_UPDATE_TUNED_CUH

#include "row_update_tuned.h"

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

namespace row_update_tuned {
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
  void add(const row_update_tuned_launch &shape, Kernel *kernel, Arguments... arguments) {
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

  static cudaError_t start(const row_update_tuned_launch &shape, const void *function, void **arguments,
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

/* precision=double order=row MAPPING=row_a_thread BLOCK=256 */
namespace variant0 {

#pragma push_macro("MAPPING")
#undef MAPPING

using real = double;

namespace wt {
template <class Array> struct RowMajor {
  Array data;
  int rows, columns;
  template <class Row, class Column> __host__ __device__ auto operator()(Row i, Column j) const -> decltype(data[i]) {
    return data[i * columns + j];
  }
};
} // namespace wt

#define MAPPING row_a_thread

// In A[i][j] += u[i] + v[i], can double beat float, and what does coalescing gain?
// When a warp's threads touch 32 different cache lines, the lines set the time, and the element's size hardly does.
enum Mapping { row_a_thread, row_a_block, element_a_thread };

__global__ void row_update(real *A_data, int A_rows, const real *u, const real *v) {
  const wt::RowMajor<real *> A{A_data, A_rows, A_rows};
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (MAPPING == row_a_thread) {
    if (thread >= A.rows) return;
    for (int j = 0; j < A.columns; j++) A(thread, j) += u[thread] + v[thread];
  } else if (MAPPING == row_a_block) {
    const int i = blockIdx.x;
    for (int j = threadIdx.x; j < A.columns; j += blockDim.x) A(i, j) += u[i] + v[i];
  } else {
    const int i = blockIdx.y;
    if (thread < A.columns) A(i, thread) += u[i] + v[i];
  }
}

#undef MAPPING
#pragma pop_macro("MAPPING")

namespace on_host {

inline size_t bytes_A(const row_update_tuned_config &config) {
  return sizeof(real) * size_t(config.rows_A * config.columns_A);
}

template <class Plain>
void pack_A(const row_update_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<real *>(packed);
  for (long long i = 0; i < config.rows_A * config.columns_A; i++) {
    items[i] = plain[i];
  }
}

template <class Plain>
void unpack_A(const row_update_tuned_config &config, const void *packed, Plain *plain) {
  auto *items = static_cast<const real *>(packed);
  for (long long i = 0; i < config.rows_A * config.columns_A; i++) {
    plain[i] = items[i];
  }
}

inline size_t bytes_u(const row_update_tuned_config &config) {
  return sizeof(real) * size_t(config.length_u);
}

template <class Plain>
void pack_u(const row_update_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<real *>(packed);
  for (long long i = 0; i < config.length_u; i++) {
    items[i] = plain[i];
  }
}

inline size_t bytes_v(const row_update_tuned_config &config) {
  return sizeof(real) * size_t(config.length_v);
}

template <class Plain>
void pack_v(const row_update_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<real *>(packed);
  for (long long i = 0; i < config.length_v; i++) {
    items[i] = plain[i];
  }
}

inline row_update_tuned::Launcher
prepare(const row_update_tuned_config &config, void *A, const void *u, const void *v, cudaStream_t stream = nullptr) {
  row_update_tuned::Launcher launcher(config.valid, stream);
  launcher.add(config.launch[0], variant0::row_update,
               static_cast<real *>(A),
               launcher.fit<int>(config.rows_A),
               static_cast<const real *>(u),
               static_cast<const real *>(v));
  return launcher;
}

} // namespace on_host
} // namespace variant0

/* precision=float order=row MAPPING=row_a_block BLOCK=128 */
namespace variant1 {

#pragma push_macro("MAPPING")
#undef MAPPING

using real = float;

namespace wt {
template <class Array> struct RowMajor {
  Array data;
  int rows, columns;
  template <class Row, class Column> __host__ __device__ auto operator()(Row i, Column j) const -> decltype(data[i]) {
    return data[i * columns + j];
  }
};
} // namespace wt

#define MAPPING row_a_block

// In A[i][j] += u[i] + v[i], can double beat float, and what does coalescing gain?
// When a warp's threads touch 32 different cache lines, the lines set the time, and the element's size hardly does.
enum Mapping { row_a_thread, row_a_block, element_a_thread };

__global__ void row_update(real *A_data, int A_rows, const real *u, const real *v) {
  const wt::RowMajor<real *> A{A_data, A_rows, A_rows};
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (MAPPING == row_a_thread) {
    if (thread >= A.rows) return;
    for (int j = 0; j < A.columns; j++) A(thread, j) += u[thread] + v[thread];
  } else if (MAPPING == row_a_block) {
    const int i = blockIdx.x;
    for (int j = threadIdx.x; j < A.columns; j += blockDim.x) A(i, j) += u[i] + v[i];
  } else {
    const int i = blockIdx.y;
    if (thread < A.columns) A(i, thread) += u[i] + v[i];
  }
}

#undef MAPPING
#pragma pop_macro("MAPPING")

namespace on_host {

inline size_t bytes_A(const row_update_tuned_config &config) {
  return sizeof(real) * size_t(config.rows_A * config.columns_A);
}

template <class Plain>
void pack_A(const row_update_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<real *>(packed);
  for (long long i = 0; i < config.rows_A * config.columns_A; i++) {
    items[i] = plain[i];
  }
}

template <class Plain>
void unpack_A(const row_update_tuned_config &config, const void *packed, Plain *plain) {
  auto *items = static_cast<const real *>(packed);
  for (long long i = 0; i < config.rows_A * config.columns_A; i++) {
    plain[i] = items[i];
  }
}

inline size_t bytes_u(const row_update_tuned_config &config) {
  return sizeof(real) * size_t(config.length_u);
}

template <class Plain>
void pack_u(const row_update_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<real *>(packed);
  for (long long i = 0; i < config.length_u; i++) {
    items[i] = plain[i];
  }
}

inline size_t bytes_v(const row_update_tuned_config &config) {
  return sizeof(real) * size_t(config.length_v);
}

template <class Plain>
void pack_v(const row_update_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<real *>(packed);
  for (long long i = 0; i < config.length_v; i++) {
    items[i] = plain[i];
  }
}

inline row_update_tuned::Launcher
prepare(const row_update_tuned_config &config, void *A, const void *u, const void *v, cudaStream_t stream = nullptr) {
  row_update_tuned::Launcher launcher(config.valid, stream);
  launcher.add(config.launch[0], variant1::row_update,
               static_cast<real *>(A),
               launcher.fit<int>(config.rows_A),
               static_cast<const real *>(u),
               static_cast<const real *>(v));
  return launcher;
}

} // namespace on_host
} // namespace variant1

/* The config for the current card at this size. Asking the driver takes a while, so keep it.
 * One file is compiled with one set of options, so a pick that needs others gives way to the best single variant. */
inline row_update_tuned_config find(long long size_n) {
  int device = 0;
  cudaDeviceProp card = {};
  if (cudaGetDevice(&device) == cudaSuccess) cudaGetDeviceProperties(&card, device);
  const row_update_tuned_config config = row_update_tuned_find(card.name, 10 * card.major + card.minor, size_n);
  if (!config.valid || strcmp(config.options, ROW_UPDATE_TUNED_OPTIONS) == 0) return config;
  return row_update_tuned_variant(ROW_UPDATE_TUNED_VARIANT, size_n);
}

inline size_t bytes_A(const row_update_tuned_config &config) {
  if (config.variant == 1) return variant1::on_host::bytes_A(config);
  return variant0::on_host::bytes_A(config);
}

template <class Plain>
void pack_A(const row_update_tuned_config &config, const Plain *plain, void *packed) {
  if (config.variant == 1) return variant1::on_host::pack_A(config, plain, packed);
  return variant0::on_host::pack_A(config, plain, packed);
}

template <class Plain>
void unpack_A(const row_update_tuned_config &config, const void *packed, Plain *plain) {
  if (config.variant == 1) return variant1::on_host::unpack_A(config, packed, plain);
  return variant0::on_host::unpack_A(config, packed, plain);
}

inline size_t bytes_u(const row_update_tuned_config &config) {
  if (config.variant == 1) return variant1::on_host::bytes_u(config);
  return variant0::on_host::bytes_u(config);
}

template <class Plain>
void pack_u(const row_update_tuned_config &config, const Plain *plain, void *packed) {
  if (config.variant == 1) return variant1::on_host::pack_u(config, plain, packed);
  return variant0::on_host::pack_u(config, plain, packed);
}

inline size_t bytes_v(const row_update_tuned_config &config) {
  if (config.variant == 1) return variant1::on_host::bytes_v(config);
  return variant0::on_host::bytes_v(config);
}

template <class Plain>
void pack_v(const row_update_tuned_config &config, const Plain *plain, void *packed) {
  if (config.variant == 1) return variant1::on_host::pack_v(config, plain, packed);
  return variant0::on_host::pack_v(config, plain, packed);
}

inline row_update_tuned::Launcher
prepare(const row_update_tuned_config &config, void *A, const void *u, const void *v, cudaStream_t stream = nullptr) {
  if (config.variant == 1) return variant1::on_host::prepare(config, A, u, v, stream);
  return variant0::on_host::prepare(config, A, u, v, stream);
}

/* Takes what prepare() takes, and launches once. */
template <class... Arguments> cudaError_t launch(const row_update_tuned_config &config, Arguments... arguments) {
  return prepare(config, arguments...).launch();
}

} // namespace
} // namespace row_update_tuned

#pragma GCC diagnostic pop
#pragma nv_diagnostic pop

#endif
