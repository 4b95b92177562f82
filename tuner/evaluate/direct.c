#include "evaluate/direct.h"

#include "gpu/bench.h"
#include "gpu/timer.h"

/* A profiler replays a kernel many times, and a sanitizer slows it as much. */
enum { TIMEOUT_FACTOR = 100 };

static bool map_file(GHashTable *files, const DataFile *file, GError **error) {
  GBytes *bytes = data_file_map(file, error);
  if (bytes) g_hash_table_insert(files, file->digest, bytes);
  return bytes;
}

static bool launch(Gpu *gpu, const Candidate *candidate, const Timing *timing, GError **error) {
  g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_bytes_unref);
  FOR_EACH (const Buffer, buffer, candidate->plan->buffers)
    if (buffer->file && !map_file(files, buffer->file, error)) return false;

  Module *module = module_new(candidate->build->cubin);
  g_autoptr(Kernel) kernel = kernel_load(candidate->plan, candidate->build->binary, module, error);
  module_unref(module);
  g_autoptr(Bench) bench = bench_new(gpu, files, timing->cache, timing->timeout_s * TIMEOUT_FACTOR);
  g_autoptr(Call) call = kernel ? workspace_prepare(bench->workspace, kernel, POISON_NAN, error) : NULL;
  double time_us = 0;
  return call && CU(StreamSynchronize, gpu->stream) && driver_check(driver.ProfilerStart(), "cuProfilerStart", error) &&
         timer_plain(gpu, call_queue, call, bench->timeout_s, &time_us, error) &&
         driver_check(driver.ProfilerStop(), "cuProfilerStop", error) &&
         workspace_collect(bench->workspace, kernel, error) &&
         bench_check_bounds(bench, kernel, candidate->trial, error);
}

Trial *direct_launch(const Subject *subject, Foundry *foundry, const Device *device, const GArray *point,
                     const Value *size, GError **error) {
  g_autoptr(Candidate) candidate = candidate_new(subject->generator, point, size, error);
  if (!candidate || !foundry_identity(foundry, error)) return NULL;
  g_autoptr(Build) helpers = request_helpers(foundry, device->card);
  candidate_request_build(candidate, subject, foundry, BUILD_APART);
  if (!foundry_await(foundry, candidate->build, error) || !foundry_await(foundry, helpers, error) ||
      !helpers_compiled(helpers, error) || !candidate_arguments_fit(candidate, error))
    return NULL;
  candidate_take_build(candidate, subject);
  if (candidate->trial->status != STATUS_OK) return record_ref(candidate->trial);

  Gpu *gpu = gpu_open(device, error);
  if (!gpu || !gpu_load_helpers(gpu, helpers->cubin, error)) return NULL;
  if (!launch(gpu, candidate, &subject->sweep->timing, error)) {
    if ((*error)->domain != GPU_ERROR) return NULL;
    gpu_blame(gpu, *error, candidate->trial);
    g_clear_error(error);
  }
  return record_ref(candidate->trial);
}
