/* warptune tune: the main job. */
#include "cli/running.h"
#include "model/error.h"
#include "process/cluster.h"
#include "process/interrupt.h"

static bool tune(const Options *options, GError **error) {
  bool leader = false;
  interrupt_catch(); /* a scheduler signals every rank, and the others must stay until rank 0 lets them go */
  if (!cluster_join(&leader, error)) return false;
  if (!leader) return true;
  const TuningOptions tuning = tuning_options(options);
  g_autoptr(Run) run = tuning_tune(options->operands[0], &tuning, error);
  if (!g_error_matches(*error, WARPTUNE_ERROR, ERROR_INTERRUPTED)) return run && conclude_run(run, options, error);
  g_clear_error(error);
  return error_set(error, ERROR_INTERRUPTED, "interrupted: what was measured is kept, and the same command %s",
                   options->fresh ? "without --fresh uses it, with older results for the rest" : "goes on from there");
}

const Command tune_command = {
    .name = "tune",
    .usage = "SWEEP",
    .summary = "Check and time a sweep's variants, pick a winner, and write its header; or resume",
    .examples = "  warptune tune scale.ini\n"
                "  warptune tune scale.ini --set problem.n=2**28 --out results/large\n"
                "  warptune tune gemm.ini --budget 200\n"
                "  mpirun -n 8 warptune tune gemm.ini --time-limit 600\n",
    .options = "out json set budget time-limit strategy seed jobs device fresh",
    .least_operands = 1,
    .most_operands = 1,
    .run = tune,
};
