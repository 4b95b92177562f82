#include "evaluate/channel.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "model/error.h"
#include "process/cluster.h"
#include "process/interrupt.h"
#include "process/worker.h"

enum {
  TICK_MS = 100,          /* how stale a deadline or the progress line may get */
  LONGEST_TICK_S = 2,     /* a longer gap means that we were stopped, which must not count against a worker */
  HELLO_DEADLINE_S = 120, /* a cold driver on a machine with many cards is slow to start */
  READ_BYTES = 1 << 16,
};

struct Channel {
  int socket;
  ChannelState state;
  GQueue outgoing; /* of GBytes */
  gsize sent;      /* of the first of those */
  GString *incoming;
  GQueue replies;
  GArray *deadlines_s; /* of the requests not yet answered; the first counts down */
};

static GPtrArray *channels;

Channel *channel_new(int host, const char *role) {
  Channel *channel = g_new0(Channel, 1);
  channel->socket = cluster_spawn(host, (const char *const[]){role, NULL}, NULL);
  channel->state = channel->socket < 0 ? CHANNEL_DIED : CHANNEL_OPEN;
  channel->incoming = g_string_new(NULL);
  channel->deadlines_s = g_array_new(FALSE, FALSE, sizeof(double));
  if (!channels) channels = g_ptr_array_new();
  g_ptr_array_add(channels, channel);
  g_autoptr(Request) hello = request_new(REQUEST_HELLO);
  channel_send(channel, hello, HELLO_DEADLINE_S);
  return channel;
}

void channel_free(Channel *channel) {
  g_ptr_array_remove_fast(channels, channel);
  if (channel->socket >= 0) close(channel->socket);
  g_queue_clear_full(&channel->outgoing, (GDestroyNotify)g_bytes_unref);
  g_queue_clear_full(&channel->replies, record_unref);
  g_string_free(channel->incoming, TRUE);
  g_array_unref(channel->deadlines_s);
  g_free(channel);
  worker_reap(false);
}

/* A failure here shows when the socket is next read. */
static void write_some(Channel *channel) {
  for (GBytes *bytes; channel->state == CHANNEL_OPEN && (bytes = g_queue_peek_head(&channel->outgoing));) {
    const ssize_t count = send(channel->socket, (const char *)g_bytes_get_data(bytes, NULL) + channel->sent,
                               g_bytes_get_size(bytes) - channel->sent, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count <= 0) return;
    channel->sent += (gsize)count;
    if (channel->sent < g_bytes_get_size(bytes)) continue;
    g_bytes_unref(g_queue_pop_head(&channel->outgoing));
    channel->sent = 0;
  }
}

void channel_send(Channel *channel, const Request *request, double deadline_s) {
  GBytes *bytes = record_pack(request);
  const guint64 size = g_bytes_get_size(bytes);
  g_queue_push_tail(&channel->outgoing, g_bytes_new(&size, sizeof size));
  g_queue_push_tail(&channel->outgoing, bytes);
  g_array_append_val(channel->deadlines_s, deadline_s);
  write_some(channel);
}

static void split_replies(Channel *channel) {
  GString *incoming = channel->incoming;
  gsize used = 0;
  for (guint64 size = 0; incoming->len - used >= sizeof size; used += sizeof size + size) {
    memcpy(&size, incoming->str + used, sizeof size);
    if (incoming->len - used - sizeof size < size) break;
    g_autoptr(GBytes) bytes = g_bytes_new(incoming->str + used + sizeof size, size);
    Reply *reply = channel->deadlines_s->len ? record_unpack(&reply_schema, bytes) : NULL;
    if (!reply) {
      channel->state = CHANNEL_DIED;
      return;
    }
    g_queue_push_tail(&channel->replies, reply);
    g_array_remove_index(channel->deadlines_s, 0);
  }
  g_string_erase(incoming, 0, (gssize)used);
}

static void read_some(Channel *channel) {
  char bytes[READ_BYTES];
  ssize_t count = sizeof bytes;
  while (count == sizeof bytes && (count = recv(channel->socket, bytes, sizeof bytes, MSG_DONTWAIT)) > 0)
    g_string_append_len(channel->incoming, bytes, count);
  if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) channel->state = CHANNEL_DIED;
  split_replies(channel);
}

Reply *channel_take(Channel *channel) {
  return g_queue_pop_head(&channel->replies);
}

ChannelState channel_state(const Channel *channel) {
  return channel->replies.length ? CHANNEL_OPEN : channel->state;
}

bool channels_wait(GError **error) {
  g_autofree struct pollfd *waits = g_new(struct pollfd, channels->len);
  FOR_EACH (const Channel, channel, channels)
    waits[channel_index] = (struct pollfd){.fd = channel->state == CHANNEL_OPEN ? channel->socket : -1,
                                           .events = channel->outgoing.length ? POLLIN | POLLOUT : POLLIN};
  const gint64 start_us = g_get_monotonic_time();
  if (!interrupt_pending()) poll(waits, channels->len, TICK_MS);
  if (interrupt_pending()) return error_set(error, ERROR_INTERRUPTED, "interrupted");
  const double waited_s = MIN((double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC, LONGEST_TICK_S);

  FOR_EACH (Channel, channel, channels) {
    if (channel->deadlines_s->len) g_array_index(channel->deadlines_s, double, 0) -= waited_s;
    if (waits[channel_index].revents & POLLOUT) write_some(channel);
    if (waits[channel_index].revents & ~POLLOUT) read_some(channel);
    if (channel->state == CHANNEL_OPEN && channel->deadlines_s->len &&
        g_array_index(channel->deadlines_s, double, 0) < 0)
      channel->state = CHANNEL_TIMED_OUT;
  }
  return true;
}
