/* The verdict's guarantees by simulation, beside "lowest mean of 7": the tables of docs/verdict.md, in Markdown.
 * Each cell is "warptune / lowest mean of 7". */
#include <stdio.h>

#include "simulation.h"
#include "verdict/words.h"

static const double KERNEL_US = 25;

typedef struct {
  int variants, runs;
} Sweeps;

/* One tally for each method. */
typedef struct {
  Tally of[2];
} Pair;

static Pair simulate_both(Scenario scenario, int runs) {
  return (Pair){{simulate(scenario, METHOD_WARPTUNE, runs), simulate(scenario, METHOD_MEAN_OF_7, runs)}};
}

static void print_rate(int part, int whole, const char *after) {
  if (whole)
    printf(" %.1f %s", 100.0 * part / whole, after);
  else
    printf(" - %s", after);
}

#define PRINT_RATES(pair, part, whole)                                                                                 \
  (print_rate((pair).of[0].part, (pair).of[0].whole, "/"), print_rate((pair).of[1].part, (pair).of[1].whole, "|"))

static double undecided_percent(const Pair *pair) {
  return 100 - 100.0 * pair->of[METHOD_WARPTUNE].decided / pair->of[METHOD_WARPTUNE].runs;
}

static void print_launches(const Pair *pair, int variants) {
  printf(" %.1f / %.0f |", pair->of[0].launches / pair->of[0].runs / variants,
         pair->of[1].launches / pair->of[1].runs / variants);
}

static void print_guarantees(Sweeps sweeps, Noise noise) {
  Pair unequal = {0}, of[LINEUP_GRADED + 1];
  for (Lineup lineup = LINEUP_IDENTICAL; lineup <= LINEUP_GRADED; lineup++) {
    of[lineup] = simulate_both((Scenario){lineup, noise, sweeps.variants, KERNEL_US}, sweeps.runs);
    for (size_t method = 0; lineup != LINEUP_IDENTICAL && method < G_N_ELEMENTS(unequal.of); method++)
      tally_add(&unequal.of[method], &of[lineup].of[method]);
  }
  printf("| %d | %s |", sweeps.variants, noise_names[noise]);
  PRINT_RATES(of[LINEUP_IDENTICAL], displaced, runs);
  PRINT_RATES(unequal, sound, decided);
  PRINT_RATES(of[LINEUP_LEAD], found, runs);
  PRINT_RATES(unequal, covered, displaced);
  for (Lineup lineup = LINEUP_IDENTICAL; lineup <= LINEUP_GRADED; lineup++)
    printf(" %.0f%s", undecided_percent(&of[lineup]), lineup == LINEUP_GRADED ? " |" : ",");
  print_launches(&of[LINEUP_IDENTICAL], sweeps.variants);
  print_launches(&of[LINEUP_GRADED], sweeps.variants);
  puts("");
}

static void print_cost(Scenario scenario, int runs) {
  const Pair pair = simulate_both(scenario, runs);
  printf("| %d | %s | %s |", scenario.variants, word_time(scenario.time_us).text, lineup_names[scenario.lineup]);
  PRINT_RATES(pair, sound, decided);
  printf(" %.0f |", undecided_percent(&pair));
  print_launches(&pair, scenario.variants);
  printf(" %.3g / %.3g |\n", pair.of[0].busy_s / runs, pair.of[1].busy_s / runs);
}

int main(int argc, char **argv) {
  const double scale = argc > 1 ? g_ascii_strtod(argv[1], NULL) : 1;
  if (argc > 2 || !(scale >= 0.05 && scale <= 1000)) {
    fputs("usage: verdict_benchmark [SCALE]\nSCALE multiplies the number of runs: from 0.05 to 1000\n", stderr);
    return 2;
  }
  setvbuf(stdout, NULL, _IOLBF, 0);
  static const Sweeps fields[] = {{2, 5000}, {50, 500}, {2000, 50}};
  puts("| variants | noise | displaced, % | sound, % | 3% lead found, % | covered, % | undecided, % | "
       "launches, identical | launches, graded |\n|---|---|---|---|---|---|---|---|---|");
  for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
    for (Noise noise = NOISE_NORMAL; noise <= NOISE_UNEQUAL; noise++)
      print_guarantees((Sweeps){fields[i].variants, (int)(scale * fields[i].runs)}, noise);

  static const Scenario costs[] = {{LINEUP_PLATEAU, NOISE_QUIET, 6, 50},    {LINEUP_IDENTICAL, NOISE_QUIET, 24, 3},
                                   {LINEUP_PLATEAU, NOISE_QUIET, 512, 50},  {LINEUP_IDENTICAL, NOISE_QUIET, 512, 50},
                                   {LINEUP_WIDE, NOISE_QUIET, 100, 2e4},    {LINEUP_PLATEAU, NOISE_QUIET, 6, 2e5},
                                   {LINEUP_IDENTICAL, NOISE_QUIET, 24, 2e5}};
  puts("\n| variants | best time | line-up | sound, % | undecided, % | launches | card's time, s |\n"
       "|---|---|---|---|---|---|---|");
  for (size_t i = 0; i < G_N_ELEMENTS(costs); i++) print_cost(costs[i], (int)(scale * 200));
  return 0;
}
