#include "roles.h"
#include "process/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PATIENCE_US = 20 * G_USEC_PER_SEC, DESCRIPTORS_LOOKED_AT = 256 };

bool is_worker(char **argv) {
  return g_strcmp0(argv[1], "worker") == 0;
}

int machine_cores(void) {
  Allowance allowance;
  machine_allowance(0, &allowance);
  Host host;
  machine_divide(&allowance, 1, &host);
  return host.cores;
}

static void describe(int socket) {
  g_autofree char *output = g_file_read_link("/proc/self/fd/1", NULL);
  Description own = {.process = getpid(),
                     .group = getpgrp(),
                     .cores = machine_cores(),
                     .has_rank_variables = g_getenv("OMPI_COMM_WORLD_SIZE") || g_getenv("PMIX_RANK"),
                     .output_discarded = g_strcmp0(output, "/dev/null") == 0};
  for (int descriptor = 0; descriptor < DESCRIPTORS_LOOKED_AT; descriptor++)
    own.descriptors += fcntl(descriptor, F_GETFD) >= 0;
  send_all(socket, &own, sizeof own);
}

static void echo(int socket) {
  static char buffer[1 << 16];
  for (ssize_t size = 0; (size = read(socket, buffer, sizeof buffer)) > 0;) send(socket, buffer, size, MSG_NOSIGNAL);
}

int play_role(char **argv) {
  const int socket = worker_attach();
  const char *role = argv[2];
  if (g_str_equal(role, "echo")) {
    echo(socket);
    pause();
  }
  if (g_str_equal(role, "last_words")) {
    const size_t size = g_ascii_strtoull(argv[3], NULL, 10);
    g_autofree char *words = g_strnfill(size, 'w');
    send_all(socket, words, size);
    return 0;
  }
  describe(socket);
  if (g_str_equal(role, "crash")) kill(getpid(), SIGKILL);
  if (g_str_equal(role, "supervisor")) {
    const Description child = receive_description(start_role(0, "stuck", NULL));
    send_all(socket, &child, sizeof child);
  }
  while (!g_str_equal(role, "describe")) pause();
  return 0;
}

int start_role(int host, const char *role, const char *operand) {
  g_autoptr(GError) error = NULL;
  const int socket = cluster_spawn(host, (const char *[]){role, operand, NULL}, &error);
  g_assert_no_error(error);
  return socket;
}

void send_all(int socket, const void *data, size_t size) {
  g_assert_cmpint(send(socket, data, size, MSG_NOSIGNAL), ==, size);
}

void receive_all(int socket, void *data, size_t size) {
  g_assert_cmpint(recv(socket, data, size, MSG_WAITALL), ==, size);
}

Description receive_description(int socket) {
  Description description;
  receive_all(socket, &description, sizeof description);
  return description;
}

void expect_end(int socket) {
  char byte = 0;
  const ssize_t size = read(socket, &byte, 1);
  g_assert_true(size == 0 || (size < 0 && errno == ECONNRESET));
  close(socket);
}

static bool has_ended(int process) {
  g_autofree char *path = g_strdup_printf("/proc/%d/status", process);
  g_autofree char *status = NULL;
  return !g_file_get_contents(path, &status, NULL, NULL) || strstr(status, "(zombie)");
}

void expect_ended(int process) {
  const gint64 deadline_us = g_get_monotonic_time() + PATIENCE_US;
  while (!has_ended(process) && g_get_monotonic_time() < deadline_us) g_usleep(1000);
  g_assert_true(has_ended(process));
}
