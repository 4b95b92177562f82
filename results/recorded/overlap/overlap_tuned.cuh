/* The tuned kernels of overlap, ready to launch. warptune wrote this file, and the header beside it says what won.
 *
 * find() gives the config for the current card and a size. For each buffer B, allocate bytes_B(config), and fill it
 * through pack_B(), which lays your own records out as that variant wants them. Then call launch(), and read results
 * through unpack_B(). A buffer packed for one config suits no other. Compile with OVERLAP_TUNED_OPTIONS.
 */
#ifndef OVERLAP_TUNED_CUH
#define OVERLAP_TUNED_CUH

#include "overlap_tuned.h"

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

namespace overlap_tuned {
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
  void add(const overlap_tuned_launch &shape, Kernel *kernel, Arguments... arguments) {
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

  static cudaError_t start(const overlap_tuned_launch &shape, const void *function, void **arguments,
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

/* order=row STRIDE=16 PADDING=0 BLOCK=256 */
namespace variant0 {

#pragma push_macro("STRIDE")
#undef STRIDE
#pragma push_macro("PADDING")
#undef PADDING
#pragma push_macro("BLOCK")
#undef BLOCK

namespace wt {
template <class Array> struct RowMajor {
  Array data;
  int rows, columns;
  template <class Row, class Column> __host__ __device__ auto operator()(Row i, Column j) const -> decltype(data[i]) {
    return data[i * columns + j];
  }
};
} // namespace wt

struct Box {
  float centre[3];
  float extent[3];
};

#define STRIDE 16
#define PADDING 0
#define BLOCK 256

// Why did contiguous writes gain nothing over scattered ones?
// Each thread tests its box against the next 32, which the block stages in shared memory. With boxes an even number
// of words apart, a warp's reads meet in a few banks, and the kernel waits for those whichever way it writes.
enum { OTHERS = 32 };

__global__ void overlap(unsigned char *hits_data, int hits_rows, int hits_columns, const Box *boxes, int n) {
  const wt::RowMajor<unsigned char *> hits{hits_data, hits_rows, hits_columns};
  __shared__ float staged[BLOCK + OTHERS][STRIDE + PADDING];
  const int first = blockIdx.x * BLOCK, i = first + threadIdx.x;
  for (int slot = threadIdx.x; slot < BLOCK + OTHERS; slot += BLOCK) {
    const Box box = boxes[(first + slot) % n];
    for (int axis = 0; axis < 3; axis++) {
      staged[slot][axis] = box.centre[axis];
      staged[slot][3 + axis] = box.extent[axis];
    }
  }
  __syncthreads();
  if (i >= n) return;

  const float *own = staged[threadIdx.x];
  for (int k = 0; k < OTHERS; k++) {
    const float *other = staged[threadIdx.x + 1 + k];
    bool hit = true;
    for (int axis = 0; axis < 3; axis++) hit &= fabsf(own[axis] - other[axis]) <= own[3 + axis] + other[3 + axis];
    hits(i, k) = hit;
  }
}

#undef STRIDE
#pragma pop_macro("STRIDE")
#undef PADDING
#pragma pop_macro("PADDING")
#undef BLOCK
#pragma pop_macro("BLOCK")

namespace on_host {

inline size_t bytes_hits(const overlap_tuned_config &config) {
  return sizeof(unsigned char) * size_t(config.rows_hits * config.columns_hits);
}

template <class Plain>
void pack_hits(const overlap_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<unsigned char *>(packed);
  for (long long i = 0; i < config.rows_hits * config.columns_hits; i++) {
    items[i] = plain[i];
  }
}

template <class Plain>
void unpack_hits(const overlap_tuned_config &config, const void *packed, Plain *plain) {
  auto *items = static_cast<const unsigned char *>(packed);
  for (long long i = 0; i < config.rows_hits * config.columns_hits; i++) {
    plain[i] = items[i];
  }
}

inline size_t bytes_boxes(const overlap_tuned_config &config) {
  return sizeof(Box) * size_t(config.length_boxes);
}

template <class Plain>
void pack_boxes(const overlap_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<Box *>(packed);
  memset(packed, 0, bytes_boxes(config));
  for (long long i = 0; i < config.length_boxes; i++) {
    for (int k = 0; k < 3; k++) items[i].centre[k] = plain[i].centre[k];
    for (int k = 0; k < 3; k++) items[i].extent[k] = plain[i].extent[k];
  }
}

inline overlap_tuned::Launcher
prepare(const overlap_tuned_config &config, void *hits, const void *boxes, cudaStream_t stream = nullptr) {
  overlap_tuned::Launcher launcher(config.valid, stream);
  int n_value = launcher.fit<int>(config.value_n);
  launcher.add(config.launch[0], variant0::overlap,
               static_cast<unsigned char *>(hits),
               launcher.fit<int>(config.rows_hits),
               launcher.fit<int>(config.columns_hits),
               static_cast<const Box *>(boxes),
               n_value);
  return launcher;
}

} // namespace on_host
} // namespace variant0

/* order=column STRIDE=6 PADDING=0 BLOCK=128 */
namespace variant1 {

#pragma push_macro("STRIDE")
#undef STRIDE
#pragma push_macro("PADDING")
#undef PADDING
#pragma push_macro("BLOCK")
#undef BLOCK

namespace wt {
template <class Array> struct ColumnMajor {
  Array data;
  int rows, columns;
  template <class Row, class Column> __host__ __device__ auto operator()(Row i, Column j) const -> decltype(data[i]) {
    return data[j * rows + i];
  }
};
} // namespace wt

struct Box {
  float centre[3];
  float extent[3];
};

#define STRIDE 6
#define PADDING 0
#define BLOCK 128

// Why did contiguous writes gain nothing over scattered ones?
// Each thread tests its box against the next 32, which the block stages in shared memory. With boxes an even number
// of words apart, a warp's reads meet in a few banks, and the kernel waits for those whichever way it writes.
enum { OTHERS = 32 };

__global__ void overlap(unsigned char *hits_data, int hits_rows, int hits_columns, const Box *boxes, int n) {
  const wt::ColumnMajor<unsigned char *> hits{hits_data, hits_rows, hits_columns};
  __shared__ float staged[BLOCK + OTHERS][STRIDE + PADDING];
  const int first = blockIdx.x * BLOCK, i = first + threadIdx.x;
  for (int slot = threadIdx.x; slot < BLOCK + OTHERS; slot += BLOCK) {
    const Box box = boxes[(first + slot) % n];
    for (int axis = 0; axis < 3; axis++) {
      staged[slot][axis] = box.centre[axis];
      staged[slot][3 + axis] = box.extent[axis];
    }
  }
  __syncthreads();
  if (i >= n) return;

  const float *own = staged[threadIdx.x];
  for (int k = 0; k < OTHERS; k++) {
    const float *other = staged[threadIdx.x + 1 + k];
    bool hit = true;
    for (int axis = 0; axis < 3; axis++) hit &= fabsf(own[axis] - other[axis]) <= own[3 + axis] + other[3 + axis];
    hits(i, k) = hit;
  }
}

#undef STRIDE
#pragma pop_macro("STRIDE")
#undef PADDING
#pragma pop_macro("PADDING")
#undef BLOCK
#pragma pop_macro("BLOCK")

namespace on_host {

inline size_t bytes_hits(const overlap_tuned_config &config) {
  return sizeof(unsigned char) * size_t(config.rows_hits * config.columns_hits);
}

template <class Plain>
void pack_hits(const overlap_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<unsigned char *>(packed);
  for (long long i = 0; i < config.rows_hits * config.columns_hits; i++) {
    const long long place = i % config.columns_hits * config.rows_hits + i / config.columns_hits;
    items[place] = plain[i];
  }
}

template <class Plain>
void unpack_hits(const overlap_tuned_config &config, const void *packed, Plain *plain) {
  auto *items = static_cast<const unsigned char *>(packed);
  for (long long i = 0; i < config.rows_hits * config.columns_hits; i++) {
    const long long place = i % config.columns_hits * config.rows_hits + i / config.columns_hits;
    plain[i] = items[place];
  }
}

inline size_t bytes_boxes(const overlap_tuned_config &config) {
  return sizeof(Box) * size_t(config.length_boxes);
}

template <class Plain>
void pack_boxes(const overlap_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<Box *>(packed);
  memset(packed, 0, bytes_boxes(config));
  for (long long i = 0; i < config.length_boxes; i++) {
    for (int k = 0; k < 3; k++) items[i].centre[k] = plain[i].centre[k];
    for (int k = 0; k < 3; k++) items[i].extent[k] = plain[i].extent[k];
  }
}

inline overlap_tuned::Launcher
prepare(const overlap_tuned_config &config, void *hits, const void *boxes, cudaStream_t stream = nullptr) {
  overlap_tuned::Launcher launcher(config.valid, stream);
  int n_value = launcher.fit<int>(config.value_n);
  launcher.add(config.launch[0], variant1::overlap,
               static_cast<unsigned char *>(hits),
               launcher.fit<int>(config.rows_hits),
               launcher.fit<int>(config.columns_hits),
               static_cast<const Box *>(boxes),
               n_value);
  return launcher;
}

} // namespace on_host
} // namespace variant1

/* The config for the current card at this size. Asking the driver takes a while, so keep it.
 * One file is compiled with one set of options, so a pick that needs others gives way to the best single variant. */
inline overlap_tuned_config find(long long size_n) {
  int device = 0;
  cudaDeviceProp card = {};
  if (cudaGetDevice(&device) == cudaSuccess) cudaGetDeviceProperties(&card, device);
  const overlap_tuned_config config = overlap_tuned_find(card.name, 10 * card.major + card.minor, size_n);
  if (!config.valid || strcmp(config.options, OVERLAP_TUNED_OPTIONS) == 0) return config;
  return overlap_tuned_variant(OVERLAP_TUNED_VARIANT, size_n);
}

inline size_t bytes_hits(const overlap_tuned_config &config) {
  if (config.variant == 1) return variant1::on_host::bytes_hits(config);
  return variant0::on_host::bytes_hits(config);
}

template <class Plain>
void pack_hits(const overlap_tuned_config &config, const Plain *plain, void *packed) {
  if (config.variant == 1) return variant1::on_host::pack_hits(config, plain, packed);
  return variant0::on_host::pack_hits(config, plain, packed);
}

template <class Plain>
void unpack_hits(const overlap_tuned_config &config, const void *packed, Plain *plain) {
  if (config.variant == 1) return variant1::on_host::unpack_hits(config, packed, plain);
  return variant0::on_host::unpack_hits(config, packed, plain);
}

inline size_t bytes_boxes(const overlap_tuned_config &config) {
  if (config.variant == 1) return variant1::on_host::bytes_boxes(config);
  return variant0::on_host::bytes_boxes(config);
}

template <class Plain>
void pack_boxes(const overlap_tuned_config &config, const Plain *plain, void *packed) {
  if (config.variant == 1) return variant1::on_host::pack_boxes(config, plain, packed);
  return variant0::on_host::pack_boxes(config, plain, packed);
}

inline overlap_tuned::Launcher
prepare(const overlap_tuned_config &config, void *hits, const void *boxes, cudaStream_t stream = nullptr) {
  if (config.variant == 1) return variant1::on_host::prepare(config, hits, boxes, stream);
  return variant0::on_host::prepare(config, hits, boxes, stream);
}

/* Takes what prepare() takes, and launches once. */
template <class... Arguments> cudaError_t launch(const overlap_tuned_config &config, Arguments... arguments) {
  return prepare(config, arguments...).launch();
}

} // namespace
} // namespace overlap_tuned

#pragma GCC diagnostic pop
#pragma nv_diagnostic pop

#endif
