/* warptune show: one variant's whole source. */
#include "cli/command.h"
#include "emit/report_parts.h"
#include "tuning/project.h"

static json_t *texts_to_json(const GPtrArray *texts, guint count) {
  json_t *array = json_array();
  for (guint i = 0; i < count; i++) json_array_append_new(array, value_to_json(texts->pdata[i], false));
  return array;
}

static bool print_document(const Project *project, const GArray *point, const char *source, GError **error) {
  g_autoptr(Unit) unit = variant_unit(project->subject->generator, point_indexes(point), error);
  if (!unit) return false;
  print_json(json_pack("{so so so}", "source", value_to_json(source, false), "options",
                       texts_to_json(unit->options, unit->options->len), "kernels",
                       texts_to_json(unit->names, (guint)unit->kernels)));
  return true;
}

static bool show(const Options *options, GError **error) {
  g_autoptr(Project) project =
      project_load_anywhere(options->operands[0], (const char *const *)options->overrides, SKETCH_FIRST_SIZE, error);
  g_autofree Value *size = NULL;
  g_autoptr(GArray) point =
      project ? project_variant(project, (const char *const *)options->operands + 1, &size, error) : NULL;
  g_autofree char *source = point ? variant_source(project->subject->generator, point_indexes(point), error) : NULL;
  if (source && options->json) return print_document(project, point, source, error);
  if (source) print_text("%s", source);
  return source;
}

const Command show_command = {
    .name = "show",
    .usage = "SWEEP [P=V...]",
    .summary = "Print one variant's whole source; what is not named is as in the baseline",
    .examples = "  warptune show scale.ini BLOCK=128 ITEMS=4\n"
                "  warptune show triangles.ini layout=soa restrict=on\n",
    .options = "json set",
    .least_operands = 1,
    .most_operands = G_MAXINT,
    .run = show,
};
