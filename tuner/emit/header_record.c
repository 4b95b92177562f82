/* A header's opening comment. */
#include "emit/header_parts.h"

#include <math.h>

enum { MOST_TIES = 8 }; /* more would bury the pick; the report lists them all */

static void G_GNUC_PRINTF(2, 3) add_line(Slots *slots, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *line = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *comment = c_comment(g_strchomp(line));
  slots_add(slots, "record", " *%s%s\n", *comment ? " " : "", comment);
}

static char *describe_conditions(const Entry *entry) {
  const Run *run = entry->run;
  const Card *card = entry->result->card;
  GString *text = g_string_new(card->name);
  if (card->arch) g_string_append_printf(text, " (sm_%d)", card->arch);
  if (!run->replay)
    g_string_append_printf(text, ", driver %s, %s%s, %s cache", card->driver ? card->driver : "unknown",
                           run->compiler ? run->compiler : "unknown compiler", run->debug_build ? " with -G" : "",
                           cache_state_names[run->cache]);
  return g_string_free(text, FALSE);
}

static void add_outcome(Slots *slots, const Entry *entry) {
  const Result *result = entry->result;
  if (entry->pick == entry->baseline)
    add_line(slots, "    the baseline: %s",
             result->decided && result->pick != result->baseline ? "the pick failed in another run"
                                                                 : "no variant showed a significant gain");
  else if (isfinite(result->speedup_low) && isfinite(result->speedup_high))
    add_line(slots, "    %.3fx the baseline's speed (%g%% interval %.3f to %.3f)", result->speedup,
             100 * entry->run->confidence, result->speedup_low, result->speedup_high);
  if (!result->decided) add_line(slots, "    undecided: the finals ended early, so a faster variant may exist");
  if (isfinite(entry->trial->time_us)) add_line(slots, "    time %.2f us", entry->trial->time_us);
  if (isfinite(entry->trial->error)) add_line(slots, "    largest relative error %.2g", entry->trial->error);
  if (!entry->pick_general) add_line(slots, "    for this size only: not shown to be right at others");
}

static void add_ties(Slots *slots, const Entry *entry) {
  g_autoptr(GPtrArray) ties = g_ptr_array_new();
  FOR_EACH (const Trial, trial, entry->result->trials)
    if (trial->tie && trial != entry->trial) g_ptr_array_add(ties, trial->point);
  for (guint i = 0; i < MIN(ties->len, MOST_TIES); i++) {
    g_autofree char *tie = run_describe(entry->run, ties->pdata[i]);
    add_line(slots, "    %s %s", i ? "         " : "ties with", tie);
  }
  if (ties->len > MOST_TIES) add_line(slots, "              and %u more", ties->len - MOST_TIES);
  if (!ties->len) add_line(slots, "    no ties");
}

void header_add_record(Slots *slots, const Catalog *catalog) {
  if (catalog->run->replay)
    add_line(slots, "This is a replay of recorded samples: it has parameters, but no source or launch.");
  if (catalog->run->source_digest) add_line(slots, "Source SHA-256 %s", catalog->run->source_digest);
  g_autofree char *last = NULL;
  FOR_EACH (const Entry, entry, catalog->entries) {
    g_autofree char *conditions = describe_conditions(entry), *size = result_describe_size(entry->result),
                    *pick = run_describe(entry->run, entry->trial->point);
    if (g_strcmp0(conditions, last) != 0) {
      add_line(slots, "%s", "");
      add_line(slots, "%s", conditions);
    }
    add_line(slots, "  %s%svariant %d%s%s", size, *size ? ": " : "", entry->pick, *pick ? ", " : "", pick);
    add_outcome(slots, entry);
    add_ties(slots, entry);
    g_free(last);
    last = g_steal_pointer(&conditions);
  }
}
