#include "variant/generator.h"

#include <string.h>

#include "model/error.h"
#include "model/trial.h"
#include "variant/data.h"

/* Sources written for Kernel Tuner put their defaults under `#ifndef kernel_tuner`. */
static const char TUNER_MACRO[] = "kernel_tuner";

Value *generator_environment(const Generator *generator, const int *point, const Value *size) {
  const Sweep *sweep = generator->sweep;
  Value *environment = g_new0(Value, sweep_slots(sweep));
  FOR_EACH (const Axis, axis, sweep->parameters) environment[axis_index] = axis->values[point[axis_index]];
  for (guint i = 0; size && i < sweep->problem->len; i++) environment[sweep->parameters->len + i] = size[i];
  return environment;
}

static bool is_named(const char *name, const char *text, size_t length) {
  return !strncmp(name, text, length) && !name[length];
}

static bool uses_problem(const Sweep *sweep, const Expr *expr) {
  for (int slot = (int)sweep->parameters->len; slot < sweep_slots(sweep); slot++)
    if (expr_uses(expr, slot)) return true;
  return false;
}

/* Appends the value's text, or the name in its braces if no value has it. */
static bool append_value(const Generator *generator, const int *point, const char *name, size_t length, GString *out,
                         GError **error) {
  FOR_EACH (const Axis, axis, generator->sweep->parameters)
    if (is_named(axis->name, name, length)) return g_string_append(out, axis->texts[point[axis_index]]);
  FOR_EACH (const Formula, derived, generator->sweep->derived) {
    if (!is_named(derived->name, name, length)) continue;
    if (uses_problem(generator->sweep, derived->expr))
      return error_set(error, ERROR_INPUT, "%s: %s depends on the problem's size, so it cannot be compiled in",
                       expr_origin(derived->expr), derived->name);
    g_autofree Value *environment = generator_environment(generator, point, NULL);
    Value value;
    if (!expr_evaluate(derived->expr, environment, &value, error)) return false;
    g_autofree char *text = value_spell(value);
    return g_string_append(out, text);
  }
  return g_string_append_len(out, name - 1, (gssize)length + 2);
}

bool generator_substitute(const Generator *generator, const int *point, const char *pattern, GString *out,
                          GError **error) {
  for (const char *open; (open = strchr(pattern, '{'));) {
    const size_t length = strcspn(open + 1, "{}");
    const bool closed = open[1 + length] == '}';
    g_string_append_len(out, pattern, open - pattern + !closed);
    if (closed && !append_value(generator, point, open + 1, length, out, error)) return false;
    pattern = open + 1 + (closed ? length + 1 : 0);
  }
  g_string_append(out, pattern);
  return true;
}

const char *step_kernel_word(const Step *step) {
  g_autoptr(Token) tokens = tokens_new(step->kernel, "");
  const char *word = "";
  for (const Token *token = tokens; token->kind != TOKEN_END && !token_is(token, "<"); token++)
    if (token->kind == TOKEN_WORD) word = token->text;
  return word;
}

bool step_launches(const Sweep *sweep, const Step *step, const char *name) {
  const char *word = step_kernel_word(step);
  FOR_EACH (const Axis, axis, sweep->parameters)
    if (!strcmp(axis->name, word)) return g_strv_contains((const char *const *)axis->texts, name);
  return !strcmp(word, name);
}

/* The interned names of the parameters and derived values that can be compiled in. */
static GPtrArray *compiled_names(const Sweep *sweep) {
  GPtrArray *names = g_ptr_array_new();
  FOR_EACH (const Axis, axis, sweep->parameters)
    if (axis->kind == AXIS_MACRO) g_ptr_array_add(names, (char *)token_intern(axis->name));
  FOR_EACH (const Formula, derived, sweep->derived)
    if (!uses_problem(sweep, derived->expr)) g_ptr_array_add(names, (char *)token_intern(derived->name));
  return names;
}

/* In a group the name is looked up from outside the namespace, and after the macros have gone. */
static bool is_known_outside(const char *text) {
  g_autoptr(Token) tokens = tokens_new(text, "");
  Element element;
  for (const Token *token = tokens; token->kind != TOKEN_END; token++)
    if (token->kind == TOKEN_WORD && !element_parse(token->text, &element) &&
        !token_among(token, "true false signed void const"))
      return false;
  return true;
}

static bool argument_is_known_outside(const Sweep *sweep, const char *word, bool substituted) {
  FOR_EACH (const Axis, axis, sweep->parameters)
    for (char **text = axis->texts; *text && !strcmp(axis->name, word); text++)
      if (!is_known_outside(*text)) return false;
  return substituted || is_known_outside(word);
}

static void add_kernel(Generator *generator, const Step *step, GPtrArray *names) {
  g_autoptr(Token) tokens = tokens_new(step->kernel, "");
  GString *pattern = g_string_new(NULL);
  bool in_arguments = false;
  for (const Token *token = tokens + token_is(tokens, "::"); token->kind != TOKEN_END; token++) {
    const bool substituted = g_ptr_array_find(names, token->text, NULL);
    in_arguments |= token_is(token, "<");
    if (pattern->len && token->start > token[-1].end) g_string_append_c(pattern, ' ');
    const bool braced = token_is(token - 1, "{");
    g_string_append_printf(pattern, substituted && !braced ? "{%s}" : "%s", token->text);
    if (in_arguments ? !argument_is_known_outside(generator->sweep, token->text, substituted)
                     : !substituted && survey_macro_use(generator->survey, token->text))
      generator->groupable = false;
    if (!substituted) survey_add_words(generator->survey, token->text);
  }
  g_ptr_array_add(generator->kernels, g_string_free(pattern, FALSE));
}

static bool is_constant(const Sweep *sweep, const char *name) {
  FOR_EACH (const Axis, axis, sweep->parameters)
    if (axis->is_constexpr && !strcmp(axis->name, name)) return true;
  return false;
}

/* A macro of that name would only break the host code, when nvcc builds the source. */
static bool is_hosts_own(const Generator *generator, const char *name) {
  return generator->host && g_hash_table_contains(generator->host->own_names, name);
}

static bool choose_macros(Generator *generator, const GPtrArray *names, GError **error) {
  const Survey *survey = generator->survey;
  FOR_EACH (const char, name, names) {
    if (g_hash_table_contains(survey->template_parameters, name) && !survey_macro_use(survey, name)) continue;
    if (!survey_can_use(survey, name) && !configures_toolkit(name)) continue;
    if (is_constant(generator->sweep, name) || is_hosts_own(generator, name)) continue;
    const Token *own = g_hash_table_lookup(survey->unconditional, name);
    if (own) return error_set(error, ERROR_INPUT, "%s:%d: " OVERRIDE_MESSAGE, own->file, own->line, name, name);
    g_hash_table_add(generator->macros, (char *)name);
  }
  return true;
}

/* A macro that the body only gives a default may be someone else's, which must then outlive it. Any other that exists
 * already makes the group fail, so that its variants are compiled one by one. NVRTC has no #pragma push_macro. */
static void write_group_directives(Generator *generator) {
  GString *open = g_string_new(NULL), *close = g_string_new("\n");
  FOR_EACH (const char, name, generator->macro_names) {
    const int use = survey_macro_use(generator->survey, name);
    const bool in_prelude = g_hash_table_contains(generator->hoist->defined, name);
    if (use == MACRO_UNDEFINED || (in_prelude && use & MACRO_UNDEFINED)) generator->groupable = false;
    if (in_prelude) continue;
    if (use == MACRO_DEFAULTED && !g_hash_table_contains(generator->macros, name)) {
      g_string_append_printf(open, "#ifdef %s\n#define WT_KEPT_%s\n#endif\n", name, name);
      g_string_append_printf(close, "#ifndef WT_KEPT_%s\n#undef %s\n#endif\n", name, name);
    } else {
      g_string_append_printf(open, "#ifdef %s\n#error %s is defined already\n#endif\n", name, name);
      g_string_append_printf(close, "#undef %s\n", name);
    }
  }
  generator->group_open = g_string_free(open, FALSE);
  generator->group_close = g_string_free(close, FALSE);
}

static void write_definitions(Generator *generator, const GPtrArray *names) {
  GString *prelude = g_string_new(NULL), *definitions = g_string_new(NULL);
  FOR_EACH (const char, name, names) {
    if (is_constant(generator->sweep, name) && survey_can_use(generator->survey, name) &&
        !is_hosts_own(generator, name))
      g_string_append_printf(definitions, "constexpr int %s = {%s};\n", name, name);
    if (!g_hash_table_contains(generator->macros, name)) continue;
    const bool early = configures_toolkit(name) && *generator->hoist->prelude;
    g_string_append_printf(early ? prelude : definitions, "#define %s {%s}\n", name, name);
    if (early) g_hash_table_add(generator->hoist->defined, (char *)name);
    if (!survey_macro_use(generator->survey, name)) g_ptr_array_add(generator->macro_names, (char *)name);
  }
  g_ptr_array_extend(generator->macro_names, generator->survey->macro_order, NULL, NULL);
  generator->prelude = g_string_free(g_string_append(prelude, generator->hoist->prelude), FALSE);
  generator->definitions = g_string_free(definitions, FALSE);
}

static void scan_source(Generator *generator) {
  GString *scanned = g_string_new(generator->bundle->text);
  g_autoptr(GString) header_names = g_string_new(NULL);
  FOR_EACH (const Header, header, generator->bundle->headers) {
    g_string_append(scanned, header->text);
    g_string_append_printf(header_names, "%s\n", header->name);
  }
  generator->scanned = g_string_free(scanned, FALSE);
  generator->digest = text_digest(generator->scanned, header_names->str, NULL);
  generator->tokens = tokens_new(generator->scanned, "");
  generator->survey = survey_new(generator->tokens);
  generator->is_template = survey_has_word(generator->survey, "WT_KERNEL");
  generator->groupable = generator->survey->stands_apart;
  FOR_EACH (const char, option, generator->bundle->options) /* -DWIDTH=BLOCK uses BLOCK */
    if (strchr(option, '=') && !strchr(option, '{')) survey_add_words(generator->survey, strchr(option, '='));
}

static bool is_type_parameter(const Sweep *sweep, const Axis *axis) {
  FOR_EACH (const Argument, argument, sweep->arguments)
    if (!strcmp(argument->type, axis->name)) return true;
  FOR_EACH (const Structure, structure, sweep->structures)
    FOR_EACH (const Member, member, structure->members)
      if (!strcmp(member->type, axis->name)) return true;
  return false;
}

static bool survey_parameters(Generator *generator, GError **error) {
  const Sweep *sweep = generator->sweep;
  generator->shaping = g_new0(bool, sweep->parameters->len);
  FOR_EACH (const Axis, axis, sweep->parameters) {
    if (axis->kind != AXIS_MACRO && !generator->is_template && generator->program == &sweep->program)
      return error_set(error, ERROR_INPUT, "%s: [generate] needs a template, and %s has no WT_KERNEL", axis->origin,
                       generator->program->source_path);
    generator->shaping[axis_index] = axis->kind != AXIS_MACRO || is_type_parameter(sweep, axis);
    for (int i = 0; i < axis->count && axis->kind == AXIS_MACRO; i++)
      if (axis->values[i].kind == VALUE_TEXT) survey_add_words(generator->survey, axis->texts[i]);
  }
  return true;
}

static bool open_data(Generator *generator, const Argument *argument, const char *path, GError **error) {
  if (!path || g_hash_table_contains(generator->data, path)) return true;
  Data *data = data_open(path, error);
  if (data) g_hash_table_insert(generator->data, (char *)path, data);
  if (!data) g_prefix_error(error, "%s: %s: ", argument->origin, argument->name);
  return data;
}

static bool survey_arguments(Generator *generator, GError **error) {
  FOR_EACH (Argument, argument, generator->sweep->arguments) {
    const char *colon = strrchr(argument->name, ':');
    const bool lacked_by_reference = generator->program != &generator->sweep->program &&
                                     !survey_has_word(generator->survey, colon ? colon + 1 : argument->name);
    if (argument->is_symbol && !lacked_by_reference) g_ptr_array_add(generator->symbols, argument);
    if (!open_data(generator, argument, argument->fill_path, error) ||
        !open_data(generator, argument, argument->expected_path, error))
      return false;
  }
  return true;
}

static bool gives_execution_space(const char *text) {
  return g_regex_match_simple("__(device|global|constant|shared|managed)__|default-device|device-as-default", text,
                              G_REGEX_RAW, 0);
}

static void find_host_code(Generator *generator) {
  g_autoptr(GString) texts = g_string_new(NULL);
  FOR_EACH (const char, option, generator->bundle->options) g_string_append(texts, option);
  FOR_EACH (const Header, header, generator->bundle->headers) g_string_append(texts, header->text);
  FOR_EACH (const Formula, derived, generator->sweep->derived) g_string_append(texts, expr_text(derived->expr));
  FOR_EACH (const Axis, axis, generator->sweep->parameters)
    for (char **text = axis->texts; *text; text++) g_string_append(texts, *text);
  if (gives_execution_space(texts->str)) return;
  generator->outline = outline_new(generator->bundle->text, "");
  generator->host = host_code_find(generator->outline);
  Survey *survey = generator->survey;
  FOR_EACH (const Header, header, generator->bundle->headers) survey_add_words(survey, header->text);
  FOR_EACH (const Structure, record, generator->sweep->structures) survey_add_words(survey, record->name);
  FOR_EACH (const Formula, derived, generator->sweep->derived) {
    g_auto(GStrv) parts = g_strsplit_set(expr_text(derived->expr), "'\"", -1);
    for (char **part = parts; part[0] && part[1]; part += 2) survey_add_words(survey, part[1]); /* within quotes */
  }
  host_code_add_unused(generator->host, generator->outline, survey);
}

static bool prepare(Generator *generator, GError **error) {
  const Sweep *sweep = generator->sweep;
  if (!generator->program->source_path)
    return error_set(error, ERROR_INPUT, "%s: it names no kernel source to compile", sweep->path);
  if (!(generator->bundle = bundle_new(sweep, generator->program->source_path, error))) return false;
  scan_source(generator);
  g_autoptr(GPtrArray) names = compiled_names(sweep);
  FOR_EACH (const Step, step, generator->program->steps) add_kernel(generator, step, names);
  if (!survey_parameters(generator, error) || !survey_arguments(generator, error)) return false;
  find_host_code(generator);
  if (!choose_macros(generator, names, error) || !template_check_copies(generator, error)) return false;
  generator->platform = platform_options(generator->survey, generator->bundle->options);
  FOR_EACH (Header, header, generator->bundle->headers) {
    g_autofree char *text = header->text;
    header->text = platform_rename(generator->platform, text);
  }
  if (survey_has_word(generator->survey, TUNER_MACRO))
    g_ptr_array_add(generator->bundle->options, g_strconcat("-D", TUNER_MACRO, "=1", NULL));
  generator->hoist = hoist_new(generator->tokens, (int)strlen(generator->bundle->text), generator->macros);
  write_definitions(generator, names);
  write_group_directives(generator);
  generator->groupable &= generator->hoist->complete && !generator->symbols->len;
  return true;
}

Generator *generator_new(const Sweep *sweep, const Program *program, GError **error) {
  g_autoptr(Generator) generator = g_new(Generator, 1);
  *generator = (Generator){.sweep = sweep,
                           .program = program,
                           .assertions_header = assertions_header_new(),
                           .macros = g_hash_table_new(NULL, NULL),
                           .symbols = g_ptr_array_new(),
                           .data = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)data_free),
                           .shapes = g_hash_table_new_full(point_hash, point_equal, (GDestroyNotify)g_array_unref,
                                                           (GDestroyNotify)shape_free),
                           .kernels = g_ptr_array_new_with_free_func(g_free),
                           .macro_names = g_ptr_array_new()};
  return prepare(generator, error) ? g_steal_pointer(&generator) : NULL;
}

void generator_free(Generator *generator) {
  if (!generator) return;
  record_unref(generator->bundle);
  record_unref(generator->assertions_header);
  g_free(generator->digest);
  g_free(generator->scanned);
  tokens_free(generator->tokens);
  survey_free(generator->survey);
  hoist_free(generator->hoist);
  host_code_free(generator->host);
  g_clear_pointer(&generator->platform, g_ptr_array_unref);
  g_clear_pointer(&generator->outline, outline_free);
  g_hash_table_unref(generator->macros);
  g_ptr_array_unref(generator->symbols);
  g_hash_table_unref(generator->data);
  g_hash_table_unref(generator->shapes);
  g_free(generator->shaping);
  g_free(generator->prelude);
  g_free(generator->definitions);
  g_ptr_array_unref(generator->kernels);
  g_ptr_array_unref(generator->macro_names);
  g_free(generator->group_open);
  g_free(generator->group_close);
  g_free(generator);
}

const char *generator_source_digest(const Generator *generator) {
  return generator->digest;
}
