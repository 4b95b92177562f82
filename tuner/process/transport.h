/* All that is asked of MPI. The plug-in in mpi/ provides it, so that the binary itself never links MPI. One thread at a
 * time calls it. A failure inside MPI ends the job, as is MPI's default. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Under the 64 KiB that Open MPI sends over TCP without first asking the receiver. */
enum { TRANSPORT_MESSAGE_BYTES = 60 * 1024 };

typedef struct {
  const char *version; /* WARPTUNE_VERSION */
  void (*join)(int *rank, int *size);
  /* Collects `size` bytes from every rank in rank 0's `all`. */
  void (*gather)(const void *own, size_t size, void *all);
  /* Copies the message and returns at once. Messages to one rank arrive in order. */
  void (*send)(int rank, const void *message, size_t size);
  /* Moves the sends along and returns the next message, valid until the next call, or NULL if none has come. */
  const void *(*receive)(size_t *size);
  /* Waits for the sends. Every rank must first have received all that was sent to it. */
  void (*leave)(void);
} Transport;

extern const Transport warptune_transport;
