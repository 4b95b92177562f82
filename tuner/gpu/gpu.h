/* One card with its context, its stream, our helper kernels and the timer. One process opens one card, once. */
#pragma once

#include "gpu/device.h"
#include "gpu/driver.h"
#include "gpu/resources/helpers.h"
#include "model/plan.h"
#include "model/trial.h"
#include "model/unit.h"

typedef enum {
  HELPER_FILL,
  HELPER_COMPARE,
  HELPER_SURVEY,
  HELPER_GUARD,
  HELPER_FLUSH,
  HELPER_LITTER,
  HELPER_HOLD,
  HELPER_EMPTY,
  HELPER_COUNT
} Helper;

enum { HELPER_BLOCK = 256 };

typedef struct {
  Card *card;
  CUstream stream;
  CUevent start, end;
  void *helpers_image; /* the driver reads a cubin lazily, so it must outlive its module */
  CUfunction helpers[HELPER_COUNT];
  FlushTask flush;
  HoldTask hold;
  volatile unsigned *hold_flag;
} Gpu;

/* A growing piece of device memory. It starts as zeros. */
typedef struct {
  CUdeviceptr address;
  size_t bytes;
} Memory;

/* What must be compiled to give gpu_load_helpers its cubin. */
Unit *gpu_helpers_unit(void);

Gpu *gpu_open(const Device *device, GError **error);
bool gpu_load_helpers(Gpu *gpu, GBytes *cubin, GError **error);
int64_t gpu_limit(const Gpu *gpu, LimitKind kind);

/* Fails the trial with a GPU_ERROR that its variant met: a launch error if the context has survived, else a crash or a
 * timeout, after which only a new process can use the card. */
void gpu_blame(const Gpu *gpu, const GError *error, Trial *trial);

/* Makes `memory` at least this large. Growing it loses its contents and may move it. `purpose` names it in an error. */
bool memory_reserve(Memory *memory, size_t bytes, const char *purpose, GError **error);
void memory_release(Memory *memory);

/* Queues a helper with enough threads for `items`, up to what the card holds at once. */
bool gpu_queue_helper(const Gpu *gpu, Helper helper, const void *task, Word items, GError **error);
/* Queues what fills every multiprocessor's shared memory with huge numbers, whose sign follows the poison. */
bool gpu_litter(const Gpu *gpu, Poison poison, GError **error);
bool gpu_upload(const Gpu *gpu, CUdeviceptr to, const void *from, size_t bytes, GError **error);
/* Waits for the stream. */
bool gpu_download(const Gpu *gpu, void *to, CUdeviceptr from, size_t bytes, GError **error);
