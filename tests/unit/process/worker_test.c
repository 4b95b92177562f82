#include "roles.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void test_isolation(void) {
  const int sibling = start_role(0, "stuck", NULL);
  const int inheritable = open("/dev/null", O_RDONLY);
  g_setenv("PMIX_RANK", "0", TRUE);
  const int socket = start_role(0, "describe", NULL);
  g_unsetenv("PMIX_RANK");
  const Description worker = receive_description(socket);
  g_assert_cmpint(worker.group, ==, worker.process);
  g_assert_cmpint(worker.descriptors, ==, 3);
  g_assert_true(worker.output_discarded);
  g_assert_false(worker.has_rank_variables);
  expect_end(socket);
  close(inheritable);
  close(sibling);
}

static void test_closing_ends_a_stuck_worker(void) {
  const int socket = start_role(0, "stuck", NULL);
  const Description worker = receive_description(socket);
  send_all(socket, "unread", 6);
  close(socket);
  expect_ended(worker.process);
}

static void test_killing_the_supervisor_ends_its_worker(void) {
  const int socket = start_role(0, "supervisor", NULL);
  const Description supervisor = receive_description(socket);
  const Description worker = receive_description(socket);
  kill(supervisor.process, SIGKILL);
  expect_ended(worker.process);
  expect_end(socket);
}

static void test_reaping_leaves_no_child(void) {
  const int socket = start_role(0, "stuck", NULL);
  kill(receive_description(socket).process, SIGSTOP);
  worker_reap(true);
  g_assert_cmpint(waitpid(-1, NULL, WNOHANG), ==, -1);
  g_assert_cmpint(errno, ==, ECHILD);
  expect_end(socket);
}

static void test_one_host_with_no_launcher(void) {
  bool leader = false;
  g_assert_true(cluster_join(&leader, NULL));
  g_assert_true(leader);
  g_assert_cmpint(cluster_size(), ==, 1);
  g_assert_cmpint(cluster_host(0)->cores, ==, machine_cores());
  g_assert_cmpint(cluster_host(0)->available_bytes, >, 0);
  g_assert_cmpstr(cluster_host(0)->machine, ==, g_get_host_name());
  cluster_leave();
}

int main(int argc, char **argv) {
  if (is_worker(argv)) return play_role(argv);
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/worker/isolation", test_isolation);
  g_test_add_func("/worker/closing", test_closing_ends_a_stuck_worker);
  g_test_add_func("/worker/supervisor-killed", test_killing_the_supervisor_ends_its_worker);
  g_test_add_func("/worker/reaping", test_reaping_leaves_no_child);
  g_test_add_func("/worker/one-host", test_one_host_with_no_launcher);
  return g_test_run();
}
