/* warptune header: one header from runs on several cards and sizes. */
#include "cli/command.h"

#include "cli/progress.h"
#include "emit/header.h"
#include "model/error.h"
#include "store/store.h"

static bool run_header(const Options *options, GError **error) {
  if (!options->output) return error_set(error, ERROR_INPUT, "header: say where to write it, as in -o scale_tuned.h");
  g_autoptr(GPtrArray) runs = record_list_new();
  for (char **folder = options->operands; *folder; folder++) {
    Run *run = store_read_run(*folder, error);
    if (!run) return false;
    g_ptr_array_add(runs, run);
    g_free(run->sweep_path); /* messages name the folder, since the runs tend to share a sweep */
    run->sweep_path = g_strdup(*folder);
  }
  if (!header_save(runs, options->output, error)) return false;
  g_autofree char *description = header_describe(runs, options->output);
  print_note(description);
  if (options->json) print_json(json_pack("{ss}", "wrote", options->output));
  return true;
}

const Command header_command = {
    .name = "header",
    .usage = "DIR... -o FILE",
    .summary = "Write one header from runs on several cards and sizes",
    .examples = "  warptune header results/scale -o src/scale_tuned.h\n"
                "  warptune header results/scale-h100 results/scale-a100 -o src/scale_tuned.h\n",
    .options = "output json",
    .least_operands = 1,
    .most_operands = G_MAXINT,
    .run = run_header,
};
