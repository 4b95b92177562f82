/* Runs under mpirun, all ranks on this machine. Rank 0 tests; the others serve it. */
#include "roles.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { BLOCK_WORDS = 1 << 15, MIB = 1 << 20 };

static void expect_echo(int socket) {
  char reply[5];
  send_all(socket, "hello", sizeof reply);
  receive_all(socket, reply, sizeof reply);
  g_assert_cmpmem(reply, sizeof reply, "hello", sizeof reply);
}

static void test_ranks_share_the_machine(void) {
  g_assert_cmpint(cluster_size(), >, 1);
  int cores = 0;
  for (int host = 0; host < cluster_size(); host++) {
    cores += cluster_host(host)->cores;
    g_assert_cmpstr(cluster_host(host)->machine, ==, g_get_host_name());
    const int socket = start_role(host, "describe", NULL);
    const Description worker = receive_description(socket);
    g_assert_cmpint(worker.cores, ==, machine_cores());
    g_assert_cmpint(worker.descriptors, ==, 3);
    g_assert_false(worker.has_rank_variables);
    expect_end(socket);
  }
  g_assert_cmpint(cores, ==, machine_cores());
}

/* With `-m slow`, past what 32 bits count. */
static guint64 stream_blocks(void) {
  return (g_test_slow() ? 5120 : 32) * (guint64)MIB / (BLOCK_WORDS * sizeof(guint64));
}

static void fill_block(guint64 *words, guint64 block) {
  for (int i = 0; i < BLOCK_WORDS; i++) words[i] = block * BLOCK_WORDS + i;
}

static void *send_stream(void *socket) {
  static guint64 words[BLOCK_WORDS];
  for (guint64 block = 0; block < stream_blocks(); block++) {
    fill_block(words, block);
    send_all(GPOINTER_TO_INT(socket), words, sizeof words);
  }
  return NULL;
}

static void test_a_long_stream_arrives_whole(void) {
  const int socket = start_role(1, "echo", NULL);
  GThread *sender = g_thread_new("sender", send_stream, GINT_TO_POINTER(socket));
  static guint64 got[BLOCK_WORDS], want[BLOCK_WORDS];
  for (guint64 block = 0; block < stream_blocks(); block++) {
    receive_all(socket, got, sizeof got);
    fill_block(want, block);
    g_assert_cmpint(memcmp(got, want, sizeof got), ==, 0);
  }
  g_thread_join(sender);
  close(socket);
}

static void test_a_stuck_worker_holds_up_no_other(void) {
  const int stuck = start_role(1, "stuck", NULL);
  const int lively = start_role(1, "echo", NULL);
  const Description worker = receive_description(stuck);
  static const char block[MIB];
  size_t taken_bytes = 0;
  for (int attempt = 0; attempt < 100; attempt++) {
    const ssize_t sent = send(stuck, block, sizeof block, MSG_DONTWAIT);
    taken_bytes += MAX(sent, 0);
    expect_echo(lively);
  }
  g_assert_cmpuint(taken_bytes, <, 4 * MIB);
  close(stuck);
  expect_ended(worker.process);
  close(lively);
}

static void test_last_words_outlive_their_worker(void) {
  enum { SIZE = 3000000 };
  const int socket = start_role(1, "last_words", "3000000");
  send_all(socket, "unread", 6);
  g_autofree char *words = g_malloc0(SIZE + 1);
  receive_all(socket, words, SIZE);
  g_assert_cmpuint(strspn(words, "w"), ==, SIZE);
  expect_end(socket);
}

static void test_a_crash_stays_in_its_worker(void) {
  const int host = cluster_size() - 1;
  const int survivor = start_role(host, "echo", NULL);
  for (int crash = 0; crash < 5; crash++) {
    const int socket = start_role(host, "crash", NULL);
    receive_description(socket);
    expect_end(socket);
    expect_echo(survivor);
  }
  close(survivor);
}

static void test_leaving_ends_every_worker(void) {
  const int socket = start_role(1, "stuck", NULL);
  const Description worker = receive_description(socket);
  const int talker = start_role(1, "last_words", "9000000");
  cluster_leave();
  expect_end(socket);
  expect_ended(worker.process);
  close(talker);
  g_assert_cmpint(cluster_size(), ==, 1);
}

int main(int argc, char **argv) {
  if (is_worker(argv)) return play_role(argv);
  bool leader = false;
  g_autoptr(GError) error = NULL;
  cluster_join(&leader, &error);
  g_assert_no_error(error);
  if (!leader) return 0;
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/cluster/sharing", test_ranks_share_the_machine);
  g_test_add_func("/cluster/long-stream", test_a_long_stream_arrives_whole);
  g_test_add_func("/cluster/stuck", test_a_stuck_worker_holds_up_no_other);
  g_test_add_func("/cluster/last-words", test_last_words_outlive_their_worker);
  g_test_add_func("/cluster/crash", test_a_crash_stays_in_its_worker);
  g_test_add_func("/cluster/leaving", test_leaving_ends_every_worker);
  const int status = g_test_run();
  cluster_leave();
  worker_reap(true);
  return status;
}
