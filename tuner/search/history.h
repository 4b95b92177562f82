/* The points that a search has taken, and their costs. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
  GArray *point;
  double cost; /* NAN while in flight; INFINITY for a failure */
} Visit;

typedef struct {
  int dimensions;
  GPtrArray *visits; /* of Visit, oldest first */
  GPtrArray *ranked; /* the visits that were told, cheapest first */
  GHashTable *by_point;
} History;

History *history_new(int dimensions);
void history_free(History *history);

bool history_has(const History *history, const int *point);
/* The visit to `point`, which is put in flight if it is new. */
Visit *history_visit(History *history, const int *point);
/* A later cost replaces an earlier one. NAN counts as a failure. */
void history_tell(History *history, const int *point, double cost);
/* How many told costs are below `cost`. */
guint history_rank(const History *history, double cost);
