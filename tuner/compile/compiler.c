#include "compile/compiler.h"

#include <glib/gstdio.h>
#include <string.h>

#include "compile/cubin.h"
#include "compile/nvrtc.h"
#include "compile/precompiled.h"
#include "compile/standard.h"

SCHEMA(compiler_identity_schema, CompilerIdentity, FIELD(CompilerIdentity, name, TEXT),
       FIELD(CompilerIdentity, digest, TEXT));
SCHEMA(compilation_schema, Compilation, FIELD(Compilation, cubin, BYTES),
       FIELD_OF(Compilation, binaries, LIST, binary_schema), FIELD(Compilation, inseparable, BOOL),
       FIELD(Compilation, transient, BOOL), FIELD(Compilation, seconds, REAL));

enum {
  PRECOMPILES_FROM = 1208,
  /* From here on NVRTC has a disk cache of its own, which starts the driver and whose hits lack the ptxas log. */
  CACHES_FROM = 1209,
  MOST_LOG_BYTES = 1500, /* the first errors say what is wrong; a template's can run to megabytes */
};

/* NVRTC looks for headers in the program's folder. This one cannot exist, so no result depends on a file that the key
 * does not cover. */
#define PROGRAM_NAME "/dev/null/variant.cu"

CompilerIdentity *compiler_start(GError **error) {
  const Nvrtc *nvrtc = nvrtc_load(error);
  if (!nvrtc) return NULL;
  CompilerIdentity *identity = record_new(&compiler_identity_schema);
  identity->name = g_strdup_printf("NVRTC %d.%d", nvrtc->version / 100, nvrtc->version % 100);
  GStatBuf file = {0};
  g_stat(nvrtc->library, &file);
  g_autofree char *patch_level = g_strdup_printf("%lld", (long long)file.st_size); /* NVRTC reports none */
  g_autofree char *headers = standard_digest();
  g_autofree char *cccl_path = g_strconcat(nvrtc->include, "/cccl/cuda/std/__cccl/version.h", NULL);
  g_autofree char *cccl = NULL; /* a package of its own, which holds CUB */
  g_file_get_contents(cccl_path, &cccl, NULL, NULL);
  identity->digest = text_digest(identity->name, patch_level, headers, cccl ? cccl : "", WARPTUNE_VERSION, NULL);
  return identity;
}

static bool same_texts(const GPtrArray *a, const GPtrArray *b) {
  for (guint i = 0; a->len == b->len && i < a->len; i++)
    if (!g_str_equal(a->pdata[i], b->pdata[i])) return false;
  return a->len == b->len;
}

bool compiler_can_group(const Unit *a, const Unit *b) {
  if (!a->grouped_body || !b->grouped_body || !g_str_equal(a->prelude, b->prelude) ||
      !same_texts(a->options, b->options) || a->headers->len != b->headers->len)
    return false;
  FOR_EACH (const Header, header, a->headers) {
    const Header *other = b->headers->pdata[header_index];
    if (header != other && !(g_str_equal(header->name, other->name) && g_str_equal(header->text, other->text)))
      return false;
  }
  return true;
}

/* What can be precompiled. That ends at the first declaration, so only directives may come before the stop. */
static GString *program_head(const Unit *unit) {
  return g_string_append(g_string_new(unit->prelude), "\n#pragma nv_hdrstop\n");
}

static GString *program_text(const GPtrArray *units) {
  const Unit *first = units->pdata[0];
  GString *text = g_string_append(program_head(first), standard_implicit());
  if (units->len == 1)
    g_string_append_printf(text, "%s\n%s\n", first->body, first->assertions);
  else
    FOR_EACH (const Unit, unit, units)
      g_string_append_printf(text, "namespace wt_%u {\n%s\n}\n", unit_index, unit->grouped_body);
  return text;
}

static char *name_expression(const GPtrArray *units, guint unit, const char *name) {
  return units->len == 1 ? g_strdup(name) : g_strdup_printf("wt_%u::%s", unit, name);
}

static GPtrArray *program_options(const Nvrtc *nvrtc, const char *arch, const Unit *unit) {
  GPtrArray *options = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(options, g_strconcat("--gpu-architecture=", arch, NULL));
  g_ptr_array_add(options, g_strdup("-Xptxas=-v"));
  if (nvrtc->version >= CACHES_FROM) g_ptr_array_add(options, g_strdup("--no-cache"));
  FOR_EACH (const char, option, unit->options) g_ptr_array_add(options, g_strdup(option));
  g_ptr_array_add(options, g_strconcat("-I", nvrtc->include, NULL));
  g_ptr_array_add(options, g_strconcat("-I", nvrtc->include, "/cccl", NULL));
  return options;
}

static nvrtcProgram program_open(const Nvrtc *nvrtc, const GString *text, const GPtrArray *headers) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  g_autoptr(GPtrArray) texts = g_ptr_array_new();
  FOR_EACH (const Header, header, headers) {
    g_ptr_array_add(names, header->name);
    g_ptr_array_add(texts, header->text);
  }
  standard_add_headers(names, texts);
  nvrtcProgram program = NULL;
  nvrtc->CreateProgram(&program, text->str, PROGRAM_NAME, (int)names->len, (const char *const *)texts->pdata,
                       (const char *const *)names->pdata);
  return program;
}

static bool compile_prelude(const Unit *unit, const GPtrArray *options) {
  const Nvrtc *nvrtc = nvrtc_load(NULL);
  g_autoptr(GString) text = program_head(unit);
  nvrtcProgram program = program_open(nvrtc, text, unit->headers);
  const nvrtcResult result = nvrtc->CompileProgram(program, (int)options->len, (const char *const *)options->pdata);
  nvrtc->DestroyProgram(&program);
  return result == NVRTC_SUCCESS;
}

static nvrtcProgram program_new(const Nvrtc *nvrtc, const GPtrArray *units) {
  g_autoptr(GString) text = program_text(units);
  nvrtcProgram program = program_open(nvrtc, text, ((const Unit *)units->pdata[0])->headers);
  FOR_EACH (const Unit, unit, units)
    FOR_EACH (const char, name, unit->names) {
      g_autofree char *expression = name_expression(units, unit_index, name);
      nvrtc->AddNameExpression(program, expression);
    }
  return program;
}

static char *program_output(nvrtcProgram program, __typeof__(nvrtcGetPTXSize) *get_size, __typeof__(nvrtcGetPTX) *get) {
  size_t size = 0;
  get_size(program, &size);
  char *text = g_malloc0(size + 1);
  get(program, text);
  return text;
}

static GBytes *program_cubin(const Nvrtc *nvrtc, nvrtcProgram program) {
  size_t size = 0;
  if (nvrtc->GetCUBINSize(program, &size) != NVRTC_SUCCESS || !size) return NULL;
  char *cubin = g_malloc(size);
  nvrtc->GetCUBIN(program, cubin);
  return g_bytes_new_take(cubin, size);
}

/* The number just before `label` in `report`; 0 when there is none. */
static int number_before(const char *report, const char *label) {
  const char *digits = strstr(report, label);
  if (!digits) return 0;
  while (digits > report && g_ascii_isdigit(digits[-1])) digits--;
  return (int)g_ascii_strtoll(digits, NULL, 10);
}

static void read_resources(const char *log, const char *kernel, Binary *binary) {
  static const char heading[] = "Compiling entry function '";
  g_autofree char *own_heading = g_strconcat(heading, kernel, "'", NULL);
  const char *start = strstr(log, own_heading);
  if (!start) return;
  const char *end = strstr(start + 1, heading);
  g_autofree char *report = end ? g_strndup(start, (gsize)(end - start)) : g_strdup(start);
  binary->registers = MAX(binary->registers, number_before(report, " registers"));
  binary->spill_bytes = MAX(binary->spill_bytes, number_before(report, " bytes spill stores"));
  binary->stack_bytes = MAX(binary->stack_bytes, number_before(report, " bytes stack frame"));
  binary->shared_bytes = MAX(binary->shared_bytes, number_before(report, " bytes smem"));
}

static void describe_binaries(const Nvrtc *nvrtc, nvrtcProgram program, const GPtrArray *units, const char *log,
                              const Cubin *cubin, Compilation *compilation) {
  g_autofree char *cubin_digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, compilation->cubin);
  FOR_EACH (const Unit, unit, units) {
    Binary *binary = record_append(compilation->binaries, &binary_schema);
    binary->cubin_digest = g_strdup(cubin_digest);
    binary->grouped = units->len > 1;
    FOR_EACH (const char, name, unit->names) {
      g_autofree char *expression = name_expression(units, unit_index, name);
      const char *lowered = "";
      nvrtc->GetLoweredName(program, expression, &lowered);
      g_ptr_array_add(binary->names, g_strdup(lowered));
      if ((int)name_index < unit->kernels) read_resources(log, lowered, binary);
    }
    g_autofree char *code = cubin_code_digest(cubin, (const char *const *)binary->names->pdata, unit->kernels);
    g_autofree char *resources = g_strdup_printf("%d %d", binary->registers, binary->shared_bytes);
    binary->code = text_digest(code, resources, NULL);
  }
}

/* The log without its lines about precompiled headers and ptxas's statistics. */
static char *failure_log(const Nvrtc *nvrtc, nvrtcResult result, const char *log) {
  g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
  g_autoptr(GString) kept = g_string_new(NULL);
  for (char **line = lines; *line && kept->len < MOST_LOG_BYTES; line++)
    if (!strstr(*line, "precompiled header file") && !g_str_has_prefix(*line, "ptxas info"))
      g_string_append_printf(kept, "%.*s\n", MOST_LOG_BYTES, *line);
  g_string_replace(kept, PROGRAM_NAME, "generated code", 0);
  if (result == NVRTC_SUCCESS) return g_strdup("with these options NVRTC gives no machine code");
  return g_utf8_make_valid(*g_strstrip(kept->str) ? kept->str : nvrtc->GetErrorString(result), -1);
}

Compilation *compiler_compile(const char *arch, const GPtrArray *units) {
  const Nvrtc *nvrtc = nvrtc_load(NULL);
  const Unit *first = units->pdata[0];
  g_autoptr(GPtrArray) options = program_options(nvrtc, arch, first);
  if (nvrtc->version >= PRECOMPILES_FROM) precompiled_add_option(first, options, compile_prelude);

  const gint64 start_us = g_get_monotonic_time();
  nvrtcProgram program = program_new(nvrtc, units);
  const nvrtcResult result = nvrtc->CompileProgram(program, (int)options->len, (const char *const *)options->pdata);
  g_autofree char *log = program_output(program, nvrtc->GetProgramLogSize, nvrtc->GetProgramLog);

  Compilation *compilation = record_new(&compilation_schema);
  g_autoptr(GBytes) bytes = result == NVRTC_SUCCESS ? program_cubin(nvrtc, program) : NULL;
  g_autofree char *ptx = bytes ? program_output(program, nvrtc->GetPTXSize, nvrtc->GetPTX) : NULL;
  g_autoptr(Cubin) cubin = bytes ? cubin_open(bytes, ptx) : NULL;
  compilation->inseparable = cubin && units->len > 1 && !cubin_kernels_are_independent(cubin);
  if (cubin && !compilation->inseparable) {
    compilation->cubin = g_bytes_ref(bytes);
    describe_binaries(nvrtc, program, units, log, cubin, compilation);
  } else if (units->len == 1) {
    Binary *binary = record_append(compilation->binaries, &binary_schema);
    binary->log = failure_log(nvrtc, result, log);
    compilation->transient = result == NVRTC_ERROR_OUT_OF_MEMORY || strstr(log, "open source file");
  }
  nvrtc->DestroyProgram(&program);
  compilation->seconds = (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;
  return compilation;
}
