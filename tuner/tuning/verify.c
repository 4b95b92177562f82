/* Holds a stored run's picks against the sweep and the card as they are today. */
#include "evaluate/live.h"
#include "model/error.h"
#include "tuning/project.h"
#include "tuning/session.h"

SCHEMA(verification_schema, Verification, FIELD(Verification, card, TEXT), FIELD(Verification, size, TEXT),
       FIELD(Verification, state, TEXT), FIELD(Verification, message, TEXT));

enum { MOST_RIVALS = 32 };

typedef struct {
  const Project *project;
  const Run *stored;
  Run *today; /* only for its parameters */
  Session *session;
  const Card *card;
} Verifier;

static bool G_GNUC_PRINTF(3, 4) conclude(Verification *verification, const char *state, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  verification->message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  verification->state = g_strdup(state);
  return true;
}

/* The stored trial's point in today's sweep, by names and values; NULL if it is no longer one of its variants. */
static GArray *translate(const Verifier *verifier, const Trial *trial, const Space *space) {
  g_autoptr(GArray) point = g_array_sized_new(FALSE, FALSE, sizeof(int), verifier->today->parameters->len + 1);
  FOR_EACH (const Parameter, parameter, verifier->today->parameters)
    FOR_EACH (const Parameter, old, verifier->stored->parameters) {
      guint index = 0;
      if (g_str_equal(old->name, parameter->name) &&
          g_ptr_array_find_with_equal_func(parameter->values, run_value(verifier->stored, trial->point, old_index),
                                           g_str_equal, &index))
        g_array_append_val(point, index);
    }
  return point->len == verifier->today->parameters->len && space_contains(space, point_indexes(point))
             ? g_steal_pointer(&point)
             : NULL;
}

static GPtrArray *rivals_of(const Verifier *verifier, const Result *stored, const GArray *pick, const Space *space) {
  GPtrArray *points = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  g_ptr_array_add(points, g_array_ref((GArray *)pick));
  g_autoptr(GPtrArray) ranked = result_fastest_first(stored);
  FOR_EACH (const Trial, trial, ranked) {
    GArray *point = points->len <= MOST_RIVALS ? translate(verifier, trial, space) : NULL;
    if (point) g_ptr_array_add(points, point);
  }
  return points;
}

static bool judge(const Verifier *verifier, Stage *stage, const GArray *pick, Verification *verification,
                  GError **error) {
  g_autofree char *name = run_describe(verifier->today, pick);
  Result *result = stage->result;
  if (!stage->settled)
    return conclude(verification, "wrong", "the baseline fails: %s", result_trial(result, result->baseline)->message);
  /* In the baseline's place, the pick stays unless a rival is shown to be faster. */
  result->baseline = result_find(result, pick);
  const Trial *trial = result_trial(result, result->baseline);
  if (trial->status == STATUS_OK && !stage_decide(verifier->session, stage, error)) return false;
  if (trial->status != STATUS_OK)
    return conclude(verification, "wrong", "%s fails (%s): %s", name, status_names[trial->status], trial->message);
  if (result->pick == result->baseline || !(result->speedup_low > 1 + verifier->session->timing.margin))
    return conclude(verification, "ok",
                    "%s is right, and none of its %u nearest rivals is shown to beat it by the margin", name,
                    result->trials->len - 1);
  g_autofree char *rival = run_describe(verifier->today, result_trial(result, result->pick)->point);
  return conclude(verification, "slower", "%s takes %.3gx as long as %s", name, result->speedup, rival);
}

static const Result *stored_result(const Verifier *verifier, const char *size) {
  FOR_EACH (const Result, result, verifier->stored->results) {
    g_autofree char *its_size = result_describe_size(result);
    if (result->pick >= 0 && g_str_equal(its_size, size) && g_str_equal(result->card->name, verifier->card->name))
      return result;
  }
  return NULL;
}

/* "T=60" for a value in the sweep's lists that the run did not have, or NULL. */
static char *new_value(const Verifier *verifier) {
  FOR_EACH (const Parameter, parameter, verifier->today->parameters)
    FOR_EACH (const Parameter, old, verifier->stored->parameters)
      FOR_EACH (const char, value, parameter->values)
        if (g_str_equal(old->name, parameter->name) &&
            !g_ptr_array_find_with_equal_func(old->values, value, g_str_equal, NULL))
          return g_strconcat(parameter->name, "=", value, NULL);
  return NULL;
}

/* True, with the verification concluded, if the run answered another question than the sweep now asks. */
static bool sweep_has_changed(const Verifier *verifier, const Result *stored, const Space *space,
                              Verification *verification) {
  const Project *project = verifier->project;
  if (g_strcmp0(verifier->stored->source_digest, generator_source_digest(project->subject->generator)) != 0)
    return conclude(verification, "stale", "the source has changed since the run");
  if (verifier->stored->cache != project->sweep->timing.cache)
    return conclude(verification, "stale", "the sweep's [timing] cache has changed since the run");
  g_autofree char *value = new_value(verifier);
  if (value) return conclude(verification, "stale", "the sweep has gained %s since the run", value);
  return stored->valid_exact && space_valid_is_exact(space) && space_valid(space) > stored->valid &&
         conclude(verification, "stale", "the sweep has grown from %.0f variants to %.0f", stored->valid,
                  space_valid(space));
}

static bool verify_size(const Verifier *verifier, guint index, Verification *verification, GError **error) {
  const Project *project = verifier->project;
  const Value *size = project->sizes->pdata[index];
  Space *space = project->spaces->pdata[index];
  Stage *stage = session_add_stage(verifier->session, size, space, project_result(project, size, verifier->card), NULL);
  verification->card = g_strdup(verifier->card->name);
  verification->size = result_describe_size(stage->result);
  const Result *stored = stored_result(verifier, verification->size);
  if (!stored) return conclude(verification, "stale", "the run has no pick for this size and card");
  if (sweep_has_changed(verifier, stored, space, verification)) return true;

  const Trial *old_pick = result_trial(stored, stored->pick);
  g_autoptr(GArray) pick = translate(verifier, old_pick, space);
  g_autoptr(GArray) baseline = project->sweep->baseline_stated
                                   ? project_baseline(project, index, NULL)
                                   : translate(verifier, result_trial(stored, stored->baseline), space);
  if (!pick || !baseline)
    return conclude(verification, "stale", "the %s is no longer one of the sweep's variants",
                    pick ? "baseline" : "pick");
  g_autoptr(Candidate) candidate = candidate_new(project->subject->generator, pick, size, error);
  if (!candidate) return false;
  if (g_strcmp0(candidate->trial->identity, old_pick->identity) != 0)
    return conclude(verification, "stale", "the pick's options, launch, data or checks have changed since the run");

  stage->baseline = baseline;
  g_autoptr(GPtrArray) rivals = rivals_of(verifier, stored, pick, space);
  return stage_screen(verifier->session, stage, rivals, G_MAXINT64, error) &&
         judge(verifier, stage, pick, verification, error);
}

static bool verify_card(Rig *rig, const Card *card, const char *sweep_path, const Run *stored,
                        const TuningOptions *options, GPtrArray *verifications, GError **error) {
  g_autoptr(Project) project = project_load(sweep_path, options->overrides, card, error);
  Evaluator *evaluator =
      project && project_can_run(project, error) ? live_new(rig, card, project->subject, BUILD_APART, error) : NULL;
  if (!evaluator) return false;
  g_autoptr(Run) today = record_new(&run_schema);
  describe_parameters(project->sweep->parameters, today->parameters);
  g_autoptr(Session) session = session_new(options, evaluator, NULL, today->parameters, &project->sweep->timing);

  const Verifier verifier = {project, stored, today, session, card};
  for (guint i = 0; i < project->sizes->len; i++)
    if (!verify_size(&verifier, i, record_append(verifications, &verification_schema), error)) return false;
  return true;
}

GPtrArray *tuning_verify(const char *sweep_path, const TuningOptions *options, GError **error) {
  g_autoptr(Rig) rig = rig_new(options->jobs);
  g_autoptr(Run) stored =
      project_vet(sweep_path, options->overrides, error) ? store_read_run(options->folder, error) : NULL;
  if (!stored || !rig_find_cards(rig, options->devices, error)) return NULL;
  g_autoptr(GPtrArray) verifications = record_list_new();
  FOR_EACH (const Card, card, rig->cards)
    if (!verify_card(rig, card, sweep_path, stored, options, verifications, error)) return NULL;
  return g_steal_pointer(&verifications);
}
