/* The evaluator that deals out a recording's samples. */
#include <math.h>

#include "evaluate/recording_data.h"
#include "verdict/screen.h"

/* With fewer samples than this, the warm-up is kept. */
enum { FEWEST_WITH_WARM_UP = 3 };

/* A variant's samples that have not been given. */
typedef struct {
  int left;
  int reserved; /* screening leaves this many for the finals */
  double samples_us[];
} Deck;

typedef struct {
  Evaluator evaluator;
  const Part *part;
  int in_flight;
  GQueue submitted;  /* of Entry */
  GHashTable *decks; /* from Entry to Deck */
  Screen *screen;
  double anchor_us;
  Deck *in_hand; /* that of the variant being screened */
} Replay;

/* Recorded samples were taken back to back, so neighbours share the clock's state. Dealt in that order, screening and
 * the finals would each see one stretch of it; shuffled, both see the whole. */
static Deck *deck_new(const Entry *entry) {
  const int warm_up = entry->sample_count >= FEWEST_WITH_WARM_UP;
  const int count = entry->sample_count - warm_up;
  Deck *deck = g_malloc0(sizeof(Deck) + sizeof(double) * count);
  g_autoptr(GRand) random = g_rand_new_with_seed(point_hash(entry->point));
  for (int i = 0; i < count; i++) {
    const int place = g_rand_int_range(random, 0, i + 1);
    deck->samples_us[i] = deck->samples_us[place];
    deck->samples_us[place] = entry->samples_us[i + warm_up];
  }
  deck->left = count;
  deck->reserved = count / 2;
  return deck;
}

static const Entry *find_entry(const Replay *replay, const GArray *point) {
  const Entry *entry = g_hash_table_lookup(replay->part->by_point, point);
  g_assert(entry);
  return entry;
}

static Deck *find_deck(Replay *replay, const Entry *entry) {
  Deck *deck = g_hash_table_lookup(replay->decks, entry);
  if (!deck) g_hash_table_insert(replay->decks, (void *)entry, deck = deck_new(entry));
  return deck;
}

static double deal(Deck *deck, int kept) {
  return deck->left > kept ? deck->samples_us[--deck->left] : NAN;
}

static void replay_begin(Evaluator *self G_GNUC_UNUSED, const Value *size G_GNUC_UNUSED) {}

static bool replay_adopt(Evaluator *self, const GArray *point, bool passed G_GNUC_UNUSED,
                         GError **error G_GNUC_UNUSED) {
  Replay *replay = (Replay *)self;
  replay->anchor_us = find_entry(replay, point)->time_us;
  return true;
}

static int replay_capacity(const Evaluator *self) {
  return ((const Replay *)self)->in_flight;
}

static bool replay_submit(Evaluator *self, const GArray *point, GError **error G_GNUC_UNUSED) {
  Replay *replay = (Replay *)self;
  g_queue_push_tail(&replay->submitted, (void *)find_entry(replay, point));
  return true;
}

static bool time_recorded(void *context, bool anchor, double *time_us) {
  Replay *replay = context;
  *time_us = anchor ? replay->anchor_us : deal(replay->in_hand, replay->in_hand->reserved);
  return true;
}

static Trial *replay_next(Evaluator *self, GError **error G_GNUC_UNUSED) {
  Replay *replay = (Replay *)self;
  const Entry *entry = g_queue_pop_head(&replay->submitted);
  if (!entry) return NULL;
  const Trial *stored = entry->stored;
  Trial *trial = trial_new((const void *)entry->point->data, (int)entry->point->len);
  if (stored) trial->work = g_strdup(stored->work); /* one measurement must not count for two contenders */
  if (entry->status != STATUS_OK) {
    trial_fail(trial, entry->status, stored ? stored->fault : FAULT_NONE, stored ? stored->message : entry->message);
    if (stored) trial->error = stored->error;
    return trial;
  }
  replay->in_hand = find_deck(replay, entry);
  screen_variant(replay->screen, trial, NAN, time_recorded, replay);
  return trial;
}

static bool replay_sample(Evaluator *self, Trial *const *trials, int count, double *times_us,
                          GError **error G_GNUC_UNUSED) {
  Replay *replay = (Replay *)self;
  for (int i = 0; i < count; i++) times_us[i] = deal(find_deck(replay, find_entry(replay, trials[i]->point)), 0);
  return true;
}

static void replay_free(Evaluator *self) {
  Replay *replay = (Replay *)self;
  g_queue_clear(&replay->submitted);
  g_hash_table_unref(replay->decks);
  screen_free(replay->screen);
  g_free(replay);
}

Evaluator *recording_part_evaluator(const Recording *recording, int part, int in_flight) {
  Replay *replay = g_new(Replay, 1);
  *replay = (Replay){.evaluator = {.begin = replay_begin,
                                   .adopt = replay_adopt,
                                   .capacity = replay_capacity,
                                   .submit = replay_submit,
                                   .next = replay_next,
                                   .sample = replay_sample,
                                   .free = replay_free},
                     .part = g_ptr_array_index(recording->parts, part),
                     .in_flight = in_flight,
                     .decks = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                     .screen = screen_new()};
  return &replay->evaluator;
}
