/* One variant by itself. */
#include "evaluate/direct.h"
#include "evaluate/live.h"
#include "model/error.h"
#include "tuning/project.h"
#include "tuning/session.h"

static bool meets_constraints(const Space *space, const GArray *point, GError **error) {
  const Formula *broken = space_broken_constraint(space, point_indexes(point));
  return !broken || error_set(error, ERROR_INPUT, "%s: this variant does not meet it", expr_origin(broken->expr));
}

static Trial *check_one(Rig *rig, const Project *project, const Run *names, Space *space, GArray *point,
                        const Value *size, const TuningOptions *options, GError **error) {
  const Card *card = rig->cards->pdata[0];
  Evaluator *evaluator = live_new(rig, card, project->subject, BUILD_APART, error);
  if (!evaluator) return NULL;
  g_autoptr(Session) session = session_new(options, evaluator, NULL, names->parameters, &project->sweep->timing);
  g_autoptr(GArray) stated = project->sweep->baseline_stated ? project_baseline(project, 0, error) : NULL;
  if (*error || (stated && !meets_constraints(space, stated, error))) return NULL;
  Stage *stage = session_add_stage(session, size, space, result_new(card), stated);
  stage->budget = G_MAXINT;
  g_autoptr(GPtrArray) points = g_ptr_array_new();
  g_ptr_array_add(points, point);
  if (!stage_screen(session, stage, points, G_MAXINT64, error)) return NULL;

  Trial *trial = g_hash_table_lookup(stage->seen, point);
  if (!trial)
    error_set(error, ERROR_FAILED, "the baseline fails, so there is nothing to check against: %s",
              result_trial(stage->result, stage->result->baseline)->message);
  return trial && (trial->status != STATUS_OK || evaluator->certify(evaluator, &trial, 1, error)) ? record_ref(trial)
                                                                                                  : NULL;
}

Trial *tuning_run_one(const char *sweep_path, const char *const *words, bool check, const TuningOptions *options,
                      char **description, GError **error) {
  g_autoptr(Rig) rig = rig_new(options->jobs ? options->jobs : 2);
  if (!project_vet(sweep_path, options->overrides, error) || !rig_find_cards(rig, options->devices, error)) return NULL;
  const Device *device = station_device(rig->stations->pdata[0]);
  g_autoptr(Project) project = project_load(sweep_path, options->overrides, device->card, error);
  g_autofree Value *size = NULL;
  g_autoptr(GArray) point = project ? project_variant(project, words, &size, error) : NULL;
  g_autoptr(Space) space = point ? space_new(project->sweep, size, error) : NULL;
  if (!space || !meets_constraints(space, point, error)) return NULL;

  g_autoptr(Run) names = record_new(&run_schema);
  describe_parameters(project->sweep->parameters, names->parameters);
  *description = run_describe(names, point);
  return check ? check_one(rig, project, names, space, point, size, options, error)
               : direct_launch(project->subject, rig->foundry, device, point, size, error);
}
