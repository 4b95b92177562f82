/* The supervisor's end of a worker. It never blocks on one: a worker that hangs or dies costs only its own work. */
#pragma once

#include "evaluate/protocol.h"

typedef struct Channel Channel;

typedef enum { CHANNEL_OPEN, CHANNEL_DIED, CHANNEL_TIMED_OUT } ChannelState;

/* Starts a worker on this host of the cluster and sends it REQUEST_HELLO. One that cannot start has died. */
Channel *channel_new(int host, const char *role);
/* Ends the worker, whatever it is doing. */
void channel_free(Channel *channel);

/* The reply must come within `deadline_s` of the one before it. */
void channel_send(Channel *channel, const Request *request, double deadline_s);
/* The next reply that has come, or NULL. */
Reply *channel_take(Channel *channel);
/* It stays open while it has replies to take. */
ChannelState channel_state(const Channel *channel);

/* Moves bytes on every channel, and waits until some come or a short while has passed. False, with ERROR_INTERRUPTED,
 * after Ctrl-C or SIGTERM. */
bool channels_wait(GError **error);
