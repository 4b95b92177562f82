/* warptune replay: the search and the verdict over recorded samples. */
#include "cli/running.h"

static bool replay(const Options *options, GError **error) {
  const TuningOptions tuning = tuning_options(options);
  g_autoptr(Run) run = tuning_replay(options->operands[0], &tuning, error);
  return run && conclude_run(run, options, error);
}

const Command replay_command = {
    .name = "replay",
    .usage = "RECORD",
    .summary = "Search and decide over a Kernel Tuner cache, a T4 file or a stored run, with no card",
    .examples = "  warptune replay gemm_cache.json\n"
                "  warptune replay gemm_T4.json.gz --budget 100 --jobs 16 --seed 3\n",
    .options = "out json budget time-limit strategy seed jobs",
    .least_operands = 1,
    .most_operands = 1,
    .run = replay,
};
