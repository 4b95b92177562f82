/* What the supervisor and its workers say to each other. Every request gets one reply, in order. On the socket a
 * message is its size in 64 bits, then a packed record. */
#pragma once

#include "compile/compiler.h"
#include "gpu/device.h"
#include "model/run.h"

typedef struct {
  char *digest;
  GBytes *bytes;
} Blob;
DECLARE_RECORD(Blob, blob_schema)

/* One variant, ready for the card. */
typedef struct {
  Plan *plan;
  Binary *binary;
} Job;
DECLARE_RECORD(Job, job_schema)

typedef enum {
  REQUEST_HELLO,   /* gives `compiler` or `devices` */
  REQUEST_COMPILE, /* `units` for `arch`; gives `compilation` */
  REQUEST_OPEN,    /* makes the context on `device` */
  REQUEST_SET_UP,  /* turns to a size; `jobs` holds the baseline, then any reference kernel; gives `trial` */
  REQUEST_SCREEN,  /* checks and times the one job; gives `trial` */
  REQUEST_RECHECK, /* checks the one job several times; gives `trial` */
  REQUEST_SAMPLE,  /* adds `jobs` to the size's contenders, and times those in `order`; gives `times_us` */
} RequestKind;

typedef struct {
  RequestKind kind;
  char *arch;
  GPtrArray *units; /* of Unit */
  int device;
  GBytes *helpers; /* the helper kernels' cubin */
  CacheState cache;
  double timeout_s;
  GPtrArray *jobs;     /* of Job */
  int first_contender; /* the number of the first job; any from there on are forgotten */
  GArray *order;

  /* The cubins and data files (of Blob) that the jobs need and the worker lacks. */
  GPtrArray *cubins, *files;
  bool forget_cubins; /* those sent before will not be named again without being sent again */
} Request;
DECLARE_RECORD(Request, request_schema)

typedef struct {
  char *failure;    /* the request could not be met, through no variant's fault */
  int failure_code; /* an ErrorCode */
  CompilerIdentity *compiler;
  Compilation *compilation;
  GPtrArray *devices; /* of Device */
  Trial *trial;       /* with no point */
  bool transient;     /* the trial failed for want of memory, and might pass another day */
  int culprit;        /* the contender that a failed `trial` is about */
  bool context_lost;  /* the worker can do no more */
  Conditions *conditions;
  GBytes *times_us; /* doubles */
} Reply;
DECLARE_RECORD(Reply, reply_schema)

Request *request_new(RequestKind kind);
void reply_set_failure(Reply *reply, const GError *error);

/* A worker's whole life: answers requests until the supervisor hangs up. */
void protocol_serve(void (*answer)(const Request *request, Reply *reply));
