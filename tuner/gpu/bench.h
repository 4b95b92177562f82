/* Launches variants on one size's data, to time them or to look at what they did. */
#pragma once

#include "gpu/workspace.h"

typedef struct {
  Gpu *gpu;
  GHashTable *files; /* a DataFile's digest to its GBytes; borrowed */
  Workspace *workspace;
  CacheState cache;
  double timeout_s;
  Memory tallies;
} Bench;

Bench *bench_new(Gpu *gpu, GHashTable *files, CacheState cache, double timeout_s);
void bench_free(Bench *bench);

/* One sample: restores the data, sets the cache state, and times one launch with the stream held. */
bool bench_sample(Bench *bench, Kernel *kernel, double *time_us, GError **error);
/* Restores the data, poisons the outputs, and launches once. Sets the kernel's last_us, which may be NAN. */
bool bench_launch(Bench *bench, Kernel *kernel, Poison poison, GError **error);

/* Gives the address of `count` zeroed tallies for helpers to count into, and then reads them. The caller frees those.
 */
bool bench_start_tallies(Bench *bench, guint count, CUdeviceptr *tallies, GError **error);
Tally *bench_read_tallies(Bench *bench, guint count, GError **error);

/* After bench_launch: fails the trial if the kernel wrote into a guard zone or changed an input. */
bool bench_check_bounds(Bench *bench, const Kernel *kernel, Trial *trial, GError **error);

/* A position as users would write it: y[5], a(3, 4), p[7].x, v[2] lane 1. */
char *position_name(const Buffer *buffer, const Layout *layout, guint strand, Word position);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bench, bench_free)
