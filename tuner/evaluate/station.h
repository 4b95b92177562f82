/* One card and the worker that drives it. The station replaces a worker that is lost, sets the new one up as the old
 * one was, and tells a variant that crashes from a card that has failed. */
#pragma once

#include "evaluate/channel.h"

typedef struct Station Station;

/* A request with what it needs, and in time its answer. */
typedef struct {
  Request *request;
  GPtrArray *cubins; /* of Blob, one for each of the request's jobs */
  bool done;
  Reply *reply;       /* NULL when the errand must go to another station or, for samples, start again */
  bool set_up_failed; /* the reply is that of REQUEST_SET_UP */
  int losses;
} Errand;
DECLARE_RECORD(Errand, errand_schema)

Errand *errand_new(RequestKind kind);
void errand_add_job(Errand *errand, const Plan *plan, const Binary *binary, GBytes *cubin);

/* `greeted` is a worker on that host that has answered REQUEST_HELLO, which the station takes; or NULL. */
Station *station_new(int host, const Device *device, Channel *greeted);
void station_free(Station *station);

const Device *station_device(const Station *station);
/* Why the card is out of service, or NULL. */
const GError *station_failure(const Station *station);
/* The errands that it holds, and one more while a set-up that failed here should be tried on another card. */
guint station_load(const Station *station);
/* Changes whenever the worker has forgotten its contenders. */
int station_generation(const Station *station);

/* Starts the context now, so that it is ready when work comes. */
void station_open(Station *station);
/* Turns to a size, with no errand in hand. Until `station_trust`, a second failure of this set-up is the baseline's;
 * after that, any is the card's. */
void station_set_up(Station *station, Errand *set_up);
void station_trust(Station *station);
void station_submit(Station *station, Errand *errand);
/* Takes in what has come and sends what can go, without waiting. */
void station_step(Station *station);
/* Drops the errands in hand, which will never be done, and the worker with them if there are any. */
void station_reset(Station *station);
