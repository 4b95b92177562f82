#include "tuning/explain_counters.h"

#include <math.h>

#include "model/error.h"

enum { SUMMED = -1 };

/* Every chip from Turing to Blackwell has these. An average over several kernels is weighted by another counter. */
static const struct {
  const char *name;
  int weight;
} metrics[COUNTER_COUNT] = {
    [COUNTER_TIME_NS] = {"gpu__time_duration.sum", SUMMED},
    [COUNTER_CYCLES] = {"sm__cycles_active.sum", SUMMED},
    [COUNTER_LOAD_REQUESTS] = {"l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum", SUMMED},
    [COUNTER_LOAD_SECTORS] = {"l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", SUMMED},
    [COUNTER_LOAD_BYTES_PER_SECTOR] = {"smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.ratio",
                                       COUNTER_LOAD_SECTORS},
    [COUNTER_STORE_REQUESTS] = {"l1tex__t_requests_pipe_lsu_mem_global_op_st.sum", SUMMED},
    [COUNTER_STORE_SECTORS] = {"l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum", SUMMED},
    [COUNTER_STORE_BYTES_PER_SECTOR] = {"smsp__sass_average_data_bytes_per_sector_mem_global_op_st.ratio",
                                        COUNTER_STORE_SECTORS},
    [COUNTER_SHARED_PASSES] = {"l1tex__data_pipe_lsu_wavefronts_mem_shared.sum", SUMMED},
    [COUNTER_BANK_CONFLICTS] = {"l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum", SUMMED},
    [COUNTER_DRAM_BYTES] = {"dram__bytes.sum", SUMMED},
    [COUNTER_L2_BYTES] = {"lts__t_bytes.sum", SUMMED},
    [COUNTER_LOCAL_LOAD_SECTORS] = {"l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum", SUMMED},
    [COUNTER_LOCAL_STORE_SECTORS] = {"l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum", SUMMED},
    [COUNTER_INSTRUCTIONS] = {"smsp__inst_executed.sum", SUMMED},
    [COUNTER_THREAD_INSTRUCTIONS] = {"smsp__thread_inst_executed.sum", SUMMED},
    [COUNTER_OCCUPANCY_PERCENT] = {"sm__warps_active.avg.pct_of_peak_sustained_active", COUNTER_CYCLES},
};

/* Nsight Compute quotes every field, and kernels' names hold commas. */
static char **split_row(const char *line) {
  g_autofree char *inside = g_strndup(line + 1, strlen(line) - 2);
  return g_strsplit(inside, "\",\"", 0);
}

/* NAN for a missing column or "n/a". Some versions group the thousands in any locale. */
static double read_metric(char **header, char **row, const char *name) {
  for (; *header && *row; header++, row++)
    if (g_str_equal(*header, name)) {
      g_autoptr(GString) digits = g_string_new(*row);
      g_string_replace(digits, ",", "", 0);
      return g_ascii_isdigit(*digits->str) ? g_ascii_strtod(digits->str, NULL) : NAN;
    }
  return NAN;
}

static void add_kernel(char **header, char **row, Counters *counters) {
  for (int i = 0; i < COUNTER_COUNT; i++) {
    const double weight = metrics[i].weight == SUMMED ? 1 : read_metric(header, row, metrics[metrics[i].weight].name);
    if (weight != 0) counters->of[i] += weight * read_metric(header, row, metrics[i].name);
  }
}

/* The raw page has a row of names, one of units, then one for each kernel, amid the program's own output. */
static bool read_table(const char *output, Counters *counters) {
  g_auto(GStrv) lines = g_strsplit(output, "\n", 0);
  g_auto(GStrv) header = NULL;
  bool found = false;
  *counters = (Counters){0};
  for (char **line = lines; *line; line++) {
    if (!header && g_str_has_prefix(*line, "\"ID\",")) header = split_row(*line);
    if (!header || **line != '"' || !g_ascii_isdigit((*line)[1])) continue;
    g_auto(GStrv) row = split_row(*line);
    add_kernel(header, row, counters);
    found = true;
  }
  for (int i = 0; i < COUNTER_COUNT; i++)
    if (metrics[i].weight != SUMMED && counters->of[i] != 0) counters->of[i] /= counters->of[metrics[i].weight];
  return found && counters->of[COUNTER_CYCLES] > 0;
}

static bool blame(const char *output, const char *errors, GError **error) {
  if (strstr(output, "ERR_NVGPUCTRPERM") || strstr(errors, "ERR_NVGPUCTRPERM"))
    return error_set(error, ERROR_FAILED,
                     "ncu has no permission to read this card's counters (ERR_NVGPUCTRPERM): run as root, or load the "
                     "driver with NVreg_RestrictProfilingToAdminUsers=0");
  g_autoptr(GString) said = g_string_new(errors);
  g_auto(GStrv) lines = g_strsplit(output, "\n", 0);
  for (char **line = lines; *line; line++)
    if (g_str_has_prefix(*line, "==ERROR==") || g_str_has_prefix(*line, "==WARNING=="))
      g_string_append_printf(said, "%s\n", *line);
  g_autofree char *valid = g_strstrip(g_utf8_make_valid(said->str, -1));
  return error_set(error, ERROR_FAILED, "ncu gave no counters%s%s", *valid ? ": " : "", valid);
}

bool counters_collect(const char *const *command, CacheState cache, Counters *counters, GError **error) {
  g_autofree char *ncu = g_find_program_in_path("ncu");
  if (!ncu) return error_set(error, ERROR_FAILED, "ncu (Nsight Compute) is not on PATH");
  g_autoptr(GString) names = g_string_new(NULL);
  for (int i = 0; i < COUNTER_COUNT; i++) g_string_append_printf(names, "%s%s", i ? "," : "", metrics[i].name);

  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  const char *const options[][2] = {
      {"--config-file", "off"},
      {"--clock-control", "none"},
      {"--cache-control", cache == CACHE_COLD ? "all" : "none"},
      {"--profile-from-start", "off"},
      {"--page", "raw"},
      {"--print-units", "base"},
      {"--metrics", names->str},
  };
  g_strv_builder_add(builder, ncu);
  g_strv_builder_add(builder, "--csv");
  for (size_t i = 0; i < 2 * G_N_ELEMENTS(options); i++) g_strv_builder_add(builder, options[i / 2][i % 2]);
  for (; *command; command++) g_strv_builder_add(builder, *command);
  g_auto(GStrv) arguments = g_strv_builder_end(builder);
  g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C.UTF-8", TRUE); /* for decimal points */

  g_autofree char *output = NULL, *errors = NULL;
  int status = 0;
  if (!g_spawn_sync(NULL, arguments, environment, G_SPAWN_DEFAULT, NULL, NULL, &output, &errors, &status, error))
    return false;
  return (status == 0 && read_table(output, counters)) || blame(output, errors, error);
}

json_t *counters_to_json(const Counters *counters) {
  json_t *object = json_object();
  for (int i = 0; i < COUNTER_COUNT; i++)
    json_object_set_new(object, metrics[i].name, isfinite(counters->of[i]) ? json_real(counters->of[i]) : json_null());
  return object;
}
