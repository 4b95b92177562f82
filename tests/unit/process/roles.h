/* The test programs are their own workers. */
#pragma once

#include "process/cluster.h"
#include "process/worker.h"

/* What the role "describe" reports of itself. */
typedef struct {
  int process, group, cores, descriptors;
  bool has_rank_variables, output_discarded;
} Description;

/* Whether `main` was started as a worker. */
bool is_worker(char **argv);
/* Plays the role named in `argv`: describe, echo, stuck, crash, last_words BYTES, or supervisor. */
int play_role(char **argv);

/* Starts a role on a host. */
int start_role(int host, const char *role, const char *operand);
void send_all(int socket, const void *data, size_t size);
void receive_all(int socket, void *data, size_t size);
/* Reads a description; every role but echo and last_words opens with one. */
Description receive_description(int socket);
/* Waits for the stream's end, and closes it. */
void expect_end(int socket);
/* Waits until a process on this machine has ended. */
void expect_ended(int process);

/* The cores that this process would have to itself. */
int machine_cores(void);
