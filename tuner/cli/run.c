/* warptune run: one variant, for a profiler, a sanitizer, or a look at its failure. */
#include "cli/running.h"
#include "model/error.h"
#include "verdict/words.h"

static bool run_one(const Options *options, GError **error) {
  const TuningOptions tuning = tuning_options(options);
  g_autofree char *name = NULL;
  g_autoptr(Trial) trial = tuning_run_one(options->operands[0], (const char *const *)options->operands + 1,
                                          options->check, &tuning, &name, error);
  if (!trial) return false;
  const char *label = *name ? name : "the kernel";
  if (options->json) {
    json_t *document = record_to_json(trial);
    json_object_del(document, "point");
    json_object_set_new(document, "variant", json_string(name));
    print_json(document);
  } else if (trial->status == STATUS_OK && options->check) {
    print_text("%s passed: about %s, error %.2g\n", label, word_time(trial->screen_us).text, trial->error);
  } else if (trial->status == STATUS_OK) {
    print_text("%s ran, and kept to its buffers; --check would also compare its output\n", label);
  }
  return trial->status == STATUS_OK ||
         error_set(error, ERROR_FAILED, "%s: %s: %s", label, status_names[trial->status], trial->message);
}

const Command run_command = {
    .name = "run",
    .usage = "SWEEP [P=V...]",
    .summary = "Launch one variant once in this process, to put under ncu or compute-sanitizer",
    .examples = "  warptune run scale.ini BLOCK=128 ITEMS=4 n=1000 --check\n"
                "  compute-sanitizer warptune run scale.ini BLOCK=128\n"
                "  ncu --profile-from-start off warptune run scale.ini BLOCK=128\n",
    .options = "check json set jobs device",
    .least_operands = 1,
    .most_operands = G_MAXINT,
    .run = run_one,
};
