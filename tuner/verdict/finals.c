/* The finals: a race with elimination, looked at after geometrically growing numbers of rounds. docs/verdict.md gives
 * the argument for its guarantee. */
#include "verdict/entrants.h"
#include "verdict/timer.h"

/* The default cap: a fixed part, launches of the leader for long kernels, and a bounded part for large fields. */
static const double CAP_US = 3e6, CAP_LEADER_LAUNCHES = 150, CAP_FIELD_ROUNDS = 40, CAP_FIELD_US = 1e7;
/* The most of the cap that the second look at near misses may take. */
static const double READMISSION_SHARE = 0.25;
/* The first look comes after as many rounds as fit in this time, within bounds. */
static const double FIRST_STAGE_US = 20000;
enum { FIRST_ROUNDS_LEAST = 4, FIRST_ROUNDS_MOST = 12 };
/* Each look has this many times the rounds of the last. More looks would each have to be stricter. */
static const double GROWTH = 1.4;
/* Displacing the baseline wrongly is allowed this share of the risk: 1% at a confidence of 95%. */
static const double BASELINE_RISK_SHARE = 0.2;
/* A field that the cap cannot pay for is thinned, but never below this. Up to this size it is also cheap to go on
 * until the first in the sweep's order is settled, which makes the pick the same from run to run. */
enum { SMALL_FIELD = 16 };
/* A loser estimated to trail by over this many margins runs until that is shown, so that it is not called a tie. */
static const double FAR_MARGINS = 2;

typedef struct {
  const Result *result;
  Entry *baseline;
  GPtrArray *running; /* of Entry: the baseline while it runs, then in the sweep's order */
  Rounds rounds;
  double margin; /* in log-time */
  double confidence;
  double risk; /* for one comparison at one look */
  double cap_us;
  double scale; /* the running entries' times as last measured, over their time_us */
  bool thinned; /* some entry was dropped without proof */
  Entry *pick;
  bool decided, settled; /* the pick is proved; and more rounds could add nothing */
} Finals;

/* The evidence at one look. Rows are places in `running`. */
typedef struct {
  const Finals *finals;
  Blocks *blocks;
  int leader;
  int blocker; /* the rival that last stood in a proof's way, and probably will again */
} Look;

static Entry *runner(const Finals *finals, int row) {
  return g_ptr_array_index(finals->running, row);
}

static bool baseline_runs(const Finals *finals) {
  return runner(finals, 0) == finals->baseline;
}

/* A lower bound on how much slower row `a` is than row `b`. */
static double least_gap(const Look *look, int a, int b) {
  const Estimate gap = blocks_difference(look->blocks, a, b);
  const bool is_baseline = runner(look->finals, a) == look->finals->baseline;
  return gap.estimate - estimate_reach(gap, look->finals->risk * (is_baseline ? BASELINE_RISK_SHARE : 1));
}

static double gap(const Look *look, int a, int b) {
  return blocks_difference(look->blocks, a, b).estimate;
}

/* The baseline is displaced only by a gain that is significant, and estimated above half the margin. */
static bool may_be_picked(const Look *look, int row) {
  if (row == 0 || !baseline_runs(look->finals)) return true;
  return least_gap(look, 0, row) > 0 && gap(look, 0, row) > look->finals->margin / 2;
}

static bool shown_within_margin(Look *look, int row) {
  const int count = (int)look->finals->running->len;
  for (int i = 0; i < count; i++) {
    const int rival = (look->blocker + i) % count;
    const Estimate gap = blocks_difference(look->blocks, row, rival);
    if (rival != row && gap.estimate + estimate_reach(gap, look->finals->risk) > look->finals->margin) {
      look->blocker = rival;
      return false;
    }
  }
  return true;
}

/* Names the pick so far, and says whether it is proved and whether one that comes before it still might be. */
static void choose(Finals *finals, Look *look) {
  bool open = false;
  for (int row = 0; row < (int)finals->running->len; row++) {
    const bool is_baseline = runner(finals, row) == finals->baseline;
    if (is_baseline ? row != look->leader && may_be_picked(look, look->leader) : !may_be_picked(look, row)) continue;
    if (shown_within_margin(look, row)) {
      finals->pick = runner(finals, row);
      finals->decided = true;
      finals->settled = !open || finals->running->len > SMALL_FIELD;
      return;
    }
    open |= least_gap(look, row, look->leader) <= 0;
  }
  if (!finals->decided)
    finals->pick = may_be_picked(look, look->leader) ? runner(finals, look->leader) : finals->baseline;
}

/* Keeps the running entries' mean log-time as it was, so that those that left earlier stay on the same scale. */
static void update_times(Finals *finals, const Look *look) {
  double shift = 0;
  FOR_EACH (const Entry, entry, finals->running)
    shift += (blocks_level(look->blocks, (int)entry_index).estimate - log(entry->time_us)) / finals->running->len;
  finals->scale = exp(shift);
  FOR_EACH (Entry, entry, finals->running) {
    const Estimate level = blocks_level(look->blocks, (int)entry_index);
    entry->time_us = exp(level.estimate - shift);
    entry->half_width = estimate_reach(level, (1 - finals->confidence) / 2);
  }
}

/* Marks the ties, and drops those that are shown not to be the best. */
static void eliminate(Finals *finals, const Look *look) {
  GPtrArray *staying = g_ptr_array_new();
  const double far = FAR_MARGINS * finals->margin;
  FOR_EACH (Entry, entry, finals->running) {
    const double least = least_gap(look, (int)entry_index, look->leader);
    entry->tie = least <= finals->margin;
    entry->outrun |= least > 0;
    const bool doubtful_tie = entry->tie && gap(look, (int)entry_index, look->leader) > far;
    /* Once the baseline is that far behind, whatever is within the margin of the best beats it. */
    const bool beaten = entry == finals->baseline ? least > far : entry->outrun && !doubtful_tie;
    if (!beaten || entry == finals->pick) g_ptr_array_add(staying, entry);
    if (doubtful_tie && finals->running->len <= SMALL_FIELD) finals->settled = false;
  }
  g_ptr_array_unref(finals->running);
  finals->running = staying;
}

static void take_look(Finals *finals, Blocks *blocks) {
  Look look = {.finals = finals, .blocks = blocks};
  update_times(finals, &look);
  FOR_EACH (const Entry, entry, finals->running)
    if (entry->time_us < runner(finals, look.leader)->time_us) look.leader = (int)entry_index;
  look.blocker = look.leader;
  choose(finals, &look);
  eliminate(finals, &look);
}

static int compare_claims(gconstpointer a, gconstpointer b, gpointer context) {
  const Finals *finals = context;
  const Entry *first = *(Entry *const *)a, *second = *(Entry *const *)b;
  if (first == finals->baseline || second == finals->baseline) return first == finals->baseline ? -1 : 1;
  return point_compare(result_trial(finals->result, first->trial)->point,
                       result_trial(finals->result, second->trial)->point);
}

/* When `count` more rounds would take over half of what is left, those that run only to settle their ties leave. If
 * that is too little, no proof is in reach, and the time is better spent on the fastest, as in successive halving. */
static void thin(Finals *finals, int count) {
  double round_us = (finals->cap_us - finals->rounds.spent_us) / 2 / count;
  if (finals->running->len <= SMALL_FIELD || rounds_cost_us(finals->running) <= round_us) return;
  g_autoptr(GPtrArray) all = g_steal_pointer(&finals->running);
  finals->running = g_ptr_array_new();
  g_ptr_array_sort(all, entry_compare_times);
  FOR_EACH (Entry, entry, all) {
    const bool stays = entry_index < SMALL_FIELD || entry == finals->baseline;
    if (entry->outrun && !stays) continue;
    round_us -= timer_cost_us(entry->time_us);
    if (round_us >= 0 || stays)
      g_ptr_array_add(finals->running, entry);
    else
      finals->thinned = true;
  }
  g_ptr_array_sort_with_data(finals->running, compare_claims, finals);
}

static bool race(Finals *finals, double leader_us, GError **error) {
  const double fitting = floor(FIRST_STAGE_US / rounds_cost_us(finals->running));
  int count = (int)CLAMP(fitting, FIRST_ROUNDS_LEAST, FIRST_ROUNDS_MOST);
  const double most_rounds = finals->cap_us / (2 * timer_cost_us(leader_us));
  const int looks = 2 + (int)fmax(0, log(most_rounds / count) / log(GROWTH));
  finals->risk = (1 - finals->confidence) / looks / (finals->running->len - 1);

  for (int look = 0, taken = 0; look < looks; look++) {
    thin(finals, count);
    const double affordable = floor((finals->cap_us - finals->rounds.spent_us) / rounds_cost_us(finals->running));
    const bool last = look > 0 && affordable < count;
    if (last) count = (int)fmax(affordable, 0);
    if (!count) break;
    if (!rounds_take(&finals->rounds, finals->running, count, error)) return false;
    g_autoptr(Blocks) blocks = rounds_fit(finals->running);
    if (blocks) take_look(finals, blocks);
    if (last || finals->rounds.dry || finals->settled || finals->running->len == 1) break;
    taken += count;
    count = (int)ceil(taken * (GROWTH - 1));
  }
  return true;
}

static void publish(const Finals *finals, const Entrants *entrants, Result *result) {
  result->pick = finals->pick->trial;
  result->decided = finals->decided && !finals->thinned;
  result->finals_launches = finals->rounds.launches;
  finals->pick->tie = true;
  FOR_EACH (Trial, trial, result->trials) {
    const Entry *entry = entrants->of_trial[trial_index];
    const double half_width = entry && entry->half_width > 0 ? entry->half_width : NAN;
    trial->time_us = entry ? entry->time_us * finals->scale : NAN;
    trial->time_low_us = trial->time_us * exp(-half_width);
    trial->time_high_us = trial->time_us * exp(half_width);
    trial->finalist = entry && (entry->logs || entry == finals->pick || entry == finals->baseline);
    trial->tie = entry && entry->tie;
  }
}

static double choose_cap_us(const Finals *finals, const Timing *timing, double leader_us) {
  if (timing->finals_s > 0) return timing->finals_s * 1e6;
  return CAP_US + CAP_LEADER_LAUNCHES * leader_us + FIRST_ROUNDS_LEAST * finals->baseline->time_us +
         fmin(CAP_FIELD_US, CAP_FIELD_ROUNDS * rounds_cost_us(finals->running));
}

static void finals_clear(Finals *finals) {
  g_ptr_array_unref(finals->running);
  rounds_end(&finals->rounds);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Finals, finals_clear)

bool verdict_decide(Result *result, const Timing *timing, uint64_t seed, const Sampler *sampler, GError **error) {
  g_autoptr(Entrants) entrants = entrants_new(result);
  g_auto(Finals) finals = {.result = result,
                           .baseline = entrants->baseline,
                           .running = entrants_admit(entrants, timing->margin),
                           .rounds = rounds_begin(sampler, seed),
                           .margin = log1p(timing->margin),
                           .confidence = timing->confidence,
                           .scale = 1,
                           .pick = g_ptr_array_index(entrants->ranked, 0)};
  const double leader_us = finals.pick->time_us;
  const double readmission_us = READMISSION_SHARE * choose_cap_us(&finals, timing, leader_us);
  if (!entrants_readmit(entrants, finals.running, timing->margin, readmission_us, &finals.rounds, error)) return false;
  finals.cap_us = choose_cap_us(&finals, timing, leader_us);
  g_ptr_array_sort_with_data(finals.running, compare_claims, &finals);
  if (finals.running->len > 1) {
    if (!race(&finals, leader_us, error)) return false;
  } else { /* every rival is a clear loser, unless a record gave just one sample of each */
    finals.pick = finals.baseline;
    finals.decided = entrants->ranked->len == 1 || result_trial(result, result->baseline)->launches > 1;
  }
  publish(&finals, entrants, result);
  return true;
}
