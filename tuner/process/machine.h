/* What this process may use of its machine, and how the ranks on one machine divide it. */
#pragma once

#include "process/cluster.h"

#include <sched.h>

/* One cpu_set_t holds 1,024 cores; Linux is built for up to 8,192. */
typedef struct {
  cpu_set_t sets[8];
} CoreSet;

/* Plain bytes, which each rank sends to rank 0. */
typedef struct {
  Host host; /* the limits that all ranks on the machine are under together */
  CoreSet affinity;
} Allowance;

/* The name, the limits of this process, and the affinity of the process `affinity_of` (0 for this one). */
void machine_allowance(pid_t affinity_of, Allowance *allowance);
/* Fills `hosts[count]`: each core goes to one rank that may run on it, evenly, and memory goes with the cores. */
void machine_divide(const Allowance *allowances, int count, Host *hosts);

/* The limits by the files of /proc and /sys under `root`. The cores are G_MAXINT with no quota. */
int machine_quota_cores(const char *root);
gint64 machine_free_bytes(const char *root);
