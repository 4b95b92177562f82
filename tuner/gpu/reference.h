/* The outputs that every variant must give, with the scale and tolerance of each. */
#pragma once

#include "gpu/check.h"

typedef struct {
  GArray *targets; /* of Target */
  GArray *copies;  /* of Memory, one for each buffer */
  Plan *plan;
  double tolerance;  /* the loosest of the targets' */
  double self_error; /* how far the kernel's runs differ from each other */
  int64_t unwritten;
  bool all_zero; /* all that the kernel writes is 0, or not finite */
} Reference;

/* Runs `kernel` several times and keeps its outputs, or the expected files' where there are some. Default tolerances
 * follow the precision in `baseline`. When the kernel cannot serve, it fails the trial and gives NULL with no error. */
Reference *reference_new(Bench *bench, Kernel *kernel, const Plan *baseline, Trial *trial, GError **error);
void reference_free(Reference *reference);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reference, reference_free)
