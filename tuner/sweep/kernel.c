/* [kernel]: the source and how it is compiled. */
#include <string.h>

#include "sweep/loader.h"
#include "sweep/text.h"

enum { MOST_OPTIONS_KIB = 64 };

static bool read_includes(const Loader *loader, const Entry *entry, GError **error) {
  g_auto(GStrv) folders = text_split_list(entry->value);
  for (char **folder = folders; *folder; folder++) {
    char *path = loader_path(loader, entry, *folder, G_FILE_TEST_IS_DIR, error);
    if (!path) return false;
    g_ptr_array_add(loader->sweep->includes, path);
  }
  return true;
}

static bool uses_problem(const Sweep *sweep, const Expr *expr) {
  for (guint i = 0; i < sweep->problem->len; i++)
    if (expr_uses(expr, (int)(sweep->parameters->len + i))) return true;
  return false;
}

static bool check_placeholders(const Sweep *sweep, const Entry *entry, GError **error) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  axis_list_names(sweep->parameters, names);
  FOR_EACH (Formula, formula, sweep->derived)
    if (!uses_problem(sweep, formula->expr)) g_ptr_array_add(names, formula->name);
  g_ptr_array_add(names, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(text_pattern("\\{([A-Za-z_]\\w*)\\}"), entry->value, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *name = g_match_info_fetch(match, 1);
    if (g_strv_contains((const char *const *)names->pdata, name)) continue;
    g_autofree char *hint = choices_hint(name, (const char *const *)names->pdata);
    return entry_fail(entry, error, "{%s} is neither a parameter nor derived from parameters alone%s", name, hint);
  }
  return true;
}

static bool read_options(const Loader *loader, const Entry *entry, GError **error) {
  const bool all_quoted = text_is_quoted(entry->value) && text_matches(" [-{]", entry->value);
  g_autofree char *text = all_quoted ? text_unquote(entry->value) : g_strdup(entry->value);
  g_auto(GStrv) words = NULL;
  if (!*text) return true;
  if (strlen(text) > MOST_OPTIONS_KIB << 10)
    return entry_fail(entry, error, "they may take at most %d KiB", MOST_OPTIONS_KIB);
  if (!g_shell_parse_argv(text, NULL, &words, NULL)) return entry_fail(entry, error, "a quote is not closed");
  for (char **word = words; *word; word++) {
    if (g_str_has_suffix(*word, ",")) (*word)[strlen(*word) - 1] = '\0';
    if (strpbrk(*word, "\r\n")) return entry_fail(entry, error, "an option cannot hold a line break");
    if (**word) g_ptr_array_add(loader->sweep->options, g_strdup(*word));
  }
  return check_placeholders(loader->sweep, entry, error);
}

static bool read_arch(Sweep *sweep, const Entry *entry, GError **error) {
  g_autofree char *bare = text_unquote(entry->value);
  sweep->arch = g_ascii_strdown(bare, -1);
  return text_matches("^sm_[1-9]\\d\\d?[af]?$", sweep->arch) || entry_fail(entry, error, "write it as sm_90 or sm_90a");
}

bool load_kernel(Loader *loader, GError **error) {
  Sweep *sweep = loader->sweep;
  const Section *kernel = document_section(loader->document, "kernel");
  const Entry *source = section_entry(kernel, "source"), *options = section_entry(kernel, "options"),
              *include = section_entry(kernel, "include"), *arch = section_entry(kernel, "arch");
  if (!source)
    return error_set(error, ERROR_INPUT, "%s: [kernel] needs source = FILE.cu", kernel ? kernel->origin : sweep->path);
  sweep->program.source_path = loader_path(loader, source, source->value, G_FILE_TEST_IS_REGULAR, error);
  return sweep->program.source_path && (!include || read_includes(loader, include, error)) &&
         (!options || read_options(loader, options, error)) && (!arch || read_arch(sweep, arch, error));
}
