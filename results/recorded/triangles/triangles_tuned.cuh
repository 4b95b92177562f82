/* The tuned kernels of triangles, ready to launch. warptune wrote this file, and the header beside it says what won.
 *
 * find() gives the config for the current card and a size. For each buffer B, allocate bytes_B(config), and fill it
 * through pack_B(), which lays your own records out as that variant wants them. Then call launch(), and read results
 * through unpack_B(). A buffer packed for one config suits no other. Compile with TRIANGLES_TUNED_OPTIONS.
 */
#ifndef TRIANGLES_TUNED_CUH
#define TRIANGLES_TUNED_CUH

#include "triangles_tuned.h"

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

namespace triangles_tuned {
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
  void add(const triangles_tuned_launch &shape, Kernel *kernel, Arguments... arguments) {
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

  static cudaError_t start(const triangles_tuned_launch &shape, const void *function, void **arguments,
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

/* layout=aos restrict=off BLOCK=256 */
namespace variant0 {

struct Triangle {
  float4 a;
  float4 b;
  float4 c;
};

// Why is a plain copy of triangles slower than the same copy with a 4x4 inverse in the middle (triangles_inverse.cu)?
// As an array of structs, each load takes 16 bytes of every 48. And without restrict, no load may pass the store
// before it.
__global__ void copy_triangles(Triangle *out, const Triangle *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[i].a = in[i].a;
  out[i].b = in[i].b;
  out[i].c = in[i].c;
}

namespace on_host {

inline size_t bytes_out(const triangles_tuned_config &config) {
  return sizeof(Triangle) * size_t(config.length_out);
}

template <class Plain>
void pack_out(const triangles_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<Triangle *>(packed);
  memset(packed, 0, bytes_out(config));
  for (long long i = 0; i < config.length_out; i++) {
    items[i].a = plain[i].a;
    items[i].b = plain[i].b;
    items[i].c = plain[i].c;
  }
}

template <class Plain>
void unpack_out(const triangles_tuned_config &config, const void *packed, Plain *plain) {
  auto *items = static_cast<const Triangle *>(packed);
  for (long long i = 0; i < config.length_out; i++) {
    plain[i].a = items[i].a;
    plain[i].b = items[i].b;
    plain[i].c = items[i].c;
  }
}

inline size_t bytes_in(const triangles_tuned_config &config) {
  return sizeof(Triangle) * size_t(config.length_in);
}

template <class Plain>
void pack_in(const triangles_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<Triangle *>(packed);
  memset(packed, 0, bytes_in(config));
  for (long long i = 0; i < config.length_in; i++) {
    items[i].a = plain[i].a;
    items[i].b = plain[i].b;
    items[i].c = plain[i].c;
  }
}

inline triangles_tuned::Launcher
prepare(const triangles_tuned_config &config, void *out, const void *in, cudaStream_t stream = nullptr) {
  triangles_tuned::Launcher launcher(config.valid, stream);
  int n_value = launcher.fit<int>(config.value_n);
  launcher.add(config.launch[0], variant0::copy_triangles,
               static_cast<Triangle *>(out),
               static_cast<const Triangle *>(in),
               n_value);
  return launcher;
}

} // namespace on_host
} // namespace variant0

/* layout=soa restrict=off BLOCK=256 */
namespace variant1 {

struct Triangle {
  float4 a;
  float4 b;
  float4 c;
};

struct TriangleRef {
  float4 &a;
  float4 &b;
  float4 &c;
  __host__ __device__ operator Triangle() const {
    Triangle copy_;
    copy_.a = a;
    copy_.b = b;
    copy_.c = c;
    return copy_;
  }
  __host__ __device__ const TriangleRef &operator=(const Triangle &from_) const {
    a = from_.a;
    b = from_.b;
    c = from_.c;
    return *this;
  }
  __host__ __device__ const TriangleRef &operator=(TriangleRef &from_) const {
    return *this = static_cast<Triangle>(from_);
  }
};

struct TriangleSoa {
  float4 *a;
  float4 *b;
  float4 *c;
  template <class Index> __host__ __device__ TriangleRef operator[](Index i_) const {
    return {a[i_], b[i_], c[i_]};
  }
};

struct ConstTriangleRef {
  const float4 &a;
  const float4 &b;
  const float4 &c;
  __host__ __device__ operator Triangle() const {
    Triangle copy_;
    copy_.a = a;
    copy_.b = b;
    copy_.c = c;
    return copy_;
  }
};

struct ConstTriangleSoa {
  const float4 *a;
  const float4 *b;
  const float4 *c;
  template <class Index> __host__ __device__ ConstTriangleRef operator[](Index i_) const {
    return {a[i_], b[i_], c[i_]};
  }
};

// Why is a plain copy of triangles slower than the same copy with a 4x4 inverse in the middle (triangles_inverse.cu)?
// As an array of structs, each load takes 16 bytes of every 48. And without restrict, no load may pass the store
// before it.
__global__ void copy_triangles(float4 *out_a, float4 *out_b, float4 *out_c, const float4 *in_a, const float4 *in_b,
                               const float4 *in_c, int n) {
  const TriangleSoa out{out_a, out_b, out_c};
  const ConstTriangleSoa in{in_a, in_b, in_c};
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[i].a = in[i].a;
  out[i].b = in[i].b;
  out[i].c = in[i].c;
}

namespace on_host {

inline size_t bytes_out(const triangles_tuned_config &config) {
  return 48 * (128 * groups_of(128, config.length_out));
}

template <class Plain>
void pack_out(const triangles_tuned_config &config, const Plain *plain, void *packed) {
  const size_t pitch = 128 * groups_of(128, config.length_out);
  memset(packed, 0, bytes_out(config));
  for (long long i = 0; i < config.length_out; i++) {
    array_at<float4>(packed, 0 * pitch)[i] = plain[i].a;
    array_at<float4>(packed, 16 * pitch)[i] = plain[i].b;
    array_at<float4>(packed, 32 * pitch)[i] = plain[i].c;
  }
}

template <class Plain>
void unpack_out(const triangles_tuned_config &config, const void *packed, Plain *plain) {
  const size_t pitch = 128 * groups_of(128, config.length_out);
  for (long long i = 0; i < config.length_out; i++) {
    plain[i].a = array_at<float4>(packed, 0 * pitch)[i];
    plain[i].b = array_at<float4>(packed, 16 * pitch)[i];
    plain[i].c = array_at<float4>(packed, 32 * pitch)[i];
  }
}

inline size_t bytes_in(const triangles_tuned_config &config) {
  return 48 * (128 * groups_of(128, config.length_in));
}

template <class Plain>
void pack_in(const triangles_tuned_config &config, const Plain *plain, void *packed) {
  const size_t pitch = 128 * groups_of(128, config.length_in);
  memset(packed, 0, bytes_in(config));
  for (long long i = 0; i < config.length_in; i++) {
    array_at<float4>(packed, 0 * pitch)[i] = plain[i].a;
    array_at<float4>(packed, 16 * pitch)[i] = plain[i].b;
    array_at<float4>(packed, 32 * pitch)[i] = plain[i].c;
  }
}

inline triangles_tuned::Launcher
prepare(const triangles_tuned_config &config, void *out, const void *in, cudaStream_t stream = nullptr) {
  triangles_tuned::Launcher launcher(config.valid, stream);
  int n_value = launcher.fit<int>(config.value_n);
  launcher.add(config.launch[0], variant1::copy_triangles,
               static_cast<float4 *>(out),
               array_at<float4>(out, 16 * (128 * groups_of(128, config.length_out))),
               array_at<float4>(out, 32 * (128 * groups_of(128, config.length_out))),
               static_cast<const float4 *>(in),
               array_at<float4>(in, 16 * (128 * groups_of(128, config.length_in))),
               array_at<float4>(in, 32 * (128 * groups_of(128, config.length_in))),
               n_value);
  return launcher;
}

} // namespace on_host
} // namespace variant1

/* The config for the current card at this size. Asking the driver takes a while, so keep it.
 * One file is compiled with one set of options, so a pick that needs others gives way to the best single variant. */
inline triangles_tuned_config find(long long size_n) {
  int device = 0;
  cudaDeviceProp card = {};
  if (cudaGetDevice(&device) == cudaSuccess) cudaGetDeviceProperties(&card, device);
  const triangles_tuned_config config = triangles_tuned_find(card.name, 10 * card.major + card.minor, size_n);
  if (!config.valid || strcmp(config.options, TRIANGLES_TUNED_OPTIONS) == 0) return config;
  return triangles_tuned_variant(TRIANGLES_TUNED_VARIANT, size_n);
}

inline size_t bytes_out(const triangles_tuned_config &config) {
  if (config.variant == 1) return variant1::on_host::bytes_out(config);
  return variant0::on_host::bytes_out(config);
}

template <class Plain>
void pack_out(const triangles_tuned_config &config, const Plain *plain, void *packed) {
  if (config.variant == 1) return variant1::on_host::pack_out(config, plain, packed);
  return variant0::on_host::pack_out(config, plain, packed);
}

template <class Plain>
void unpack_out(const triangles_tuned_config &config, const void *packed, Plain *plain) {
  if (config.variant == 1) return variant1::on_host::unpack_out(config, packed, plain);
  return variant0::on_host::unpack_out(config, packed, plain);
}

inline size_t bytes_in(const triangles_tuned_config &config) {
  if (config.variant == 1) return variant1::on_host::bytes_in(config);
  return variant0::on_host::bytes_in(config);
}

template <class Plain>
void pack_in(const triangles_tuned_config &config, const Plain *plain, void *packed) {
  if (config.variant == 1) return variant1::on_host::pack_in(config, plain, packed);
  return variant0::on_host::pack_in(config, plain, packed);
}

inline triangles_tuned::Launcher
prepare(const triangles_tuned_config &config, void *out, const void *in, cudaStream_t stream = nullptr) {
  if (config.variant == 1) return variant1::on_host::prepare(config, out, in, stream);
  return variant0::on_host::prepare(config, out, in, stream);
}

/* Takes what prepare() takes, and launches once. */
template <class... Arguments> cudaError_t launch(const triangles_tuned_config &config, Arguments... arguments) {
  return prepare(config, arguments...).launch();
}

} // namespace
} // namespace triangles_tuned

#pragma GCC diagnostic pop
#pragma nv_diagnostic pop

#endif
