/* A run folder of its own and a made-up run for each test of the store. */
#pragma once

#include "model/error.h"
#include "store/store.h"

typedef struct {
  char *folder, *path;
  Run *run;
  Result *result; /* the run's first */
} Fixture;

void fixture_add(const char *name, void (*test)(Fixture *));

Store *fixture_open(const Fixture *fixture);
void fixture_keep_run(const Fixture *fixture);
GPtrArray *fixture_outcomes(const Fixture *fixture, const char *context);
/* Runs SQL on the closed store as another program would. Returns the last number that it gives. */
int64_t fixture_sql(const Fixture *fixture, const char *sql);
/* The names and contents of the folder's files. */
char *fixture_snapshot(const Fixture *fixture);
/* Checks the error, and clears it. */
void assert_says(GError **error, ErrorCode code, const char *words);
