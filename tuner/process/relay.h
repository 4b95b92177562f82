/* Carries the bytes of workers' sockets between rank 0 and the ranks that run them. */
#pragma once

#include "process/transport.h"

#include <glib.h>

typedef struct Relay Relay;

/* On any other rank: runs the workers that rank 0 asks for, until it stops. */
void relay_follow(const Transport *transport);

/* On rank 0: starts the thread that relays, which has the transport to itself until relay_stop. */
Relay *relay_start(const Transport *transport, int ranks);
/* Starts a worker on `rank` and joins it to `socket`, which the relay now owns. */
void relay_open(Relay *relay, int rank, const char *const *arguments, int socket);
/* Ends the other ranks' workers and their relay_follow, and frees the relay. */
void relay_stop(Relay *relay);
