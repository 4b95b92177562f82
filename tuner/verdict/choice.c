/* One variant for several sizes: the least worst-case loss against each size's own pick. */
#include <math.h>

#include "verdict/verdict.h"

typedef struct {
  GArray *point;
  guint passes, picks; /* in how many results */
  double worst_loss;
} Candidate;

static double loss_of(const Result *result, const Trial *trial) {
  if (result->pick < 0 || isnan(trial->time_us)) return INFINITY;
  return fmax(trial->time_us / result_trial(result, result->pick)->time_us - 1, 0);
}

static int compare_candidates(gconstpointer a, gconstpointer b) {
  const Candidate *first = *(Candidate *const *)a, *second = *(Candidate *const *)b;
  if (first->worst_loss != second->worst_loss) return first->worst_loss < second->worst_loss ? -1 : 1;
  if (first->picks != second->picks) return first->picks > second->picks ? -1 : 1;
  return point_compare(first->point, second->point);
}

GPtrArray *verdict_rank_choices(const GPtrArray *results) {
  g_autoptr(GHashTable) candidates = g_hash_table_new_full(point_hash, point_equal, NULL, g_free);
  g_autoptr(GPtrArray) everywhere = g_ptr_array_new();
  FOR_EACH (const Result, result, results) {
    FOR_EACH (const Trial, trial, result->trials) {
      if (trial->status != STATUS_OK) continue;
      Candidate *candidate = g_hash_table_lookup(candidates, trial->point);
      if (!candidate) g_hash_table_insert(candidates, trial->point, candidate = g_new0(Candidate, 1));
      candidate->point = trial->point;
      candidate->picks += (int)trial_index == result->pick;
      candidate->worst_loss = fmax(candidate->worst_loss, loss_of(result, trial));
      if (++candidate->passes == results->len) g_ptr_array_add(everywhere, candidate);
    }
  }
  g_ptr_array_sort(everywhere, compare_candidates);
  GPtrArray *points = g_ptr_array_sized_new(everywhere->len);
  FOR_EACH (const Candidate, candidate, everywhere) g_ptr_array_add(points, candidate->point);
  return points;
}

Choice *verdict_choice(const Run *run, const Card *card, const GArray *point) {
  Choice *choice = record_new(&choice_schema);
  choice->card = record_ref(card);
  g_array_append_vals(choice->point, point->data, point->len);
  choice->worst_result = -1;
  g_autofree char *wanted = record_digest(card);
  FOR_EACH (const Result, result, run->results) {
    g_autofree char *digest = record_digest(result->card);
    const Trial *trial = g_str_equal(digest, wanted) ? result_trial(result, result_find(result, point)) : NULL;
    const double loss = trial ? loss_of(result, trial) : INFINITY;
    if (isinf(loss) || (choice->worst_result >= 0 && loss <= choice->worst_loss)) continue;
    choice->worst_loss = loss;
    choice->worst_result = (int)result_index;
  }
  return choice;
}
