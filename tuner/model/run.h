/* A finished run: what the store keeps, and all that reports and headers are made from. */
#pragma once

#include "model/card.h"
#include "model/plan.h"
#include "model/trial.h"

typedef struct {
  char *name;
  GPtrArray *values; /* of char *, as written into source */
  bool numeric;      /* every value is a number */
  bool lossy;        /* it is the precision or intrinsics axis */
} Parameter;
DECLARE_RECORD(Parameter, parameter_schema)

/* One problem value of a size. */
typedef struct {
  char *name, *value;
  bool numeric;
} Setting;
DECLARE_RECORD(Setting, setting_schema)

/* The pick against a variant that differs from it in one parameter, timed together on fresh samples. */
typedef struct {
  int parameter;
  int trial;               /* the other variant */
  double ratio, low, high; /* its time over the pick's */
} Effect;
DECLARE_RECORD(Effect, effect_schema)

/* What the GPU worker saw of the card and the reference. A number that is not known is NAN, or 0 in an integer. */
typedef struct {
  double floor_us;                   /* the time of an empty kernel */
  double copy_gbps;                  /* a plain copy on this card, bytes read plus written */
  double tolerance;                  /* the loosest in force for any output */
  double self_error;                 /* how far the reference differs from itself */
  int64_t unwritten;                 /* values that the reference leaves unwritten */
  bool all_zero;                     /* all that it writes is 0, or not finite */
  int clock_low_mhz, clock_high_mhz; /* the multiprocessors' clock while timing */
  bool throttled;                    /* by power or heat */
  int other_processes;
} Conditions;
DECLARE_RECORD(Conditions, conditions_schema)

/* One size on one model of card. */
typedef struct {
  Card *card;
  GPtrArray *size;   /* of Setting */
  GPtrArray *trials; /* of Trial, in the order tried; the other members index this */
  Conditions *conditions;

  char *strategy;
  double valid; /* variants that meet the constraints */
  bool valid_exact;

  int baseline, pick; /* -1 for none; with no pick, the baseline is the first variant that failed as one */
  bool decided;       /* false when a cap, or the end of a record's samples, ended the finals */
  double speedup, speedup_low, speedup_high;
  int64_t finals_launches;
  GPtrArray *effects; /* of Effect */
} Result;
DECLARE_RECORD(Result, result_schema)

/* The best single variant for all the sizes on one model of card. */
typedef struct {
  Card *card;
  GArray *point;
  double worst_loss; /* 0.04 when at its worst size it takes 4% longer than that size's pick */
  int worst_result;  /* that size: an index into the run's results */
} Choice;
DECLARE_RECORD(Choice, choice_schema)

typedef struct {
  char *kind; /* "same_code" */
  char *message;
  int result; /* an index into the run's results; -1 when it is about the whole run */
} Finding;
DECLARE_RECORD(Finding, finding_schema)

typedef struct {
  char *name;           /* the sweep's */
  char *sweep_path;     /* as the user gave it; the record's path in a replay */
  GPtrArray *overrides; /* of char *: each --set */
  bool replay;
  char *compiler;      /* "NVRTC 13.0"; NULL in a replay */
  char *source_digest; /* of the source and the user's headers */
  bool debug_build;    /* compiled with -G */
  CacheState cache;
  double margin, confidence;
  int64_t seed;
  double seconds; /* wall time */
  int compiled;   /* variants that this run compiled, and did not find in the cache */

  GPtrArray *parameters; /* of Parameter */
  GPtrArray *results;    /* of Result */
  GPtrArray *probes;     /* of Result: ragged sizes at which a few variants were only checked */
  GPtrArray *choices;    /* of Choice: one for each model of card on which some variant passed at every size */
  GPtrArray *findings;   /* of Finding */
  GPtrArray *recipes;    /* of Recipe, for the picks, baselines and choices */
} Run;
DECLARE_RECORD(Run, run_schema)

/* With nothing known: no pick, and NAN for every measured number. */
Conditions *conditions_new(void);
Result *result_new(const Card *card);
/* Widens `into` by what `from` saw of the clock, throttling and other processes. */
void conditions_merge_health(Conditions *into, const Conditions *from);

/* NULL for -1. */
Trial *result_trial(const Result *result, int index);
/* The index of the trial at `point`, or -1. It walks the list. */
int result_find(const Result *result, const GArray *point);
/* The trials that passed (borrowed), by their time_us. */
GPtrArray *result_fastest_first(const Result *result);
/* "n=1000 m=3"; empty when the sweep has no problem values. */
char *result_describe_size(const Result *result);

const char *run_value(const Run *run, const GArray *point, guint parameter);
/* "BLOCK=128 layout=soa". */
char *run_describe(const Run *run, const GArray *point);
void run_add_finding(Run *run, int result, const char *kind, const char *format, ...) G_GNUC_PRINTF(4, 5);
