#include "process/cluster.h"

#include "process/launcher.h"
#include "process/machine.h"
#include "process/relay.h"
#include "process/worker.h"

#include <dlfcn.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static const Transport *transport;
static Relay *relay;
static Host *hosts;
static int ranks = 1;

static const Transport *load_transport(int launched, GError **error) {
  g_autofree char *binary = g_file_read_link("/proc/self/exe", error);
  if (!binary) return NULL;
  g_autofree char *folder = g_path_get_dirname(binary);
  g_autofree char *built = g_build_filename(folder, WARPTUNE_MPI_PLUGIN, NULL);
  g_autofree char *installed = g_canonicalize_filename(WARPTUNE_PLUGIN_FOLDER "/" WARPTUNE_MPI_PLUGIN, folder);
  /* Open MPI's own plug-ins look for its symbols globally. */
  void *plugin = dlopen(g_file_test(built, G_FILE_TEST_EXISTS) ? built : installed, RTLD_NOW | RTLD_GLOBAL);
  const Transport *found = plugin ? dlsym(plugin, "warptune_transport") : NULL;
  if (found && strcmp(found->version, WARPTUNE_VERSION) == 0) return found;
  g_set_error(error, PROCESS_ERROR, 0,
              "started as one of %d ranks, but the MPI plug-in does not load (%s); build warptune with Open MPI's "
              "development files installed, or start it without mpirun or srun",
              launched, found ? "it is another version's" : dlerror());
  return NULL;
}

/* Rank 0 holds two descriptors for each worker of the whole job, and the usual soft limit is 1,024. */
static void allow_many_sockets(void) {
  struct rlimit files;
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

/* Returns this process's rank, with `hosts` and `relay` set on rank 0. */
static int join_job(void) {
  /* mpirun's default, a core or a socket for each rank, suits ranks that compute. Ours start a compiler for each core,
   * so they take the cores that mpirun itself was allowed. */
  Allowance own;
  machine_allowance(launcher_bound_by_default() ? getppid() : 0, &own);
  int rank = 0;
  transport->join(&rank, &ranks);
  sched_setaffinity(0, sizeof own.affinity, own.affinity.sets);

  g_autofree Allowance *all = g_new(Allowance, rank == 0 ? ranks : 0);
  transport->gather(&own, sizeof own, all);
  if (rank != 0 || ranks == 1) return rank;
  hosts = g_renew(Host, hosts, ranks);
  machine_divide(all, ranks, hosts);
  allow_many_sockets();
  relay = relay_start(transport, ranks);
  return rank;
}

bool cluster_join(bool *leader, GError **error) {
  *leader = true;
  const int launched = launcher_ranks();
  if (launched <= 1) return true;
  transport = load_transport(launched, error);
  if (!transport) return false;

  /* Threads started here inherit the mask, so that these signals interrupt the caller's waits and not theirs. */
  sigset_t interrupts, before;
  sigemptyset(&interrupts);
  sigaddset(&interrupts, SIGINT);
  sigaddset(&interrupts, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &interrupts, &before);
  *leader = join_job() == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);

  if (relay) return true;
  if (!*leader) relay_follow(transport);
  cluster_leave();
  if (*leader)
    g_set_error(error, PROCESS_ERROR, 0,
                "started as one of %d tasks, but MPI sees no others; use `srun --mpi=pmix`, or the mpirun of the MPI "
                "that warptune was built with",
                launched);
  return !*leader;
}

void cluster_leave(void) {
  g_clear_pointer(&relay, relay_stop);
  if (transport) transport->leave();
  transport = NULL;
  g_clear_pointer(&hosts, g_free);
  ranks = 1;
}

int cluster_size(void) {
  return ranks;
}

const Host *cluster_host(int index) {
  if (!hosts) {
    Allowance own;
    machine_allowance(0, &own);
    hosts = g_new(Host, 1);
    machine_divide(&own, 1, hosts);
  }
  return &hosts[index];
}

int cluster_spawn(int host, const char *const *arguments, GError **error) {
  if (host == 0) return worker_spawn(arguments, error);
  int ends[2];
  if (!worker_sockets(ends, error)) return -1;
  relay_open(relay, host, arguments, ends[1]);
  return ends[0];
}
