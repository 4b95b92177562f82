#include "compile/nvrtc.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "model/error.h"

/* The folder above one of these is the toolkit's root, and holds `include`. */
static const char *const library_folders[] = {"lib64", "lib"};
static const char *const sonames[] = {"libnvrtc.so.13", "libnvrtc.so.12"};

static void *open_below(const char *root) {
  void *library = NULL;
  for (guint i = 0; root && !library && i < G_N_ELEMENTS(library_folders) * G_N_ELEMENTS(sonames); i++) {
    g_autofree char *path = g_build_filename(root, library_folders[i % G_N_ELEMENTS(library_folders)],
                                             sonames[i / G_N_ELEMENTS(library_folders)], NULL);
    library = dlopen(path, RTLD_NOW);
  }
  return library;
}

static void *open_library(void) {
  if (g_getenv("WARPTUNE_CUDA")) return open_below(g_getenv("WARPTUNE_CUDA"));
  const char *roots[] = {g_getenv("CUDA_HOME"), WARPTUNE_CUDA_INCLUDE "/..", "/usr/local/cuda"};
  void *library = NULL;
  for (guint i = 0; !library && i < G_N_ELEMENTS(roots); i++) library = open_below(roots[i]);
  for (guint i = 0; !library && i < G_N_ELEMENTS(sonames); i++) library = dlopen(sonames[i], RTLD_NOW);
  return library;
}

const Nvrtc *nvrtc_load(GError **error) {
  static Nvrtc nvrtc;
  if (nvrtc.version) return &nvrtc;
  void *library = open_library();
  bool whole = library;
#define X(name) whole = whole && (*(void **)&nvrtc.name = dlsym(library, "nvrtc" #name));
  NVRTC_FUNCTIONS(X)
#undef X
  if (!whole) {
    error_set(error, ERROR_NO_CUDA,
              "NVRTC 12 or 13 was not found: install the CUDA toolkit, or set WARPTUNE_CUDA to its folder");
    return NULL;
  }

  int major = 0;
  int minor = 0;
  nvrtc.Version(&major, &minor);
  nvrtc.version = major * 100 + minor;

  Dl_info found;
  dladdr(*(void **)&nvrtc.Version, &found);
  nvrtc.library = g_strdup(found.dli_fname);
  g_autofree char *folder = g_path_get_dirname(found.dli_fname);
  /* A distribution's packages put the library under /usr/lib/ARCH or /lib/ARCH, and the headers in /usr/include. */
  nvrtc.include =
      g_str_has_suffix(folder, "-linux-gnu") ? g_strdup("/usr/include") : g_canonicalize_filename("../include", folder);

  /* NVRTC opens this by name alone, which finds it outside the loader's path only if it is loaded already. */
  g_autofree char *builtins = g_strdup_printf("%s/libnvrtc-builtins.so.%d.%d", folder, major, minor);
  dlopen(builtins, RTLD_NOW);
  return &nvrtc;
}
