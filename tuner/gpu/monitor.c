#include "gpu/monitor.h"

#include <dlfcn.h>

/* NVML's own header is not in every toolkit, and these few declarations have been stable since 2020. */
enum {
  NVML_SUCCESS = 0,
  NVML_INSUFFICIENT_SIZE = 7,
  NVML_CLOCK_SM = 1,
  /* Power cap, hardware slowdown, thermal (software and hardware) and power brake. */
  NVML_THROTTLED = 0x4 | 0x8 | 0x20 | 0x40 | 0x80,
};

static struct {
  int (*init)(void);
  int (*device)(const char *uuid, void **device);
  int (*clock)(void *device, int kind, unsigned *mhz);
  int (*reasons)(void *device, unsigned long long *reasons);
  int (*processes)(void *device, unsigned *count, void *processes);
} nvml;

enum { POLL_US = 50000 };

static GMutex lock;
static Conditions seen;
static gint timing;

static void *open_device(const char *uuid) {
  void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  void *device = NULL;
  const bool opened = library && (*(void **)&nvml.init = dlsym(library, "nvmlInit_v2")) &&
                      (*(void **)&nvml.device = dlsym(library, "nvmlDeviceGetHandleByUUID")) &&
                      (*(void **)&nvml.clock = dlsym(library, "nvmlDeviceGetClockInfo")) &&
                      (*(void **)&nvml.reasons = dlsym(library, "nvmlDeviceGetCurrentClocksThrottleReasons")) &&
                      (*(void **)&nvml.processes = dlsym(library, "nvmlDeviceGetComputeRunningProcesses_v3")) &&
                      nvml.init() == NVML_SUCCESS && nvml.device(uuid, &device) == NVML_SUCCESS;
  return opened ? device : NULL;
}

static int count_other_processes(void *device) {
  unsigned count = 0;
  return nvml.processes(device, &count, NULL) == NVML_INSUFFICIENT_SIZE && count ? (int)count - 1 : 0;
}

static void *watch(void *uuid) {
  void *device = open_device(uuid);
  g_free(uuid);
  for (int earlier_others = 0; device; g_usleep(POLL_US)) {
    Conditions now = {0};
    unsigned mhz = 0;
    unsigned long long reasons = 0;
    if (g_atomic_int_compare_and_exchange(&timing, 1, 0)) {
      if (nvml.clock(device, NVML_CLOCK_SM, &mhz) == NVML_SUCCESS) now.clock_low_mhz = now.clock_high_mhz = (int)mhz;
      now.throttled = nvml.reasons(device, &reasons) == NVML_SUCCESS && reasons & NVML_THROTTLED;
    }
    /* Twice in a row, since a worker of ours that has just crashed lingers for a moment. */
    const int others = count_other_processes(device);
    now.other_processes = MIN(others, earlier_others);
    earlier_others = others;

    g_mutex_lock(&lock);
    conditions_merge_health(&seen, &now);
    g_mutex_unlock(&lock);
  }
  return NULL;
}

void monitor_start(const char *uuid) {
  g_thread_unref(g_thread_new("monitor", watch, g_strdup(uuid)));
}

void monitor_note_timing(void) {
  g_atomic_int_set(&timing, 1);
}

void monitor_read(Conditions *conditions) {
  g_mutex_lock(&lock);
  conditions_merge_health(conditions, &seen);
  g_mutex_unlock(&lock);
}

void monitor_reset(void) {
  g_mutex_lock(&lock);
  seen = (Conditions){0};
  g_mutex_unlock(&lock);
}
