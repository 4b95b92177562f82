/* Each file is the SHA-256 of its contents, then those contents. A .binary file names the .cubin file with its code,
 * which the variants of one group share. */
#include "compile/cache.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>
#include <utime.h>

enum {
  DIGEST_CHARACTERS = 64,
  DEFAULT_LIMIT_MB = 1024,
  TRIMS_PER_LIMIT = 8, /* so the cache passes its limit by an eighth at most, and a large one is seldom listed */
  BLOCK_BYTES = 512,   /* the unit of st_blocks */
};

static char *cache_path(const char *name, const char *suffix) {
  const char *chosen = g_getenv("WARPTUNE_CACHE");
  return chosen && *chosen ? g_strconcat(chosen, "/", name, suffix, NULL)
                           : g_strconcat(g_get_user_cache_dir(), "/warptune/", name, suffix, NULL);
}

static bool make_folder(void) {
  g_autofree char *folder = cache_path("", "");
  return g_mkdir_with_parents(folder, 0700) == 0 && g_access(folder, W_OK) == 0;
}

static gint64 limit_bytes(void) {
  guint64 megabytes = DEFAULT_LIMIT_MB;
  const char *chosen = g_getenv("WARPTUNE_CACHE_MB");
  if (chosen) g_ascii_string_to_unsigned(chosen, 10, 0, G_MAXINT, &megabytes, NULL);
  return (gint64)megabytes << 20;
}

typedef struct {
  char name[DIGEST_CHARACTERS + 16];
  gint64 used_s, bytes;
} Entry;

static int newest_first(gconstpointer a, gconstpointer b) {
  const gint64 difference = ((const Entry *)b)->used_s - ((const Entry *)a)->used_s;
  return (difference > 0) - (difference < 0);
}

/* Removes the entries that were used longest ago, down to the limit. */
static void trim(void) {
  g_autofree char *folder = cache_path("", "");
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  g_autoptr(GRegex) ours = g_regex_new("^[0-9a-f]{64}\\.(binary|cubin)(\\.\\w{6})?$", 0, 0, NULL);
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    g_autofree char *path = cache_path(name, "");
    GStatBuf file;
    if (!g_regex_match(ours, name, 0, NULL) || g_stat(path, &file) != 0) continue;
    Entry entry = {.used_s = file.st_mtime, .bytes = file.st_blocks * BLOCK_BYTES};
    g_strlcpy(entry.name, name, sizeof entry.name);
    g_array_append_val(entries, entry);
  }
  g_array_sort(entries, newest_first);
  gint64 room = limit_bytes();
  for (guint i = 0; i < entries->len; i++) {
    const Entry *entry = &g_array_index(entries, Entry, i);
    room -= entry->bytes;
    g_autofree char *path = cache_path(entry->name, "");
    if (room < 0) g_unlink(path);
  }
}

static GBytes *read_entry(const char *name, const char *suffix) {
  g_autofree char *path = cache_path(name, suffix);
  g_autofree char *text = NULL;
  gsize size = 0;
  if (!g_file_get_contents(path, &text, &size, NULL) || size < DIGEST_CHARACTERS) return NULL;
  g_autoptr(GBytes) contents = g_bytes_new(text + DIGEST_CHARACTERS, size - DIGEST_CHARACTERS);
  g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, contents);
  if (memcmp(digest, text, DIGEST_CHARACTERS) != 0) return NULL;
  g_utime(path, NULL);
  return g_steal_pointer(&contents);
}

static void write_entry(const char *name, const char *suffix, const char *digest, GBytes *contents) {
  g_autoptr(GString) text = g_string_new(digest);
  g_string_append_len(text, g_bytes_get_data(contents, NULL), (gssize)g_bytes_get_size(contents));
  g_autofree char *path = cache_path(name, suffix);
  g_unlink(path); /* replacing a file would wait for the disk */
  g_file_set_contents_full(path, text->str, (gssize)text->len,
                           G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, NULL);

  /* By chance in proportion to the size, so that many short runs trim as often as one long one. */
  const double disk_bytes = (double)text->len + 8 * BLOCK_BYTES;
  if (g_random_double() * (double)limit_bytes() < disk_bytes * TRIMS_PER_LIMIT) trim();
}

/* The variants of a group are asked for in a row, so the last cubin is kept. */
static GBytes *read_cubin(const char *digest) {
  static char last_digest[DIGEST_CHARACTERS + 1];
  static GBytes *last;
  if (!last || !g_str_equal(digest, last_digest)) {
    g_clear_pointer(&last, g_bytes_unref);
    last = read_entry(digest, ".cubin");
    g_strlcpy(last_digest, digest, sizeof last_digest);
  }
  return last ? g_bytes_ref(last) : NULL;
}

Binary *cache_find(const char *key, GBytes **cubin) {
  g_autoptr(GBytes) bytes = read_entry(key, ".binary");
  g_autoptr(Binary) binary = bytes ? record_unpack(&binary_schema, bytes) : NULL;
  *cubin = binary && binary->cubin_digest ? read_cubin(binary->cubin_digest) : NULL;
  return *cubin ? g_steal_pointer(&binary) : NULL;
}

void cache_add_cubin(const char *digest, GBytes *cubin) {
  if (make_folder()) write_entry(digest, ".cubin", digest, cubin);
}

void cache_add_binary(const char *key, const Binary *binary) {
  g_autoptr(GBytes) bytes = record_pack(binary);
  g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
  write_entry(key, ".binary", digest, bytes);
}
