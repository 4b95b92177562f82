#include "tuning/survey.h"

#include <math.h>

#include "model/error.h"

enum { MOST_PLANS = 256, BACKLOG_PER_COMPILER = 32, MOST_UNASKED = 100000 };

bool survey_plans(const Project *project, GError **error) {
  g_autofree int *point = g_new0(int, project->sweep->parameters->len + 1);
  FOR_EACH (const Space, space, project->spaces) {
    g_autoptr(GArray) baseline = space_valid(space) > 0 ? project_baseline(project, space_index, error) : NULL;
    if (*error) return false;
    g_autoptr(Walk) walk = space_walk(space);
    for (int made = 0; project->subject && made < MOST_PLANS && walk_next(walk, point); made++) {
      g_autoptr(Plan) plan =
          variant_plan(project->subject->generator, point, project->sizes->pdata[space_index], error);
      if (!plan) return false;
    }
  }
  return true;
}

typedef struct {
  const Project *project;
  Foundry *foundry;
  GPtrArray *candidates; /* those still compiling, in order */
  GPtrArray *trials;
  Progress progress;
  const TuningOptions *options;
} Survey;

/* Takes candidates from the front until `left` remain. */
static bool collect(Survey *survey, guint left, GError **error) {
  while (survey->candidates->len > left) {
    g_autoptr(Candidate) candidate = g_ptr_array_steal_index(survey->candidates, 0);
    if (!foundry_await(survey->foundry, candidate->build, error) ||
        (!survey->trials->len && !candidate_arguments_fit(candidate, error)))
      return false;
    candidate->trial->status = STATUS_OK; /* a launch that would be refused is no concern of the compiler's */
    candidate_take_build(candidate, survey->project->subject);
    g_ptr_array_add(survey->trials, record_ref(candidate->trial));
    survey->progress.done++;
    survey->progress.failed += candidate->trial->status != STATUS_OK;
    survey->options->progress(&survey->progress);
  }
  return true;
}

static bool is_in_earlier_space(const Project *project, guint space, const int *point) {
  for (guint i = 0; i < space; i++)
    if (space_contains(project->spaces->pdata[i], point)) return true;
  return false;
}

static bool compile_space(Survey *survey, guint index, GError **error) {
  const Project *project = survey->project;
  const guint most = survey->options->budget ? (guint)survey->options->budget : G_MAXUINT;
  g_autoptr(GArray) point = point_zeros(project->sweep->parameters->len);
  g_autoptr(Walk) walk = space_walk(project->spaces->pdata[index]);
  while (survey->trials->len + survey->candidates->len < most && walk_next(walk, point_indexes(point))) {
    if (is_in_earlier_space(project, index, point_indexes(point))) continue;
    Candidate *candidate = candidate_new(project->subject->generator, point, project->sizes->pdata[index], error);
    if (!candidate) return false;
    g_ptr_array_add(survey->candidates, candidate);
    candidate_request_build(candidate, project->subject, survey->foundry, BUILD_ANYHOW);
    if (!collect(survey, (guint)foundry_workers(survey->foundry) * BACKLOG_PER_COMPILER, error)) return false;
  }
  return true;
}

GPtrArray *survey_compile(const Project *project, const TuningOptions *options, GError **error) {
  double total = 0;
  FOR_EACH (const Space, space, project->spaces) total = fmax(total, space_valid(space));
  if (total > MOST_UNASKED && !options->budget) {
    error_set(error, ERROR_INPUT, "%.0f variants are too many to compile them all: --budget N compiles the first N",
              total);
    return NULL;
  }
  g_autoptr(Foundry) foundry = foundry_new(options->jobs);
  g_autoptr(GPtrArray) candidates = record_list_new();
  g_autoptr(GPtrArray) trials = record_list_new();
  Survey survey = {project,
                   foundry,
                   candidates,
                   trials,
                   {.total = options->budget ? fmin(total, options->budget) : total, .seconds_left = NAN},
                   options};
  bool going = project_can_launch(project, error) && foundry_identity(foundry, error);
  for (guint i = 0; going && i < project->spaces->len; i++) going = compile_space(&survey, i, error);
  return going && collect(&survey, 0, error) ? g_steal_pointer(&trials) : NULL;
}
