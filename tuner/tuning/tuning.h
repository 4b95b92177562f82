/* Whole runs, from a sweep or a recording to a stored verdict with its header and page. */
#pragma once

#include "model/run.h"

typedef struct {
  const Result *result; /* the size in hand */
  bool finals;
  int done, failed;
  double total;
  double seconds_left; /* NAN when not known */
} Progress;

typedef struct {
  const char *folder; /* NULL for results/NAME */
  const char *const *overrides;
  const char *strategy, *devices; /* may be NULL */
  int jobs, budget;               /* 0 for the default */
  double time_limit_s;            /* 0 for none */
  int64_t seed;
  bool fresh; /* use no stored measurement */

  void (*progress)(const Progress *progress);
  void (*note)(const char *sentence);
} TuningOptions;

/* Each gives a run even when no variant passed. */
Run *tuning_tune(const char *sweep_path, const TuningOptions *options, GError **error);
Run *tuning_replay(const char *record_path, const TuningOptions *options, GError **error);

/* Where the run of this name is kept. */
char *tuning_folder(const TuningOptions *options, const char *name);

/* What `verify` found at one size on one model of card. */
typedef struct {
  char *card, *size;
  char *state; /* "ok", "stale", "wrong" or "slower" */
  char *message;
} Verification;
DECLARE_RECORD(Verification, verification_schema)

/* A Verification for each model of card and size, against the run in `options->folder`, which it leaves unchanged. */
GPtrArray *tuning_verify(const char *sweep_path, const TuningOptions *options, GError **error);

/* Launches the variant that `words` name (P=V, over the baseline and the first size) once in this process. With `check`
 * it is instead checked against the baseline and timed, as in a run. Sets `*description` to the variant's name. */
Trial *tuning_run_one(const char *sweep_path, const char *const *words, bool check, const TuningOptions *options,
                      char **description, GError **error);
