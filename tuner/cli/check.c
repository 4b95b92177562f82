/* warptune check: reads a sweep, counts its variants, and can compile them; all without a card. */
#include <math.h>

#include "cli/progress.h"
#include "cli/running.h"
#include "emit/report.h"
#include "emit/report_layout.h"
#include "evaluate/rig.h"
#include "model/error.h"
#include "tuning/survey.h"

static const double MOST_EXACT_INTEGER = 0x1p63;

static json_t *count_to_json(double count) {
  return count < MOST_EXACT_INTEGER ? json_integer((json_int_t)count) : json_real(count);
}

static json_t *count_size(const Project *project, guint index, bool print) {
  Space *space = project->spaces->pdata[index];
  g_autoptr(Result) result = project_result(project, project->sizes->pdata[index], NULL);
  g_autofree char *size = result_describe_size(result);
  const char *about = space_valid_is_exact(space) ? "" : "about ";
  if (print)
    print_text("%s%s%s: %s%.0f valid of %.0f combinations%s\n", project->sweep->name, *size ? " at " : "", size, about,
               space_valid(space), space_combinations(space), *about ? " (estimated from a sample)" : "");
  json_t *constraints = json_array();
  bool all_exact = true;
  FOR_EACH (const Formula, constraint, project->sweep->constraints) {
    const double removed = space_removed(space, (int)constraint_index);
    const bool exact = space_removed_is_exact(space, (int)constraint_index);
    all_exact &= exact;
    if (print) print_text("  %s removes %s%.0f\n", constraint->name, exact ? "" : "about ", removed);
    json_array_append_new(constraints,
                          json_pack("{ss so}", "name", constraint->name, "removed", count_to_json(removed)));
  }
  return json_pack("{so so sb so sb}", "size", size_to_json(result), "valid", count_to_json(space_valid(space)),
                   "valid_exact", space_valid_is_exact(space), "constraints", constraints, "removed_exact", all_exact);
}

/* The top level speaks for the size with the most variants. */
static json_t *count(const Project *project, bool print) {
  json_t *sizes = json_array();
  guint largest = 0;
  FOR_EACH (const Space, space, project->spaces) {
    json_array_append_new(sizes, count_size(project, space_index, print));
    if (space_valid(space) > space_valid(project->spaces->pdata[largest])) largest = space_index;
  }
  json_t *document = json_pack("{so}", "combinations", count_to_json(space_combinations(project->spaces->pdata[0])));
  json_object_update(document, json_array_get(sizes, largest));
  json_object_del(document, "size");
  json_object_set_new(document, "sizes", sizes);
  json_object_set_new(document, "cannot_launch", json_pack("s?", project->sweep->cannot_launch));
  if (print && project->sweep->cannot_launch)
    print_text("It describes only a space: %s\n", project->sweep->cannot_launch);
  return document;
}

/* ERROR_INPUT, as in `tune`, if a size has no variant. */
static bool has_variants(const Project *project, GError **error) {
  FOR_EACH (const Space, space, project->spaces) {
    g_autoptr(GError) reason = NULL;
    g_autoptr(GArray) baseline = space_valid(space) == 0 ? project_baseline(project, space_index, &reason) : NULL;
    if (reason) return error_set(error, ERROR_INPUT, "%s, so `tune` would have nothing to do", reason->message);
  }
  return true;
}

static bool choose_arch(const Project *project, const Options *options, GError **error) {
  if (!project_can_launch(project, error)) return false;
  Subject *subject = project->subject;
  if (options->arch && !g_regex_match_simple("^sm_[0-9]{2,3}[af]?$", options->arch, 0, 0))
    return error_set(error, ERROR_INPUT, "--arch takes a name such as sm_90, not \"%s\"", options->arch);
  g_autoptr(Rig) rig = options->arch || subject->arch ? NULL : rig_new(-1);
  if (rig && !rig_find_cards(rig, options->device, NULL))
    return error_set(error, ERROR_INPUT,
                     "there is no card to take the architecture from: name one, as in --arch sm_90");
  if (!rig && !options->arch) return true;
  g_free(subject->arch);
  subject->arch = rig ? card_arch_name(rig->cards->pdata[0]) : g_strdup(options->arch);
  return true;
}

static void print_trial(const Run *names, const Trial *trial) {
  g_autofree char *figures = trial->status != STATUS_OK
                                 ? g_strdup_printf("%33s  ", status_names[trial->status])
                                 : g_strdup_printf("%9d %7d %7d %7d  ", trial->registers, trial->spill_bytes,
                                                   trial->stack_bytes, trial->shared_bytes);
  page_paragraph_take(&(Page){.stream = stdout}, figures, (int)strlen(figures), INK_PLAIN,
                      run_describe(names, trial->point));
}

static json_t *trial_to_json(const Run *names, const Trial *trial) {
  return json_pack("{so ss si si si si ss?}", "parameters", point_to_json(names, trial->point), "status",
                   status_names[trial->status], "registers", trial->registers, "spill_bytes", trial->spill_bytes,
                   "stack_bytes", trial->stack_bytes, "shared_bytes", trial->shared_bytes, "message",
                   trial->status == STATUS_OK ? NULL : trial->message);
}

/* Sets `*none_compiled` to an error for after the document is printed. */
static bool compile(const Project *project, const Options *options, json_t *document, GError **none_compiled,
                    GError **error) {
  const TuningOptions tuning = tuning_options(options);
  g_autoptr(GPtrArray) trials = choose_arch(project, options, error) ? survey_compile(project, &tuning, error) : NULL;
  if (!trials) return false;
  g_autoptr(Run) names = record_new(&run_schema);
  describe_parameters(project->sweep->parameters, names->parameters);
  json_t *variants = json_array();
  const Trial *first_failure = NULL;
  int failed = 0;
  if (!options->json) print_text("\nregisters  spills   stack  shared  (bytes)\n");
  FOR_EACH (const Trial, trial, trials) {
    if (options->json)
      json_array_append_new(variants, trial_to_json(names, trial));
    else
      print_trial(names, trial);
    if (trial->status != STATUS_OK && !failed++) first_failure = trial;
  }
  const int compiled = (int)trials->len - failed;
  json_object_update_new(document, json_pack("{ss si si so}", "arch", project->subject->arch, "compiled", compiled,
                                             "failed", failed, "variants", variants));
  if (!options->json)
    print_text("\n%d compiled for %s, and %d failed. Nothing was run or timed.\n", compiled, project->subject->arch,
               failed);
  if (!first_failure) return true;
  g_autofree char *name = run_describe(names, first_failure->point);
  g_autofree char *log =
      g_strdup_printf("The first to fail was %s:\n%s", *name ? name : "the kernel", first_failure->message);
  if (!compiled) error_set(none_compiled, ERROR_FAILED, "%s", log);
  fflush(stdout);
  if (compiled && !options->json) print_note(log);
  return true;
}

static bool check(const Options *options, GError **error) {
  g_autoptr(Project) project =
      project_load_anywhere(options->operands[0], (const char *const *)options->overrides, COUNT_EACH_SIZE, error);
  if (!project || !survey_plans(project, error)) return false;
  g_autoptr(json_t) document = count(project, !options->json);
  GError *afterwards = NULL;
  if (has_variants(project, &afterwards) && options->compile &&
      !compile(project, options, document, &afterwards, error))
    return false;
  if (options->json) print_json(g_steal_pointer(&document));
  fflush(stdout);
  if (afterwards) g_propagate_error(error, afterwards);
  return !afterwards;
}

const Command check_command = {
    .name = "check",
    .usage = "SWEEP",
    .summary = "Read a sweep, find its mistakes and count its variants; it can compile them too",
    .examples = "  warptune check scale.ini\n"
                "  warptune check scale.ini --compile --arch sm_90\n"
                "  warptune check multiply.ini --set device.DEVICE_SMS=132\n",
    .options = "json set compile arch budget jobs device",
    .least_operands = 1,
    .most_operands = 1,
    .run = check,
};
