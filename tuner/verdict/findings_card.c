/* What the pick asks of the card, and what the card was doing meanwhile. */
#include <math.h>

#include "verdict/findings.h"
#include "verdict/words.h"

/* Under this many times the floor, most of a time is the timer's own. */
static const double NEAR_FLOOR = 1.5;
/* Clocks move in steps of about 1%; a range of this ratio is a real change of speed. */
static const double CLOCK_RANGE = 1.05;
/* Shares of a copy's bandwidth: above the first a kernel is bound by memory, above the second served by the cache. */
static const double MEMORY_BOUND = 0.75, FROM_CACHE = 1.15;

static void add_resources(Run *run, int index, const Trial *pick) {
  if (pick->registers <= 0) return;
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "the pick uses %d registers a thread", pick->registers);
  if (pick->shared_bytes) g_string_append_printf(text, " and %d bytes of shared memory a block", pick->shared_bytes);
  if (pick->spill_bytes)
    g_string_append_printf(text, ", and spills %d bytes", pick->spill_bytes);
  else
    g_string_append(text, ", with no spills");
  if (pick->occupancy > 0) g_string_append_printf(text, ", at %.0f%% occupancy", 100 * pick->occupancy);
  int spilling = 0;
  FOR_EACH (const Trial, trial, run_result(run, index)->trials) spilling += trial != pick && trial->spill_bytes > 0;
  if (spilling)
    g_string_append_printf(text, "; %d other %s", spilling, spilling > 1 ? "variants spill" : "variant spills");
  run_add_finding(run, index, "resources", "%s", text->str);
}

static void add_bandwidth(Run *run, int index, const Trial *pick, double copy_gbps) {
  const double gbps = (double)pick->bytes_moved / pick->time_us / 1000, share = gbps / copy_gbps;
  if (!(share > 0) || isinf(share)) return;
  const char *meaning = "";
  if (share > MEMORY_BOUND) meaning = ": memory is its limit";
  if (share > FROM_CACHE) meaning = ": the cache serves part of that, or it does not touch all of its buffers";
  run_add_finding(run, index, "bandwidth",
                  "counting each buffer once, the pick moves %.*f GB/s, %s of a plain copy's %.0f GB/s%s",
                  gbps < 10 ? 2 : 0, gbps, word_percent(share).text, copy_gbps, meaning);
}

static void add_disturbances(Run *run, int index, const Conditions *seen) {
  if (seen->clock_low_mhz > 0 && seen->clock_high_mhz > CLOCK_RANGE * seen->clock_low_mhz)
    run_add_finding(run, index, "clock_ramp",
                    "the card's clock moved between %d and %d MHz: the finals compare within rounds and allow for "
                    "that, but other times are less exact",
                    seen->clock_low_mhz, seen->clock_high_mhz);
  if (seen->throttled)
    run_add_finding(run, index, "throttled",
                    "the card was throttled by power or heat: the verdict holds for that state, and may differ at "
                    "full speed");
  if (seen->other_processes > 0)
    run_add_finding(run, index, "shared_card", "%d other %s using the card, which can add to any time",
                    seen->other_processes, seen->other_processes > 1 ? "processes were" : "process was");
}

void findings_of_card(Run *run, int index) {
  const Result *result = run_result(run, index);
  const Trial *pick = result_trial(result, result->pick);
  const Conditions *seen = result->conditions;
  if (!pick || !seen) return;
  add_resources(run, index, pick);
  if (pick->time_us < NEAR_FLOOR * seen->floor_us)
    run_add_finding(run, index, "timer_floor",
                    "the pick's %s is close to the %s that an empty kernel takes, which hides differences: tune at a "
                    "larger size",
                    word_time(pick->time_us).text, word_time(seen->floor_us).text);
  else
    add_bandwidth(run, index, pick, seen->copy_gbps);
  add_disturbances(run, index, seen);
}
