#include "compile/precompiled.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>

#include "compile/cache.h"
#include "model/record.h"

/* Each takes up to some 100 MB of disk. Past this many, the options vary too much for one to be used again. */
enum { MOST_PRECOMPILED = 4 };

static struct {
  char *key;
  int file; /* -1 when it could not be made */
} made[MOST_PRECOMPILED];
static int made_count;
static char *making; /* the path of made[made_count - 1] during its compilation */

void precompiled_add_option(const char *prelude, GPtrArray *options) {
  if (!strstr(prelude, "#include")) return;
  g_autoptr(GString) key = g_string_new(prelude);
  FOR_EACH (const char, option, options) g_string_append_printf(key, "\n%s", option);
  for (int i = 0; i < made_count; i++) {
    if (!g_str_equal(made[i].key, key->str)) continue;
    if (made[i].file >= 0) g_ptr_array_add(options, g_strdup_printf("--use-pch=/proc/self/fd/%d", made[i].file));
    return;
  }
  if (made_count == MOST_PRECOMPILED || !(making = cache_scratch_path())) return;
  made[made_count++].key = g_strdup(key->str);
  g_ptr_array_add(options, g_strconcat("--create-pch=", making, NULL));
}

void precompiled_keep(void) {
  if (!making) return;
  made[made_count - 1].file = g_open(making, O_RDONLY | O_CLOEXEC, 0);
  g_unlink(making);
  g_clear_pointer(&making, g_free);
}
