#include "emit/header.h"

#include "emit/header_parts.h"

static void add_names(Slots *slots, const Run *run) {
  g_autofree char *name = c_comment(run->name), *identifier = c_identifier(run->name),
                  *lower = g_ascii_strdown(identifier, -1), *upper = g_ascii_strup(identifier, -1),
                  *digest = c_string(run->source_digest ? run->source_digest : "");
  slots_add(slots, "name", "%s", name);
  slots_add(slots, "prefix", "%s", lower);
  slots_add(slots, "PREFIX", "%s", upper);
  slots_add(slots, "digest", "%s", digest);
}

/* A file that would not change keeps its date, so that nothing is built again. */
static bool save_text(const char *path, const char *text, GError **error) {
  g_autofree char *old = NULL;
  if (g_file_get_contents(path, &old, NULL, NULL) && g_str_equal(old, text)) return true;
  return g_file_set_contents(path, text, -1, error);
}

bool header_save(const GPtrArray *runs, const char *path, GError **error) {
  g_autoptr(Catalog) catalog = catalog_new(runs, error);
  if (!catalog) return false;
  g_autoptr(Slots) slots = slots_new();
  add_names(slots, catalog->run);
  header_add_record(slots, catalog);
  header_add_constants(slots, catalog);
  if (!header_add_lookup(slots, catalog, error)) return false;
  g_autofree char *header = slots_fill(slots, "emit/resources/tuned.h.in");
  return save_text(path, header, error);
}
