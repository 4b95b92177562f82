#include "compile/standard.h"

#include <string.h>

#include "compile/nvrtc.h"
#include "model/record.h"
#include "model/resource.h"

static const struct {
  const char *resource;
  const char *const *names;
} stand_ins[] = {
    {"compile/resources/c_library.cuh",
     (const char *const[]){"stdint.h", "cstdint", "inttypes.h", "cinttypes", "limits.h", "climits", "stddef.h",
                           "cstddef", "stdlib.h", "cstdlib", "stdio.h", "cstdio", "string.h", "cstring", "memory.h",
                           "stdbool.h", "sys/types.h", NULL}},
    {"compile/resources/assert.cuh", (const char *const[]){"assert.h", "cassert", NULL}},
    {"compile/resources/math.cuh", (const char *const[]){"math.h", "cmath", "float.h", "cfloat", NULL}},
    {"compile/resources/cxx_library.cuh",
     (const char *const[]){"type_traits", "limits", "utility", "array", "algorithm", "initializer_list", NULL}},
    {"compile/resources/cub.cuh", (const char *const[]){"cub/cub.cuh", NULL}},
    {"compile/resources/host.cuh", (const char *const[]){"iostream",
                                                         "iomanip",
                                                         "fstream",
                                                         "sstream",
                                                         "ostream",
                                                         "istream",
                                                         "string",
                                                         "string_view",
                                                         "vector",
                                                         "list",
                                                         "deque",
                                                         "queue",
                                                         "stack",
                                                         "map",
                                                         "set",
                                                         "unordered_map",
                                                         "unordered_set",
                                                         "iterator",
                                                         "numeric",
                                                         "random",
                                                         "memory",
                                                         "functional",
                                                         "tuple",
                                                         "optional",
                                                         "stdexcept",
                                                         "exception",
                                                         "filesystem",
                                                         "thread",
                                                         "mutex",
                                                         "chrono",
                                                         "ctime",
                                                         "time.h",
                                                         "cctype",
                                                         "ctype.h",
                                                         "cerrno",
                                                         "errno.h",
                                                         "cstdarg",
                                                         "stdarg.h",
                                                         "malloc.h",
                                                         "unistd.h",
                                                         "getopt.h",
                                                         "fcntl.h",
                                                         "pthread.h",
                                                         "sys/time.h",
                                                         "sys/stat.h",
                                                         "sys/mman.h",
                                                         "sys/resource.h",
                                                         "sched.h",
                                                         "dlfcn.h",
                                                         "immintrin.h",
                                                         "x86intrin.h",
                                                         "xmmintrin.h",
                                                         "emmintrin.h",
                                                         "omp.h",
                                                         "mpi.h",
                                                         "cuda_profiler_api.h",
                                                         "cublas_v2.h",
                                                         "cusparse.h",
                                                         "thrust/host_vector.h",
                                                         "thrust/device_vector.h",
                                                         NULL}},
};

/* The toolkit's cuda.h as far as its first function: all its types and constants. NULL when it cannot be read. */
static const char *driver_types(void) {
  static char *text;
  if (text) return text;
  g_autofree char *path = g_build_filename(nvrtc_load(NULL)->include, "cuda.h", NULL), *whole = NULL;
  char *end = g_file_get_contents(path, &whole, NULL, NULL) ? strstr(whole, "#define CUDAAPI") : NULL;
  if (!end) return NULL;
  *end = '\0';
  return text = g_strconcat(whole, "#endif\n}\n#endif\n", NULL); /* a conditional, extern "C" and the include guard */
}

static void add_header(GPtrArray *names, GPtrArray *texts, const char *name, const char *text) {
  if (!text || g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL)) return;
  g_ptr_array_add(names, (char *)name);
  g_ptr_array_add(texts, (char *)text);
}

void standard_add_headers(GPtrArray *names, GPtrArray *texts) {
  for (guint i = 0; i < G_N_ELEMENTS(stand_ins); i++)
    for (const char *const *name = stand_ins[i].names; *name; name++)
      add_header(names, texts, *name, resource_text(stand_ins[i].resource));
  add_header(names, texts, "cuda.h", driver_types());
  add_header(names, texts, "cudaTypedefs.h", "#include <cuda.h>\n");
}

const char *standard_implicit(void) {
  return resource_text("compile/resources/implicit.cuh");
}

char *standard_digest(void) {
  g_autoptr(GString) all = g_string_new(standard_implicit());
  for (guint i = 0; i < G_N_ELEMENTS(stand_ins); i++) g_string_append(all, resource_text(stand_ins[i].resource));
  return text_digest(all->str, NULL);
}
