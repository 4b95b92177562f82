/* Tuned settings for row_update. warptune wrote this file: commit it, and tune again rather than edit it.
 *
 * Source SHA-256 22f0e751ed2afc71109b1a46ed9a2052469a5626d77d48a5c27d1f6efcb4cede
 *
 * NVIDIA H200 (sm_90), driver 580.178.04 (CUDA 13.0), NVRTC 13.0, cold cache
 *   n=2048: variant 1, precision=float order=row MAPPING=row_a_block BLOCK=128
 *     196.817x the baseline's speed (95% interval 193.890 to 199.787)
 *     time 12.17 us
 *     largest relative error 7.5e-08
 *     ties with precision=float order=row MAPPING=row_a_block BLOCK=256
 */
#ifndef ROW_UPDATE_TUNED_H
#define ROW_UPDATE_TUNED_H

#include <stdbool.h>
#include <string.h>

#define ROW_UPDATE_TUNED_SOURCE_DIGEST "22f0e751ed2afc71109b1a46ed9a2052469a5626d77d48a5c27d1f6efcb4cede"

/* The best single variant for all sizes. */
#define ROW_UPDATE_PRECISION float
#define ROW_UPDATE_ORDER row
#define ROW_UPDATE_MAPPING row_a_block
#define ROW_UPDATE_BLOCK 128
#define ROW_UPDATE_TUNED_OPTIONS ""
#define ROW_UPDATE_TUNED_VARIANT 1

/* About the larger over the smaller: 1 for equal sizes. */
static inline double row_update_tuned_ratio(double a, double b) {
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
} row_update_tuned_launch;

static inline void row_update_tuned_set(long long *dimensions, long long x, long long y, long long z) {
  dimensions[0] = x;
  dimensions[1] = y;
  dimensions[2] = z;
}

static inline long long row_update_tuned_ceil_div(long long a, long long b) {
  if (b == 0 || b == -1) return b == 0 || a < -9223372036854775807LL ? 0 : -a;
  return a / b + (a % b != 0 && (a < 0) == (b < 0));
}

/* One variant at one size. */
typedef struct {
  int variant;
  int valid;    /* 0 when it breaks a constraint at this size, or its grid is empty or too large: do not launch it */
  int measured; /* this card and size were tuned */
  long long size_n;
  const char *param_precision;
  const char *param_order;
  const char *param_MAPPING;
  long long param_BLOCK;
  long long rows_A;
  long long columns_A;
  long long length_u;
  long long length_v;
  const char *options; /* for the compiler */
  row_update_tuned_launch launch[1];
} row_update_tuned_config;

/* The variant of this number at any size. Code built with the constants above takes its launch from
 * row_update_tuned_variant(ROW_UPDATE_TUNED_VARIANT, size_n). */
static inline row_update_tuned_config row_update_tuned_variant(int variant, long long size_n) {
  row_update_tuned_config config;
  memset(&config, 0, sizeof config);
  config.variant = variant;
  config.valid = 1;
  config.size_n = size_n;
  switch (variant) {
  case 0:
    config.param_precision = "double";
    config.param_order = "row";
    config.param_MAPPING = "row_a_thread";
    config.param_BLOCK = 256;
    config.options = "";
    config.launch[0].kernel = "row_update";
    row_update_tuned_set(config.launch[0].grid, row_update_tuned_ceil_div(size_n, 256), 1, 1);
    row_update_tuned_set(config.launch[0].block, 256, 1, 1);
    config.rows_A = size_n;
    config.columns_A = size_n;
    config.length_u = size_n;
    config.length_v = size_n;
    break;
  case 1:
    config.param_precision = "float";
    config.param_order = "row";
    config.param_MAPPING = "row_a_block";
    config.param_BLOCK = 128;
    config.options = "";
    config.launch[0].kernel = "row_update";
    row_update_tuned_set(config.launch[0].grid, size_n, 1, 1);
    row_update_tuned_set(config.launch[0].block, 128, 1, 1);
    config.rows_A = size_n;
    config.columns_A = size_n;
    config.length_u = size_n;
    config.length_v = size_n;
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
static inline row_update_tuned_config row_update_tuned_find(const char *card, int arch, long long size_n) {
  static const struct {
    const char *card;
    int arch;
    long long size_n;
    int pick;     /* at exactly this size */
    int nearby;   /* at other sizes; -1 when the pick is not known to be right there */
    int baseline; /* -1 when it failed at some size */
  } tuned[] = {
      {"NVIDIA H200", 90, 2048, 1, 1, 0},
  };
  row_update_tuned_config best = row_update_tuned_variant(-1, size_n);
  int best_rank = 0;
  double best_distance = 0;
  for (size_t i = 0; i < sizeof tuned / sizeof tuned[0]; i++) {
    const int kinship = card && strcmp(card, tuned[i].card) == 0 ? 2 : arch && arch == tuned[i].arch ? 1 : 0;
    const int exact = size_n == tuned[i].size_n;
    const double distance = row_update_tuned_ratio((double)size_n, (double)tuned[i].size_n);
    const int pick = !kinship ? -1 : exact ? tuned[i].pick : tuned[i].nearby;
    row_update_tuned_config config = row_update_tuned_variant(pick, size_n);
    const int rank = config.valid ? 2 + 2 * kinship + exact : 1 + kinship;
    if (!config.valid) config = row_update_tuned_variant(tuned[i].baseline, size_n);
    if (!config.valid || rank < best_rank || (rank == best_rank && distance >= best_distance)) continue;
    best = config;
    best.measured = kinship == 2 && exact;
    best_rank = rank;
    best_distance = distance;
  }
  return best;
}

#endif
