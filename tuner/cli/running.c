#include "cli/running.h"

#include <stdio.h>

#include "cli/progress.h"
#include "emit/header.h"
#include "model/error.h"

TuningOptions tuning_options(const Options *options) {
  return (TuningOptions){.folder = options->out,
                         .overrides = (const char *const *)options->overrides,
                         .strategy = options->strategy,
                         .devices = options->device,
                         .jobs = options->jobs,
                         .budget = options->budget,
                         .time_limit_s = options->time_limit_s,
                         .seed = options->seed,
                         .fresh = options->fresh,
                         .progress = progress_show,
                         .note = print_note};
}

static void note_files(const Run *run, const char *folder) {
  g_autoptr(GPtrArray) runs = g_ptr_array_new();
  g_ptr_array_add(runs, (Run *)run);
  g_autofree char *header = g_strconcat(folder, "/", run->name, "_tuned.h", NULL), *use = header_describe(runs, header);
  g_autofree char *files = g_strdup_printf("Wrote report.html and run.db in %s\n%s", folder, use);
  print_note(files);
}

bool conclude_run(const Run *run, const Options *options, GError **error) {
  if (!print_report(run, options->json ? "json" : "text", error)) return false;
  const Result *unanswered = NULL;
  bool answered = false;
  FOR_EACH (const Result, result, run->results) {
    if (result->pick < 0 && !unanswered) unanswered = result;
    answered |= result->pick >= 0;
  }
  const TuningOptions tuning = tuning_options(options);
  g_autofree char *folder = tuning_folder(&tuning, run->name);
  fflush(stdout);
  if (answered) note_files(run, folder);
  if (!unanswered) return true;

  const Trial *first = result_trial(unanswered, unanswered->baseline);
  g_autofree char *size = result_describe_size(unanswered);
  g_autofree char *name = run_describe(run, first->point);
  return error_set(error, ERROR_FAILED, "no variant passed%s%s. The baseline, %s, failed: %s", *size ? " at " : "",
                   size, *name ? name : run->name, first->message ? first->message : status_names[first->status]);
}
