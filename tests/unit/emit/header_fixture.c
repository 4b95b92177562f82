#include "header_fixture.h"

#include "sweep/sweep.h"

static char *folder;

char *scratch_path(const char *name) {
  return g_build_filename(folder, name, NULL);
}

void scratch_write(const char *name, const char *text) {
  g_autofree char *path = scratch_path(name);
  g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static Result *result_from(const Sweep *sweep, const Row *row) {
  g_autoptr(Card) card = record_new(&card_schema);
  card->name = g_strdup(row->card);
  card->driver = g_strdup("580.1");
  card->arch = row->arch;
  Result *result = result_new(card);
  g_auto(GStrv) values = g_strsplit(row->size, " ", -1);
  FOR_EACH (const Axis, axis, sweep->problem) {
    const Setting setting = {g_strdup(axis->name), g_strdup(values[axis_index]), value_is_number(axis->values[0])};
    *(Setting *)record_append(result->size, &setting_schema) = setting;
  }
  g_autofree int *point = g_new0(int, sweep->parameters->len + 1);
  for (const char *letter = row->outcomes; *letter; letter++) {
    FOR_EACH (const Axis, axis, sweep->parameters) point[axis_index] = (int)(letter - row->outcomes) % axis->count;
    if (*letter == '-') continue;
    if (strchr("BSX", *letter)) result->baseline = (int)result->trials->len;
    if (strchr("PS", *letter)) result->pick = (int)result->trials->len;
    Trial *trial = trial_new(point, (int)sweep->parameters->len);
    trial->status = strchr("xX", *letter) ? STATUS_WRONG : STATUS_OK;
    trial->tie = strchr("PS=", *letter);
    trial->time_us = trial->tie ? 10 : *letter == 'o' ? 12 : 20;
    trial->error = 1e-7;
    g_ptr_array_add(result->trials, trial);
  }
  result->decided = true;
  result->speedup = 2, result->speedup_low = 1.9, result->speedup_high = 2.1;
  return result;
}

Run *made_up_run(const char *path, const Row *rows) {
  g_autoptr(GError) error = NULL;
  g_autoptr(Sweep) sweep = sweep_load(path, NULL, NULL, &error);
  g_assert_no_error(error);
  g_autoptr(Generator) generator = generator_new(sweep, &sweep->program, &error);
  g_assert_no_error(error);

  Run *run = record_new(&run_schema);
  run->name = g_strdup(sweep->name), run->sweep_path = g_strdup(path), run->compiler = g_strdup("NVRTC 13.0");
  run->source_digest = g_strdup(generator_source_digest(generator));
  run->confidence = 0.95;
  FOR_EACH (const Axis, axis, sweep->parameters) {
    Parameter *parameter = record_append(run->parameters, &parameter_schema);
    parameter->name = g_strdup(axis->name);
    parameter->numeric = value_is_number(axis->values[0]);
    for (char **value = axis->texts; *value; value++) g_ptr_array_add(parameter->values, g_strdup(*value));
  }
  for (const Row *row = rows; row->card; row++) {
    Result *result = result_from(sweep, row);
    g_ptr_array_add(result->pick < 0 ? run->probes : run->results, result);
    for (int index = 0; index < 2 && result->pick >= 0; index++) {
      const Trial *trial = result_trial(result, index ? result->pick : result->baseline);
      g_ptr_array_add(run->recipes, recipe_new(sweep, generator, result->card, trial->point, &error));
      g_assert_no_error(error);
    }
  }
  return run;
}

char *scratch_try_header(const char *file, const Run *first, const Run *second, GError **error) {
  g_autoptr(GPtrArray) runs = g_ptr_array_new();
  g_ptr_array_add(runs, (Run *)first);
  if (second) g_ptr_array_add(runs, (Run *)second);
  g_autofree char *path = scratch_path(file);
  char *text = NULL;
  if (header_save(runs, path, error)) g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  return text;
}

char *scratch_header(const char *file, const Run *first, const Run *second) {
  g_autoptr(GError) error = NULL;
  char *text = scratch_try_header(file, first, second, &error);
  g_assert_no_error(error);
  return text;
}

void scratch_shell(const char *command) {
  int status = 0;
  g_assert_true(g_spawn_sync(folder, (char *[]){"sh", "-c", (char *)command, NULL}, NULL, G_SPAWN_SEARCH_PATH, NULL,
                             NULL, NULL, NULL, &status, NULL));
  g_assert_cmpint(status, ==, 0);
}

int scratch_run_tests(void) {
  folder = g_dir_make_tmp("warptune-header-XXXXXX", NULL);
  g_assert_nonnull(folder);
  const int status = g_test_run();
  scratch_shell("rm -r \"$PWD\"");
  g_free(folder);
  return status;
}
