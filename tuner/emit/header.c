#include "emit/header.h"

#include "emit/header_parts.h"
#include "emit/shell.h"
#include "model/error.h"
#include "model/resource.h"

static void add_names(Slots *slots, const Run *run) {
  g_autofree char *name = c_comment(run->name), *identifier = c_identifier(run->name),
                  *lower = g_ascii_strdown(identifier, -1), *upper = g_ascii_strup(identifier, -1),
                  *digest = c_string(run->source_digest ? run->source_digest : "");
  slots_add(slots, "name", "%s", name);
  slots_add(slots, "prefix", "%s", lower);
  slots_add(slots, "PREFIX", "%s", upper);
  slots_add(slots, "digest", "%s", digest);
}

static bool is_users_own(const char *path) {
  g_autofree char *old = NULL;
  return g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &old, NULL, NULL) && *old &&
         !strstr(old, "warptune wrote this file");
}

/* A file that would not change keeps its date, so that nothing is built again. */
static bool save_filled(Slots *slots, const char *resource, const char *path, GError **error) {
  if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return error_set(error, ERROR_INPUT, "%s is not a plain file, so a header cannot replace it", path);
  g_autofree char *text = slots_fill(slots, resource_text(resource)), *old = NULL;
  if (g_file_get_contents(path, &old, NULL, NULL) && g_str_equal(old, text)) return true;
  return g_file_set_contents(path, text, -1, error);
}

/* Beside the header, with .cuh for its .h. */
static char *companion_path(const char *header_path) {
  const int stem = (int)(strlen(header_path) - (g_str_has_suffix(header_path, ".h") ? strlen(".h") : 0));
  return g_strdup_printf("%.*s.cuh", stem, header_path);
}

/* The user did not name this file, so it may be one of theirs. */
static bool save_companion(Slots *slots, const Catalog *catalog, const char *header_path, GError **error) {
  g_autofree char *header = g_path_get_basename(header_path);
  if (!g_regex_match_simple("\\A(?:(?!\\?\\?)[^\"\\\\[:cntrl:]])*(?<!\\.cuh)\\z", header, G_REGEX_RAW, 0))
    return error_set(error, ERROR_INPUT, "%s: a template's header needs a name that its .cuh can #include",
                     header_path);
  slots_add(slots, "header", "%s", header);
  header_add_companion(slots, catalog);
  g_autofree char *path = companion_path(header_path);
  if (is_users_own(path))
    return error_set(error, ERROR_INPUT, "the companion would replace %s, which warptune did not write", path);
  return save_filled(slots, "emit/resources/tuned.cuh.in", path, error);
}

bool header_save(const GPtrArray *runs, const char *path, GError **error) {
  if (!g_str_has_suffix(path, ".h") && is_users_own(path))
    return error_set(error, ERROR_INPUT, "the header would replace %s, which warptune did not write", path);
  g_autoptr(Catalog) catalog = catalog_new(runs, error);
  if (!catalog) return false;
  FOR_EACH (const Offer, offer, catalog->offers)
    if (!offer->recipe && !catalog->run->replay)
      return error_set(error, ERROR_FAILED, "%s: the run lacks the source of a pick: tune again", catalog->run->name);
  g_autoptr(Slots) slots = slots_new();
  add_names(slots, catalog->run);
  header_add_record(slots, catalog);
  header_add_constants(slots, catalog);
  if (!header_add_lookup(slots, catalog, error)) return false;
  const Recipe *recipe = ((const Offer *)catalog->offers->pdata[0])->recipe;
  if (recipe && recipe->companion && !save_companion(slots, catalog, path, error)) return false;
  return save_filled(slots, "emit/resources/tuned.h.in", path, error);
}

char *header_describe(const GPtrArray *runs, const char *path) {
  g_autoptr(Catalog) catalog = catalog_new(runs, NULL);
  g_autoptr(Slots) slots = slots_new();
  add_names(slots, catalog->run);
  const char *lower = slots_text(slots, "prefix")->str, *upper = slots_text(slots, "PREFIX")->str;
  const Recipe *first = ((const Offer *)catalog->offers->pdata[0])->recipe;
  if (!first) return g_strdup_printf("Wrote %s. Its macros start with %s_.", path, upper);
  g_autofree char *companion = companion_path(path);
  if (first->companion)
    return g_strdup_printf("Wrote %s, and its companion:\n  #include \"%s\", and start from %s_tuned::find()", path,
                           companion, lower);
  const Constant *newest = catalog->constants->pdata[catalog->constants->len - 1];
  if (newest->offer < 0)
    return g_strdup_printf("Wrote %s. No variant passed at every size: look one up with %s_tuned_find().", path, lower);
  g_autofree char *word = shell_word(path),
                  *options = recipe_options(((const Offer *)catalog->offers->pdata[newest->offer])->recipe);
  return g_strdup_printf("Wrote %s. To build your source as the pick:\n  nvcc -include %s -D%s_TUNED_APPLY%s%s ...",
                         path, word, upper, *options ? " " : "", options);
}
