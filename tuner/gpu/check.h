/* Holds a variant's outputs against the wanted ones, on the card. */
#pragma once

#include "gpu/bench.h"

/* One field of one output, as it should come out. */
typedef struct {
  guint buffer, strand;
  Layout *layout; /* of the wanted values; borrowed */
  View want;
  Poison poison;
  double scale; /* a typical magnitude; 0 when it holds only zeros */
  bool finite;  /* it holds some finite value */
  double tolerance;
  Word checksum;
} Target;

/* Compares what the kernel's last launch left, over `poison`, with each of `targets` (of Target). It gives a tally for
 * each, which the caller frees. */
Tally *check_compare(Bench *bench, const Kernel *kernel, const GArray *targets, Poison poison, GError **error);
double tally_error(const Tally *tally);

/* Launches the kernel over `poison`, and raises the trial's error or fails it. Sets `*targets_spoiled` if the kernel
 * wrote over the wanted values themselves. */
bool check_variant(Bench *bench, Kernel *kernel, const GArray *targets, Poison poison, Trial *trial,
                   bool *targets_spoiled, GError **error);

/* What a trial says when its kernel writes nothing. */
extern const char no_output_message[];
