#include "evaluate/recording_data.h"

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>
#include <zlib.h>

#include "model/error.h"

/* Texts here use ' for ". */
#define HEAD "{'device_name': 'Card', 'problem_size': [8, 4], 'tune_params_keys': ['B', 'T'], 'cache': {\n"
#define FAILED "'64,a': {'B': 64, 'T': 'a', 'time': 'CompilationFailedConfig'}"
#define SLOW "'32,a': {'B': 32, 'T': 'a', 'time': 2.5, 'times': [9, 1, 2, 3, 4]}"
#define FAST "'16,b': {'B': 16, 'T': 'b', 'time': 0.5}"
#define CACHE HEAD FAILED ",\n" SLOW ",\n" FAST "}\n}"
#define T4(metadata, results) "{'results': [" results "], 'metadata': {" metadata "}}"
#define RESULT(value, rest) "{'configuration': {'B': " #value "}, " rest "}"

static void digest_bytes(GChecksum *checksum, const void *bytes, size_t size) {
  g_checksum_update(checksum, bytes, (gssize)size);
}

static char *recording_digest(const Recording *recording) {
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  FOR_EACH (const Axis, axis, recording->parameters) {
    digest_bytes(checksum, axis->name, strlen(axis->name) + 1);
    for (char **text = axis->texts; *text; text++) digest_bytes(checksum, *text, strlen(*text) + 1);
  }
  FOR_EACH (const Part, part, recording->parts)
    FOR_EACH (const Entry, entry, part->entries) {
      digest_bytes(checksum, entry->point->data, sizeof(int) * entry->point->len);
      digest_bytes(checksum, &entry->status, sizeof entry->status);
      digest_bytes(checksum, entry->samples_us, sizeof(double) * entry->sample_count);
    }
  return g_strdup(g_checksum_get_string(checksum));
}

static char *record_path;

static void write_record(const char *text, const char *mode) {
  g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
  gzFile file = gzopen(record_path, mode);
  gzputs(file, json);
  g_assert_cmpint(gzclose(file), ==, Z_OK);
}

static Recording *load_as(const char *text, const char *mode) {
  write_record(text, mode);
  g_autoptr(GError) error = NULL;
  Recording *recording = recording_load(record_path, &error);
  g_assert_no_error(error);
  return recording;
}

static Recording *load(const char *text) {
  return load_as(text, "wT");
}

static void assert_refused(const char *path, const char *words) {
  g_autoptr(GError) error = NULL;
  g_assert_null(recording_load(path, &error));
  g_assert_error(error, WARPTUNE_ERROR, ERROR_INPUT);
  g_assert_true(g_str_has_prefix(error->message, path));
  if (!strstr(error->message, words)) g_error("\"%s\" lacks \"%s\"", error->message, words);
}

static Trial *screen_point(Evaluator *evaluator, const int *indexes, int dimensions) {
  g_autoptr(GArray) point = point_new(indexes, dimensions);
  g_assert_true(evaluator->submit(evaluator, point, NULL));
  return evaluator->next(evaluator, NULL);
}

static void test_cache(void) {
  g_autoptr(Recording) recording = load(CACHE);
  g_assert_cmpstr(recording_name(recording), ==, "my.kernel");
  const Axis *first = g_ptr_array_index(recording_parameters(recording), 0);
  g_assert_cmpstrv(first->texts, ((const char *[]){"16", "32", "64", NULL}));
  g_autoptr(Result) result = recording_part_result(recording, 0);
  g_autofree char *size = result_describe_size(result);
  g_assert_cmpstr(result->card->name, ==, "Card");
  g_assert_cmpstr(size, ==, "problem_size_x=8 problem_size_y=4");
  g_autoptr(Space) space = recording_part_space(recording, 0);
  g_assert_cmpfloat(space_valid(space), ==, 3);
  g_assert_cmpfloat(recording_part_time_us(recording, 0, recording_part_baseline(recording, 0)), ==, 2500);
}

static void test_one_cache_saved_in_many_ways(void) {
  static const char *const texts[] = {
      CACHE,
      "\xEF\xBB\xBF" CACHE "\r\n",
      HEAD FAILED "," SLOW "," FAST ",",
      HEAD FAILED "," SLOW "," FAST ", '1,a': {'B': 1, 'T': 'a', '__error__': 'InvalidConfig'}}}",
      HEAD FAILED "," SLOW "," FAST ", 'again': {'B': 16, 'T': 'b', 'time': 7}}}",
      HEAD "'': {'B': 64, 'T': 'a', '__error__': 'CompilationFailedConfig'}," SLOW "," FAST "}}",
      "{'cache': {" FAILED "," SLOW "," FAST "}, 'x': [NaN, -Infinity, '}\\''], 'tune_params_keys': ['B', 'T']}",
  };
  g_autoptr(Recording) clean = load_as(CACHE, "w9");
  g_autofree char *expected = recording_digest(clean);
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
    g_autoptr(Recording) recording = load(texts[i]);
    g_autofree char *digest = recording_digest(recording);
    g_assert_cmpstr(digest, ==, expected);
  }
  g_autoptr(Recording) other = load(HEAD FAILED "," SLOW ", '': {'B': 16, 'T': 'b', 'time': 0.6}}}");
  g_autofree char *digest = recording_digest(other);
  g_assert_cmpstr(digest, !=, expected);
}

static void test_t4(void) {
  // clang-format off
  g_autoptr(Recording) recording = load(T4("'timeunit': 'microseconds'",
      RESULT(0, "'invalidity': 'correct', 'correctness': 0, 'times': {'runtimes': [7]}") ","
      RESULT(1, "'invalidity': 'correctness', 'correctness': 1, 'times': {'runtimes': [1]}") ","
      RESULT(2, "'invalidity': 'compile', 'measurements': [{'name': 'time', 'value': 'failed'}]") ","
      RESULT(3, "'invalidity': 'timeout'") ","
      RESULT(4, "'invalidity': 'correct', 'measurements': [{'name': 'time', 'value': 1e20}]") ","
      RESULT(5, "'invalidity': 'constraints'")));
  // clang-format on
  const Status expected[] = {STATUS_OK, STATUS_WRONG, STATUS_COMPILE_ERROR, STATUS_TIMEOUT, STATUS_LAUNCH_ERROR};
  g_autoptr(Space) space = recording_part_space(recording, 0);
  g_assert_cmpfloat(space_valid(space), ==, G_N_ELEMENTS(expected));
  g_autoptr(Evaluator) evaluator = recording_part_evaluator(recording, 0, 1);
  for (int i = 0; i < (int)G_N_ELEMENTS(expected); i++) {
    g_autoptr(Trial) trial = screen_point(evaluator, &i, 1);
    g_assert_cmpint(trial->status, ==, expected[i]);
    g_assert_true(i == 0 ? trial->screen_us == 7 : isnan(trial->screen_us));
  }
}

static void test_bad_files(void) {
  static const char *const cases[][2] = {
      {"", ":1: not a Kernel Tuner cache"},
      {"[kernel]\nsource = a.cu", ":1: not a Kernel Tuner cache"},
      {"{'name': 'other'}", "it has no \"cache\" or \"results\""},
      {"{'ConfigurationSpace': {}}", "a T1 file holds no measurements"},
      {HEAD "}}", "holds no variants"},
      {"{'cache': {" FAST "}}", "names no parameters"},
      {HEAD SLOW ",\n'16,b': {'B': 16, 'T", ":3: the file is truncated"},
      {HEAD SLOW, "the file is truncated"},
      {HEAD SLOW ",\n'': {'B': 1,\n'T': oops}}}", ":4: invalid JSON"},
      {HEAD "'': {'B': 1, 'time': 1}}}", ":2: an entry has no value for the parameter T"},
      {"{'tune_params_keys': ['B', 'B'], 'cache': {" FAST "}}", "the parameter B is named twice"},
      {CACHE CACHE, "more follows"},
      {T4("", "1"), "not a T4 result"},
      {T4("'timeunit': 'cycles'", RESULT(1, "'invalidity': 'correct'")), "unknown unit of time \"cycles\""},
      {T4("", RESULT(1, "'invalidity': 'correct', 'size': {}, 'card': 'A'")), "replay its run folder"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    write_record(cases[i][0], "wT");
    assert_refused(record_path, cases[i][1]);
  }
  assert_refused("missing.json", "No such file");
}

static void test_bad_gzip(void) {
  write_record(CACHE, "w9");
  g_autofree char *bytes = NULL;
  gsize size;
  g_assert_true(g_file_get_contents(record_path, &bytes, &size, NULL));
  g_assert_true(g_file_set_contents(record_path, bytes, (gssize)size - 4, NULL));
  assert_refused(record_path, "the gzip file is truncated");
  bytes[size - 8] ^= 1; /* the checksum */
  g_assert_true(g_file_set_contents(record_path, bytes, (gssize)size, NULL));
  assert_refused(record_path, "the gzip file is damaged");

  g_autofree char *filler = g_strnfill(5 << 20, 'x');
  g_autofree char *text = g_strconcat("{'a': '", filler, "'}", NULL);
  write_record(text, "w1");
  assert_refused(record_path, "at most 4 MiB");
}

static void test_no_sample_twice(void) {
  g_autoptr(Recording) recording = load(HEAD "'': {'B': 1, 'T': 1, 'times': [1000, 1, 2, 3, 4, 5, 6]}}}");
  g_autoptr(Evaluator) evaluator = recording_part_evaluator(recording, 0, 1);
  g_assert_true(evaluator->adopt(evaluator, recording_part_baseline(recording, 0), false, NULL));
  g_autoptr(Trial) trial = screen_point(evaluator, (int[]){0, 0}, 2);
  g_assert_cmpint(trial->launches, ==, 3);
  double times_us[6] = {trial->fastest_us, trial->screen_us}; /* two of screening's three */
  g_assert_true(evaluator->sample(evaluator, (Trial *[]){trial, trial, trial, trial}, 4, times_us + 2, NULL));
  g_assert_true(isnan(times_us[5]));
  for (int i = 0; i < 5; i++) {
    g_assert_cmpfloat(times_us[i], <, 7000);
    for (int j = 0; j < i; j++) g_assert_cmpfloat(fabs(times_us[i] - times_us[j]), >, 1);
  }
}

static void test_trials_come_in_order(void) {
  g_autoptr(Recording) recording = load(CACHE);
  g_autoptr(Evaluator) evaluator = recording_part_evaluator(recording, 0, 3);
  g_assert_cmpint(evaluator->capacity(evaluator), ==, 3);
  static const int points[][2] = {{1, 0}, {2, 0}, {0, 1}};
  for (size_t i = 0; i < G_N_ELEMENTS(points); i++) {
    g_autoptr(GArray) point = point_new(points[i], 2);
    g_assert_true(evaluator->submit(evaluator, point, NULL));
  }
  for (size_t i = 0; i < G_N_ELEMENTS(points); i++) {
    g_autoptr(Trial) trial = evaluator->next(evaluator, NULL);
    g_assert_cmpmem(trial_point(trial), sizeof points[i], points[i], sizeof points[i]);
  }
  g_assert_null(evaluator->next(evaluator, NULL));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_autofree char *folder = g_dir_make_tmp("recording-XXXXXX", NULL);
  record_path = g_build_filename(folder, "my.kernel.json.gz", NULL);
  g_test_add_func("/recording/cache", test_cache);
  g_test_add_func("/recording/one-cache-saved-in-many-ways", test_one_cache_saved_in_many_ways);
  g_test_add_func("/recording/t4", test_t4);
  g_test_add_func("/recording/bad-files", test_bad_files);
  g_test_add_func("/recording/bad-gzip", test_bad_gzip);
  g_test_add_func("/replay/no-sample-twice", test_no_sample_twice);
  g_test_add_func("/replay/trials-come-in-order", test_trials_come_in_order);
  const int status = g_test_run();
  g_unlink(record_path);
  g_rmdir(folder);
  g_free(record_path);
  return status;
}
