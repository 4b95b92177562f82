/* warptune verify: for a project's CI, whether its committed pick still stands. */
#include "cli/running.h"
#include "model/error.h"
#include "process/interrupt.h"

static bool verify(const Options *options, GError **error) {
  interrupt_catch();
  TuningOptions tuning = tuning_options(options);
  tuning.folder = options->operands[1];
  g_autoptr(GPtrArray) verifications = tuning_verify(options->operands[0], &tuning, error);
  if (!verifications) return false;

  g_autoptr(json_t) sizes = json_array();
  bool passed = true;
  FOR_EACH (const Verification, verification, verifications) {
    passed &= g_str_equal(verification->state, "ok");
    json_array_append_new(sizes, record_to_json(verification));
    if (!options->json)
      print_text("%s%s%s on the %s: %s\n", verification->state, *verification->size ? " at " : "", verification->size,
                 verification->card, verification->message);
  }
  if (options->json) print_json(json_pack("{sb sO}", "passed", passed, "sizes", sizes));
  return passed || error_set(error, ERROR_FAILED, "the pick in %s no longer stands: tune again", tuning.folder);
}

const Command verify_command = {
    .name = "verify",
    .usage = "SWEEP DIR",
    .summary = "Fail if a stored pick has gone stale, wrong, or slower than a rival by the margin",
    .examples = "  warptune verify scale.ini results/scale\n",
    .options = "json set seed jobs device",
    .least_operands = 2,
    .most_operands = 2,
    .run = verify,
};
