#include "gpu/timer.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum {
  SPIN_US = 2000, /* after this long, waiting gives the core to the compilers */
  NAP_US = 100,
  SLOW_LAUNCH_US = 500, /* the driver grew a heap or the threads' stacks, or this process lost its core */
  CALIBRATION_SAMPLES = 7,
  COPY_CACHES = 4, /* the copy's size in L2 caches, so that it measures memory */
  LEAST_COPY_BYTES = 64 << 20,
};
static const double OWN_WORK_TIMEOUT_S = 600;

static bool wait_for(CUevent event, double timeout_s, GError **error) {
  const gint64 start_us = g_get_monotonic_time();
  for (;;) {
    /* Read first: a process that was stopped for a while must not blame the kernel. */
    const gint64 waited_us = g_get_monotonic_time() - start_us;
    const CUresult state = driver.EventQuery(event);
    if (state != CUDA_ERROR_NOT_READY) return driver_check(state, "while the kernel ran", error);
    if ((double)waited_us > timeout_s * G_USEC_PER_SEC) break;
    if (waited_us > SPIN_US) g_usleep(NAP_US);
  }
  g_set_error(error, GPU_ERROR, GPU_TIMED_OUT, "still running after %g s, the sweep's [timing] timeout", timeout_s);
  return false;
}

static bool queue_between_events(const Gpu *gpu, QueueWork queue, const void *work, GError **error) {
  return CU(EventRecord, gpu->start, gpu->stream) && queue(work, error) && CU(EventRecord, gpu->end, gpu->stream);
}

static bool read_events(const Gpu *gpu, double timeout_s, double *time_us, GError **error) {
  float time_ms = 0;
  if (!wait_for(gpu->start, OWN_WORK_TIMEOUT_S, error) || !wait_for(gpu->end, timeout_s, error) ||
      !CU(EventElapsedTime, &time_ms, gpu->start, gpu->end))
    return false;
  *time_us = time_ms * 1000.0;
  return true;
}

bool timer_held(Gpu *gpu, QueueWork queue, const void *work, bool flush, double timeout_s, double *time_us,
                GError **error) {
  if (flush && !gpu_queue_helper(gpu, HELPER_FLUSH, &gpu->flush, gpu->flush.bytes, error)) return false;
  gpu->hold.release++;
  const bool queued =
      gpu_queue_helper(gpu, HELPER_HOLD, &gpu->hold, 1, error) && queue_between_events(gpu, queue, work, error);
  *gpu->hold_flag = gpu->hold.release;
  if (!queued) driver.StreamSynchronize(gpu->stream); /* the hold must see this release before the next replaces it */
  return queued && read_events(gpu, timeout_s, time_us, error);
}

bool timer_plain(Gpu *gpu, QueueWork queue, const void *work, double timeout_s, double *time_us, GError **error) {
  const gint64 start_us = g_get_monotonic_time();
  if (!queue_between_events(gpu, queue, work, error)) return false;
  const bool slow_launch = g_get_monotonic_time() - start_us > SLOW_LAUNCH_US;
  if (!read_events(gpu, timeout_s, time_us, error)) return false;
  if (slow_launch) *time_us = NAN;
  return true;
}

static bool median_time(Gpu *gpu, QueueWork queue, const void *work, double *time_us, GError **error) {
  double times_us[CALIBRATION_SAMPLES];
  if (!timer_plain(gpu, queue, work, OWN_WORK_TIMEOUT_S, times_us, error)) return false;
  for (int i = 0; i < CALIBRATION_SAMPLES; i++)
    if (!timer_held(gpu, queue, work, true, OWN_WORK_TIMEOUT_S, &times_us[i], error)) return false;
  *time_us = gsl_stats_median(times_us, 1, CALIBRATION_SAMPLES);
  return true;
}

static bool queue_empty(const void *gpu, GError **error) {
  return gpu_queue_helper(gpu, HELPER_EMPTY, &(int){0}, 1, error);
}

bool timer_floor(Gpu *gpu, double *floor_us, GError **error) {
  return median_time(gpu, queue_empty, gpu, floor_us, error);
}

typedef struct {
  const Gpu *gpu;
  Memory halves;
} Copy;

static bool queue_copy(const void *work, GError **error) {
  const Copy *copy = work;
  const size_t bytes = copy->halves.bytes / 2;
  return CU(MemcpyDtoDAsync, copy->halves.address + bytes, copy->halves.address, bytes, copy->gpu->stream);
}

bool timer_copy_rate(Gpu *gpu, double *gbps, GError **error) {
  Copy copy = {.gpu = gpu};
  const int64_t bytes = MAX(gpu_limit(gpu, LIMIT_L2_BYTES) * COPY_CACHES,
                            MIN(LEAST_COPY_BYTES, gpu_limit(gpu, LIMIT_MEMORY_BYTES) >> 10));
  double time_us = NAN;
  const bool timed = !memory_reserve(&copy.halves, 2 * (size_t)bytes, "a copy", NULL) ||
                     median_time(gpu, queue_copy, &copy, &time_us, error);
  *gbps = 2 * (double)bytes / time_us / 1000;
  memory_release(&copy.halves);
  return timed;
}
