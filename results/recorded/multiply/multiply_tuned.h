/* Tuned settings for multiply. warptune wrote this file: commit it, and tune again rather than edit it.
 *
 * Source SHA-256 12b1465cd42a73b6fe18433f1fa3445216c9c9bc426a5d288d11d959cf97c33e
 *
 * NVIDIA H200 (sm_90), driver 580.178.04 (CUDA 13.0), NVRTC 13.0, cold cache
 *   height=4096 width=4096: variant 1, passing=struct restrict=on BLOCK=512 BLOCKS_PER_SM=8
 *     1.015x the baseline's speed (95% interval 1.012 to 1.019)
 *     time 57.26 us
 *     largest relative error 0
 *     ties with passing=scalars restrict=off BLOCK=256 BLOCKS_PER_SM=8
 *               passing=pointer restrict=off BLOCK=128 BLOCKS_PER_SM=32
 *               passing=pointer restrict=off BLOCK=256 BLOCKS_PER_SM=32
 *               passing=pointer restrict=off BLOCK=512 BLOCKS_PER_SM=8
 *               passing=struct restrict=on BLOCK=128 BLOCKS_PER_SM=32
 *               passing=struct restrict=on BLOCK=256 BLOCKS_PER_SM=8
 *               passing=struct restrict=on BLOCK=256 BLOCKS_PER_SM=32
 *               passing=struct restrict=on BLOCK=512 BLOCKS_PER_SM=32
 *               and 21 more
 */
#ifndef MULTIPLY_TUNED_H
#define MULTIPLY_TUNED_H

#include <stdbool.h>
#include <string.h>

#define MULTIPLY_TUNED_SOURCE_DIGEST "12b1465cd42a73b6fe18433f1fa3445216c9c9bc426a5d288d11d959cf97c33e"

/* The best single variant for all sizes. */
#define MULTIPLY_PASSING struct
#define MULTIPLY_RESTRICT on
#define MULTIPLY_BLOCK 512
#define MULTIPLY_BLOCKS_PER_SM 8
#define MULTIPLY_TUNED_OPTIONS ""
#define MULTIPLY_TUNED_VARIANT 1

/* About the larger over the smaller: 1 for equal sizes. */
static inline double multiply_tuned_ratio(double a, double b) {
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
} multiply_tuned_launch;

static inline void multiply_tuned_set(long long *dimensions, long long x, long long y, long long z) {
  dimensions[0] = x;
  dimensions[1] = y;
  dimensions[2] = z;
}

static inline long long multiply_tuned_min(long long a, long long b) {
  return b < a ? b : a;
}

/* One variant at one size. */
typedef struct {
  int variant;
  int valid;    /* 0 when it breaks a constraint at this size, or its grid is empty or too large: do not launch it */
  int measured; /* this card and size were tuned */
  long long size_height;
  long long size_width;
  const char *param_passing;
  const char *param_restrict;
  long long param_BLOCK;
  long long param_BLOCKS_PER_SM;
  long long rows_c;
  long long columns_c;
  long long rows_a;
  long long columns_a;
  long long rows_b;
  long long columns_b;
  const char *options; /* for the compiler */
  multiply_tuned_launch launch[1];
} multiply_tuned_config;

/* The variant of this number at any size. Code built with the constants above takes its launch from
 * multiply_tuned_variant(MULTIPLY_TUNED_VARIANT, size_height, size_width). */
static inline multiply_tuned_config multiply_tuned_variant(int variant, long long size_height, long long size_width) {
  multiply_tuned_config config;
  memset(&config, 0, sizeof config);
  config.variant = variant;
  config.valid = 1;
  config.size_height = size_height;
  config.size_width = size_width;
  switch (variant) {
  case 0:
    config.param_passing = "scalars";
    config.param_restrict = "off";
    config.param_BLOCK = 256;
    config.param_BLOCKS_PER_SM = 8;
    config.options = "";
    config.launch[0].kernel = "multiply";
    multiply_tuned_set(config.launch[0].grid, multiply_tuned_min(size_height, 1056), 1, 1);
    multiply_tuned_set(config.launch[0].block, 256, 1, 1);
    config.rows_c = size_height;
    config.columns_c = size_width;
    config.rows_a = size_height;
    config.columns_a = size_width;
    config.rows_b = size_height;
    config.columns_b = size_width;
    break;
  case 1:
    config.param_passing = "struct";
    config.param_restrict = "on";
    config.param_BLOCK = 512;
    config.param_BLOCKS_PER_SM = 8;
    config.options = "";
    config.launch[0].kernel = "multiply";
    multiply_tuned_set(config.launch[0].grid, multiply_tuned_min(size_height, 1056), 1, 1);
    multiply_tuned_set(config.launch[0].block, 512, 1, 1);
    config.rows_c = size_height;
    config.columns_c = size_width;
    config.rows_a = size_height;
    config.columns_a = size_width;
    config.rows_b = size_height;
    config.columns_b = size_width;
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
static inline multiply_tuned_config multiply_tuned_find(const char *card, int arch, long long size_height, long long size_width) {
  static const struct {
    const char *card;
    int arch;
    long long size_height;
    long long size_width;
    int pick;     /* at exactly this size */
    int nearby;   /* at other sizes; -1 when the pick is not known to be right there */
    int baseline; /* -1 when it failed at some size */
  } tuned[] = {
      {"NVIDIA H200", 90, 4096, 4096, 1, 1, 0},
  };
  multiply_tuned_config best = multiply_tuned_variant(-1, size_height, size_width);
  int best_rank = 0;
  double best_distance = 0;
  for (size_t i = 0; i < sizeof tuned / sizeof tuned[0]; i++) {
    const int kinship = card && strcmp(card, tuned[i].card) == 0 ? 2 : arch && arch == tuned[i].arch ? 1 : 0;
    const int exact = size_height == tuned[i].size_height && size_width == tuned[i].size_width;
    const double distance = multiply_tuned_ratio((double)size_height, (double)tuned[i].size_height) *
                            multiply_tuned_ratio((double)size_width, (double)tuned[i].size_width);
    const int pick = !kinship ? -1 : exact ? tuned[i].pick : tuned[i].nearby;
    multiply_tuned_config config = multiply_tuned_variant(pick, size_height, size_width);
    const int rank = config.valid ? 2 + 2 * kinship + exact : 1 + kinship;
    if (!config.valid) config = multiply_tuned_variant(tuned[i].baseline, size_height, size_width);
    if (!config.valid || rank < best_rank || (rank == best_rank && distance >= best_distance)) continue;
    best = config;
    best.measured = kinship == 2 && exact;
    best_rank = rank;
    best_distance = distance;
  }
  return best;
}

#endif
