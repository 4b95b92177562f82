/* The tuned kernels of triangles_inverse, ready to launch. warptune wrote this file, and the header beside it says what won.
 *
 * find() gives the config for the current card and a size. For each buffer B, allocate bytes_B(config), and fill it
 * through pack_B(), which lays your own records out as that variant wants them. Then call launch(), and read results
 * through unpack_B(). A buffer packed for one config suits no other. Compile with TRIANGLES_INVERSE_TUNED_OPTIONS.
 */
#ifndef TRIANGLES_INVERSE_TUNED_CUH
#define TRIANGLES_INVERSE_TUNED_CUH

#include "triangles_inverse_tuned.h"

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

namespace triangles_inverse_tuned {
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
  void add(const triangles_inverse_tuned_launch &shape, Kernel *kernel, Arguments... arguments) {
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

  static cudaError_t start(const triangles_inverse_tuned_launch &shape, const void *function, void **arguments,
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

// How can a copy of triangles get faster with a 4x4 inverse between load and store (compare triangles.cu)?
// The inverse needs all three loads before the first store, so they overlap even without restrict.

// Gauss-Jordan elimination in place. The matrix must be diagonally dominant, since no pivot is sought.
__device__ inline void invert(float (&m)[4][4]) {
#pragma unroll
  for (int k = 0; k < 4; k++) {
    const float scale = 1 / m[k][k];
    m[k][k] = 1;
#pragma unroll
    for (int column = 0; column < 4; column++) m[k][column] *= scale;
#pragma unroll
    for (int row = 0; row < 4; row++) {
      if (row == k) continue;
      const float factor = m[row][k];
      m[row][k] = 0;
#pragma unroll
      for (int column = 0; column < 4; column++) m[row][column] -= factor * m[k][column];
    }
  }
}

__global__ void invert_triangles(Triangle *out, const Triangle *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const Triangle t = in[i];
  const float shift = 6; // outweighs the rest of a row, whose numbers lie between -1 and 1
  float m[4][4] = {{t.a.x + shift, t.a.y, t.a.z, t.a.w},
                   {t.b.x, t.b.y + shift, t.b.z, t.b.w},
                   {t.c.x, t.c.y, t.c.z + shift, t.c.w},
                   {t.a.y, t.b.z, t.c.x, t.a.x + shift}};
  invert(m);
  out[i] = {{m[0][0], m[0][1], m[0][2], m[0][3]},
            {m[1][0], m[1][1], m[1][2], m[1][3]},
            {m[2][0], m[2][1], m[2][2], m[2][3]}};
}

namespace on_host {

inline size_t bytes_out(const triangles_inverse_tuned_config &config) {
  return sizeof(Triangle) * size_t(config.length_out);
}

template <class Plain>
void pack_out(const triangles_inverse_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<Triangle *>(packed);
  memset(packed, 0, bytes_out(config));
  for (long long i = 0; i < config.length_out; i++) {
    items[i].a = plain[i].a;
    items[i].b = plain[i].b;
    items[i].c = plain[i].c;
  }
}

template <class Plain>
void unpack_out(const triangles_inverse_tuned_config &config, const void *packed, Plain *plain) {
  auto *items = static_cast<const Triangle *>(packed);
  for (long long i = 0; i < config.length_out; i++) {
    plain[i].a = items[i].a;
    plain[i].b = items[i].b;
    plain[i].c = items[i].c;
  }
}

inline size_t bytes_in(const triangles_inverse_tuned_config &config) {
  return sizeof(Triangle) * size_t(config.length_in);
}

template <class Plain>
void pack_in(const triangles_inverse_tuned_config &config, const Plain *plain, void *packed) {
  auto *items = static_cast<Triangle *>(packed);
  memset(packed, 0, bytes_in(config));
  for (long long i = 0; i < config.length_in; i++) {
    items[i].a = plain[i].a;
    items[i].b = plain[i].b;
    items[i].c = plain[i].c;
  }
}

inline triangles_inverse_tuned::Launcher
prepare(const triangles_inverse_tuned_config &config, void *out, const void *in, cudaStream_t stream = nullptr) {
  triangles_inverse_tuned::Launcher launcher(config.valid, stream);
  int n_value = launcher.fit<int>(config.value_n);
  launcher.add(config.launch[0], variant0::invert_triangles,
               static_cast<Triangle *>(out),
               static_cast<const Triangle *>(in),
               n_value);
  return launcher;
}

} // namespace on_host
} // namespace variant0

/* layout=soa restrict=off BLOCK=128 */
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

// How can a copy of triangles get faster with a 4x4 inverse between load and store (compare triangles.cu)?
// The inverse needs all three loads before the first store, so they overlap even without restrict.

// Gauss-Jordan elimination in place. The matrix must be diagonally dominant, since no pivot is sought.
__device__ inline void invert(float (&m)[4][4]) {
#pragma unroll
  for (int k = 0; k < 4; k++) {
    const float scale = 1 / m[k][k];
    m[k][k] = 1;
#pragma unroll
    for (int column = 0; column < 4; column++) m[k][column] *= scale;
#pragma unroll
    for (int row = 0; row < 4; row++) {
      if (row == k) continue;
      const float factor = m[row][k];
      m[row][k] = 0;
#pragma unroll
      for (int column = 0; column < 4; column++) m[row][column] -= factor * m[k][column];
    }
  }
}

__global__ void invert_triangles(float4 *out_a, float4 *out_b, float4 *out_c, const float4 *in_a, const float4 *in_b,
                                 const float4 *in_c, int n) {
  const TriangleSoa out{out_a, out_b, out_c};
  const ConstTriangleSoa in{in_a, in_b, in_c};
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const Triangle t = in[i];
  const float shift = 6; // outweighs the rest of a row, whose numbers lie between -1 and 1
  float m[4][4] = {{t.a.x + shift, t.a.y, t.a.z, t.a.w},
                   {t.b.x, t.b.y + shift, t.b.z, t.b.w},
                   {t.c.x, t.c.y, t.c.z + shift, t.c.w},
                   {t.a.y, t.b.z, t.c.x, t.a.x + shift}};
  invert(m);
  out[i] = {{m[0][0], m[0][1], m[0][2], m[0][3]},
            {m[1][0], m[1][1], m[1][2], m[1][3]},
            {m[2][0], m[2][1], m[2][2], m[2][3]}};
}

namespace on_host {

inline size_t bytes_out(const triangles_inverse_tuned_config &config) {
  return 48 * (128 * groups_of(128, config.length_out));
}

template <class Plain>
void pack_out(const triangles_inverse_tuned_config &config, const Plain *plain, void *packed) {
  const size_t pitch = 128 * groups_of(128, config.length_out);
  memset(packed, 0, bytes_out(config));
  for (long long i = 0; i < config.length_out; i++) {
    array_at<float4>(packed, 0 * pitch)[i] = plain[i].a;
    array_at<float4>(packed, 16 * pitch)[i] = plain[i].b;
    array_at<float4>(packed, 32 * pitch)[i] = plain[i].c;
  }
}

template <class Plain>
void unpack_out(const triangles_inverse_tuned_config &config, const void *packed, Plain *plain) {
  const size_t pitch = 128 * groups_of(128, config.length_out);
  for (long long i = 0; i < config.length_out; i++) {
    plain[i].a = array_at<float4>(packed, 0 * pitch)[i];
    plain[i].b = array_at<float4>(packed, 16 * pitch)[i];
    plain[i].c = array_at<float4>(packed, 32 * pitch)[i];
  }
}

inline size_t bytes_in(const triangles_inverse_tuned_config &config) {
  return 48 * (128 * groups_of(128, config.length_in));
}

template <class Plain>
void pack_in(const triangles_inverse_tuned_config &config, const Plain *plain, void *packed) {
  const size_t pitch = 128 * groups_of(128, config.length_in);
  memset(packed, 0, bytes_in(config));
  for (long long i = 0; i < config.length_in; i++) {
    array_at<float4>(packed, 0 * pitch)[i] = plain[i].a;
    array_at<float4>(packed, 16 * pitch)[i] = plain[i].b;
    array_at<float4>(packed, 32 * pitch)[i] = plain[i].c;
  }
}

inline triangles_inverse_tuned::Launcher
prepare(const triangles_inverse_tuned_config &config, void *out, const void *in, cudaStream_t stream = nullptr) {
  triangles_inverse_tuned::Launcher launcher(config.valid, stream);
  int n_value = launcher.fit<int>(config.value_n);
  launcher.add(config.launch[0], variant1::invert_triangles,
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
inline triangles_inverse_tuned_config find(long long size_n) {
  int device = 0;
  cudaDeviceProp card = {};
  if (cudaGetDevice(&device) == cudaSuccess) cudaGetDeviceProperties(&card, device);
  const triangles_inverse_tuned_config config = triangles_inverse_tuned_find(card.name, 10 * card.major + card.minor, size_n);
  if (!config.valid || strcmp(config.options, TRIANGLES_INVERSE_TUNED_OPTIONS) == 0) return config;
  return triangles_inverse_tuned_variant(TRIANGLES_INVERSE_TUNED_VARIANT, size_n);
}

inline size_t bytes_out(const triangles_inverse_tuned_config &config) {
  if (config.variant == 1) return variant1::on_host::bytes_out(config);
  return variant0::on_host::bytes_out(config);
}

template <class Plain>
void pack_out(const triangles_inverse_tuned_config &config, const Plain *plain, void *packed) {
  if (config.variant == 1) return variant1::on_host::pack_out(config, plain, packed);
  return variant0::on_host::pack_out(config, plain, packed);
}

template <class Plain>
void unpack_out(const triangles_inverse_tuned_config &config, const void *packed, Plain *plain) {
  if (config.variant == 1) return variant1::on_host::unpack_out(config, packed, plain);
  return variant0::on_host::unpack_out(config, packed, plain);
}

inline size_t bytes_in(const triangles_inverse_tuned_config &config) {
  if (config.variant == 1) return variant1::on_host::bytes_in(config);
  return variant0::on_host::bytes_in(config);
}

template <class Plain>
void pack_in(const triangles_inverse_tuned_config &config, const Plain *plain, void *packed) {
  if (config.variant == 1) return variant1::on_host::pack_in(config, plain, packed);
  return variant0::on_host::pack_in(config, plain, packed);
}

inline triangles_inverse_tuned::Launcher
prepare(const triangles_inverse_tuned_config &config, void *out, const void *in, cudaStream_t stream = nullptr) {
  if (config.variant == 1) return variant1::on_host::prepare(config, out, in, stream);
  return variant0::on_host::prepare(config, out, in, stream);
}

/* Takes what prepare() takes, and launches once. */
template <class... Arguments> cudaError_t launch(const triangles_inverse_tuned_config &config, Arguments... arguments) {
  return prepare(config, arguments...).launch();
}

} // namespace
} // namespace triangles_inverse_tuned

#pragma GCC diagnostic pop
#pragma nv_diagnostic pop

#endif
