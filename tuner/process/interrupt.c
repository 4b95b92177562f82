#include "process/interrupt.h"

#include <signal.h>
#include <stddef.h>
#include <time.h>

/* One request may arrive twice: from a scheduler and from mpirun, or for the process and for its group. */
static const double SAME_REQUEST_S = 0.5;

static volatile sig_atomic_t pending;

static void note_signal(int number) {
  static double first_s;
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  const double now_s = (double)now.tv_sec + (double)now.tv_nsec / 1e9;
  if (!pending) first_s = now_s;
  pending = 1;
  if (now_s - first_s < SAME_REQUEST_S) return;
  signal(number, SIG_DFL);
  raise(number);
}

void interrupt_catch(void) {
  struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
  sigfillset(&action.sa_mask);
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
}

bool interrupt_pending(void) {
  return pending;
}
