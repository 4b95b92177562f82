/* Worker processes: this binary, run again as `warptune worker ROLE...` with a socket as its standard input. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define PROCESS_ERROR g_quark_from_static_string("warptune-process")

/* Starts a worker on this machine and returns our end of its stream socket, or -1. `arguments` ends in NULL. The
 * worker ends at once, whatever it is doing, when that end is closed or shut down, or this process dies. It has its own
 * process group, its standard output is discarded, and it shares our standard error. Any thread may call this. */
int worker_spawn(const char *const *arguments, GError **error);
/* A connected pair of the kind that a worker is given. */
bool worker_sockets(int ends[2], GError **error);
/* Collects the workers that have ended. With `all`, it first kills the others, and waits for them. */
void worker_reap(bool all);

/* In the worker: arranges that end, and returns the socket. */
int worker_attach(void);
