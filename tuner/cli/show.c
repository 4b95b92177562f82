/* warptune show: one variant's whole source. */
#include "cli/command.h"
#include "tuning/project.h"

static bool show(const Options *options, GError **error) {
  g_autoptr(Project) project =
      project_load_anywhere(options->operands[0], (const char *const *)options->overrides, error);
  g_autofree Value *size = NULL;
  g_autoptr(GArray) point =
      project ? project_variant(project, (const char *const *)options->operands + 1, &size, error) : NULL;
  g_autofree char *source = point ? variant_source(project->subject->generator, point_indexes(point), error) : NULL;
  if (source) print_text("%s", source);
  return source;
}

const Command show_command = {
    .name = "show",
    .usage = "SWEEP [P=V...]",
    .summary = "Print one variant's whole source; what is not named is as in the baseline",
    .examples = "  warptune show scale.ini BLOCK=128 ITEMS=4\n"
                "  warptune show triangles.ini layout=soa restrict=on\n",
    .options = "set",
    .least_operands = 1,
    .most_operands = G_MAXINT,
    .run = show,
};
