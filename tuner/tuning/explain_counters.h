/* Hardware counters of one variant's launches, read by Nsight Compute. */
#pragma once

#include "model/plan.h"

typedef enum {
  COUNTER_TIME_NS,
  COUNTER_CYCLES, /* summed over the multiprocessors */
  COUNTER_LOAD_REQUESTS,
  COUNTER_LOAD_SECTORS,
  COUNTER_LOAD_BYTES_PER_SECTOR,
  COUNTER_STORE_REQUESTS,
  COUNTER_STORE_SECTORS,
  COUNTER_STORE_BYTES_PER_SECTOR,
  COUNTER_SHARED_PASSES,
  COUNTER_BANK_CONFLICTS,
  COUNTER_DRAM_BYTES,
  COUNTER_L2_BYTES,
  COUNTER_LOCAL_LOAD_SECTORS,
  COUNTER_LOCAL_STORE_SECTORS,
  COUNTER_INSTRUCTIONS, /* of warps */
  COUNTER_THREAD_INSTRUCTIONS,
  COUNTER_OCCUPANCY_PERCENT,
  COUNTER_COUNT,
} Counter;

/* Over all the kernels of a step. A counter that the card lacks is NAN. */
typedef struct {
  double of[COUNTER_COUNT];
} Counters;

/* Runs `command`, which ends in NULL, under the `ncu` on PATH, and counts its launches between cuProfilerStart and
 * cuProfilerStop. The error says why there are no counters. */
bool counters_collect(const char *const *command, CacheState cache, Counters *counters, GError **error);
/* By Nsight Compute's names. */
json_t *counters_to_json(const Counters *counters);
