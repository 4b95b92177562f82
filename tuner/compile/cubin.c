#include "compile/cubin.h"

#include <elf.h>
#include <string.h>

enum {
  SYMBOL_IS_KERNEL = 0x10, /* in st_other */
  /* .nv.info holds attributes: a format byte, an id byte, and two bytes that are the value or the size of what follows.
   */
  ATTRIBUTE_HEADER_BYTES = 4,
  ATTRIBUTE_FORMAT_SIZED = 4,
  ATTRIBUTE_PARAMETER_BANK = 0x0a, /* these two hold indexes into the symbol table */
  ATTRIBUTE_EXTERNALS = 0x0f,
};

/* The cubin comes straight from NVRTC in this process, so its offsets are trusted. */
typedef struct {
  const guchar *bytes;
  const Elf64_Ehdr *header;
  const Elf64_Shdr *sections;
  const Elf64_Sym *symbols;
  size_t symbol_count;
  const char *symbol_names;
} Elf;

static const Elf64_Shdr *find_section(const Elf *elf, const char *prefix, const char *name) {
  const char *names = (const char *)elf->bytes + elf->sections[elf->header->e_shstrndx].sh_offset;
  for (int i = 0; i < elf->header->e_shnum; i++) {
    const char *candidate = names + elf->sections[i].sh_name;
    if (g_str_has_prefix(candidate, prefix) && g_str_equal(candidate + strlen(prefix), name)) return &elf->sections[i];
  }
  return NULL;
}

static Elf elf_open(GBytes *cubin) {
  Elf elf = {.bytes = g_bytes_get_data(cubin, NULL), .header = g_bytes_get_data(cubin, NULL)};
  elf.sections = (const void *)(elf.bytes + elf.header->e_shoff);
  const Elf64_Shdr *table = find_section(&elf, ".symtab", "");
  elf.symbols = (const void *)(elf.bytes + table->sh_offset);
  elf.symbol_count = table->sh_size / sizeof(Elf64_Sym);
  elf.symbol_names = (const char *)elf.bytes + elf.sections[table->sh_link].sh_offset;
  return elf;
}

static bool is_math_table(const Elf *elf, const Elf64_Sym *symbol) {
  return ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT &&
         g_str_has_prefix(elf->symbol_names + symbol->st_name, "__cudart_");
}

/* Data, or a function with a section of its own, that is not one of the toolkit's many constants. */
static bool is_users_own(const Elf *elf, const Elf64_Sym *symbol) {
  static const char *const toolkit_namespaces[] = {"4cuda3std", "N4cuda", "3cub", "6thrust", "18cooperative_groups",
                                                   "2nv6target"};
  const char *name = elf->symbol_names + symbol->st_name;
  if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= elf->header->e_shnum || is_math_table(elf, symbol))
    return false;
  if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC)
    return !(symbol->st_other & SYMBOL_IS_KERNEL) && find_section(elf, ".text.", name);
  if (ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT || elf->sections[symbol->st_shndx].sh_flags & SHF_INFO_LINK)
    return false;
  for (guint i = 0; i < G_N_ELEMENTS(toolkit_namespaces); i++)
    if (strstr(name, toolkit_namespaces[i])) return false;
  return true;
}

static void add_range(GChecksum *checksum, const Elf *elf, const Elf64_Shdr *section, guint64 offset, guint64 size) {
  g_checksum_update(checksum, (const guchar *)&size, sizeof size);
  if (size && section->sh_type != SHT_NOBITS)
    g_checksum_update(checksum, elf->bytes + section->sh_offset + offset, (gssize)size);
}

static void add_attributes(GChecksum *checksum, const Elf *elf, const Elf64_Shdr *section) {
  const guchar *end = elf->bytes + section->sh_offset + section->sh_size;
  for (const guchar *at = elf->bytes + section->sh_offset; at < end;) {
    const int size = ATTRIBUTE_HEADER_BYTES + (at[0] == ATTRIBUTE_FORMAT_SIZED ? at[2] | at[3] << 8 : 0);
    if (at[1] != ATTRIBUTE_PARAMETER_BANK && at[1] != ATTRIBUTE_EXTERNALS) g_checksum_update(checksum, at, size);
    at += size;
  }
}

char *cubin_code_digest(GBytes *cubin, const char *const *kernels, int count) {
  static const char *const own_sections[] = {".text.", ".nv.constant2."};
  const Elf elf = elf_open(cubin);
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  for (int k = 0; k < count; k++) {
    for (guint i = 0; i < G_N_ELEMENTS(own_sections); i++) {
      const Elf64_Shdr *section = find_section(&elf, own_sections[i], kernels[k]);
      add_range(checksum, &elf, section, 0, section ? section->sh_size : 0);
    }
    const Elf64_Shdr *attributes = find_section(&elf, ".nv.info.", kernels[k]);
    if (attributes) add_attributes(checksum, &elf, attributes);
  }
  for (const Elf64_Sym *symbol = elf.symbols; symbol < elf.symbols + elf.symbol_count; symbol++)
    if (is_users_own(&elf, symbol))
      add_range(checksum, &elf, &elf.sections[symbol->st_shndx], symbol->st_value, symbol->st_size);
  return g_strdup(g_checksum_get_string(checksum));
}

bool cubin_kernels_are_independent(GBytes *cubin) {
  const Elf elf = elf_open(cubin);
  int tables = 0;
  for (const Elf64_Sym *symbol = elf.symbols; symbol < elf.symbols + elf.symbol_count; symbol++) {
    if (is_users_own(&elf, symbol)) return false;
    tables += is_math_table(&elf, symbol);
  }
  return tables <= 1;
}
