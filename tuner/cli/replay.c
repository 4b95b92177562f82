/* warptune replay: the search and the verdict over recorded samples. */
#include "cli/running.h"

/* A stored run's replay has that run's name, and so would land on it. NULL for any other record. */
static char *folder_beside_store(const char *record) {
  g_autofree char *path = g_canonicalize_filename(record, NULL);
  const bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
  if (!is_folder && !g_str_has_suffix(path, "/run.db")) return NULL;
  g_autofree char *folder = is_folder ? g_strdup(path) : g_path_get_dirname(path);
  g_autofree char *name = g_path_get_basename(folder);
  return g_strconcat("results/", name, "_replay", NULL);
}

static bool replay(const Options *given, GError **error) {
  g_autofree char *folder = given->out ? g_strdup(given->out) : folder_beside_store(given->operands[0]);
  Options options = *given;
  options.out = folder;
  const TuningOptions tuning = tuning_options(&options);
  g_autoptr(Run) run = tuning_replay(options.operands[0], &tuning, error);
  return run && conclude_run(run, &options, error);
}

const Command replay_command = {
    .name = "replay",
    .usage = "RECORD",
    .summary = "Search and decide over a Kernel Tuner cache, a T4 file or a stored run, with no card",
    .examples = "  warptune replay gemm_cache.json\n"
                "  warptune replay gemm_T4.json.gz --budget 100 --jobs 16 --seed 3\n",
    .options = "out json set budget time-limit strategy seed jobs",
    .least_operands = 1,
    .most_operands = 1,
    .run = replay,
};
