/* [launch], [step NAME] and [reference]. */
#include "expr/line.h"
#include "sweep/loader.h"
#include "sweep/text.h"

enum { DIMENSIONS = 3, MOST_STEPS = 64 };

/* Where a step's keys come from. */
typedef struct {
  const char *origin, *title; /* of the section that a missing key belongs in */
  const Entry *name;
  const Section *own, *inherited; /* either may be NULL */
} StepKeys;

static const Entry *find_entry(const StepKeys *keys, const char *key) {
  const Entry *entry = section_entry(keys->own, key);
  return entry ? entry : section_entry(keys->inherited, key);
}

static bool read_dimensions(const Loader *loader, const Entry *entry, Expr **dimensions, GError **error) {
  if (!entry) return true;
  g_auto(GStrv) items = text_split_list(entry->value);
  if (!*items || g_strv_length(items) > DIMENSIONS)
    return entry_fail(entry, error, "give one to three values: x, y, z");
  for (int i = 0; items[i]; i++)
    if (!(dimensions[i] = loader_expr(loader, entry, items[i], error))) return false;
  return true;
}

static bool read_cooperative(const Loader *loader, const Entry *entry, Step *step, GError **error) {
  const char *text = text_matches("(?i)^[\"']?(true|yes|on)[\"']?$", entry->value)    ? "True"
                     : text_matches("(?i)^[\"']?(false|no|off)[\"']?$", entry->value) ? "False"
                                                                                      : entry->value;
  return (step->cooperative = loader_expr(loader, entry, text, error));
}

static bool read_argument_names(const Sweep *sweep, const Entry *entry, Step *step, GError **error) {
  if (!entry) {
    FOR_EACH (Argument, argument, sweep->arguments)
      if (!argument->is_symbol) g_ptr_array_add(step->arguments, argument);
    return true;
  }
  g_auto(GStrv) items = text_split_list(entry->value);
  for (char **item = items; *item; item++) {
    g_autofree char *name = text_unquote(*item);
    Argument *argument = argument_need(sweep, entry, name, false, error);
    if (!argument) return false;
    if (argument->is_symbol) return entry_fail(entry, error, "%s is in [symbols], so no kernel takes it", name);
    g_ptr_array_add(step->arguments, argument);
  }
  return true;
}

static bool read_step(const Loader *loader, const StepKeys *keys, Program *program, GError **error) {
  const Entry *block = find_entry(keys, "block"), *grid = find_entry(keys, "grid");
  if (!keys->name || !block || !grid)
    return error_set(error, ERROR_INPUT, "%s: [%s] needs %s", keys->origin, keys->title,
                     !keys->name ? "name = the kernel's name"
                     : !block    ? "block = the threads in a block"
                                 : "grid = the number of blocks");
  Step *step = g_new(Step, 1);
  *step = (Step){.origin = g_strdup(keys->name->origin),
                 .kernel = g_strstrip(text_unquote(keys->name->value)),
                 .arguments = g_ptr_array_new()};
  g_ptr_array_add(program->steps, step);
  if (!text_fits_a_line(step->kernel) || !text_matches("^[A-Za-z_:][\\w:]*\\s*(<[^;{}#]*>)?$", step->kernel))
    return entry_fail(keys->name, error, "\"%s\" is not a kernel's name, such as scale or demo::scale<float, ITEMS>",
                      step->kernel);

  /* The rest suit one shape of launch, so a step with its own shape does not inherit them. */
  const bool own_shape = section_entry(keys->own, "block") || section_entry(keys->own, "grid");
  const StepKeys rest = {.own = keys->own, .inherited = own_shape ? NULL : keys->inherited};
  const Entry *shared = find_entry(&rest, "shared"), *cooperative = find_entry(&rest, "cooperative");
  return read_dimensions(loader, block, step->block, error) && read_dimensions(loader, grid, step->grid, error) &&
         read_dimensions(loader, find_entry(&rest, "cluster"), step->cluster, error) &&
         (!shared || (step->shared = loader_expr(loader, shared, shared->value, error))) &&
         (!cooperative || read_cooperative(loader, cooperative, step, error)) &&
         read_argument_names(loader->sweep, find_entry(keys, "arguments"), step, error);
}

static bool read_named_steps(const Loader *loader, GError **error) {
  Program *program = &loader->sweep->program;
  FOR_EACH (Section, section, loader->document->sections) {
    if (!g_str_equal(section->kind, "step")) continue;
    if (program->steps->len == MOST_STEPS)
      return error_set(error, ERROR_INPUT, "%s: a sweep may have at most %d steps", section->origin, MOST_STEPS);
    g_autofree char *title = g_strconcat("step ", section->name, NULL);
    const StepKeys keys = {section->origin, title, section_entry(section, "name"), section, NULL};
    if (!read_step(loader, &keys, program, error)) return false;
  }
  return true;
}

static bool read_reference(const Loader *loader, const Entry *kernel_name, const Section *launch, GError **error) {
  Sweep *sweep = loader->sweep;
  const Section *section = document_section(loader->document, "reference");
  const Entry *name = section_entry(section, "name"), *source = section_entry(section, "source");
  const Entry *short_form = section_entry(document_section(loader->document, "check"), "reference");
  if (!section && !short_form) return true;
  if (name && short_form) return entry_fail(short_form, error, "the reference is already named at %s", name->origin);
  if (short_form) name = short_form;
  if (!name && source) name = kernel_name;

  sweep->reference = g_new(Program, 1);
  *sweep->reference = program_empty();
  sweep->reference->source_path = source ? loader_path(loader, source, source->value, G_FILE_TEST_IS_REGULAR, error)
                                         : g_strdup(sweep->program.source_path);
  const StepKeys keys = {section ? section->origin : short_form->origin, "reference", name, section, launch};
  return sweep->reference->source_path && read_step(loader, &keys, sweep->reference, error);
}

bool load_steps(Loader *loader, GError **error) {
  const Section *kernel = document_section(loader->document, "kernel");
  const Section *launch = document_section(loader->document, "launch");
  const Entry *name = section_entry(kernel, "name");
  const bool has_steps = document_section(loader->document, "step");
  if (has_steps && (name || launch))
    return error_set(error, ERROR_INPUT, "%s: each [step] has its own name and launch, so leave out %s",
                     name ? name->origin : launch->origin, name ? "[kernel]'s name" : "[launch]");
  const StepKeys keys = {name && launch ? launch->origin : kernel->origin, name ? "launch" : "kernel", name, launch,
                         NULL};
  return (has_steps ? read_named_steps(loader, error) : read_step(loader, &keys, &loader->sweep->program, error)) &&
         read_reference(loader, name, launch, error);
}
