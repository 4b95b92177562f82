/* The machines that a run may start workers on: this one alone, or one for each rank of an MPI job. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* One rank. Ranks on one machine report the same `machine` and, between them, each core once. */
typedef struct {
  char machine[256];
  int cores;              /* 0 if the machine has fewer cores than ranks and this one got none */
  gint64 available_bytes; /* its share of the machine's memory */
} Host;

/* Joins the MPI job if this process was started as one of several ranks. On rank 0, and with no job, it returns at
 * once with `*leader` set. On any other rank it runs workers for rank 0 until that calls cluster_leave, and then
 * returns with `*leader` false. */
bool cluster_join(bool *leader, GError **error);
void cluster_leave(void);

/* Host 0 is this process, with or without cluster_join. */
int cluster_size(void);
const Host *cluster_host(int index);
/* As worker_spawn, on that host. The socket carries bytes both ways in order. Closing it ends the worker, and it reads
 * end-of-file (or ECONNRESET, if it left input unread) once the worker has ended or could not start. */
int cluster_spawn(int host, const char *const *arguments, GError **error);
