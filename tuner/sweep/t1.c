#include "sweep/t1.h"

#include <string.h>

#include "sweep/loader.h"
#include "sweep/text.h"

typedef struct {
  const char *path;
  Document *document;
  const json_t *kernel; /* KernelSpecification */
  const Sweep *space;   /* the parameters, once they are read */
  GError *error;        /* the first failure; what is put after it is ignored */
} Translation;

static const char *const axis_keys[] = {"X", "Y", "Z"};

static const char *text_at(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

/* A string's own text, or anything else as JSON spells it; `fallback` when it is missing. */
static char *spell_json(const json_t *value, const char *fallback) {
  if (!value || json_is_null(value)) return g_strdup(fallback);
  return json_is_string(value) ? g_strstrip(g_strdup(json_string_value(value))) : json_dumps(value, JSON_ENCODE_ANY);
}

static void fail(Translation *t1, const char *field, const char *cause) {
  if (!t1->error) error_set(&t1->error, ERROR_INPUT, "%s: %s: %s", t1->path, field, cause);
}

/* `field` is the place in the JSON that messages about this key will name. */
G_GNUC_PRINTF(5, 6)
static void put(Translation *t1, const char *field, const char *title, const char *key, const char *format, ...) {
  if (t1->error) return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *value = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *origin = g_strdup_printf("%s: %s", t1->path, field);
  document_add(t1->document, document_open(t1->document, title, origin, NULL), key, value, origin, &t1->error);
}

static void put_space(Translation *t1, const json_t *space) {
  size_t index = 0;
  const json_t *item = NULL;
  if (json_array_size(json_object_get(space, "TuningParameters")) == 0)
    fail(t1, "ConfigurationSpace", "a T1 file lists its TuningParameters here, and this one has none");
  json_array_foreach(json_object_get(space, "TuningParameters"), index, item) {
    g_autofree char *field = g_strdup_printf("TuningParameters[%zu]", index);
    g_autofree char *values = spell_json(json_object_get(item, "Values"), "");
    if (!*text_at(item, "Name") || !*values) fail(t1, field, "it needs a Name and Values");
    /* As one expression, '8' stays the text that a condition compares it with. */
    const bool has_strings = *values == '[' && strpbrk(values, "'\"");
    put(t1, field, "parameters", text_at(item, "Name"), has_strings ? "list(%s)" : "%s", values);
  }
  const json_t *conditions = json_object_get(space, "Conditions");
  if (conditions && !json_is_array(conditions) && !json_is_null(conditions))
    fail(t1, "Conditions", "it must be a list");
  json_array_foreach(conditions, index, item) {
    g_autofree char *field = g_strdup_printf("Conditions[%zu]", index);
    g_autofree char *name = g_strdup_printf("condition_%zu", index + 1);
    g_autofree char *expression = spell_json(json_is_object(item) ? json_object_get(item, "Expression") : item, "");
    put(t1, field, "constraints", name, "%s", expression);
  }
}

/* Kernel Tuner looks beside the file, and then one folder up. */
static void put_kernel(Translation *t1) {
  const char *file = text_at(t1->kernel, "KernelFile"), *language = text_at(t1->kernel, "Language");
  g_autofree char *foreign = g_strdup_printf("the kernel is written in %s, and only CUDA can be launched", language);
  if (!t1->kernel) fail(t1, "KernelSpecification", "it is missing");
  if (*language && g_ascii_strcasecmp(language, "CUDA") != 0) fail(t1, "Language", foreign);
  if (!*file) fail(t1, "KernelFile", "it is missing");
  g_autofree char *folder = g_path_get_dirname(t1->path);
  g_autofree char *beside = g_build_filename(folder, file, NULL), *above = g_build_filename(folder, "..", file, NULL);
  const bool is_above = !g_file_test(beside, G_FILE_TEST_EXISTS) && g_file_test(above, G_FILE_TEST_EXISTS);
  put(t1, "KernelFile", "kernel", "source", "%s%s", is_above ? "../" : "", file);
  put(t1, "KernelName", "kernel", "name", "%s", text_at(t1->kernel, "KernelName"));

  const json_t *options = json_object_get(t1->kernel, "CompilerOptions"), *option = NULL;
  g_autoptr(GString) line = g_string_new(json_string_value(options));
  size_t index = 0;
  json_array_foreach(options, index, option) {
    g_autofree char *text = spell_json(option, ""), *quoted = g_shell_quote(text);
    g_string_append_printf(line, "%s ", quoted);
  }
  put(t1, "CompilerOptions", "kernel", "options", "%s", line->str);
}

/* NULL when the file gives no ProblemSize. */
static char *problem_length(const Translation *t1, size_t dimension) {
  const json_t *size = json_object_get(t1->kernel, "ProblemSize");
  if (!size || json_is_null(size)) return NULL;
  return spell_json(json_is_array(size) ? json_array_get(size, dimension) : dimension == 0 ? size : NULL, "1");
}

static char *grid_length(const Translation *t1, size_t dimension, const char *block) {
  g_autofree char *problem = problem_length(t1, dimension);
  if (!problem) {
    g_autofree char *global = spell_json(
        json_object_get(json_object_get(t1->kernel, "GlobalSize"), axis_keys[dimension]), dimension ? "1" : "");
    const bool counts_threads = g_ascii_strcasecmp(text_at(t1->kernel, "GlobalSizeType"), "OpenCL") == 0;
    return counts_threads && *global ? g_strdup_printf("ceil((%s) / (%s))", global, block) : g_steal_pointer(&global);
  }
  g_autofree char *key = g_strconcat("GridDiv", axis_keys[dimension], NULL);
  const json_t *divisors = json_object_get(t1->kernel, key), *divisor = NULL;
  g_autofree char *first = spell_json(json_is_array(divisors) ? json_array_get(divisors, 0) : divisors, block);
  g_autoptr(GString) product = g_string_new(first);
  size_t index = 0;
  json_array_foreach(divisors, index, divisor) {
    g_autofree char *text = spell_json(divisor, "1");
    if (index > 0) g_string_append_printf(product, ") * (%s", text);
  }
  return g_strdup_printf("ceil((%s) / ((%s)))", problem, product->str);
}

/* A macro that Kernel Tuner defines for every kernel, unless a parameter has its name. */
static void put_macro(Translation *t1, const char *field, const char *name, const char *value) {
  if (axis_find(t1->space->parameters, name) < 0) put(t1, field, "derived", name, "%s", value);
}

static void put_launch(Translation *t1) {
  g_autoptr(GString) blocks = g_string_new(NULL);
  g_autoptr(GString) grids = g_string_new(NULL);
  const char *grid_field = json_object_get(t1->kernel, "ProblemSize") ? "ProblemSize" : "GlobalSize";
  for (size_t i = 0; i < G_N_ELEMENTS(axis_keys); i++) {
    g_autofree char *block_name = g_strdup_printf("block_size_%c", "xyz"[i]);
    g_autofree char *grid_name = g_strdup_printf("grid_size_%c", "xyz"[i]);
    /* As in Kernel Tuner, a parameter of that name outranks LocalSize. */
    const json_t *local = json_object_get(json_object_get(t1->kernel, "LocalSize"), axis_keys[i]);
    g_autofree char *given = spell_json(local, block_name);
    put_macro(t1, "LocalSize", block_name, !g_str_equal(given, block_name) ? given : i == 0 ? "256" : "1");
    g_autofree char *grid = grid_length(t1, i, block_name);
    if (!*grid) fail(t1, "GlobalSize", "it is missing, and so is ProblemSize");
    put_macro(t1, grid_field, grid_name, grid);
    g_string_append_printf(blocks, "%s, ", block_name);
    g_string_append_printf(grids, "%s, ", grid);
  }

  put(t1, "LocalSize", "launch", "block", "%s", blocks->str);
  put(t1, grid_field, "launch", "grid", "%s", grids->str);
  g_autofree char *shared = spell_json(json_object_get(t1->kernel, "SharedMemory"), "0");
  put(t1, "SharedMemory", "launch", "shared", "%s", shared);
}

/* In a Size, a parameter's name stands for its whole list. */
static int64_t buffer_length(Translation *t1, const char *field, const json_t *argument) {
  g_autofree char *text = spell_json(json_object_get(argument, "Size"), "");
  if (!*text) fail(t1, field, "it needs a Size");
  if (t1->error) return 0;
  g_autoptr(Scope) scope = scope_new();
  FOR_EACH (Axis, axis, t1->space->parameters) scope_add_list(scope, axis->name, axis->values, axis->count);
  Value problem[G_N_ELEMENTS(axis_keys)];
  int count = 0;
  for (; count < (int)G_N_ELEMENTS(problem); count++) {
    g_autofree char *length = problem_length(t1, count);
    g_autoptr(Expr) expr = length ? expr_parse(length, scope, field, NULL) : NULL;
    if (!expr || !expr_evaluate(expr, NULL, &problem[count], NULL)) break;
  }
  if (count > 0) scope_add_list(scope, "ProblemSize", problem, count);
  g_autofree char *origin = g_strdup_printf("%s: %s: Size", t1->path, field);
  g_autoptr(Expr) expr = expr_parse(text, scope, origin, &t1->error);
  double length = 0;
  if (expr) expr_evaluate_real(expr, NULL, &length, &t1->error);
  return (int64_t)CLAMP(length, 0, 0x1p62);
}

static char *translate_fill(Translation *t1, const char *field, const json_t *argument, bool is_mirrored) {
  const char *kind = text_at(argument, "FillType"), *source = text_at(argument, "DataSource");
  const bool is_real = !text_matches("int|bool", text_at(argument, "Type"));
  g_autofree char *value = spell_json(json_object_get(argument, "FillValue"), "0");
  if (g_str_equal(kind, "Constant")) return g_strdup_printf("constant(%s)", value);
  if (g_str_equal(kind, "Generator")) return g_strdup(source);
  if (g_str_equal(kind, "BinaryRaw")) return g_strdup_printf("file(\"%s\")", source);
  if (*kind && !g_str_equal(kind, "Random"))
    fail(t1, field, "its FillType must be Constant, Random, Generator or BinaryRaw");
  /* Each buffer draws its own random numbers, so two that must be equal get scattered ones from a formula. */
  if (is_mirrored) return g_strdup(is_real ? "(i + 1) * 40503 % 65521 / 32760 - 1" : "(i + 1) * 40503 % 65521 % 7 + 1");
  return g_strdup(*kind && is_real ? "normal(0, 1)" : "");
}

static void put_argument(Translation *t1, size_t index, const json_t *argument) {
  g_autofree char *field = g_strdup_printf("Arguments[%zu]", index);
  g_autofree char *unnamed = g_strdup_printf("argument_%zu", index + 1);
  const char *name = *text_at(argument, "Name") ? text_at(argument, "Name") : unnamed;
  const char *memory = text_at(argument, "MemoryType"), *access = text_at(argument, "AccessType");
  const char *type = text_at(argument, "Type"), *suffix = text_matches("^u?int(8|16|32|64)$", type) ? "_t" : "";
  const bool is_symbol = g_str_equal(memory, "Symbol");
  if (!is_symbol && !text_matches("^(Scalar|Vector)$", memory))
    fail(t1, field, "its MemoryType must be Scalar, Vector or Symbol");
  if (g_str_equal(memory, "Scalar") || (is_symbol && !json_object_get(argument, "Size"))) {
    g_autofree char *value = spell_json(json_object_get(argument, "FillValue"), "");
    put(t1, field, is_symbol ? "symbols" : "arguments", name, "%s%s %s", type, suffix, value);
    return;
  }
  /* Kernel Tuner passes such a buffer, and also copies it to the __constant__ variable of its name. */
  const bool is_mirrored = !is_symbol && g_str_equal(text_at(argument, "MemType"), "Constant");
  g_autofree char *fill = translate_fill(t1, field, argument, is_mirrored);
  const char *role = g_str_equal(access, "ReadOnly") || is_mirrored ? "in"
                     : g_str_equal(access, "WriteOnly") && !*fill   ? "out"
                                                                    : "inout";
  g_autofree char *buffer =
      g_strdup_printf("%s %s%s[%" G_GINT64_FORMAT "] %s", role, type, suffix, buffer_length(t1, field, argument), fill);
  if (is_symbol || is_mirrored) put(t1, field, "symbols", name, "%s", buffer);
  if (!is_symbol) put(t1, field, "arguments", is_mirrored ? unnamed : name, "%s", buffer);
}

static void put_arguments(Translation *t1) {
  size_t index = 0;
  const json_t *item = NULL;
  if (json_array_size(json_object_get(t1->kernel, "Arguments")) == 0) fail(t1, "Arguments", "there are none");
  json_array_foreach(json_object_get(t1->kernel, "Arguments"), index, item) {
    if (!t1->error) put_argument(t1, index, item);
  }
  json_array_foreach(json_object_get(t1->kernel, "ReferenceArguments"), index, item) {
    g_autofree char *key = g_strconcat("expected_", text_at(item, "TargetName"), NULL);
    if (g_str_equal(text_at(item, "FillType"), "BinaryRaw"))
      put(t1, "ReferenceArguments", "check", key, "%s", text_at(item, "DataSource"));
  }
}

/* Published files have defaults that are not in their lists or that break a condition. Those make no baseline. */
static void adopt_defaults(Sweep *sweep, const json_t *parameters) {
  Loader loader = {0};
  g_autoptr(Scope) scope = loader.scope = scope_new();
  g_autofree Value *environment = g_new0(Value, sweep_slots(sweep));
  g_autofree int *point = g_new0(int, sweep->parameters->len);
  bool any = false;
  FOR_EACH (Axis, axis, sweep->parameters) {
    const json_t *parameter = json_array_get(parameters, axis_index);
    g_autofree char *text = spell_json(json_object_get(parameter, "Default"), "");
    const int index = *text && g_str_equal(text_at(parameter, "Name"), axis->name)
                          ? values_find(&loader, &(Entry){axis->name, text, axis->origin}, axis, NULL)
                          : -1;
    any |= index >= 0;
    point[axis_index] = index;
    environment[axis_index] = axis->values[MAX(index, 0)];
  }
  FOR_EACH (Formula, constraint, sweep->constraints) {
    Value holds;
    if (!expr_evaluate(constraint->expr, environment, &holds, NULL) || !value_is_true(holds)) return;
  }
  FOR_EACH (Axis, axis, sweep->parameters) axis->baseline = point[axis_index];
  sweep->baseline_stated = any;
}

/* The space alone, or with the launch when `space` holds the result of the first. */
static Sweep *translate(const char *path, const json_t *root, const Sweep *space, const char *const *overrides,
                        const Card *card, GError **error) {
  g_autoptr(Document) document = document_new();
  Translation t1 = {path, document, json_object_get(root, "KernelSpecification"), space, NULL};
  put_space(&t1, json_object_get(root, "ConfigurationSpace"));
  if (space) {
    put_kernel(&t1);
    put_launch(&t1);
    put_arguments(&t1);
  }
  if (t1.error) {
    g_propagate_error(error, t1.error);
    return NULL;
  }
  return document_override(document, overrides, error) ? loader_run(path, document, card, !space, error) : NULL;
}

Sweep *t1_load(const char *path, const char *text, const char *const *overrides, const Card *card, GError **error) {
  json_error_t fault;
  g_autoptr(json_t) root = json_loads(text, JSON_REJECT_DUPLICATES, &fault);
  if (!root) {
    error_set(error, ERROR_INPUT, "%s:%d: this is not valid JSON: %s", path, fault.line, fault.text);
    return NULL;
  }
  g_autoptr(Sweep) space = translate(path, root, NULL, overrides, card, error);
  if (!space) return NULL;
  g_autoptr(GError) lack = NULL;
  Sweep *sweep = translate(path, root, space, overrides, card, &lack);
  if (!sweep) {
    sweep = g_steal_pointer(&space);
    sweep->cannot_launch = g_strdup(lack->message);
  }
  if (!sweep->baseline_stated)
    adopt_defaults(sweep, json_object_get(json_object_get(root, "ConfigurationSpace"), "TuningParameters"));
  FOR_EACH (Axis, axis, sweep->parameters) axis->is_constexpr = strstr(axis->name, "loop_unroll_factor");
  return sweep;
}
