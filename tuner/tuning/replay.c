/* A replay: the same search and verdict over a recording. */
#include "evaluate/recording.h"
#include "model/error.h"
#include "sweep/sweep.h"
#include "tuning/outcome.h"
#include "tuning/probe.h"

static bool replay_part(const Recording *recording, int part, const TuningOptions *options, const Timing *timing,
                        Run *run, GError **error) {
  g_autoptr(Space) space = recording_part_space(recording, part);
  g_autoptr(Session) session = session_new(options, recording_part_evaluator(recording, part, MAX(options->jobs, 1)),
                                           NULL, run->parameters, timing);
  const Stage *stage = session_add_stage(session, NULL, space, recording_part_result(recording, part),
                                         recording_part_baseline(recording, part));
  if (!session_run(session, options->time_limit_s / recording_part_count(recording), error)) return false;
  g_ptr_array_add(run->results, record_ref(stage->result));
  return true;
}

Run *tuning_replay(const char *record_path, const TuningOptions *options, GError **error) {
  Timing timing;
  if (!sweep_load_timing(options->overrides, &timing, error)) return NULL;
  g_autoptr(Recording) recording = recording_load(record_path, error);
  if (!recording) return NULL;
  g_autoptr(Run) run = outcome_begin(recording_name(recording), record_path, options, &timing);
  run->replay = true;
  run->source_digest = recording_source_digest(recording);
  describe_parameters(recording_parameters(recording), run->parameters);

  g_autofree char *folder = tuning_folder(options, run->name);
  g_autoptr(Run) earlier = store_read_run(folder, NULL);
  if (earlier && !earlier->replay) {
    error_set(error, ERROR_INPUT,
              "%s holds a measured run, whose header and report a replay would replace: name another folder with --out",
              folder);
    return NULL;
  }
  g_autoptr(Store) store = store_open(folder, error);
  if (!store) return NULL;
  for (int part = 0; part < recording_part_count(recording); part++)
    if (!replay_part(recording, part, options, &timing, run, error)) return NULL;

  g_autoptr(GPtrArray) cards = g_ptr_array_new();
  FOR_EACH (const Result, result, run->results)
    if (!g_ptr_array_find_with_equal_func(cards, result->card, record_equal, NULL))
      g_ptr_array_add(cards, result->card);
  FOR_EACH (const Card, card, cards) probe_choose(NULL, NULL, card, run, NULL);
  return outcome_publish(run, store, options, 0, error) ? g_steal_pointer(&run) : NULL;
}
