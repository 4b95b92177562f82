// Runs the winners of two sweeps at their tuned size and at a ragged one, checks the answers, and prints the times.
#include "row_update_tuned.cuh"
#include "triangles_tuned.cuh"

#include <cmath>
#include <random>

#include "timer.cuh"

struct Triangle {
  float4 a, b, c;
};

static float draw() {
  static std::minstd_rand engine;
  return std::uniform_real_distribution<float>()(engine);
}

// Device memory with a copy on the host, for pack and unpack to work on.
struct Buffer : DeviceMemory {
  explicit Buffer(size_t size) : DeviceMemory(size), staged(size) {}
  void upload() {
    check(cudaMemcpy(data, staged.data(), bytes, cudaMemcpyHostToDevice));
    check(cudaDeviceSynchronize());
  }
  void download() {
    check(cudaDeviceSynchronize());
    check(cudaMemcpy(staged.data(), data, bytes, cudaMemcpyDeviceToHost));
  }
  std::vector<char> staged;
};

static bool report(const char *sweep, long long n, int variant, size_t wrong, double time) {
  std::printf("{\"sweep\": \"%s\", \"n\": %lld, \"variant\": %d, \"wrong\": %zu, \"time_us\": %.3f}\n", sweep, n,
              variant, wrong, time);
  return wrong == 0;
}

static bool copy_triangles(long long n, cudaStream_t stream) {
  using namespace triangles_tuned;
  std::vector<Triangle> triangles(n), copies(n);
  for (Triangle &triangle : triangles)
    for (float4 *corner : {&triangle.a, &triangle.b, &triangle.c}) *corner = {draw(), draw(), draw(), draw()};

  const auto config = find(n);
  Buffer out(bytes_out(config)), in(bytes_in(config));
  pack_in(config, triangles.data(), in.staged.data());
  in.upload();
  check(launch(config, out.data, in.data, stream));
  out.download();
  unpack_out(config, out.staged.data(), copies.data());

  size_t wrong = 0;
  for (long long i = 0; i < n; i++) wrong += memcmp(&copies[i], &triangles[i], sizeof(Triangle)) != 0;
  return report("triangles", n, config.variant, wrong, time_us(prepare(config, out.data, in.data, stream), stream));
}

// The matrix is row-major and double here, whatever order and precision won.
static bool update_rows(long long n, cudaStream_t stream) {
  using namespace row_update_tuned;
  std::vector<double> before(n * n), after(n * n), u(n), v(n);
  for (std::vector<double> *numbers : {&before, &u, &v}) std::generate(numbers->begin(), numbers->end(), draw);

  const auto config = find(n);
  Buffer matrix(bytes_A(config)), first(bytes_u(config)), second(bytes_v(config));
  pack_A(config, before.data(), matrix.staged.data());
  pack_u(config, u.data(), first.staged.data());
  pack_v(config, v.data(), second.staged.data());
  for (Buffer *buffer : {&matrix, &first, &second}) buffer->upload();
  const Launcher launcher = prepare(config, matrix.data, first.data, second.data, stream);
  check(launcher.launch());
  matrix.download();
  unpack_A(config, matrix.staged.data(), after.data());

  size_t wrong = 0;
  for (long long i = 0; i < n * n; i++) wrong += !(std::fabs(before[i] + u[i / n] + v[i / n] - after[i]) < 1e-5);
  return report("row_update", n, config.variant, wrong, time_us(launcher, stream));
}

int main() {
  cudaStream_t stream;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  const bool right = copy_triangles(1000000, stream) && copy_triangles(12345, stream) && update_rows(2048, stream) &&
                     update_rows(1001, stream);
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
