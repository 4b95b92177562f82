/* A live run: each model of card in turn, with all its sizes. */
#include "emit/header.h"
#include "evaluate/live.h"
#include "model/error.h"
#include "process/cluster.h"
#include "tuning/outcome.h"
#include "tuning/probe.h"

typedef struct {
  const char *path;
  const TuningOptions *options;
  gint64 start_us;
  Rig *rig;
  Store *store;
  Run *run;
} Tuning;

static void tuning_clear(Tuning *tuning) {
  g_clear_pointer(&tuning->rig, rig_free);
  g_clear_pointer(&tuning->store, store_close);
  record_unref(tuning->run);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tuning, tuning_clear)

static bool add_recipe(Run *part, const Project *project, const Card *card, const GArray *point, GError **error) {
  FOR_EACH (const Recipe, known, part->recipes)
    if (point_equal(known->point, point)) return true;
  Recipe *recipe = recipe_new(project->sweep, project->subject->generator, card, point, error);
  if (recipe) g_ptr_array_add(part->recipes, recipe);
  return recipe;
}

static bool add_recipes(Run *part, const Project *project, const Card *card, GError **error) {
  FOR_EACH (const Result, result, part->results)
    if (result->pick >= 0 && !(add_recipe(part, project, card, result_trial(result, result->pick)->point, error) &&
                               add_recipe(part, project, card, result_trial(result, result->baseline)->point, error)))
      return false;
  FOR_EACH (const Choice, choice, part->choices)
    if (!add_recipe(part, project, card, choice->point, error)) return false;
  return true;
}

static bool tune_model(const Tuning *tuning, const Project *project, guint model, BuildMode mode, GError **error) {
  const Card *card = tuning->rig->cards->pdata[model];
  const Sweep *sweep = project->sweep;
  g_autoptr(Run) part = record_new(&run_schema);
  describe_parameters(sweep->parameters, part->parameters);
  g_autoptr(GPtrArray) baselines = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  Evaluator *evaluator = live_new(tuning->rig, card, project->subject, mode, error);
  if (!evaluator) return false;
  g_autoptr(Session) session = session_new(tuning->options, evaluator, tuning->store, part->parameters, &sweep->timing);
  session->start_us = tuning->start_us;
  FOR_EACH (const Value, size, project->sizes) {
    g_ptr_array_add(baselines, project_baseline(project, size_index, NULL));
    session_add_stage(session, size, project->spaces->pdata[size_index], project_result(project, size, card),
                      sweep->baseline_stated ? baselines->pdata[size_index] : NULL);
  }
  if (!session_run(session, tuning->options->time_limit_s * (model + 1) / tuning->rig->cards->len, error)) return false;
  FOR_EACH (const Stage, stage, session->stages) g_ptr_array_add(part->results, record_ref(stage->result));
  if (!probe_choose(session, project, card, part, error) || !add_recipes(part, project, card, error)) return false;
  outcome_merge(tuning->run, part);
  return true;
}

static bool is_debug_build(const Project *project) {
  g_autoptr(GArray) baseline = project_baseline(project, 0, NULL);
  g_autoptr(Unit) unit = variant_unit(project->subject->generator, point_indexes(baseline), NULL);
  FOR_EACH (const char, option, unit->options)
    if (g_str_equal(option, "-G") || g_str_equal(option, "--device-debug")) return true;
  return false;
}

static bool begin_run(Tuning *tuning, const Project *project, GError **error) {
  const CompilerIdentity *compiler = foundry_identity(tuning->rig->foundry, error);
  if (!compiler) return false;
  Run *run = tuning->run = outcome_begin(project->sweep->name, tuning->path, tuning->options, &project->sweep->timing);
  run->compiler = g_strdup(compiler->name);
  run->source_digest = g_strdup(generator_source_digest(project->subject->generator));
  run->debug_build = is_debug_build(project);
  g_autofree char *folder = tuning_folder(tuning->options, run->name);
  return (tuning->store = store_open(folder, error));
}

static bool tune_card(Tuning *tuning, guint model, GError **error) {
  g_autoptr(Project) project =
      project_load(tuning->path, tuning->options->overrides, tuning->rig->cards->pdata[model], error);
  if (!project || !project_can_run(project, error) || (!tuning->run && !begin_run(tuning, project, error)))
    return false;
  if (tune_model(tuning, project, model, BUILD_ANYHOW, error)) return true;
  if (!g_error_matches(*error, WARPTUNE_ERROR, ERROR_REGROUP)) return false;
  g_clear_error(error);
  tuning->options->note(
      "this source compiles differently when variants share a program, so each will be compiled and screened alone");
  return tune_model(tuning, project, model, BUILD_APART, error);
}

/* A model whose cards have all failed ends the run, but only once the others are measured. */
static bool tune_models(Tuning *tuning, GError **error) {
  g_autoptr(GError) lost = NULL;
  for (guint model = 0; model < tuning->rig->cards->len; model++) {
    if (tune_card(tuning, model, error)) continue;
    if (!g_error_matches(*error, WARPTUNE_ERROR, ERROR_NO_CUDA)) return false;
    if (!lost) lost = g_steal_pointer(error);
    g_clear_error(error);
  }
  if (lost) g_propagate_error(error, g_steal_pointer(&lost));
  return tuning->run && !*error;
}

/* A rank whose driver or NVRTC is missing drops out without an error, so a job says what it had to work with. */
static void note_job(const Tuning *tuning, int compilers_started) {
  const int compilers = foundry_workers(tuning->rig->foundry);
  g_autofree char *note = g_strdup_printf(
      "MPI job: ranks %d, cards %u, compilers %d of %d%s", cluster_size(), tuning->rig->stations->len, compilers,
      compilers_started, compilers < compilers_started ? " (the others have no NVRTC, or another build of it)" : "");
  if (cluster_size() > 1) tuning->options->note(note);
}

Run *tuning_tune(const char *sweep_path, const TuningOptions *options, GError **error) {
  g_auto(Tuning) tuning = {
      .path = sweep_path, .options = options, .start_us = g_get_monotonic_time(), .rig = rig_new(options->jobs)};
  const int compilers_started = foundry_workers(tuning.rig->foundry);
  if (!project_vet(sweep_path, options->overrides, error) || !rig_find_cards(tuning.rig, options->devices, error) ||
      !tune_models(&tuning, error))
    return NULL;

  note_job(&tuning, compilers_started);
  FOR_EACH (const Station, station, tuning.rig->stations)
    if (station_failure(station))
      run_add_finding(tuning.run, -1, "failed_card", "%s. The other cards took over its work.",
                      station_failure(station)->message);
  tuning.run->compiled = foundry_compiled(tuning.rig->foundry);
  g_clear_pointer(&tuning.rig, rig_free); /* the driver winds down while the files are written */
  return outcome_publish(tuning.run, tuning.store, options, tuning.start_us, error) ? record_ref(tuning.run) : NULL;
}
