/* What a header offers: which variant for which card and size, and how far beyond them it may be trusted. */
#pragma once

#include "model/recipe.h"
#include "model/run.h"

/* A variant in the header. Its number there is its index in the catalog. */
typedef struct {
  const GArray *point;
  const Recipe *recipe; /* NULL in a replay */
  char *digest;         /* of both, less the card */
} Offer;

/* One card and size that was tuned. */
typedef struct {
  const Run *run;
  const Result *result;
  const Trial *trial;  /* of the offer `pick`: the result's pick, or its baseline when the gain is not sure */
  int pick, baseline;  /* offers */
  bool pick_general;   /* it may be given for sizes that were not tuned */
  bool baseline_sound; /* likewise */
} Entry;

/* The variant of the compile-time constants on one architecture. */
typedef struct {
  int arch;
  int offer;    /* -1 when every candidate failed somewhere */
  bool general; /* it is the baseline, or passed at a ragged size */
} Constant;

typedef struct {
  GPtrArray *runs;      /* of Run, as merge_runs leaves them */
  const Run *run;       /* the first, for what they share */
  GPtrArray *offers;    /* of Offer */
  GPtrArray *entries;   /* of Entry, by card and size */
  GPtrArray *constants; /* of Constant, by architecture */
  int fallback;         /* the offer for other architectures: a baseline that never failed, or -1 */
} Catalog;

Catalog *catalog_new(const GPtrArray *runs, GError **error);
void catalog_free(Catalog *catalog);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_free)
