#include "emit/header_catalog.h"

#include "emit/header_merge.h"
#include "verdict/verdict.h"

static int compare_sizes(const Result *a, const Result *b) {
  FOR_EACH (const Setting, one, a->size) {
    const Setting *other = b->size->pdata[one_index];
    const double gap = g_ascii_strtod(one->value, NULL) - g_ascii_strtod(other->value, NULL);
    const int order = gap < 0 ? -1 : gap > 0 ? 1 : strcmp(one->value, other->value);
    if (order) return order;
  }
  return 0;
}

static int compare_keys(const Result *a, const Result *b) {
  const int order = g_strcmp0(a->card->name, b->card->name);
  return order ? order : compare_sizes(a, b);
}

/* Of two results for one key, the better founded comes first. */
static int compare_entries(const void *first, const void *second) {
  const Result *a = (*(Entry *const *)first)->result, *b = (*(Entry *const *)second)->result;
  const int order = compare_keys(a, b);
  if (order) return order;
  if (a->decided != b->decided) return b->decided - a->decided;
  return (a->speedup_low < b->speedup_low) - (a->speedup_low > b->speedup_low);
}

/* What the checks at every size, ragged ones included, say of a variant. */
typedef struct {
  bool failed;      /* at some size */
  bool failed_here; /* at the size in question */
  bool fragile;     /* it is the baseline, and was wrong at a ragged size, where no other could then be checked */
  bool ragged;      /* it passed at a ragged size on this architecture */
} Evidence;

static void weigh(Evidence *evidence, const Result *result, bool probe, const Result *here, const GArray *point) {
  const Trial *baseline = result_trial(result, result->baseline);
  const Trial *trial = result_trial(result, result_find(result, point));
  if (!baseline || !trial) return;
  if (baseline->status != STATUS_OK) { /* there was nothing to compare the others with */
    if (trial == baseline && trial_misbehaved(trial)) *(probe ? &evidence->fragile : &evidence->failed) = true;
    return;
  }
  const bool same_arch = result->card->arch == here->card->arch;
  evidence->ragged |= probe && same_arch && trial->status == STATUS_OK;
  /* Not fitting another architecture says nothing of this one. A wrong answer there does. */
  if (trial_misbehaved(trial) || (same_arch && trial->status != STATUS_OK)) {
    evidence->failed = true;
    evidence->failed_here |= compare_sizes(result, here) == 0;
  }
}

static Evidence evidence_for(const Catalog *catalog, const Result *here, const GArray *point) {
  Evidence evidence = {.ragged = here->size->len == 0};
  FOR_EACH (const Run, run, catalog->runs)
    for (int probes = 0; probes < 2; probes++)
      FOR_EACH (const Result, result, probes ? run->probes : run->results)
        weigh(&evidence, result, probes, here, point);
  return evidence;
}

static const Recipe *find_recipe(const Entry *entry, const GArray *point) {
  FOR_EACH (const Recipe, recipe, entry->run->recipes)
    if (point_equal(recipe->point, point) && g_strcmp0(recipe->card->name, entry->result->card->name) == 0)
      return recipe;
  return NULL;
}

static void offer_free(void *offer) {
  g_free(((Offer *)offer)->digest);
  g_free(offer);
}

/* Cards share an offer unless their limits enter its macros, constraints or launch. */
static int add_offer(Catalog *catalog, const Entry *entry, const GArray *point) {
  const Recipe *recipe = find_recipe(entry, point);
  g_autoptr(Recipe) bare = recipe ? record_copy(recipe) : record_new(&recipe_schema);
  g_clear_pointer(&bare->card, record_unref);
  g_array_append_vals(bare->point, point->data, point->len);
  g_autofree char *digest = record_digest(bare);
  FOR_EACH (const Offer, known, catalog->offers)
    if (g_str_equal(known->digest, digest)) return (int)known_index;
  g_ptr_array_add(catalog->offers, g_memdup2(&(Offer){point, recipe, g_steal_pointer(&digest)}, sizeof(Offer)));
  return (int)catalog->offers->len - 1;
}

static void settle_entry(Catalog *catalog, Entry *entry) {
  const Result *result = entry->result;
  const Trial *pick = result_trial(result, result->pick), *baseline = result_trial(result, result->baseline);
  const Evidence of_pick = evidence_for(catalog, result, pick->point);
  const bool gains = (result->decided || result->speedup_low > 1) && !of_pick.failed_here;
  entry->trial = gains ? pick : baseline;
  entry->baseline = add_offer(catalog, entry, baseline->point);
  entry->pick = add_offer(catalog, entry, entry->trial->point);
  const Evidence of_baseline = evidence_for(catalog, result, baseline->point);
  entry->baseline_sound = !of_baseline.failed && !of_baseline.fragile;
  entry->pick_general =
      entry->trial == baseline ? entry->baseline_sound : of_pick.ragged && !of_pick.failed && !of_baseline.fragile;
  if (catalog->fallback < 0 && entry->baseline_sound) catalog->fallback = entry->baseline;
}

static void add_entries(Catalog *catalog) {
  g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);
  FOR_EACH (const Run, run, catalog->runs)
    FOR_EACH (const Result, result, run->results)
      if (result->pick >= 0) g_ptr_array_add(all, g_memdup2(&(Entry){.run = run, .result = result}, sizeof(Entry)));
  g_ptr_array_sort(all, compare_entries);
  FOR_EACH (Entry, entry, all) {
    if (entry_index && compare_keys(((Entry *)all->pdata[entry_index - 1])->result, entry->result) == 0) continue;
    settle_entry(catalog, entry);
    g_ptr_array_add(catalog->entries, g_memdup2(entry, sizeof *entry));
  }
}

/* The points that passed in all these entries, best first. A lone run's own choice leads, as in its report. */
static GPtrArray *rank_candidates(const GPtrArray *entries) {
  const Entry *first = entries->pdata[0];
  g_autoptr(GPtrArray) results = g_ptr_array_new();
  bool lone = true;
  FOR_EACH (const Entry, entry, entries) {
    g_ptr_array_add(results, (void *)entry->result);
    lone &= entry->run == first->run && g_strcmp0(entry->result->card->name, first->result->card->name) == 0;
  }
  GPtrArray *points = verdict_rank_choices(results);
  FOR_EACH (const Choice, choice, first->run->choices)
    if (lone && g_strcmp0(choice->card->name, first->result->card->name) == 0)
      g_ptr_array_insert(points, 0, choice->point);
  return points;
}

/* `entries` are those of one architecture. */
static Constant choose_constant(Catalog *catalog, const GPtrArray *entries) {
  const Result *here = ((const Entry *)entries->pdata[0])->result;
  Constant constant = {here->card->arch, -1, true};
  bool gains = false;
  FOR_EACH (const Entry, entry, entries) {
    gains |= entry->pick != entry->baseline;
    if (constant.offer < 0 && entry->baseline_sound) constant.offer = entry->baseline;
  }
  if (!gains && constant.offer >= 0) return constant;

  g_autoptr(GPtrArray) candidates = rank_candidates(entries);
  FOR_EACH (const GArray, point, candidates) {
    const Evidence evidence = evidence_for(catalog, here, point);
    if (evidence.failed) continue;
    FOR_EACH (const Entry, entry, entries)
      if (catalog->run->replay || find_recipe(entry, point))
        return (Constant){constant.arch, add_offer(catalog, entry, point), evidence.ragged && !evidence.fragile};
  }
  return constant;
}

static void add_constants(Catalog *catalog) {
  for (int done = -1;;) {
    int arch = INT_MAX;
    FOR_EACH (const Entry, entry, catalog->entries)
      if (entry->result->card->arch > done) arch = MIN(arch, entry->result->card->arch);
    if (arch == INT_MAX) return;
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    FOR_EACH (Entry, entry, catalog->entries)
      if (entry->result->card->arch == arch) g_ptr_array_add(entries, entry);
    const Constant constant = choose_constant(catalog, entries);
    g_ptr_array_add(catalog->constants, g_memdup2(&constant, sizeof constant));
    done = arch;
  }
}

Catalog *catalog_new(const GPtrArray *runs, GError **error) {
  GPtrArray *merged = merge_runs(runs, error);
  if (!merged) return NULL;
  Catalog *catalog = g_new(Catalog, 1);
  *catalog = (Catalog){.runs = merged,
                       .run = merged->pdata[0],
                       .offers = g_ptr_array_new_with_free_func(offer_free),
                       .entries = g_ptr_array_new_with_free_func(g_free),
                       .constants = g_ptr_array_new_with_free_func(g_free),
                       .fallback = -1};
  add_entries(catalog);
  add_constants(catalog);
  return catalog;
}

void catalog_free(Catalog *catalog) {
  g_ptr_array_unref(catalog->runs);
  g_ptr_array_unref(catalog->offers);
  g_ptr_array_unref(catalog->entries);
  g_ptr_array_unref(catalog->constants);
  g_free(catalog);
}
