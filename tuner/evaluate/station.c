#include "evaluate/station.h"

#include "evaluate/subject.h"
#include "evaluate/workers.h"
#include "model/error.h"
#include "process/cluster.h"

SCHEMA(errand_schema, Errand, FIELD_OF(Errand, request, RECORD, request_schema),
       FIELD_OF(Errand, cubins, LIST, blob_schema), FIELD_OF(Errand, reply, RECORD, reply_schema));

enum {
  MOST_FAILURES = 3, /* in a row, before a card is given up */
  MOST_LOSSES = 2,   /* a worker may have been killed from outside, so its variant gets a second try */
  MOST_CUBINS = 128, /* that a worker keeps for variants yet to come */
  /* The worker bounds each launch itself. These bound a worker that hangs in the driver. */
  GRACE_S = 600,
  LAUNCHES_PER_JOB = 32,
};

typedef enum {
  STAGE_STOPPED,
  STAGE_GREETING,
  STAGE_GREETED,
  STAGE_OPENING,
  STAGE_OPEN,
  STAGE_SETTING_UP,
  STAGE_READY
} Stage;

struct Station {
  int host;
  Device *device;
  Channel *channel;
  Stage stage;
  bool wanted; /* its context should be open */
  Errand *set_up;
  bool trusted;
  bool doubted;               /* this set-up failed here, and is being tried again elsewhere */
  GQueue held, sent;          /* of Errand */
  Errand *suspect;            /* it lost the context: its reply stands once a new worker shows that the card is sound */
  GHashTable *cubins, *files; /* the digests that the worker has */
  int generation, failures;
  GError *failure;
};

Errand *errand_new(RequestKind kind) {
  Errand *errand = record_new(&errand_schema);
  errand->request = request_new(kind);
  return errand;
}

void errand_add_job(Errand *errand, const Plan *plan, const Binary *binary, GBytes *cubin) {
  Job *job = record_append(errand->request->jobs, &job_schema);
  *job = (Job){record_ref(plan), record_ref(binary)};
  Blob *blob = record_append(errand->cubins, &blob_schema);
  *blob = (Blob){g_strdup(binary->cubin_digest), g_bytes_ref(cubin)};
}

Station *station_new(int host, const Device *device, Channel *greeted) {
  const Station station = {.host = host,
                           .device = record_ref(device),
                           .channel = greeted,
                           .stage = greeted ? STAGE_GREETED : STAGE_STOPPED,
                           .cubins = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  return g_memdup2(&station, sizeof station);
}

static void complete(Errand *errand, const Reply *reply) {
  Reply *answer = record_ref(reply);
  record_unref(errand->reply);
  errand->reply = answer;
  errand->done = true;
  record_unref(errand);
}

/* Ends the worker. What it had been sent waits for the next, but for samples, whose contenders go with it. */
static void stop(Station *station) {
  g_clear_pointer(&station->channel, channel_free);
  station->stage = STAGE_STOPPED;
  station->generation++;
  g_hash_table_remove_all(station->cubins);
  g_hash_table_remove_all(station->files);
  for (Errand *errand; (errand = g_queue_pop_tail(&station->sent));) g_queue_push_head(&station->held, errand);
  const Errand *first = g_queue_peek_head(&station->held);
  if (first && first->request->kind == REQUEST_SAMPLE) complete(g_queue_pop_head(&station->held), NULL);
}

static guint errands_in_hand(const Station *station) {
  return station->held.length + station->sent.length + (station->suspect != NULL);
}

static void give_back_held(Station *station) {
  for (Errand *errand; (errand = g_queue_pop_head(&station->held));) complete(errand, NULL);
}

void station_reset(Station *station) {
  if (errands_in_hand(station)) stop(station);
  g_queue_clear_full(&station->held, record_unref);
  g_clear_pointer(&station->suspect, record_unref);
}

void station_free(Station *station) {
  stop(station);
  station_reset(station);
  record_unref(station->set_up);
  record_unref(station->device);
  g_hash_table_unref(station->cubins);
  g_hash_table_unref(station->files);
  g_clear_error(&station->failure);
  g_free(station);
}

const Device *station_device(const Station *station) {
  return station->device;
}

const GError *station_failure(const Station *station) {
  return station->failure;
}

guint station_load(const Station *station) {
  return errands_in_hand(station) + station->doubted;
}

int station_generation(const Station *station) {
  return station->generation;
}

void station_open(Station *station) {
  station->wanted = true;
}

void station_set_up(Station *station, Errand *set_up) {
  record_unref(station->set_up);
  station->set_up = record_ref(set_up);
  station->trusted = station->doubted = false;
  station->generation++;
  station->stage = MIN(station->stage, STAGE_OPEN);
}

void station_trust(Station *station) {
  station->trusted = true;
  station->doubted = false;
}

void station_submit(Station *station, Errand *errand) {
  station->wanted = true;
  g_queue_push_tail(&station->held, record_ref(errand));
}

/* A failure that is no variant's fault. A mistake in the sweep would be the same on every try. */
static void fail(Station *station, ErrorCode code, const char *message) {
  stop(station);
  if (code != ERROR_INPUT && ++station->failures < MOST_FAILURES) return;
  g_autofree char *place = g_strdup_printf(" of rank %d on %s", station->host, cluster_host(station->host)->machine);
  if (code == ERROR_INPUT)
    error_set(&station->failure, code, "%s", message);
  else
    error_set(&station->failure, code, "GPU %d (%s)%s failed: %s", station->device->index, station->device->card->name,
              cluster_size() > 1 ? place : "", message);
  if (station->suspect) complete(g_steal_pointer(&station->suspect), NULL);
  give_back_held(station);
}

static bool attach_file(Station *station, Request *request, const DataFile *file, GError **error) {
  if (!file || g_hash_table_contains(station->files, file->digest)) return true;
  GBytes *bytes = data_file_map(file, error);
  if (!bytes) return false;
  Blob *blob = record_append(request->files, &blob_schema);
  *blob = (Blob){g_strdup(file->digest), bytes};
  g_hash_table_add(station->files, g_strdup(file->digest));
  return true;
}

static void send_errand(Station *station, const Errand *errand) {
  Request *request = errand->request;
  request->forget_cubins = g_hash_table_size(station->cubins) > MOST_CUBINS;
  if (request->forget_cubins) g_hash_table_remove_all(station->cubins);
  FOR_EACH (const Blob, cubin, errand->cubins)
    if (g_hash_table_add(station->cubins, g_strdup(cubin->digest))) g_ptr_array_add(request->cubins, record_ref(cubin));
  g_autoptr(GError) error = NULL;
  FOR_EACH (const Job, job, request->jobs)
    FOR_EACH (const Buffer, buffer, job->plan->buffers)
      if (!error && attach_file(station, request, buffer->file, &error))
        attach_file(station, request, buffer->expected, &error);

  if (!error)
    channel_send(station->channel, request,
                 GRACE_S + station->set_up->request->timeout_s * (LAUNCHES_PER_JOB + 2.0 * request->order->len));
  g_ptr_array_set_size(request->cubins, 0);
  g_ptr_array_set_size(request->files, 0);
  if (error) fail(station, ERROR_INPUT, error->message);
}

static void hear_set_up(Station *station, const Reply *reply) {
  if (reply->trial->status != STATUS_OK && station->trusted) {
    g_autofree char *message = g_strconcat("the baseline, which had passed, fails: ", reply->trial->message, NULL);
    fail(station, ERROR_NO_CUDA, message);
    return;
  }
  /* A crash or want of memory may be the card's doing, so the baseline gets a second try: on another, if there is one.
   */
  if ((reply->context_lost || reply->transient) && ++station->set_up->losses < MOST_LOSSES) {
    station->doubted = true;
    stop(station);
    give_back_held(station);
    return;
  }
  if (station->suspect) complete(station->suspect, station->suspect->reply);
  station->suspect = NULL;
  station->stage = reply->trial->status == STATUS_OK ? STAGE_READY : STAGE_OPEN;
  if (station->stage == STAGE_READY) return;
  for (Errand *errand; (errand = g_queue_pop_head(&station->held));) {
    errand->set_up_failed = true;
    complete(errand, reply);
  }
  if (reply->context_lost) stop(station);
}

static void hear_errand(Station *station, const Reply *reply) {
  Errand *errand = g_queue_pop_head(&station->sent);
  station->failures = 0;
  if (!reply->context_lost) {
    complete(errand, reply);
    return;
  }
  errand->reply = record_ref(reply);
  station->suspect = errand;
  stop(station);
}

/* What a worker would have said of a variant that ended it. */
static Reply *loss_reply(Status status, const char *message) {
  Reply *reply = record_new(&reply_schema);
  reply->trial = trial_new(NULL, 0);
  trial_fail(reply->trial, status, FAULT_NONE, message);
  reply->context_lost = reply->transient = true;
  return reply;
}

/* The worker is no use any more, and did not say that a variant was the cause. It is blamed on one the second time. */
static void lose_worker(Station *station, Status status, const char *message) {
  Errand *errand = g_queue_peek_head(&station->sent);
  if (!errand || errand->request->kind == REQUEST_SAMPLE || ++errand->losses < MOST_LOSSES) {
    fail(station, ERROR_NO_CUDA, message);
    return;
  }
  g_autoptr(Reply) reply = loss_reply(status, message);
  hear_errand(station, reply);
}

static void hear_silence(Station *station, Status status, const char *message) {
  if (station->stage != STAGE_SETTING_UP || station->trusted) {
    lose_worker(station, status, message);
    return;
  }
  g_autoptr(Reply) reply = loss_reply(status, message);
  hear_set_up(station, reply);
}

static void hear(Station *station, const Reply *reply) {
  if (reply->failure && reply->failure_code == ERROR_INPUT)
    fail(station, ERROR_INPUT, reply->failure);
  else if (reply->failure)
    lose_worker(station, STATUS_CRASH, reply->failure);
  else if (station->stage == STAGE_SETTING_UP)
    hear_set_up(station, reply);
  else if (station->stage == STAGE_READY)
    hear_errand(station, reply);
  else
    station->stage++;
}

static void advance(Station *station) {
  if (station->stage == STAGE_STOPPED) {
    station->channel = channel_new(station->host, GPU_ROLE);
    station->stage = STAGE_GREETING;
  }
  if (station->stage == STAGE_GREETED) {
    g_autoptr(Request) request = request_new(REQUEST_OPEN);
    request->device = station->device->index;
    channel_send(station->channel, request, GRACE_S);
    station->stage = STAGE_OPENING;
  }
  if (station->stage == STAGE_OPEN && errands_in_hand(station)) {
    station->stage = STAGE_SETTING_UP;
    send_errand(station, station->set_up);
  }
  while (station->stage == STAGE_READY && station->held.length) {
    g_queue_push_tail(&station->sent, g_queue_pop_head(&station->held));
    send_errand(station, g_queue_peek_tail(&station->sent));
  }
}

void station_step(Station *station) {
  for (Reply *reply; station->channel && (reply = channel_take(station->channel)); record_unref(reply))
    hear(station, reply);
  const ChannelState state = station->channel ? channel_state(station->channel) : CHANNEL_OPEN;
  if (state == CHANNEL_DIED) hear_silence(station, STATUS_CRASH, "the process that drove the card died");
  if (state == CHANNEL_TIMED_OUT) hear_silence(station, STATUS_TIMEOUT, "the driver stopped answering");
  if (station->wanted && !station->failure) advance(station);
}
