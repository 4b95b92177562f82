/* Advice on the compiler's messages that come of tuning a file, and not of a mistake in it. */
#include "variant/generator.h"

#include <string.h>

#include "expr/near.h"

#define HIDE_HOST_CODE                                                                                                 \
  "NVRTC compiles only device code: put host code and its includes between #ifndef __CUDACC_RTC__ and #endif."

static char *missing_header_hint(const Generator *generator, const char *log) {
  for (const Token *token = generator->tokens; token->kind != TOKEN_END; token++) {
    if (!token_is(token, "#include") || token[1].kind != TOKEN_STRING) continue;
    const char *name = token[1].text;
    g_autofree char *message = g_strdup_printf("open source file \"%.*s\"", (int)strcspn(name + 1, "\">"), name + 1);
    if (strstr(log, message))
      return g_strdup_printf("%s:%d includes %s. If it is yours, add its folder to [kernel] include. If it is for the "
                             "host: " HIDE_HOST_CODE,
                             token->file, token->line, name);
  }
  if (!generator->survey->computes_include || !strstr(log, "open source file")) return NULL;
  return g_strdup("#include MACRO finds only a file whose whole name is a parameter's value or a macro's body; choose "
                  "among others with #if.");
}

static char *host_code_hint(const Generator *generator, const char *log) {
  if (!strstr(log, "JIT mode") && !strstr(log, "<<<")) return NULL;
  for (const Token *token = generator->tokens; token->kind != TOKEN_END; token++)
    if ((token_is(token, "main") && token_is(token + 1, "(")) ||
        g_str_has_prefix(generator->scanned + token->start, "<<<"))
      return g_strdup_printf("%s:%d has host code. " HIDE_HOST_CODE, token->file, token->line);
  return g_strdup(HIDE_HOST_CODE " A function that kernels call needs __device__.");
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

static bool is_undefined(const char *log, const char *name) {
  g_autofree char *message = g_strdup_printf("identifier \"%s\" is undefined", name);
  return strstr(log, message);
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
      return g_strdup_printf("%s:%d declares %s, which the sweep makes a macro. Rename one of them.", token->file,
                             token->line, token->text);
  return NULL;
}

char *variant_compile_hint(const Generator *generator, const char *log) {
  char *(*const advisers[])(const Generator *, const char *) = {missing_header_hint, host_code_hint, parameter_hint,
                                                                kernel_name_hint};
  char *hint = NULL;
  for (size_t i = 0; !hint && i < G_N_ELEMENTS(advisers); i++) hint = advisers[i](generator, log);
  return hint;
}
