#include "gpu/driver.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

Driver driver;

static const char *describe(CUresult result) {
  const char *text = NULL;
  driver.GetErrorString(result, &text);
  return text ? text : "unknown error";
}

bool driver_check(CUresult result, const char *call, GError **error) {
  if (result == CUDA_SUCCESS) return true;
  g_set_error(error, GPU_ERROR, result == CUDA_ERROR_OUT_OF_MEMORY ? GPU_OUT_OF_MEMORY : GPU_REFUSED, "%s (%s)",
              describe(result), call);
  return false;
}

/* The API gives only the CUDA version. The driver's own is the ending of its library's real name. */
static char *driver_version(void *symbol) {
  int cuda = 0;
  driver.DriverGetVersion(&cuda);
  Dl_info found;
  dladdr(symbol, &found);
  g_autofree char *path = realpath(found.dli_fname, NULL);
  const char *ending = path ? g_strrstr(path, ".so.") : NULL;
  return g_strdup_printf("%s (CUDA %d.%d)", ending ? ending + strlen(".so.") : "unknown", cuda / 1000,
                         cuda % 1000 / 10);
}

bool driver_load(GError **error) {
  if (driver.version) return true;
  /* A launch that waited for its kernel would wait behind the held stream. */
  g_unsetenv("CUDA_LAUNCH_BLOCKING");
  void *library = dlopen("libcuda.so.1", RTLD_NOW);
  if (!library) return error_set(error, ERROR_NO_CUDA, "no NVIDIA driver: %s", dlerror());

  PFN_cuGetProcAddress_v12000 find = NULL;
  *(void **)&find = dlsym(library, "cuGetProcAddress_v2");
  bool whole = find;
#define X(name, version)                                                                                               \
  whole = whole &&                                                                                                     \
          find("cu" #name, (void **)&driver.name, version, CU_GET_PROC_ADDRESS_DEFAULT, NULL) == CUDA_SUCCESS &&       \
          driver.name;
  DRIVER_FUNCTIONS(X)
#undef X
  if (!whole)
    return error_set(error, ERROR_NO_CUDA, "the NVIDIA driver is too old: warptune needs one for CUDA 12 or later");

  const CUresult result = driver.Init(0);
  if (result != CUDA_SUCCESS) return error_set(error, ERROR_NO_CUDA, "no GPU: %s", describe(result));
  driver.version = driver_version(*(void **)&find);
  return true;
}
