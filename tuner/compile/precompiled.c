#include "compile/precompiled.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>

/* CUB's takes 190 MB of the temporary folder. Past this many, the options vary too much for one to be used again. */
enum { MOST_PRECOMPILED = 4 };

/* An open file with no name, so that it ends with the process; -1 on failure, as on a full disk. */
static int make(const Unit *unit, GPtrArray *options, CompilePrelude compile) {
  g_autofree char *unique = g_uuid_string_random();
  g_autofree char *path = g_strconcat(g_get_tmp_dir(), "/warptune-", unique, ".pch", NULL);
  g_ptr_array_add(options, g_strconcat("--create-pch=", path, NULL));
  const int file = compile(unit, options) ? g_open(path, O_RDONLY | O_CLOEXEC, 0) : -1;
  g_unlink(path);
  g_ptr_array_set_size(options, (int)options->len - 1);
  return file;
}

void precompiled_add_option(const Unit *unit, GPtrArray *options, CompilePrelude compile) {
  static GHashTable *files; /* a prelude with its options, to a descriptor */
  if (!strstr(unit->prelude, "#include")) return;
  if (!files) files = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GString) key = g_string_new(unit->prelude);
  FOR_EACH (const char, option, options) g_string_append_printf(key, "\n%s", option);
  if (!g_hash_table_contains(files, key->str) && g_hash_table_size(files) < MOST_PRECOMPILED)
    g_hash_table_insert(files, g_strdup(key->str), GINT_TO_POINTER(make(unit, options, compile) + 1));
  const int file = GPOINTER_TO_INT(g_hash_table_lookup(files, key->str)) - 1;
  if (file >= 0) g_ptr_array_add(options, g_strdup_printf("--use-pch=/proc/self/fd/%d", file));
}
