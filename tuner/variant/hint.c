/* Advice on the compiler's messages that come of tuning a file, and not of a mistake in it. */
#include "variant/generator.h"

#include <string.h>

#include "expr/near.h"

#define HIDE_HOST_CODE                                                                                                 \
  "NVRTC compiles only device code: put what is for the host between #ifndef __CUDACC_RTC__ and #endif."

static char *missing_header_hint(const Generator *generator, const char *log) {
  for (const Token *token = generator->tokens; token->kind != TOKEN_END; token++) {
    if (!token_is(token, "#include") || token[1].kind != TOKEN_STRING) continue;
    const char *name = token[1].text;
    g_autofree char *message = g_strdup_printf("open source file \"%.*s\"", (int)strcspn(name + 1, "\">"), name + 1);
    if (strstr(log, message))
      return g_strdup_printf("%s:%d includes %s. If it is yours, add its folder to [kernel] include. " HIDE_HOST_CODE,
                             token->file, token->line, name);
  }
  if (!generator->survey->computes_include || !strstr(log, "open source file")) return NULL;
  return g_strdup("#include MACRO finds only a file whose whole name is a parameter's value or a macro's body; choose "
                  "among others with #if.");
}

static bool is_undefined(const char *log, const char *name) {
  g_autofree char *message = g_strdup_printf("identifier \"%s\" is undefined", name);
  return strstr(log, message);
}

static char *host_code_hint(const Generator *generator, const char *log) {
  const GArray *host = generator->host ? generator->host->declarations : NULL;
  for (guint i = 0; host && i < host->len; i++) {
    const Span span = g_array_index(host, Span, i);
    const Token *name = declared_name(span);
    if (is_undefined(log, name->text))
      return g_strdup_printf("%s:%d: %s is host code, which is left out. If kernels use it, mark it __device__.",
                             name->file, name->line, name->text);
  }
  if (!strstr(log, "JIT mode") && !strstr(log, "<<<")) return NULL;
  return g_strdup(HIDE_HOST_CODE " A function that kernels call needs __device__.");
}

static char *record_hint(const Generator *generator, const char *log) {
  if (generator->is_template && generator->sweep->structures->len && strstr(log, "modifiable lvalue"))
    return g_strdup("An `in` buffer cannot be changed, and outside aos `auto q = p[i]` refers to it. For a copy, write "
                    "the record's name in place of auto.");
  if (!generator->is_template || (!strstr(log, "redeclaration") && !strstr(log, "already been"))) return NULL;
  for (const Token *token = generator->tokens; token->kind != TOKEN_END; token++)
    FOR_EACH (const Structure, record, generator->sweep->structures)
      if (token_is(token, record->name) && (token_is(token + 1, "{") || token_is(token - 1, "}")))
        return g_strdup_printf("%s:%d defines %s, which a template gets from [record %s] at %s. Remove yours, or put "
                               "it in a namespace if host code needs it.",
                               token->file, token->line, record->name, record->name, record->origin);
  return NULL;
}

static char *kernel_name_hint(const Generator *generator, const char *log) {
  const char *const *kernels = (const char *const *)generator->survey->kernels->pdata;
  if (!strstr(log, "__nv_name_map")) return NULL;
  FOR_EACH (const Step, step, generator->program->steps) {
    bool found = false;
    for (const char *const *kernel = kernels; *kernel; kernel++)
      found |= step_launches(generator->sweep, step, *kernel);
    g_autofree char *near = near_hint(step_kernel_word(step), kernels);
    if (!found)
      return g_strdup_printf("%s: the source has no kernel named %s%s", step->origin, step_kernel_word(step), near);
  }
  return g_strdup(
      "A kernel's name needs its namespaces and all its template arguments, as in demo::scale<float, ITEMS>, "
      "and a name in [symbols] must be a __constant__ or __device__ variable.");
}

static char *parameter_hint(const Generator *generator, const char *log) {
  FOR_EACH (const Axis, axis, generator->sweep->parameters)
    if (is_undefined(log, axis->name) &&
        g_hash_table_contains(generator->survey->template_parameters, token_intern(axis->name)))
      return g_strdup_printf("%s is no macro, since a template in the source has a parameter of that name. Rename one "
                             "of them, or pass it in the kernel's name.",
                             axis->name);
  FOR_EACH (const Axis, axis, generator->sweep->problem)
    if (is_undefined(log, axis->name))
      return g_strdup_printf("%s is in [problem], so it is known only at run time. Pass it in [arguments], or move it "
                             "to [parameters].",
                             axis->name);
  for (const Token *token = generator->tokens; strstr(log, "expected a") && token->kind != TOKEN_END; token++)
    if (g_hash_table_contains(generator->macros, token->text) && token_among(token + 1, "= ; , )") &&
        token_among(token - 1, "int unsigned long size_t bool float double auto"))
      return g_strdup_printf(
          "%s:%d declares %s, which the sweep makes a macro. To tune it, put these three lines in place "
          "of that declaration: #ifndef %s, #define %s VALUE, #endif. Otherwise rename one of them.",
          token->file, token->line, token->text, token->text, token->text);
  return NULL;
}

/* Errors from ptxas and from the user's own checks are the variant's. */
static char *leftover_host_hint(const Generator *generator, const char *log) {
  const bool has_host_code =
      (generator->host && generator->host->is_program) || survey_has_word(generator->survey, "main");
  if (!has_host_code || !strstr(log, "): error") || strstr(log, "static assertion failed")) return NULL;
  return g_strdup("Some host code may be left in. " HIDE_HOST_CODE);
}

char *variant_compile_hint(const Generator *generator, const char *log) {
  char *(*const advisers[])(const Generator *, const char *) = {
      missing_header_hint, host_code_hint, parameter_hint, record_hint, kernel_name_hint, leftover_host_hint};
  char *hint = NULL;
  for (size_t i = 0; !hint && i < G_N_ELEMENTS(advisers); i++) hint = advisers[i](generator, log);
  return hint;
}
