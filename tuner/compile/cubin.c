#include "compile/cubin.h"

#include <elf.h>
#include <string.h>

#include "model/record.h"

enum {
  SYMBOL_IS_KERNEL = 0x10, /* in st_other */
  /* .nv.info holds attributes: a format byte, an id byte, and two bytes that are the value or the size of what follows.
   */
  ATTRIBUTE_HEADER_BYTES = 4,
  ATTRIBUTE_FORMAT_SIZED = 4,
  ATTRIBUTE_PARAMETER_BANK = 0x0a, /* these two hold indexes into the symbol table */
  ATTRIBUTE_EXTERNALS = 0x0f,
};

struct Cubin {
  const guchar *bytes;
  gsize size;
  const Elf64_Ehdr *header;
  const Elf64_Shdr *sections;
  bool shares; /* its kernels use data, or functions with sections of their own, beside a math table */
  int objects, math_tables;
};

static const Elf64_Shdr *find_section(const Cubin *cubin, const char *prefix, const char *name) {
  const char *names = (const char *)cubin->bytes + cubin->sections[cubin->header->e_shstrndx].sh_offset;
  for (int i = 0; i < cubin->header->e_shnum; i++) {
    const char *candidate = names + cubin->sections[i].sh_name;
    if (g_str_has_prefix(candidate, prefix) && g_str_equal(candidate + strlen(prefix), name))
      return &cubin->sections[i];
  }
  return NULL;
}

/* NVRTC emits every constexpr and const at namespace or class scope, hundreds with CUB, though the code holds their
 * values. Such a name stands in the PTX once, where it is declared. This counts the words of `text`, which it cuts up.
 */
static GHashTable *count_words(char *text) {
  GHashTable *counts = g_hash_table_new(g_str_hash, g_str_equal);
  char *rest = NULL;
  for (char *word; (word = strtok_r(text, " \t\n,;[](){}+=", &rest)); text = NULL)
    if (*word != '%' && !strchr(word, '.'))
      g_hash_table_insert(counts, word, GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(counts, word)) + 1));
  return counts;
}

static void sort_symbol(Cubin *cubin, const Elf64_Sym *symbol, const char *name, GHashTable *words) {
  if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= cubin->header->e_shnum) return;
  const int type = ELF64_ST_TYPE(symbol->st_info);
  const bool is_kernels_own =
      cubin->sections[symbol->st_shndx].sh_flags & SHF_INFO_LINK; /* shared memory, parameters */
  const bool is_object = type == STT_OBJECT && !is_kernels_own && symbol->st_size;
  const bool is_math_table = is_object && g_str_has_prefix(name, "__cudart_");
  cubin->objects += is_object;
  cubin->math_tables += is_math_table;
  if (is_object ? !is_math_table && GPOINTER_TO_INT(g_hash_table_lookup(words, name)) != 1
                : type == STT_FUNC && !(symbol->st_other & SYMBOL_IS_KERNEL) && find_section(cubin, ".text.", name))
    cubin->shares = true;
}

Cubin *cubin_open(GBytes *bytes, const char *ptx) {
  Cubin *cubin = g_new(Cubin, 1);
  *cubin = (Cubin){
      .bytes = g_bytes_get_data(bytes, NULL), .header = g_bytes_get_data(bytes, NULL), .size = g_bytes_get_size(bytes)};
  cubin->sections = (const void *)(cubin->bytes + cubin->header->e_shoff);
  const Elf64_Shdr *table = find_section(cubin, ".symtab", "");
  const Elf64_Sym *symbols = (const void *)(cubin->bytes + table->sh_offset);
  const char *names = (const char *)cubin->bytes + cubin->sections[table->sh_link].sh_offset;
  g_autofree char *text = g_strdup(ptx);
  g_autoptr(GHashTable) words = count_words(text);
  for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++)
    sort_symbol(cubin, &symbols[i], names + symbols[i].st_name, words);
  return cubin;
}

void cubin_close(Cubin *cubin) {
  g_free(cubin);
}

static void add_section(GChecksum *checksum, const Cubin *cubin, const Elf64_Shdr *section) {
  const guint64 size = section ? section->sh_size : 0;
  g_checksum_update(checksum, (const guchar *)&size, sizeof size);
  if (size) g_checksum_update(checksum, cubin->bytes + section->sh_offset, (gssize)size);
}

static void add_attributes(GChecksum *checksum, const Cubin *cubin, const Elf64_Shdr *section) {
  const guchar *end = cubin->bytes + section->sh_offset + section->sh_size;
  for (const guchar *at = cubin->bytes + section->sh_offset; at < end;) {
    const int size = ATTRIBUTE_HEADER_BYTES + (at[0] == ATTRIBUTE_FORMAT_SIZED ? at[2] | at[3] << 8 : 0);
    if (at[1] != ATTRIBUTE_PARAMETER_BANK && at[1] != ATTRIBUTE_EXTERNALS) g_checksum_update(checksum, at, size);
    at += size;
  }
}

char *cubin_code_digest(const Cubin *cubin, const char *const *kernels, int count) {
  static const char *const own_sections[] = {".text.", ".nv.constant2."};
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  for (int k = 0; k < count; k++) {
    for (guint i = 0; i < G_N_ELEMENTS(own_sections); i++)
      add_section(checksum, cubin, find_section(cubin, own_sections[i], kernels[k]));
    const Elf64_Shdr *attributes = find_section(cubin, ".nv.info.", kernels[k]);
    if (attributes) add_attributes(checksum, cubin, attributes);
  }
  /* Such a cubin is never a group's, and its data and relocations all count. */
  if (cubin->shares) g_checksum_update(checksum, cubin->bytes, (gssize)cubin->size);
  return g_strdup(g_checksum_get_string(checksum));
}

bool cubin_kernels_are_independent(const Cubin *cubin) {
  return !cubin->shares && (!cubin->math_tables || cubin->objects == 1);
}
