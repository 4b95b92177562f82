/* The MPI plug-in. It uses no GLib, since the binary that loads it may hold its own copy. */
#include "process/transport.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { TAG = 0 };

typedef struct Outgoing {
  struct Outgoing *next;
  MPI_Request request;
  char message[];
} Outgoing;

static Outgoing *outgoing;
static MPI_Request incoming = MPI_REQUEST_NULL;
static _Alignas(max_align_t) char inbox[TRANSPORT_MESSAGE_BYTES];

static void transport_join(int *rank, int *size) {
  int threading = 0;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, rank);
  MPI_Comm_size(MPI_COMM_WORLD, size);
}

static void transport_gather(const void *own, size_t size, void *all) {
  MPI_Gather(own, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, 0, MPI_COMM_WORLD);
}

static void transport_send(int rank, const void *message, size_t size) {
  Outgoing *copy = malloc(sizeof *copy + size);
  if (!copy) abort();
  memcpy(copy->message, message, size);
  copy->next = outgoing;
  outgoing = copy;
  MPI_Isend(copy->message, (int)size, MPI_BYTE, rank, TAG, MPI_COMM_WORLD, &copy->request);
}

static void free_finished_sends(void) {
  for (Outgoing **link = &outgoing; *link;) {
    Outgoing *copy = *link;
    int done = 0;
    MPI_Test(&copy->request, &done, MPI_STATUS_IGNORE);
    if (done) {
      *link = copy->next;
      free(copy);
    } else {
      link = &copy->next;
    }
  }
}

static const void *transport_receive(size_t *size) {
  if (incoming == MPI_REQUEST_NULL)
    MPI_Irecv(inbox, sizeof inbox, MPI_BYTE, MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, &incoming);
  free_finished_sends();
  MPI_Status status;
  int done = 0;
  MPI_Test(&incoming, &done, &status);
  if (!done) return NULL;
  int count = 0;
  MPI_Get_count(&status, MPI_BYTE, &count);
  *size = count;
  return inbox;
}

static void transport_leave(void) {
  if (incoming != MPI_REQUEST_NULL) {
    MPI_Cancel(&incoming);
    MPI_Wait(&incoming, MPI_STATUS_IGNORE);
  }
  while (outgoing) free_finished_sends();
  MPI_Finalize();
}

const Transport warptune_transport = {.version = WARPTUNE_VERSION,
                                      .join = transport_join,
                                      .gather = transport_gather,
                                      .send = transport_send,
                                      .receive = transport_receive,
                                      .leave = transport_leave};
