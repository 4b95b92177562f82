#include "model/trial.h"

#include <math.h>

const char *const status_names[] = {"ok", "wrong", "compile_error", "launch_error", "crash", "timeout", NULL};
static const char *const fault_names[] = {"none",      "inexact",     "mismatch", "overrun",     "input",
                                          "no_output", "accumulates", "unstable", "uncheckable", NULL};

SCHEMA(trial_schema, Trial, FIELD(Trial, point, INTS), FIELD(Trial, identity, TEXT), FIELD(Trial, code, TEXT),
       FIELD(Trial, work, TEXT), FIELD_ENUM(Trial, status, status_names), FIELD_ENUM(Trial, fault, fault_names),
       FIELD(Trial, message, TEXT), FIELD(Trial, error, REAL), FIELD(Trial, output, TEXT), FIELD(Trial, registers, INT),
       FIELD(Trial, spill_bytes, INT), FIELD(Trial, stack_bytes, INT), FIELD(Trial, shared_bytes, INT),
       FIELD(Trial, occupancy, REAL), FIELD(Trial, bytes_moved, INT64), FIELD(Trial, screen_us, REAL),
       FIELD(Trial, fastest_us, REAL), FIELD(Trial, spread, REAL), FIELD(Trial, anchor_us, REAL),
       FIELD(Trial, launches, INT), FIELD(Trial, epoch, INT), FIELD(Trial, found_s, REAL), FIELD(Trial, time_us, REAL),
       FIELD(Trial, time_low_us, REAL), FIELD(Trial, time_high_us, REAL), FIELD(Trial, finalist, BOOL),
       FIELD(Trial, tie, BOOL));

Trial *trial_new(const int *point, int dimensions) {
  Trial *trial = record_new(&trial_schema);
  g_array_append_vals(trial->point, point, (guint)dimensions);
  for (const Field *field = trial_schema.fields; field->name; field++)
    if (field->kind == FIELD_REAL) G_STRUCT_MEMBER(double, trial, field->offset) = NAN;
  return trial;
}

void trial_fail(Trial *trial, Status status, Fault fault, const char *message) {
  char *copy = g_strdup(message);
  g_free(trial->message);
  trial->message = copy;
  trial->status = status;
  trial->fault = fault;
  trial->finalist = trial->tie = false;
  trial->time_us = trial->time_low_us = trial->time_high_us = NAN;
}

GArray *point_new(const int *indexes, int dimensions) {
  return g_array_append_vals(g_array_sized_new(FALSE, FALSE, sizeof(int), (guint)dimensions), indexes,
                             (guint)dimensions);
}

GArray *point_zeros(guint dimensions) {
  return g_array_set_size(g_array_sized_new(FALSE, TRUE, sizeof(int), dimensions + 1), dimensions);
}

double passing_tolerance(double error) {
  const double power = pow(10, floor(log10(error)));
  if (error < 2 * power) return 2 * power;
  return error < 5 * power ? 5 * power : 10 * power;
}

int point_compare(const GArray *a, const GArray *b) {
  for (guint i = 0; i < a->len; i++)
    if (g_array_index(a, int, i) != g_array_index(b, int, i))
      return g_array_index(a, int, i) - g_array_index(b, int, i);
  return 0;
}

guint point_hash(gconstpointer point) {
  const GArray *indexes = point;
  guint hash = 2166136261U;
  for (guint i = 0; i < indexes->len; i++) hash = (hash ^ (guint)g_array_index(indexes, int, i)) * 16777619U;
  return hash;
}

gboolean point_equal(gconstpointer a, gconstpointer b) {
  return point_compare(a, b) == 0;
}
