/* What the commands share: their description, the parsed options, and standard output. */
#pragma once

#include "model/run.h"

/* Every option of every command. A command's `options` names those that it takes. */
typedef struct {
  gboolean json, compile, check, fresh;
  int jobs, budget;    /* 0 when not given */
  double time_limit_s; /* 0 when not given */
  gint64 seed;
  char *strategy, *device, *out, *format, *arch, *output;
  char **overrides; /* each --set; may be NULL */
  char **operands;  /* the words that are not options; ends in NULL */
} Options;

typedef struct {
  const char *name;
  const char *usage;    /* its operands: "SWEEP [P=V...]" */
  const char *summary;  /* one line */
  const char *examples; /* lines of "  warptune ..." */
  const char *options;  /* long names, apart by spaces: "json set" */
  int least_operands, most_operands;
  /* False with `error` set: its code gives the exit status, and its message goes to standard error. */
  bool (*run)(const Options *options, GError **error);
} Command;

extern const Command tune_command, check_command, show_command, run_command, replay_command, report_command,
    header_command, verify_command, init_command, explain_command;

/* Prints the run to standard output, in colour if that is a terminal and NO_COLOR is not set. */
bool print_report(const Run *run, const char *format, GError **error);
/* Prints to standard output as printf does, with no conversion of the character set. */
void print_text(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Prints a JSON document and releases it. */
void print_json(json_t *document);
