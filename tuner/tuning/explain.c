/* Counters and stored figures as sentences. */
#include "tuning/explain.h"

#include <math.h>

#include "verdict/words.h"

/* A difference is named when it is this large a ratio, and may cost this share of the slower variant's cycles. */
static const double least_ratio = 1.25, least_share = 0.02;

enum { SECTOR_BYTES = 32, WARP_THREADS = 32 };
/* About what one multiprocessor gets through in a cycle. They serve only to rank the reasons. */
enum { SECTORS_A_CYCLE = 2, INSTRUCTIONS_A_CYCLE = 4, DRAM_BYTES_A_CYCLE = 16, L2_BYTES_A_CYCLE = 32 };
/* Empty warp slots cost time only if latency is left uncovered, so they rank low. */
static const double cost_of_idle_slots = 0.1;

/* One variant's standing on one topic. More is worse in `level` and `cycles`. */
typedef struct {
  double level, cycles;
  Word figure, detail;
} Reading;

static Word word_number(double number) {
  Word word;
  g_snprintf(word.text, sizeof word.text, "%.1f", number);
  return word;
}

static Word word_amount(double amount, const char *const units[4]) {
  int unit = 0;
  for (; unit < 3 && amount >= 999.5; unit++) amount /= 1000;
  Word word;
  g_snprintf(word.text, sizeof word.text, "%.*f%s", unit > 0 && amount < 99.95, amount, units[unit]);
  return word;
}

static Word word_count(double count) {
  return word_amount(count, (const char *[]){"", " thousand", " million", " billion"});
}

static Reading traffic(double bytes, double bytes_a_cycle) {
  return (Reading){bytes, bytes / bytes_a_cycle,
                   .figure = word_amount(bytes, (const char *[]){" B", " kB", " MB", " GB"})};
}

static Reading coalescing(double requests, double sectors, double bytes_per_sector) {
  const double per_request = sectors / MAX(requests, 1), used = sectors ? bytes_per_sector / SECTOR_BYTES : 1;
  return (Reading){per_request, sectors * (1 - used) / SECTORS_A_CYCLE, word_number(per_request), word_percent(used)};
}

static Reading read_loads(const double *of) {
  return coalescing(of[COUNTER_LOAD_REQUESTS], of[COUNTER_LOAD_SECTORS], of[COUNTER_LOAD_BYTES_PER_SECTOR]);
}

static Reading read_stores(const double *of) {
  return coalescing(of[COUNTER_STORE_REQUESTS], of[COUNTER_STORE_SECTORS], of[COUNTER_STORE_BYTES_PER_SECTOR]);
}

static Reading read_banks(const double *of) {
  const double conflicts = of[COUNTER_BANK_CONFLICTS], needed = of[COUNTER_SHARED_PASSES] - conflicts;
  const double passes = 1 + conflicts / MAX(needed, 1);
  return (Reading){passes, conflicts, word_count(conflicts), word_number(passes)};
}

static Reading read_dram(const double *of) {
  return traffic(of[COUNTER_DRAM_BYTES], DRAM_BYTES_A_CYCLE);
}

static Reading read_l2(const double *of) {
  return traffic(of[COUNTER_L2_BYTES], L2_BYTES_A_CYCLE);
}

static Reading read_local(const double *of) {
  return traffic((of[COUNTER_LOCAL_LOAD_SECTORS] + of[COUNTER_LOCAL_STORE_SECTORS]) * SECTOR_BYTES,
                 SECTORS_A_CYCLE * SECTOR_BYTES);
}

static Reading read_divergence(const double *of) {
  const double active = of[COUNTER_THREAD_INSTRUCTIONS] / of[COUNTER_INSTRUCTIONS];
  return (Reading){1 / active, of[COUNTER_INSTRUCTIONS] * (1 - active / WARP_THREADS) / INSTRUCTIONS_A_CYCLE,
                   .figure = word_number(active)};
}

static Reading read_instructions(const double *of) {
  const double count = of[COUNTER_INSTRUCTIONS];
  return (Reading){count, count / INSTRUCTIONS_A_CYCLE, .figure = word_count(count)};
}

static Reading read_occupancy(const double *of) {
  const double share = of[COUNTER_OCCUPANCY_PERCENT] / 100;
  return (Reading){1 / share, of[COUNTER_CYCLES] * (1 - share) * cost_of_idle_slots, .figure = word_percent(share)};
}

/* A sentence is "ROLE COMPLAINT: FIGURE UNIT against FIGURE", and then ", LEAD DETAIL UNIT against DETAIL". */
typedef struct {
  Reading (*read)(const double *of);
  const char *complaint, *unit, *lead, *detail_unit;
} Topic;

static const Topic topics[] = {
    {read_loads, "has uncoalesced loads", " sectors per request", "using", " of their bytes"},
    {read_stores, "has uncoalesced stores", " sectors per request", "using", " of their bytes"},
    {read_banks, "has shared-memory bank conflicts", "", "so an access takes", " times its passes"},
    {read_dram, "has more DRAM traffic", .unit = ""},
    {read_l2, "has more L2 traffic", .unit = ""},
    {read_local, "has more local memory traffic, from spills or indexed arrays", .unit = ""},
    {read_divergence, "has more divergence", .unit = " of a warp's 32 threads active"},
    {read_instructions, "executes more instructions", .unit = ""},
    {read_occupancy, "has lower achieved occupancy", .unit = ""},
};

typedef struct {
  double cycles;
  char *sentence;
} Reason;

static int biggest_first(const void *a, const void *b) {
  const double difference = ((const Reason *)b)->cycles - ((const Reason *)a)->cycles;
  return (difference > 0) - (difference < 0);
}

/* With no sentence when the difference does not matter, or a counter is NAN. */
static Reason weigh(const Topic *topic, const Side *sides) {
  const Reading both[] = {topic->read(sides[0].counters.of), topic->read(sides[1].counters.of)};
  const int loser = both[1].level > both[0].level;
  const Reading *worse = &both[loser], *better = &both[!loser];
  const double cycles = worse->cycles - better->cycles;
  const double whole = MAX(sides[0].counters.of[COUNTER_CYCLES], sides[1].counters.of[COUNTER_CYCLES]);
  if (!(worse->level >= least_ratio * better->level && cycles >= least_share * whole)) return (Reason){0};

  GString *text = g_string_new(NULL);
  g_string_printf(text, "%s %s: %s%s against %s", sides[loser].role, topic->complaint, worse->figure.text, topic->unit,
                  better->figure.text);
  if (topic->lead)
    g_string_append_printf(text, ", %s %s%s against %s", topic->lead, worse->detail.text, topic->detail_unit,
                           better->detail.text);
  return (Reason){cycles, g_string_free(text, FALSE)};
}

static void add_reasons(const Side *sides, GPtrArray *sentences) {
  Reason reasons[G_N_ELEMENTS(topics)];
  for (size_t i = 0; i < G_N_ELEMENTS(topics); i++) reasons[i] = weigh(&topics[i], sides);
  qsort(reasons, G_N_ELEMENTS(reasons), sizeof *reasons, biggest_first);
  for (size_t i = 0; i < G_N_ELEMENTS(reasons) && reasons[i].sentence; i++)
    g_ptr_array_add(sentences, reasons[i].sentence);
  if (!reasons[0].sentence) g_ptr_array_add(sentences, g_strdup("no counter differs enough to matter"));
}

static void add_compiled_figures(const Side *sides, GPtrArray *sentences) {
  const Trial *a = sides[0].trial, *b = sides[1].trial;
  const struct {
    int first, second;
    const char *unit;
  } figures[] = {
      {a->registers, b->registers, " registers a thread"},
      {a->spill_bytes, b->spill_bytes, " bytes of spills"},
      {a->stack_bytes, b->stack_bytes, " bytes of stack"},
      {a->shared_bytes, b->shared_bytes, " bytes of shared memory a block"},
      {(int)lround(a->occupancy * 100), (int)lround(b->occupancy * 100), "% occupancy at most"},
  };
  const guint before = sentences->len;
  for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
    if (figures[i].first != figures[i].second)
      g_ptr_array_add(sentences,
                      g_strdup_printf("%s has %d%s, against %d%s", sides[0].role, figures[i].first, figures[i].unit,
                                      figures[i].second, *figures[i].unit == '%' ? "%" : ""));
  if (sentences->len == before)
    g_ptr_array_add(sentences, g_strdup("they have the same registers, spills, shared memory and occupancy"));
}

static void add_times(const Side *sides, double first_us, double second_us, const char *source, GPtrArray *sentences) {
  if (!(first_us > 0 && second_us > 0)) return;
  const int slower = second_us > first_us;
  const double slow_us = MAX(first_us, second_us), fast_us = MIN(first_us, second_us);
  g_ptr_array_add(sentences, g_strdup_printf("%s took %s times as long %s: %s against %s", sides[slower].role,
                                             word_ratio(slow_us / fast_us).text, source, word_time(slow_us).text,
                                             word_time(fast_us).text));
}

static void add_sentences(const Explanation *explanation) {
  const Side *sides = explanation->sides;
  GPtrArray *sentences = explanation->sentences;
  const Trial *a = sides[0].trial, *b = sides[1].trial;
  if (a && b)
    add_times(sides, a->time_us, b->time_us, "in the run", sentences);
  else if (!explanation->unprofiled)
    add_times(sides, sides[0].counters.of[COUNTER_TIME_NS] / 1000, sides[1].counters.of[COUNTER_TIME_NS] / 1000,
              "under ncu", sentences);
  for (const Side *side = sides; side < sides + 2; side++)
    if (!side->trial || side->trial->status != STATUS_OK)
      g_ptr_array_add(sentences, g_strconcat(side->role,
                                             side->trial ? " gives wrong output"
                                                         : " was not tried in the run, so its output is unchecked",
                                             NULL));
  if (a && b && a->code && g_strcmp0(a->code, b->code) == 0)
    g_ptr_array_add(sentences, g_strdup("they have the same machine code"));
  if (!explanation->unprofiled)
    add_reasons(sides, sentences);
  else if (a && b)
    add_compiled_figures(sides, sentences);
}

void explanation_measure(Explanation *explanation, const Run *run, const char *const *launcher) {
  for (Side *side = explanation->sides; !explanation->unprofiled && side < explanation->sides + 2; side++) {
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    for (const char *const *word = launcher; *word; word++) g_ptr_array_add(command, (char *)*word);
    for (char **word = side->words; *word; word++) g_ptr_array_add(command, *word);
    g_ptr_array_add(command, NULL);
    g_autoptr(GError) error = NULL;
    if (!counters_collect((const char *const *)command->pdata, run->cache, &side->counters, &error))
      explanation->unprofiled = g_strdup(error->message);
  }
  add_sentences(explanation);
}

bool explanation_record(const Explanation *explanation, Run *run) {
  const Side *sides = explanation->sides;
  g_autofree char *pair = g_strdup_printf("%s against %s: ", sides[0].label, sides[1].label);
  g_autofree char *reversed = g_strdup_printf("%s against %s: ", sides[1].label, sides[0].label);
  for (guint i = run->findings->len; i-- > 0;) {
    const Finding *finding = run->findings->pdata[i];
    if (!g_str_equal(finding->kind, "explain") || finding->result != explanation->result ||
        !(g_str_has_prefix(finding->message, pair) || g_str_has_prefix(finding->message, reversed)))
      continue;
    if (explanation->unprofiled) return false;
    g_ptr_array_remove_index(run->findings, i);
  }
  FOR_EACH (const char, sentence, explanation->sentences)
    run_add_finding(run, explanation->result, "explain", "%s%s", pair, sentence);
  return true;
}
