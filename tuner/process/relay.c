#include "process/relay.h"

#include "process/worker.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
  /* The most that one direction of a channel has under way. It bounds memory, and a worker that does not read holds up
   * no other. */
  WINDOW_BYTES = 1 << 20,
  /* MPI has no descriptor to wait on, and its own waits spin. The relay sleeps for a fraction of the time that it has
   * been idle, so that it adds about that fraction to any wait, and an idle rank takes almost no core. */
  IDLE_PER_SLEEP = 8,
  LONGEST_SLEEP_US = 2000,
  /* Messages taken before the sockets get their turn. */
  MESSAGES_PER_TURN = 64,
};

typedef enum {
  MESSAGE_OPEN,   /* the worker's arguments, as a GVariant */
  MESSAGE_DATA,   /* bytes of the stream */
  MESSAGE_CREDIT, /* a size_t: so many more bytes have reached their socket */
  MESSAGE_CLOSE,  /* the sender's socket has ended */
  MESSAGE_LEAVE,  /* the last message in each direction */
} MessageKind;

typedef struct {
  MessageKind kind;
  guint channel;
  char body[TRANSPORT_MESSAGE_BYTES - sizeof(MessageKind) - sizeof(guint)];
} Message;

/* One worker's stream, as one of its two ranks sees it. */
typedef struct {
  guint number;
  int peer, socket;
  GVariant *arguments;  /* on rank 0, until they are sent */
  GByteArray *arrived;  /* from the peer, for the socket */
  size_t written_bytes; /* the part of `arrived` that the socket has taken */
  size_t credit_bytes;  /* what the peer has room for */
  bool peer_closed;
} Channel;

struct Relay {
  const Transport *transport;
  GHashTable *channels; /* by number */
  int staying;          /* the peers that have not sent MESSAGE_LEAVE */
  Message outbox;
  /* Rank 0 only. */
  int ranks;
  guint opened;
  GThread *thread;
  GAsyncQueue *requests; /* a Channel to open, or the relay itself to stop */
  int doorbell;          /* an eventfd, rung after each request */
};

static Channel *channel_new(guint number, int peer, int socket) {
  Channel *channel = g_new(Channel, 1);
  *channel = (Channel){
      .number = number, .peer = peer, .socket = socket, .arrived = g_byte_array_new(), .credit_bytes = WINDOW_BYTES};
  return channel;
}

static void channel_free(void *data) {
  Channel *channel = data;
  close(channel->socket);
  g_byte_array_unref(channel->arrived);
  g_free(channel);
}

static bool is_leader(const Relay *relay) {
  return relay->requests != NULL;
}

/* `body` may be the outbox's own. */
static void post(Relay *relay, int peer, MessageKind kind, guint channel, const void *body, size_t size) {
  g_assert(size <= sizeof relay->outbox.body);
  relay->outbox.kind = kind;
  relay->outbox.channel = channel;
  if (size) memmove(relay->outbox.body, body, size);
  relay->transport->send(peer, &relay->outbox, offsetof(Message, body) + size);
}

/* Gives the socket what has arrived for it. A socket that has ended swallows it. */
static void channel_write(Relay *relay, Channel *channel) {
  const size_t waiting = channel->arrived->len - channel->written_bytes;
  const ssize_t sent =
      send(channel->socket, channel->arrived->data + channel->written_bytes, waiting, MSG_DONTWAIT | MSG_NOSIGNAL);
  if (sent < 0 && errno == EAGAIN) return;
  channel->written_bytes += sent < 0 ? waiting : (size_t)sent;
  if (channel->written_bytes < WINDOW_BYTES / 4) return;
  post(relay, channel->peer, MESSAGE_CREDIT, channel->number, &channel->written_bytes, sizeof(size_t));
  g_byte_array_remove_range(channel->arrived, 0, channel->written_bytes);
  channel->written_bytes = 0;
}

/* Passes on what the socket holds. False once it has ended. */
static bool channel_read(Relay *relay, Channel *channel) {
  char *body = relay->outbox.body;
  const ssize_t size = recv(channel->socket, body, MIN(channel->credit_bytes, sizeof relay->outbox.body), MSG_DONTWAIT);
  if (size <= 0) return size < 0 && errno == EAGAIN;
  channel->credit_bytes -= size;
  post(relay, channel->peer, MESSAGE_DATA, channel->number, body, size);
  return true;
}

/* A worker's last words are read to the end, whereas the supervisor's hang-up acts at once. */
static short channel_events(const Relay *relay, const Channel *channel) {
  const bool unwritten = channel->written_bytes < channel->arrived->len;
  return (short)((channel->credit_bytes && !channel->peer_closed ? POLLIN : 0) |
                 (unwritten || channel->peer_closed ? POLLOUT : 0) | (is_leader(relay) ? POLLRDHUP : 0));
}

/* False once the channel is finished. */
static bool channel_serve(Relay *relay, Channel *channel, const struct pollfd *polled) {
  if (polled->revents & POLLRDHUP) return false;
  if (polled->events & POLLOUT) channel_write(relay, channel);
  if (channel->peer_closed) return channel->written_bytes < channel->arrived->len;
  return !(polled->events & POLLIN) || channel_read(relay, channel);
}

static void start_worker(Relay *relay, const Message *message, size_t size) {
  g_autoptr(GVariant) packed =
      g_variant_new_from_data(G_VARIANT_TYPE_BYTESTRING_ARRAY, message->body, size, FALSE, NULL, NULL);
  g_autofree const char **arguments = g_variant_get_bytestring_array(packed, NULL);
  const int socket = worker_spawn(arguments, NULL);
  if (socket < 0)
    post(relay, 0, MESSAGE_CLOSE, message->channel, NULL, 0);
  else
    g_hash_table_insert(relay->channels, GUINT_TO_POINTER(message->channel), channel_new(message->channel, 0, socket));
}

static void take_message(Relay *relay, const Message *message, size_t size) {
  if (message->kind == MESSAGE_LEAVE) relay->staying--;
  if (message->kind == MESSAGE_OPEN) start_worker(relay, message, size);
  Channel *channel = g_hash_table_lookup(relay->channels, GUINT_TO_POINTER(message->channel));
  if (!channel) return; /* closed here while the message was on its way */
  if (message->kind == MESSAGE_DATA) g_byte_array_append(channel->arrived, (const guint8 *)message->body, size);
  if (message->kind == MESSAGE_CREDIT) {
    size_t credit_bytes = 0;
    memcpy(&credit_bytes, message->body, sizeof credit_bytes);
    channel->credit_bytes += credit_bytes;
  }
  if (message->kind == MESSAGE_CLOSE) {
    channel->peer_closed = true;
    if (!is_leader(relay)) g_hash_table_remove(relay->channels, GUINT_TO_POINTER(message->channel));
  }
}

/* True if there were any. */
static bool take_messages(Relay *relay) {
  int taken = 0;
  size_t size = 0;
  for (const Message *message = NULL; taken < MESSAGES_PER_TURN && (message = relay->transport->receive(&size));
       taken++)
    take_message(relay, message, size - offsetof(Message, body));
  return taken > 0;
}

static void take_requests(Relay *relay) {
  eventfd_t rings = 0;
  eventfd_read(relay->doorbell, &rings);
  for (void *request = NULL; (request = g_async_queue_try_pop(relay->requests));) {
    if (request == relay) {
      g_hash_table_remove_all(relay->channels);
      for (int rank = 1; rank < relay->ranks; rank++) post(relay, rank, MESSAGE_LEAVE, 0, NULL, 0);
      return;
    }
    Channel *channel = request;
    g_autoptr(GVariant) arguments = g_steal_pointer(&channel->arguments);
    channel->number = ++relay->opened;
    g_hash_table_insert(relay->channels, GUINT_TO_POINTER(channel->number), channel);
    post(relay, channel->peer, MESSAGE_OPEN, channel->number, g_variant_get_data(arguments),
         g_variant_get_size(arguments));
  }
}

/* Waits up to `sleep_us` for the sockets and the doorbell, and serves those that are ready. True if any was. */
static bool serve_sockets(Relay *relay, gint64 sleep_us) {
  const guint count = g_hash_table_size(relay->channels);
  g_autofree Channel **channels = g_new(Channel *, count);
  g_autofree struct pollfd *polled = g_new(struct pollfd, count + 1);
  GHashTableIter each;
  g_hash_table_iter_init(&each, relay->channels);
  for (guint i = 0; i < count; i++) {
    g_hash_table_iter_next(&each, NULL, (void **)&channels[i]);
    const short events = channel_events(relay, channels[i]);
    polled[i] = (struct pollfd){.fd = events ? channels[i]->socket : -1, .events = events};
  }
  polled[count] = (struct pollfd){.fd = relay->doorbell, .events = POLLIN};
  if (ppoll(polled, count + 1, &(struct timespec){.tv_nsec = sleep_us * 1000}, NULL) <= 0) return false;

  for (guint i = 0; i < count; i++) {
    if (!polled[i].revents || channel_serve(relay, channels[i], &polled[i])) continue;
    post(relay, channels[i]->peer, MESSAGE_CLOSE, channels[i]->number, NULL, 0);
    g_hash_table_remove(relay->channels, GUINT_TO_POINTER(channels[i]->number));
  }
  if (polled[count].revents) take_requests(relay);
  return true;
}

static void *relay_run(void *data) {
  Relay *relay = data;
  gint64 active_us = g_get_monotonic_time();
  while (relay->staying > 0) {
    const gint64 sleep_us = (g_get_monotonic_time() - active_us) / IDLE_PER_SLEEP;
    const bool served = serve_sockets(relay, MIN(sleep_us, LONGEST_SLEEP_US));
    if (take_messages(relay) || served) active_us = g_get_monotonic_time();
  }
  g_hash_table_unref(relay->channels);
  return NULL;
}

static Relay *relay_new(const Transport *transport, int peers) {
  Relay *relay = g_new0(Relay, 1);
  relay->transport = transport;
  relay->channels = g_hash_table_new_full(NULL, NULL, NULL, channel_free);
  relay->staying = peers;
  relay->doorbell = -1;
  return relay;
}

void relay_follow(const Transport *transport) {
  g_autofree Relay *relay = relay_new(transport, 1);
  relay_run(relay);
  post(relay, 0, MESSAGE_LEAVE, 0, NULL, 0);
  worker_reap(true);
}

Relay *relay_start(const Transport *transport, int ranks) {
  Relay *relay = relay_new(transport, ranks - 1);
  relay->ranks = ranks;
  relay->requests = g_async_queue_new();
  relay->doorbell = eventfd(0, EFD_CLOEXEC);
  relay->thread = g_thread_new("relay", relay_run, relay);
  return relay;
}

static void request(Relay *relay, void *what) {
  g_async_queue_push(relay->requests, what);
  eventfd_write(relay->doorbell, 1);
}

void relay_open(Relay *relay, int rank, const char *const *arguments, int socket) {
  Channel *channel = channel_new(0, rank, socket);
  channel->arguments = g_variant_ref_sink(g_variant_new_bytestring_array(arguments, -1));
  request(relay, channel);
}

void relay_stop(Relay *relay) {
  request(relay, relay);
  g_thread_join(relay->thread);
  g_async_queue_unref(relay->requests);
  close(relay->doorbell);
  g_free(relay);
}
