#include "tuning/project.h"

#include "evaluate/rig.h"
#include "model/error.h"

static Project *load(const char *path, const char *const *overrides, const Card *card, Counting counting,
                     GError **error) {
  g_autoptr(Project) project = g_new0(Project, 1);
  project->sizes = g_ptr_array_new_with_free_func(g_free);
  project->spaces = g_ptr_array_new_with_free_func((GDestroyNotify)space_free);
  Sweep *sweep = project->sweep = sweep_load(path, overrides, card, error);
  if (!sweep || (!sweep->cannot_launch && !(project->subject = subject_new(sweep, card, error)))) return NULL;
  for (int i = 0; i < (counting == SKETCH_FIRST_SIZE ? 1 : sweep_size_count(sweep)); i++) {
    g_ptr_array_add(project->sizes, sweep_size(sweep, i));
    const Value *size = project->sizes->pdata[i];
    Space *space = i > 0                         ? space_at(project->spaces->pdata[i - 1], size, error)
                   : counting == COUNT_EACH_SIZE ? space_new(sweep, size, error)
                                                 : space_sketch(sweep, size, error);
    if (!space) return NULL;
    g_ptr_array_add(project->spaces, space);
  }
  return g_steal_pointer(&project);
}

Project *project_load(const char *path, const char *const *overrides, const Card *card, GError **error) {
  return load(path, overrides, card, COUNT_EACH_SIZE, error);
}

Project *project_load_anywhere(const char *path, const char *const *overrides, Counting counting, GError **error) {
  Project *project = load(path, overrides, NULL, counting, error);
  if (project || !g_error_matches(*error, WARPTUNE_ERROR, ERROR_NO_CUDA)) return project;
  (*error)->code = ERROR_INPUT;
  g_autoptr(Rig) rig = rig_new(-1);
  if (!rig_find_cards(rig, NULL, NULL)) return NULL;
  g_clear_error(error);
  return load(path, overrides, rig->cards->pdata[0], counting, error);
}

void project_free(Project *project) {
  g_ptr_array_unref(project->spaces);
  g_ptr_array_unref(project->sizes);
  g_clear_pointer(&project->subject, subject_free);
  g_clear_pointer(&project->sweep, sweep_free);
  g_free(project);
}

GArray *project_baseline(const Project *project, guint size, GError **error) {
  const Sweep *sweep = project->sweep;
  const Space *space = project->spaces->pdata[size];
  g_autoptr(GArray) point = point_zeros(sweep->parameters->len);
  g_autoptr(Walk) walk = space_walk_baselines(space);
  if (walk_next(walk, point_indexes(point))) return g_steal_pointer(&point);

  FOR_EACH (const Axis, axis, sweep->parameters) g_array_index(point, int, axis_index) = MAX(axis->baseline, 0);
  const Formula *broken = space_broken_constraint(space, point_indexes(point));
  g_autoptr(Result) result = project_result(project, project->sizes->pdata[size], NULL);
  g_autofree char *where = result_describe_size(result);
  error_set(error, ERROR_INPUT, "%s: %s%s%s", broken ? expr_origin(broken->expr) : sweep->path,
            space_valid(space) > 0 ? "the baseline does not meet it"
                                   : "no variant meets this and the other constraints",
            *where ? " at " : "", where);
  return NULL;
}

bool project_can_launch(const Project *project, GError **error) {
  if (!project->subject) error_set(error, ERROR_INPUT, "%s", project->sweep->cannot_launch);
  return project->subject;
}

bool project_can_run(const Project *project, GError **error) {
  if (!project_can_launch(project, error)) return false;
  FOR_EACH (const Value, size, project->sizes) {
    g_autoptr(GArray) baseline = project_baseline(project, size_index, error);
    g_autoptr(Candidate) candidate =
        baseline ? candidate_new(project->subject->generator, baseline, size, error) : NULL;
    if (!candidate) return false;
  }
  return true;
}

bool project_vet(const char *path, const char *const *overrides, GError **error) {
  g_autoptr(Project) project = load(path, overrides, NULL, SKETCH_EACH_SIZE, error);
  if (project) return project_can_run(project, error);
  if (g_error_matches(*error, WARPTUNE_ERROR, ERROR_NO_CUDA)) g_clear_error(error);
  return !*error;
}

GArray *project_variant(const Project *project, const char *const *words, Value **size, GError **error) {
  g_autoptr(GArray) point = project_baseline(project, 0, NULL);
  if (!point) point = point_zeros(project->sweep->parameters->len);
  *size = sweep_size(project->sweep, 0);
  return project_can_launch(project, error) && sweep_assign(project->sweep, words, point_indexes(point), *size, error)
             ? g_steal_pointer(&point)
             : NULL;
}

void describe_parameters(const GPtrArray *axes, GPtrArray *parameters) {
  FOR_EACH (const Axis, axis, axes) {
    Parameter *parameter = record_append(parameters, &parameter_schema);
    parameter->name = g_strdup(axis->name);
    parameter->lossy = axis->kind == AXIS_PRECISION || axis->kind == AXIS_INTRINSICS;
    parameter->numeric = true;
    for (int i = 0; i < axis->count; i++) {
      g_ptr_array_add(parameter->values, g_strdup(axis->texts[i]));
      parameter->numeric &= value_is_number(axis->values[i]);
    }
  }
}

Result *project_result(const Project *project, const Value *size, const Card *card) {
  Result *result = result_new(card);
  FOR_EACH (const Axis, axis, project->sweep->problem) {
    Setting *setting = record_append(result->size, &setting_schema);
    *setting = (Setting){g_strdup(axis->name), value_spell(size[axis_index]), value_is_number(size[axis_index])};
  }
  return result;
}
