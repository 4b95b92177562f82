/* Made-up runs, and a folder in which to build what uses their headers. */
#pragma once

#include "emit/header.h"

/* One result. Its outcomes have a letter for the first value of every parameter, then the second, and so on: B the
 * baseline, P the pick, S both, = a tie, o passed, x wrong, X a baseline that failed, and - not tried. With no P or S
 * it is a probe. */
typedef struct {
  const char *card;
  int arch;
  const char *size; /* the problem's values, apart by spaces */
  const char *outcomes;
} Row;

/* A run of the sweep at `path`. `rows` ends in one with no card. */
Run *made_up_run(const char *path, const Row *rows);

/* Runs the tests with a temporary folder, which the functions below work in. */
int scratch_run_tests(void);
char *scratch_path(const char *name);
void scratch_write(const char *name, const char *text);
/* The command must succeed. */
void scratch_shell(const char *command);
/* Writes the header of one run or two, and gives its text. */
char *scratch_try_header(const char *file, const Run *first, const Run *second, GError **error);
char *scratch_header(const char *file, const Run *first, const Run *second);
