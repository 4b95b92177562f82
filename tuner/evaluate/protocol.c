#include "evaluate/protocol.h"

#include <stdio.h>
#include <unistd.h>

#include "model/error.h"
#include "process/worker.h"

SCHEMA(blob_schema, Blob, FIELD(Blob, digest, TEXT), FIELD(Blob, bytes, BYTES));

SCHEMA(job_schema, Job, FIELD_OF(Job, plan, RECORD, plan_schema), FIELD_OF(Job, binary, RECORD, binary_schema));

SCHEMA(request_schema, Request, FIELD(Request, kind, INT), FIELD(Request, arch, TEXT),
       FIELD_OF(Request, units, LIST, unit_schema), FIELD(Request, device, INT), FIELD(Request, helpers, BYTES),
       FIELD(Request, cache, INT), FIELD(Request, timeout_s, REAL), FIELD_OF(Request, jobs, LIST, job_schema),
       FIELD(Request, first_contender, INT), FIELD(Request, order, INTS), FIELD_OF(Request, cubins, LIST, blob_schema),
       FIELD_OF(Request, files, LIST, blob_schema), FIELD(Request, forget_cubins, BOOL));

SCHEMA(reply_schema, Reply, FIELD(Reply, failure, TEXT), FIELD(Reply, failure_code, INT),
       FIELD_OF(Reply, compiler, RECORD, compiler_identity_schema),
       FIELD_OF(Reply, compilation, RECORD, compilation_schema), FIELD_OF(Reply, devices, LIST, device_schema),
       FIELD_OF(Reply, trial, RECORD, trial_schema), FIELD(Reply, transient, BOOL), FIELD(Reply, culprit, INT),
       FIELD(Reply, context_lost, BOOL), FIELD_OF(Reply, conditions, RECORD, conditions_schema),
       FIELD(Reply, times_us, BYTES));

Request *request_new(RequestKind kind) {
  Request *request = record_new(&request_schema);
  request->kind = kind;
  return request;
}

void reply_set_failure(Reply *reply, const GError *error) {
  reply->failure = g_strdup(error->message);
  reply->failure_code = error->domain == WARPTUNE_ERROR ? error->code : ERROR_NO_CUDA;
}

static Request *read_request(FILE *input) {
  guint64 size = 0;
  if (fread(&size, sizeof size, 1, input) != 1) return NULL;
  void *data = g_malloc(size);
  g_autoptr(GBytes) bytes = g_bytes_new_take(data, size);
  return fread(data, size, 1, input) == 1 ? record_unpack(&request_schema, bytes) : NULL;
}

static bool write_reply(FILE *output, const Reply *reply) {
  g_autoptr(GBytes) bytes = record_pack(reply);
  const guint64 size = g_bytes_get_size(bytes);
  return fwrite(&size, sizeof size, 1, output) == 1 && fwrite(g_bytes_get_data(bytes, NULL), size, 1, output) == 1 &&
         fflush(output) == 0;
}

void protocol_serve(void (*answer)(const Request *request, Reply *reply)) {
  const int socket = worker_attach();
  FILE *input = fdopen(socket, "r");
  FILE *output = fdopen(dup(socket), "w");
  for (bool heard = input && output; heard;) {
    g_autoptr(Request) request = read_request(input);
    g_autoptr(Reply) reply = record_new(&reply_schema);
    if (request) answer(request, reply);
    heard = request && write_reply(output, reply);
  }
}
