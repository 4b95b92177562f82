#include "process/machine.h"

#include "process/worker.h"

#include <string.h>

enum { NO_NUMBER = -1 };

/* The number that follows `key` in a file: NO_NUMBER with no such file or key, or for the word "max". */
static gint64 read_number(const char *folder, const char *file, const char *key) {
  g_autofree char *path = g_build_filename(folder, file, NULL);
  g_autofree char *text = NULL;
  const char *start = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, key) : NULL;
  if (!start) return NO_NUMBER;
  start += strlen(key);
  char *end = NULL;
  const gint64 number = g_ascii_strtoll(start, &end, 10);
  return end == start ? NO_NUMBER : number;
}

/* The least `limit` of this process's control groups and their ancestors, in either version's hierarchy. */
static gint64 least_limit(const char *root, const char *controller, gint64 (*limit)(const char *folder, bool unified)) {
  g_autofree char *path = g_build_filename(root, "proc/self/cgroup", NULL);
  g_autofree char *text = NULL;
  gint64 least = G_MAXINT64;
  if (!g_file_get_contents(path, &text, NULL, NULL)) return least;
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (char **line = lines; *line; line++) {
    g_auto(GStrv) fields = g_strsplit(*line, ":", 3); /* number, controllers, group */
    if (g_strv_length(fields) != 3) continue;
    g_auto(GStrv) controllers = g_strsplit(fields[1], ",", -1);
    const bool unified = !*controllers;
    if (!unified && !g_strv_contains((const char *const *)controllers, controller)) continue;
    for (char *cut = strchr(fields[2], '\0'); cut; cut = strrchr(fields[2], '/')) {
      *cut = '\0';
      g_autofree char *folder = g_build_filename(root, "sys/fs/cgroup", fields[1], fields[2], NULL);
      const gint64 found = limit(folder, unified);
      least = MIN(least, found);
    }
  }
  return least;
}

static gint64 group_cores(const char *folder, bool unified) {
  const gint64 quota_us = read_number(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", "");
  const gint64 period_us = unified ? read_number(folder, "cpu.max", " ") : read_number(folder, "cpu.cfs_period_us", "");
  return quota_us > 0 && period_us > 0 ? (quota_us + period_us - 1) / period_us : G_MAXINT64;
}

/* A group's usage counts the file cache, of which the idle part is given back on demand. */
static gint64 group_free_bytes(const char *folder, bool unified) {
  const gint64 limit = read_number(folder, unified ? "memory.max" : "memory.limit_in_bytes", "");
  const gint64 used = read_number(folder, unified ? "memory.current" : "memory.usage_in_bytes", "");
  const gint64 idle = read_number(folder, "memory.stat", unified ? "inactive_file" : "total_inactive_file");
  if (limit == NO_NUMBER) return G_MAXINT64;
  return limit - CLAMP(used - MAX(idle, 0), 0, limit);
}

int machine_quota_cores(const char *root) {
  const gint64 cores = least_limit(root, "cpu", group_cores);
  return (int)MIN(cores, G_MAXINT);
}

gint64 machine_free_bytes(const char *root) {
  const gint64 system_kib = read_number(root, "proc/meminfo", "MemAvailable:");
  const gint64 group_bytes = least_limit(root, "memory", group_free_bytes);
  return system_kib == NO_NUMBER ? group_bytes : MIN(system_kib * 1024, group_bytes);
}

void machine_allowance(pid_t affinity_of, Allowance *allowance) {
  *allowance = (Allowance){.host = {.cores = machine_quota_cores("/"), .available_bytes = machine_free_bytes("/")}};
  g_strlcpy(allowance->host.machine, g_get_host_name(), sizeof allowance->host.machine);
  sched_getaffinity(affinity_of, sizeof allowance->affinity, allowance->affinity.sets);
  /* Not every Slurm site enforces an allocation. */
  const char *allocation = g_getenv("SLURM_CPUS_ON_NODE");
  gint64 allocated = 0;
  if (allocation && g_ascii_string_to_signed(allocation, 10, 1, allowance->host.cores, &allocated, NULL))
    allowance->host.cores = (int)allocated;
}

/* Divides one machine among `ranks`, an array of their indices. */
static void divide_among(const GArray *ranks, const Allowance *allowances, Host *hosts) {
  int given = 0;
  for (size_t core = 0; core < 8 * sizeof(CoreSet); core++) {
    Host *poorest = NULL;
    for (guint i = 0; i < ranks->len; i++) {
      const int rank = g_array_index(ranks, int, i);
      const Allowance *allowance = &allowances[rank];
      if (given >= allowance->host.cores || !CPU_ISSET_S(core, sizeof(CoreSet), allowance->affinity.sets)) continue;
      if (!poorest || hosts[rank].cores < poorest->cores) poorest = &hosts[rank];
    }
    if (!poorest) continue;
    poorest->cores++;
    given++;
  }
  for (guint i = 0; i < ranks->len; i++) {
    Host *host = &hosts[g_array_index(ranks, int, i)];
    host->available_bytes = host->available_bytes / MAX(given, 1) * host->cores;
  }
}

void machine_divide(const Allowance *allowances, int count, Host *hosts) {
  g_autoptr(GHashTable) machines = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
  for (int rank = 0; rank < count; rank++) {
    hosts[rank] = allowances[rank].host;
    hosts[rank].cores = 0;
    GArray *ranks = g_hash_table_lookup(machines, hosts[rank].machine);
    if (!ranks) {
      ranks = g_array_new(FALSE, FALSE, sizeof(int));
      g_hash_table_insert(machines, hosts[rank].machine, ranks);
    }
    g_array_append_val(ranks, rank);
  }
  GHashTableIter each;
  g_hash_table_iter_init(&each, machines);
  for (void *ranks = NULL; g_hash_table_iter_next(&each, NULL, &ranks);) divide_among(ranks, allowances, hosts);
}
