#include "process/machine.h"
#include "roles.h"

#include <ftw.h>
#include <stdio.h>

/* Stands for the root of the file system. */
static char *root;

static void write_file(const char *name, const char *text) {
  g_autofree char *path = g_build_filename(root, name, NULL);
  g_autofree char *folder = g_path_get_dirname(path);
  g_mkdir_with_parents(folder, 0700);
  g_assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
                        G_GNUC_UNUSED struct FTW *place) {
  return remove(path);
}

static void in_empty_root(const void *test) {
  root = g_dir_make_tmp(NULL, NULL);
  ((GTestFunc)test)();
  nftw(root, remove_entry, 1, FTW_DEPTH);
  g_free(root);
}

static void test_no_control_group(void) {
  write_file("proc/meminfo", "MemTotal: 9000 kB\nMemFree: 10 kB\nMemAvailable:    4000 kB\n");
  g_assert_cmpint(machine_quota_cores(root), ==, G_MAXINT);
  g_assert_cmpint(machine_free_bytes(root), ==, 4000 * 1024);
}

static void test_an_ancestor_limits_a_unified_group(void) {
  write_file("proc/meminfo", "MemAvailable: 4000 kB\n");
  write_file("proc/self/cgroup", "0::/job/step\n");
  write_file("sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
  write_file("sys/fs/cgroup/job/step/memory.max", "max\n");
  write_file("sys/fs/cgroup/job/cpu.max", "250000 100000\n");
  write_file("sys/fs/cgroup/job/memory.max", "1000\n");
  write_file("sys/fs/cgroup/job/memory.current", "900\n");
  write_file("sys/fs/cgroup/job/memory.stat", "active_file 7\ninactive_file 500\n");
  g_assert_cmpint(machine_quota_cores(root), ==, 3);
  g_assert_cmpint(machine_free_bytes(root), ==, 600);
}

static void test_a_container_sees_its_first_version_group_at_the_top(void) {
  write_file("proc/self/cgroup", "4:memory:/docker/a\n3:cpuset:/\n2:cpu,cpuacct:/docker/a\n0::/\n");
  write_file("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  write_file("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  write_file("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n");
  write_file("sys/fs/cgroup/memory/memory.usage_in_bytes", "300\n");
  g_assert_cmpint(machine_quota_cores(root), ==, 1);
  g_assert_cmpint(machine_free_bytes(root), ==, 700);
}

static void test_slurm_allocation(void) {
  g_setenv("SLURM_CPUS_ON_NODE", "1", TRUE);
  g_assert_cmpint(machine_cores(), ==, 1);
  g_unsetenv("SLURM_CPUS_ON_NODE");
}

static void test_division(void) {
  static const struct {
    const char *machine;
    int first_core, last_core, limit, cores, bytes;
  } ranks[] = {
      {"shared", 0, 6, G_MAXINT, 4, 480}, {"bound", 0, 0, G_MAXINT, 1, 210},   {"shared", 0, 6, G_MAXINT, 3, 360},
      {"bound", 1, 3, G_MAXINT, 3, 630},  {"crowded", 0, 0, G_MAXINT, 1, 840}, {"crowded", 0, 0, G_MAXINT, 0, 0},
      {"quota", 0, 2000, 4, 2, 420},      {"quota", 0, 2000, 4, 2, 420},
  };
  enum { COUNT = G_N_ELEMENTS(ranks) };
  Allowance allowances[COUNT] = {0};
  for (int i = 0; i < COUNT; i++) {
    allowances[i].host = (Host){.cores = ranks[i].limit, .available_bytes = 840};
    g_strlcpy(allowances[i].host.machine, ranks[i].machine, sizeof allowances[i].host.machine);
    for (int core = ranks[i].first_core; core <= ranks[i].last_core; core++)
      CPU_SET_S(core, sizeof(CoreSet), allowances[i].affinity.sets);
  }
  Host hosts[COUNT];
  machine_divide(allowances, COUNT, hosts);
  for (int i = 0; i < COUNT; i++) {
    g_assert_cmpint(hosts[i].cores, ==, ranks[i].cores);
    g_assert_cmpint(hosts[i].available_bytes, ==, ranks[i].bytes);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/machine/no-group", test_no_control_group, in_empty_root);
  g_test_add_data_func("/machine/unified", test_an_ancestor_limits_a_unified_group, in_empty_root);
  g_test_add_data_func("/machine/first-version", test_a_container_sees_its_first_version_group_at_the_top,
                       in_empty_root);
  g_test_add_func("/machine/slurm", test_slurm_allocation);
  g_test_add_func("/machine/division", test_division);
  return g_test_run();
}
