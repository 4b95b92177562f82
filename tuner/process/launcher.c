#include "process/launcher.h"

#include <glib.h>

/* mpirun's comes first: inside a Slurm job, its ranks also inherit the count of the step that started its daemons. */
static const char *const rank_counts[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
static const char *const rank_prefixes[] = {"OMPI_", "PMIX_", "PMI_", "SLURM_STEP_NUM_TASKS="};
/* Set by --bind-to, --map-by, --cpu-set, --cpus-per-proc and --rankfile. */
static const char *const stated_bindings[] = {"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_cpu_set",
                                              "OMPI_MCA_hwloc_base_cpu_list", "OMPI_MCA_rmaps_base_cpus_per_rank",
                                              "OMPI_MCA_orte_rankfile"};

int launcher_ranks(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(rank_counts); i++) {
    const char *count = g_getenv(rank_counts[i]);
    if (count) return (int)g_ascii_strtoll(count, NULL, 10);
  }
  return 1;
}

bool launcher_bound_by_default(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(stated_bindings); i++)
    if (g_getenv(stated_bindings[i])) return false;
  const char *mapping = g_getenv("OMPI_MCA_rmaps_base_mapping_policy");
  if (mapping && g_regex_match_simple(":pe", mapping, G_REGEX_CASELESS, 0)) return false;
  return g_getenv("OMPI_MCA_orte_bound_at_launch") != NULL; /* Open MPI 5 does not tell who chose */
}

static bool marks_a_rank(const char *variable) {
  for (size_t i = 0; i < G_N_ELEMENTS(rank_prefixes); i++)
    if (g_str_has_prefix(variable, rank_prefixes[i])) return true;
  return false;
}

char **launcher_child_environment(void) {
  g_auto(GStrv) ours = g_get_environ();
  g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
  for (char **variable = ours; *variable; variable++)
    if (!marks_a_rank(*variable)) g_strv_builder_add(kept, *variable);
  return g_strv_builder_end(kept);
}
