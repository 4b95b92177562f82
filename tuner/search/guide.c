#include "search/guide.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <string.h>

#include "search/pool.h"

enum {
  FIRST_FIT = 8, /* fewer results say nothing about the weights */
  /* Once the history outgrows the surrogate, each rebuild keeps these, which leaves room for 48 more. */
  KEPT_BEST = 48,
  KEPT_LATEST = 96,
};
/* The weights are fitted again when the results have grown by this factor. */
static const double REFIT_GROWTH = 1.4;
/* The target is log(rank + this): a rank ignores how slow the losers are, and its logarithm spreads the leaders. */
static const double RANK_OFFSET = 4;
/* Widens the predictions, since real spaces are rougher than the process expects. */
static const double BOLDNESS = 1.45;
/* Proposals take turns: one refines the leader, and the next aims this many standard deviations beyond it. */
static const double LEAP = 1;
/* Until results differ the aim is far beyond them all, so that proposals spread out. */
static const double BLIND_AIM = -2;
/* Hardware favours powers of two. Each other value counts against a candidate by this many standard deviations of the
 * targets at first, and by half as many after UNROUND_RESULTS results. */
static const double UNROUND_PENALTY = 0.33;
static const double UNROUND_RESULTS = 25;

struct Guide {
  Space *space;
  const History *history;
  gsl_rng *random;
  GArray *traits;
  Surrogate *surrogate; /* NULL before the first proposal, as is the pool */
  Pool *pool;
  GPtrArray *rows; /* of Visit: the surrogate's */
  guint followed;  /* the history's visits from here on are not among the rows yet */
  guint next_fit;  /* a number of results */
};

Guide *guide_new(Space *space, const History *history, gsl_rng *random) {
  Guide *guide = g_new(Guide, 1);
  *guide = (Guide){
      .space = space, .history = history, .random = random, .traits = traits_new(space), .rows = g_ptr_array_new()};
  return guide;
}

static void forget(Guide *guide) {
  g_clear_pointer(&guide->pool, pool_free);
  g_clear_pointer(&guide->surrogate, surrogate_free);
  g_ptr_array_set_size(guide->rows, 0);
}

void guide_free(Guide *guide) {
  forget(guide);
  g_ptr_array_unref(guide->rows);
  g_array_unref(guide->traits);
  g_free(guide);
}

/* Gives each row its standardised target, NAN while in flight, and returns the target to beat. */
static double find_targets(const Guide *guide, double *targets) {
  double told[MOST_ROWS] = {0};
  size_t count = 0;
  bool differ = false;
  FOR_EACH (const Visit, visit, guide->rows) {
    targets[visit_index] = NAN;
    if (isnan(visit->cost)) continue;
    told[count++] = targets[visit_index] = log(history_rank(guide->history, visit->cost) + RANK_OFFSET);
    differ |= told[count - 1] != told[0];
  }
  const double mean = gsl_stats_mean(told, 1, count);
  const double scale = differ ? 1 / gsl_stats_sd_m(told, 1, count, mean) : 0;
  for (guint row = 0; row < guide->rows->len; row++) targets[row] = (targets[row] - mean) * scale;
  return differ ? (log(RANK_OFFSET) - mean) * scale - LEAP * (guide->history->visits->len % 2) : BLIND_AIM;
}

static void rebuild(Guide *guide) {
  const History *history = guide->history;
  forget(guide);
  for (guint i = 0; i < MIN(history->ranked->len, KEPT_BEST); i++)
    g_ptr_array_add(guide->rows, g_ptr_array_index(history->ranked, i));
  guide->followed = history->visits->len;
  for (guint i = guide->followed > MOST_ROWS ? guide->followed - KEPT_LATEST : 0; i < guide->followed; i++)
    if (!g_ptr_array_find(guide->rows, history->visits->pdata[i], NULL))
      g_ptr_array_add(guide->rows, history->visits->pdata[i]);

  const int *points[MOST_ROWS];
  double targets[MOST_ROWS];
  FOR_EACH (const Visit, visit, guide->rows) points[visit_index] = (const void *)visit->point->data;
  find_targets(guide, targets);
  if (history->ranked->len >= FIRST_FIT) traits_fit(guide->traits, points, targets, (int)guide->rows->len);
  guide->next_fit = MAX(FIRST_FIT, (guint)ceil(history->ranked->len * REFIT_GROWTH));

  guide->surrogate = surrogate_new(guide->traits, history->dimensions);
  for (guint row = 0; row < guide->rows->len; row++) surrogate_add_row(guide->surrogate, points[row]);
  guide->pool = pool_new(guide->space, history, guide->surrogate, guide->random);
}

static void follow_history(Guide *guide) {
  const History *history = guide->history;
  if (history->ranked->len >= guide->next_fit || guide->rows->len + history->visits->len - guide->followed > MOST_ROWS)
    rebuild(guide);
  while (guide->followed < history->visits->len) {
    Visit *visit = g_ptr_array_index(history->visits, guide->followed++);
    g_ptr_array_add(guide->rows, visit);
    surrogate_add_row(guide->surrogate, (const void *)visit->point->data);
  }
}

/* A prediction against the target to beat. */
typedef struct {
  double lead, spread;
} Prospect;

static double expected_improvement(Prospect prospect) {
  const double z = prospect.lead / prospect.spread;
  return prospect.spread * (z * gsl_cdf_ugaussian_P(z) + gsl_ran_ugaussian_pdf(z));
}

static const int *choose(const Guide *guide, double aim) {
  const History *history = guide->history;
  const double penalty = UNROUND_PENALTY * UNROUND_RESULTS / (UNROUND_RESULTS + history->ranked->len);
  const int *choice = NULL;
  Prospect leader = {-INFINITY, 0};
  double most = -INFINITY;
  FOR_EACH (Batch, batch, guide->pool->batches) {
    batch_predict(batch, guide->surrogate);
    for (int i = 0; i < batch->count; i++) {
      const Prospect prospect = {aim - batch->mean[i] - penalty * batch->unround[i],
                                 BOLDNESS * sqrtf(MAX(batch->variance[i], FLT_EPSILON))};
      if (prospect.lead <= leader.lead && prospect.spread <= leader.spread) continue;
      const double improvement = expected_improvement(prospect);
      const int *point = batch->points + (size_t)i * history->dimensions;
      if (improvement <= most || history_has(history, point)) continue;
      choice = point;
      leader = prospect;
      most = improvement;
    }
  }
  return choice;
}

bool guide_propose(Guide *guide, int *point) {
  if (guide->history->visits->len == 0 || guide->traits->len == 0) return false;
  follow_history(guide);
  pool_add_neighbours(guide->pool);
  double targets[MOST_ROWS];
  const double aim = find_targets(guide, targets);
  surrogate_set_targets(guide->surrogate, targets);
  const int *choice = choose(guide, aim);
  if (choice) memcpy(point, choice, sizeof(int) * guide->history->dimensions);
  return choice != NULL;
}
