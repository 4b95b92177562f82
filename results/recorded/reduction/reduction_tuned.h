/* Tuned settings for reduction. warptune wrote this file: commit it, and tune again rather than edit it.
 *
 * Source SHA-256 3e7b60026bbfc0e52b971c02b9f28fe3e7dc62b97cd2492ae3624ff967bdd17b
 *
 * NVIDIA H200 (sm_90), driver 580.178.04 (CUDA 13.0), NVRTC 13.0, cold cache
 *   n=16777216: variant 1, BLOCK=256 BLOCKS_PER_SM=8 UNROLL=4 SHUFFLE=0
 *     8.026x the baseline's speed (95% interval 7.980 to 8.072)
 *     time 23.32 us
 *     largest relative error 0
 *     ties with BLOCK=128 BLOCKS_PER_SM=16 UNROLL=4 SHUFFLE=0
 *               BLOCK=512 BLOCKS_PER_SM=4 UNROLL=4 SHUFFLE=0
 *               BLOCK=512 BLOCKS_PER_SM=4 UNROLL=4 SHUFFLE=1
 *               BLOCK=128 BLOCKS_PER_SM=16 UNROLL=4 SHUFFLE=1
 *               BLOCK=256 BLOCKS_PER_SM=8 UNROLL=4 SHUFFLE=1
 *               BLOCK=1024 BLOCKS_PER_SM=2 UNROLL=4 SHUFFLE=1
 */
#ifndef REDUCTION_TUNED_H
#define REDUCTION_TUNED_H

#include <stdbool.h>
#include <string.h>

#define REDUCTION_TUNED_SOURCE_DIGEST "3e7b60026bbfc0e52b971c02b9f28fe3e7dc62b97cd2492ae3624ff967bdd17b"

/* The best single variant for all sizes. */
#define REDUCTION_BLOCK 256
#define REDUCTION_BLOCKS_PER_SM 8
#define REDUCTION_UNROLL 4
#define REDUCTION_SHUFFLE 0
#define REDUCTION_TUNED_OPTIONS ""
#define REDUCTION_TUNED_VARIANT 1

/* About the larger over the smaller: 1 for equal sizes. */
static inline double reduction_tuned_ratio(double a, double b) {
  const double low = a < b ? a : b, high = a < b ? b : a;
  return 1 + (high - low) / (1 + (low < 0 ? -low : low));
}

/* One kernel launch. The grid counts blocks, and a dimension that is not used is 1. */
typedef struct {
  const char *kernel;
  long long grid[3], block[3];
  long long cluster[3]; /* 0, 0, 0 when there is none */
  long long shared_bytes;
  int cooperative;
} reduction_tuned_launch;

static inline void reduction_tuned_set(long long *dimensions, long long x, long long y, long long z) {
  dimensions[0] = x;
  dimensions[1] = y;
  dimensions[2] = z;
}

/* One variant at one size. */
typedef struct {
  int variant;
  int valid;    /* 0 when it breaks a constraint at this size, or its grid is empty or too large: do not launch it */
  int measured; /* this card and size were tuned */
  long long size_n;
  long long param_BLOCK;
  long long param_BLOCKS_PER_SM;
  long long param_UNROLL;
  long long param_SHUFFLE;
  long long length_total;
  long long length_partial;
  long long length_x;
  long long value_n;
  long long value_count;
  const char *options; /* for the compiler */
  reduction_tuned_launch launch[2];
} reduction_tuned_config;

/* The variant of this number at any size. Code built with the constants above takes its launch from
 * reduction_tuned_variant(REDUCTION_TUNED_VARIANT, size_n). */
static inline reduction_tuned_config reduction_tuned_variant(int variant, long long size_n) {
  reduction_tuned_config config;
  memset(&config, 0, sizeof config);
  config.variant = variant;
  config.valid = 1;
  config.size_n = size_n;
  switch (variant) {
  case 0:
    config.param_BLOCK = 256;
    config.param_BLOCKS_PER_SM = 1;
    config.param_UNROLL = 1;
    config.param_SHUFFLE = 0;
    config.options = "";
    config.launch[0].kernel = "sum_blocks";
    reduction_tuned_set(config.launch[0].grid, 132, 1, 1);
    reduction_tuned_set(config.launch[0].block, 256, 1, 1);
    config.launch[1].kernel = "sum_partials";
    reduction_tuned_set(config.launch[1].grid, 1, 1, 1);
    reduction_tuned_set(config.launch[1].block, 256, 1, 1);
    config.length_total = 1;
    config.length_partial = 132;
    config.length_x = size_n;
    config.value_n = size_n;
    config.value_count = 132;
    break;
  case 1:
    config.param_BLOCK = 256;
    config.param_BLOCKS_PER_SM = 8;
    config.param_UNROLL = 4;
    config.param_SHUFFLE = 0;
    config.options = "";
    config.launch[0].kernel = "sum_blocks";
    reduction_tuned_set(config.launch[0].grid, 1056, 1, 1);
    reduction_tuned_set(config.launch[0].block, 256, 1, 1);
    config.launch[1].kernel = "sum_partials";
    reduction_tuned_set(config.launch[1].grid, 1, 1, 1);
    reduction_tuned_set(config.launch[1].block, 256, 1, 1);
    config.length_total = 1;
    config.length_partial = 1056;
    config.length_x = size_n;
    config.value_n = size_n;
    config.value_count = 1056;
    break;
  default:
    config.valid = 0;
  }
  for (size_t step = 0; step < sizeof config.launch / sizeof config.launch[0]; step++)
    for (int axis = 0; axis < 3; axis++) {
      const long long blocks = config.launch[step].grid[axis], threads = config.launch[step].block[axis];
      if (blocks < 1 || blocks > (axis ? 65535 : 2147483647) || threads < 1 || threads > 1024) config.valid = 0;
    }
  return config;
}

/* The variant for a card, such as ("NVIDIA H200", 90), and a size. The name may be NULL. In order of preference:
 * this card's pick for this size; its nearest pick that is safe at any size; the same two from a card of the same
 * architecture; the baseline. Only variants that meet the constraints at this size are given. */
static inline reduction_tuned_config reduction_tuned_find(const char *card, int arch, long long size_n) {
  static const struct {
    const char *card;
    int arch;
    long long size_n;
    int pick;     /* at exactly this size */
    int nearby;   /* at other sizes; -1 when the pick is not known to be right there */
    int baseline; /* -1 when it failed at some size */
  } tuned[] = {
      {"NVIDIA H200", 90, 16777216, 1, 1, 0},
  };
  reduction_tuned_config best = reduction_tuned_variant(-1, size_n);
  int best_rank = 0;
  double best_distance = 0;
  for (size_t i = 0; i < sizeof tuned / sizeof tuned[0]; i++) {
    const int kinship = card && strcmp(card, tuned[i].card) == 0 ? 2 : arch && arch == tuned[i].arch ? 1 : 0;
    const int exact = size_n == tuned[i].size_n;
    const double distance = reduction_tuned_ratio((double)size_n, (double)tuned[i].size_n);
    const int pick = !kinship ? -1 : exact ? tuned[i].pick : tuned[i].nearby;
    reduction_tuned_config config = reduction_tuned_variant(pick, size_n);
    const int rank = config.valid ? 2 + 2 * kinship + exact : 1 + kinship;
    if (!config.valid) config = reduction_tuned_variant(tuned[i].baseline, size_n);
    if (!config.valid || rank < best_rank || (rank == best_rank && distance >= best_distance)) continue;
    best = config;
    best.measured = kinship == 2 && exact;
    best_rank = rank;
    best_distance = distance;
  }
  return best;
}

#endif
