/* [kernel]: the source and how it is compiled. */
#include "sweep/loader.h"
#include "sweep/text.h"

static bool read_includes(const Loader *loader, const Entry *entry, GError **error) {
  g_auto(GStrv) folders = text_split_list(entry->value);
  for (char **folder = folders; *folder; folder++) {
    char *path = loader_path(loader, entry, *folder, G_FILE_TEST_IS_DIR, error);
    if (!path) return false;
    g_ptr_array_add(loader->sweep->includes, path);
  }
  return true;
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
         (!arch || read_arch(sweep, arch, error)) && (!options || options_read(loader, options, error));
}
