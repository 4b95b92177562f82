#include "compile/standard.h"

#include "model/record.h"
#include "model/resource.h"

static const struct {
  const char *resource;
  const char *const *names;
} stand_ins[] = {
    {"compile/resources/c_library.cuh",
     (const char *const[]){"stdint.h", "cstdint", "inttypes.h", "cinttypes", "limits.h", "climits", "stddef.h",
                           "cstddef", "stdlib.h", "cstdlib", "stdio.h", "cstdio", "string.h", "cstring", "assert.h",
                           "cassert", "stdbool.h", "sys/types.h", NULL}},
    {"compile/resources/math.cuh", (const char *const[]){"math.h", "cmath", "float.h", "cfloat", NULL}},
    {"compile/resources/cxx_library.cuh",
     (const char *const[]){"type_traits", "limits", "utility", "array", "algorithm", "initializer_list", NULL}},
    {"compile/resources/cub.cuh", (const char *const[]){"cub/cub.cuh", NULL}},
};

void standard_add_headers(GPtrArray *names, GPtrArray *texts) {
  for (guint i = 0; i < G_N_ELEMENTS(stand_ins); i++)
    for (const char *const *name = stand_ins[i].names; *name; name++)
      if (!g_ptr_array_find_with_equal_func(names, *name, g_str_equal, NULL)) {
        g_ptr_array_add(names, (char *)*name);
        g_ptr_array_add(texts, (char *)resource_text(stand_ins[i].resource));
      }
}

const char *standard_implicit(void) {
  return resource_text("compile/resources/implicit.cuh");
}

char *standard_digest(void) {
  g_autoptr(GString) all = g_string_new(standard_implicit());
  for (guint i = 0; i < G_N_ELEMENTS(stand_ins); i++) g_string_append(all, resource_text(stand_ins[i].resource));
  return text_digest(all->str, NULL);
}
