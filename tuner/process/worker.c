#include "process/worker.h"

#include "process/launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static GMutex children_lock;
static GSList *children; /* the process ids not yet collected */

/* Returns 0 or an errno value. */
static int spawn_self(const char *const *arguments, int socket, pid_t *child) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add(builder, "warptune");
  g_strv_builder_add(builder, "worker");
  for (; *arguments; arguments++) g_strv_builder_add(builder, *arguments);
  g_auto(GStrv) words = g_strv_builder_end(builder);
  g_auto(GStrv) environment = launcher_child_environment();

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

  /* The link names the running image even after a rebuild has replaced its file. */
  const int failure = posix_spawn(child, "/proc/self/exe", &files, &attributes, words, environment);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return failure;
}

static int spawn_failed(int code, GError **error) {
  g_set_error(error, PROCESS_ERROR, 0, "cannot start a worker: %s", g_strerror(code));
  return -1;
}

bool worker_sockets(int ends[2], GError **error) {
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0) return true;
  spawn_failed(errno, error);
  return false;
}

int worker_spawn(const char *const *arguments, GError **error) {
  worker_reap(false);
  int ends[2];
  if (!worker_sockets(ends, error)) return -1;
  pid_t child = 0;
  const int failure = spawn_self(arguments, ends[1], &child);
  close(ends[1]);
  if (failure) {
    close(ends[0]);
    return spawn_failed(failure, error);
  }
  g_mutex_lock(&children_lock);
  children = g_slist_prepend(children, GINT_TO_POINTER(child));
  g_mutex_unlock(&children_lock);
  return ends[0];
}

void worker_reap(bool all) {
  g_mutex_lock(&children_lock);
  for (GSList *child = children; all && child; child = child->next) kill(GPOINTER_TO_INT(child->data), SIGKILL);
  for (GSList **link = &children; *link;) {
    if (TEMP_FAILURE_RETRY(waitpid(GPOINTER_TO_INT((*link)->data), NULL, all ? 0 : WNOHANG)) == 0)
      link = &(*link)->next;
    else
      *link = g_slist_delete_link(*link, *link);
  }
  g_mutex_unlock(&children_lock);
}

/* The supervisor alone holds the other end, so its death in any manner is a hang-up too. PR_SET_PDEATHSIG would add
 * nothing, and would fire when the thread that spawned us ends. SIGKILL runs no exit handler, which could wait for a
 * lock that a stuck compiler or driver call holds. */
static void *end_at_hang_up(void *unused) {
  struct pollfd watched = {.fd = STDIN_FILENO, .events = POLLRDHUP};
  TEMP_FAILURE_RETRY(poll(&watched, 1, -1));
  kill(getpid(), SIGKILL);
  return unused;
}

int worker_attach(void) {
  prctl(PR_SET_NAME, "warptune"); /* ps would show "exe" */
  g_thread_unref(g_thread_new("hang-up", end_at_hang_up, NULL));
  return STDIN_FILENO;
}
