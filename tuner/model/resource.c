#include "model/resource.h"

#include <glib.h>

const char *resource_text(const char *name) {
  for (const Resource *resource = resources; resource->name; resource++)
    if (g_str_equal(resource->name, name)) return resource->text;
  g_error("%s is not built into this binary", name);
}
