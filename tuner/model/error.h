/* The product's errors. Each code maps to one exit status. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define WARPTUNE_ERROR g_quark_from_static_string("warptune")

typedef enum {
  ERROR_FAILED,      /* the work could not be done: a full disk, a damaged store, no variant passed */
  ERROR_INPUT,       /* a mistake in a sweep, a data file or the command line */
  ERROR_NO_CUDA,     /* no card, driver or NVRTC */
  ERROR_INTERRUPTED, /* SIGINT or SIGTERM */
  ERROR_CONTENDER,   /* a variant that had passed failed later on; its trial says how */
  ERROR_REGROUP,     /* a variant compiled in a group differs from itself compiled alone: tune again without groups */
} ErrorCode;

/* Sets `error` and returns false, so that a failure is one statement. */
bool error_set(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
