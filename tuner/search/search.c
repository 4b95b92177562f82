#include "search/search.h"

#include "model/trial.h"
#include "search/guide.h"

typedef enum { STRATEGY_EXHAUSTIVE, STRATEGY_RANDOM, STRATEGY_MODEL } Strategy;

/* After this many draws in a row that were all taken, so little is left that a walk finds it sooner. */
enum { DRAWS = 200 };

struct Search {
  Space *space;
  History *history;
  Walk *walk;      /* NULL once it has ended */
  gsl_rng *random; /* NULL in an exhaustive search */
  bool drawing;    /* random draws still find new points */
  bool asked;      /* the first proposal is drawn, or every seed would take the same path from a baseline */
  Guide *guide;    /* only in a model search */
};

const char *const *search_strategies(void) {
  static const char *const names[] = {"exhaustive", "random", "model", NULL};
  return names;
}

Search *search_new(const char *strategy, Space *space, uint64_t seed) {
  g_assert(g_strv_contains(search_strategies(), strategy));
  Strategy kind = STRATEGY_EXHAUSTIVE;
  while (kind < STRATEGY_MODEL && !g_str_equal(search_strategies()[kind], strategy)) kind++;

  Search *search = g_new0(Search, 1);
  search->space = space;
  search->history = history_new((int)space_parameters(space)->len);
  search->walk = space_walk(space);
  if (kind != STRATEGY_EXHAUSTIVE) {
    search->drawing = true;
    search->random = gsl_rng_alloc(gsl_rng_mt19937);
    /* The generator takes 32 bits, and reads 0 as another seed. */
    gsl_rng_set(search->random, (uint32_t)(seed ^ (seed >> 32U)) + 1UL);
  }
  if (kind == STRATEGY_MODEL) search->guide = guide_new(space, search->history, search->random);
  return search;
}

void search_free(Search *search) {
  g_clear_pointer(&search->guide, guide_free);
  g_clear_pointer(&search->random, gsl_rng_free);
  g_clear_pointer(&search->walk, walk_free);
  history_free(search->history);
  g_free(search);
}

static bool draw(Search *search, int *point) {
  for (int i = 0; search->drawing && i < DRAWS && space_sample(search->space, search->random, point); i++)
    if (!history_has(search->history, point)) return true;
  search->drawing = false;
  return false;
}

static bool step(Search *search, int *point) {
  while (search->walk && walk_next(search->walk, point))
    if (!history_has(search->history, point)) return true;
  g_clear_pointer(&search->walk, walk_free);
  return false;
}

bool search_ask(Search *search, int *point) {
  const bool found = (search->guide && search->asked && guide_propose(search->guide, point)) || draw(search, point) ||
                     step(search, point);
  search->asked = true;
  if (found) search_reserve(search, point);
  return found;
}

void search_reserve(Search *search, const int *point) {
  history_visit(search->history, point);
}

void search_tell(Search *search, const int *point, double cost) {
  if (search->guide)
    history_tell(search->history, point, cost);
  else
    search_reserve(search, point);
}
