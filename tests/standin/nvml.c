/* The few NVML functions that the product reads, scripted as standin.h says. */
#include <stdlib.h>

enum { SUCCESS = 0, INSUFFICIENT_SIZE = 7, POWER_CAP = 4, CLOCK_MHZ = 1500 };

int nvmlInit_v2(void) {
  return SUCCESS;
}

int nvmlDeviceGetHandleByUUID(const char *uuid, const void **device) {
  *device = uuid;
  return SUCCESS;
}

int nvmlDeviceGetClockInfo(void *device __attribute__((unused)), int kind __attribute__((unused)), unsigned *mhz) {
  *mhz = CLOCK_MHZ;
  return SUCCESS;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void *device __attribute__((unused)), unsigned long long *reasons) {
  *reasons = getenv("STANDIN_THROTTLED") ? POWER_CAP : 0;
  return SUCCESS;
}

int nvmlDeviceGetComputeRunningProcesses_v3(void *device __attribute__((unused)), unsigned *count) {
  *count = getenv("STANDIN_OTHERS") ? 2 : 1;
  return INSUFFICIENT_SIZE;
}
