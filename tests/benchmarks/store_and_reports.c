/* How fast the store takes outcomes, and the time and memory that each report of a large run needs.
 *
 *   store_and_reports WARPTUNE DIR [VARIANTS]
 *
 * DIR must be new. The run is made up: 15 parameters, and a quarter of its variants failed. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sample_run.h"
#include "store/store.h"

static double seconds_since(gint64 start) {
  return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}

static double megabytes_of(const char *path) {
  struct stat status;
  g_assert_no_errno(stat(path, &status));
  return (double)status.st_size / 1e6;
}

static void fill_store(const char *folder, int variants) {
  g_autoptr(Run) run = sample_run(&(Sample){.parameters = 15, .variants = variants, .sizes = 1, .cards = 1});
  const Result *result = g_ptr_array_index(run->results, 0);
  g_autoptr(GError) error = NULL;
  g_autoptr(Store) store = store_open(folder, &error);
  g_assert_no_error(error);

  gint64 start = g_get_monotonic_time();
  FOR_EACH (const Trial, trial, result->trials) {
    store_add_outcome(store, result_trial(result, 0)->identity, run->parameters, trial, &error);
    g_assert_no_error(error);
  }
  printf("%u outcomes, one commit each: %.0f a second\n", result->trials->len,
         result->trials->len / seconds_since(start));

  start = g_get_monotonic_time();
  store_add_run(store, run, &error);
  g_assert_no_error(error);
  printf("the finished run: %.2f s\n", seconds_since(start));
}

static void wait_for(pid_t child, struct rusage *usage) {
  int status = 0;
  wait4(child, &status, 0, usage);
  g_assert_cmpint(status, ==, 0);
}

static void time_report(const char *warptune, const char *folder, const char *format) {
  g_autofree char *output = g_strdup_printf("%s/report.%s", folder, format);
  const gint64 start = g_get_monotonic_time();
  const pid_t child = fork();
  if (child == 0) _exit(execl(warptune, warptune, "report", folder, "--format", format, "-o", output, NULL));
  struct rusage usage;
  wait_for(child, &usage);
  const double processor_s = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                             (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / G_USEC_PER_SEC;
  printf("%-6s %8.2f %8.2f %10.0f %8.1f\n", format, seconds_since(start), processor_s,
         (double)usage.ru_maxrss * 1024 / 1e6, megabytes_of(output));
}

int main(int count, char **words) {
  if (count < 3 || g_file_test(words[2], G_FILE_TEST_EXISTS)) {
    fputs("usage: store_and_reports WARPTUNE NEW_DIR [VARIANTS]\n", stderr);
    return 2;
  }
  /* In a child, so that the run's memory does not count towards each report's peak. */
  const pid_t child = fork();
  if (child == 0) {
    fill_store(words[2], count > 3 ? (int)strtol(words[3], NULL, 10) : 100000);
    return 0;
  }
  wait_for(child, NULL);
  g_autofree char *path = store_path(words[2]);
  printf("run.db: %.0f MB\n\nformat   wall s    CPU s  memory MB  file MB\n", megabytes_of(path));
  static const char *const formats[] = {"text", "json", "csv", "html", "t4"};
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) time_report(words[1], words[2], formats[i]);
  return 0;
}
