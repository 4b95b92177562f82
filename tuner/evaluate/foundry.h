/* The compilers: a worker for each core of the cluster, behind the disk cache. */
#pragma once

#include "compile/compiler.h"
#include "model/trial.h"

typedef struct Foundry Foundry;

/* A unit's machine code, once `done`. All who ask for the same unit share one. */
typedef struct {
  bool done;
  Status status;  /* STATUS_OK, STATUS_COMPILE_ERROR or STATUS_TIMEOUT; the binary's log says more */
  bool transient; /* another day might go better */
  Binary *binary;
  GBytes *cubin;

  /* The foundry's own. */
  Unit *unit;
  GArray *point;
  char *key, *arch;
  double timeout_s;
  bool alone;
  int deaths;
} Build;
DECLARE_RECORD(Build, build_schema)

typedef enum {
  BUILD_ANYHOW, /* in a group, if that saves time */
  BUILD_APART,  /* by itself, as users will build it */
  BUILD_URGENT, /* by itself, and ahead of the others */
} BuildMode;

/* Starts the workers: `jobs` on each host, or with 0 as many as its cores and memory allow. */
Foundry *foundry_new(int jobs);
void foundry_free(Foundry *foundry);

/* Waits for the first worker's greeting. Call it before the functions below. The error is ERROR_NO_CUDA. */
const CompilerIdentity *foundry_identity(Foundry *foundry, GError **error);
int foundry_workers(const Foundry *foundry);
/* How many units it has compiled, and not found in the cache. */
int foundry_compiled(const Foundry *foundry);

/* `point` is the variant's, and only guides the order of the work. With none, the mode must be BUILD_URGENT. */
Build *foundry_request(Foundry *foundry, const Unit *unit, const GArray *point, const char *arch, double timeout_s,
                       BuildMode mode);
/* Takes in what has come and hands out work, without waiting. False when no compiler is left. */
bool foundry_step(Foundry *foundry, GError **error);
/* Steps and waits until this build is done. */
bool foundry_await(Foundry *foundry, const Build *build, GError **error);
/* Drops the builds that are not done; they never will be. */
void foundry_cancel(Foundry *foundry);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Foundry, foundry_free)
