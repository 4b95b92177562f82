#include "gpu/gpu.h"

#include "model/resource.h"

static const char *const helper_names[HELPER_COUNT] = {"wt_fill",  "wt_compare", "wt_survey", "wt_guard",
                                                       "wt_flush", "wt_litter",  "wt_hold",   "wt_empty"};
static const char *const helper_headers[] = {"model/resources/kinds.h", "gpu/resources/helpers.h",
                                             "gpu/resources/numbers.cuh"};

enum {
  FLUSH_CACHES = 2,        /* lines are not evicted in strict order, so once the cache's size is not enough */
  HOLD_CYCLES = 200000000, /* about 0.1 s: the hold ends by itself if the host cannot release it */
};

Unit *gpu_helpers_unit(void) {
  Unit *unit = record_new(&unit_schema);
  unit->prelude = g_strdup("");
  unit->body = g_strdup(resource_text("gpu/resources/helpers.cu"));
  unit->assertions = g_strdup("");
  g_ptr_array_add(unit->options, g_strdup("-std=c++17"));
  for (guint i = 0; i < G_N_ELEMENTS(helper_headers); i++) {
    Header *header = record_append(unit->headers, &header_schema);
    header->name = g_strdup(helper_headers[i]);
    header->text = g_strdup(resource_text(helper_headers[i]));
  }
  unit->key = record_digest(unit);
  return unit;
}

int64_t gpu_limit(const Gpu *gpu, LimitKind kind) {
  return ((const Limit *)gpu->card->limits->pdata[kind])->value;
}

static bool start(Gpu *gpu, int index, GError **error) {
  CUdevice handle = 0;
  CUcontext context = NULL;
  CUdeviceptr flag = 0;
  Memory flush = {0};
  if (!CU(DeviceGet, &handle, index) || !CU(DevicePrimaryCtxRetain, &context, handle) || !CU(CtxSetCurrent, context) ||
      !CU(StreamCreate, &gpu->stream, CU_STREAM_NON_BLOCKING) || !CU(EventCreate, &gpu->start, CU_EVENT_DEFAULT) ||
      !CU(EventCreate, &gpu->end, CU_EVENT_DEFAULT) ||
      !CU(MemHostAlloc, (void **)&gpu->hold_flag, sizeof *gpu->hold_flag, CU_MEMHOSTALLOC_DEVICEMAP) ||
      !CU(MemHostGetDevicePointer, &flag, (void *)gpu->hold_flag, 0) ||
      !memory_reserve(&flush, (size_t)gpu_limit(gpu, LIMIT_L2_BYTES) * FLUSH_CACHES, "flushing the cache", error))
    return false;
  *gpu->hold_flag = 0;
  gpu->hold = (HoldTask){.flag = flag, .limit_cycles = HOLD_CYCLES};
  gpu->flush = (FlushTask){flush.address, flush.bytes};
  return CU(MemsetD8Async, flush.address, 0, flush.bytes, gpu->stream);
}

Gpu *gpu_open(const Device *device, GError **error) {
  static Gpu gpu;
  gpu.card = record_ref(device->card);
  return driver_load(error) && start(&gpu, device->index, error) ? &gpu : NULL;
}

bool gpu_load_helpers(Gpu *gpu, GBytes *cubin, GError **error) {
  CUmodule module = NULL;
  gpu->helpers_image = g_memdup2(g_bytes_get_data(cubin, NULL), g_bytes_get_size(cubin));
  if (!CU(ModuleLoadData, &module, gpu->helpers_image)) {
    g_prefix_error(error,
                   "the driver, %s, refuses NVRTC's code; if NVRTC is of a later CUDA, update the driver or set "
                   "WARPTUNE_CUDA to an older toolkit: ",
                   driver.version);
    return false;
  }
  for (Helper helper = 0; helper < HELPER_COUNT; helper++)
    if (!CU(ModuleGetFunction, &gpu->helpers[helper], module, helper_names[helper])) return false;
  return CU(FuncSetAttribute, gpu->helpers[HELPER_LITTER], CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
            (int)gpu_limit(gpu, LIMIT_SHARED_PER_BLOCK));
}

void gpu_blame(const Gpu *gpu, const GError *error, Trial *trial) {
  const CUresult state = driver.StreamQuery(gpu->stream);
  const Status status = state == CUDA_SUCCESS || state == CUDA_ERROR_NOT_READY ? STATUS_LAUNCH_ERROR : STATUS_CRASH;
  trial_fail(trial, error->code == GPU_TIMED_OUT ? STATUS_TIMEOUT : status, FAULT_NONE, error->message);
}

bool memory_reserve(Memory *memory, size_t bytes, const char *purpose, GError **error) {
  if (bytes <= memory->bytes) return true;
  memory_release(memory);
  if (CU(MemAlloc, &memory->address, bytes)) {
    memory->bytes = bytes;
    return true;
  }
  g_autofree char *size = g_format_size_full(bytes, G_FORMAT_SIZE_IEC_UNITS);
  g_prefix_error(error, "no room on the card for %s, %s: ", purpose, size);
  return false;
}

void memory_release(Memory *memory) {
  if (memory->bytes) driver.MemFree(memory->address);
  *memory = (Memory){0};
}

bool gpu_queue_helper(const Gpu *gpu, Helper helper, const void *task, Word items, GError **error) {
  const Word resident = (Word)gpu_limit(gpu, LIMIT_SMS) * (Word)gpu_limit(gpu, LIMIT_THREADS_PER_SM);
  const bool alone = helper == HELPER_HOLD || helper == HELPER_EMPTY;
  const Word threads = helper == HELPER_SURVEY ? items : CLAMP(items, 1, resident);
  const CUlaunchConfig shape = {.gridDimX = (unsigned)((threads + HELPER_BLOCK - 1) / HELPER_BLOCK),
                                .gridDimY = 1,
                                .gridDimZ = 1,
                                .blockDimX = alone ? 1 : HELPER_BLOCK,
                                .blockDimY = 1,
                                .blockDimZ = 1,
                                .sharedMemBytes =
                                    helper == HELPER_LITTER ? (unsigned)gpu_limit(gpu, LIMIT_SHARED_PER_BLOCK) : 0,
                                .hStream = gpu->stream};
  return CU(LaunchKernelEx, &shape, gpu->helpers[helper], (void *[]){(void *)task}, NULL);
}

bool gpu_litter(const Gpu *gpu, Poison poison, GError **error) {
  const LitterTask task = {.words = (unsigned)gpu_limit(gpu, LIMIT_SHARED_PER_BLOCK) / sizeof(unsigned),
                           .pattern = poison == POISON_NAN ? 0xFBFBFBFB : 0x7B7B7B7B};
  /* A block takes all of a multiprocessor's shared memory, so they spread to every one. */
  return gpu_queue_helper(gpu, HELPER_LITTER, &task, (Word)gpu_limit(gpu, LIMIT_SMS) * HELPER_BLOCK, error);
}

bool gpu_upload(const Gpu *gpu, CUdeviceptr to, const void *from, size_t bytes, GError **error) {
  /* From pageable memory, the call has read `from` when it returns. */
  return !bytes || CU(MemcpyHtoDAsync, to, from, bytes, gpu->stream);
}

bool gpu_download(const Gpu *gpu, void *to, CUdeviceptr from, size_t bytes, GError **error) {
  return CU(MemcpyDtoHAsync, to, from, bytes, gpu->stream) && CU(StreamSynchronize, gpu->stream);
}
