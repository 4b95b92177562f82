/* Many seeded sweeps over a made-up card, scored against the truth. */
#pragma once

#include "rig.h"

/* Where the true times lie. Unless all are equal, the best is a random variant other than the baseline. */
typedef enum {
  LINEUP_IDENTICAL,
  LINEUP_LEAD,    /* all others take 3% longer */
  LINEUP_CLOSE,   /* all others take 1.2% longer: the worst case for a margin of 1% */
  LINEUP_GRADED,  /* the others take up to 20% longer, evenly spread */
  LINEUP_PLATEAU, /* half of them take up to 4% longer, and the rest up to 4 times as long */
  LINEUP_WIDE,    /* the others take up to 4 times as long, evenly spread in log-time */
} Lineup;
extern const char *const lineup_names[];

typedef struct {
  Lineup lineup;
  Noise noise;
  int variants;
  double time_us; /* of the best; each run draws one within 4% of this */
} Scenario;

typedef enum { METHOD_WARPTUNE, METHOD_MEAN_OF_7 } Method;

/* Counts of runs, and sums over them. */
typedef struct {
  int runs;
  int displaced;      /* the pick is not the baseline */
  int found;          /* the pick is the best */
  int decided, sound; /* sound: decided, with the best among the ties and the pick within the margin of it */
  int covered;        /* displaced, and the speed-up's interval holds the truth */
  double launches, busy_s;
} Tally;

void tally_add(Tally *into, const Tally *from);

/* The same arguments give the same counts. */
Tally simulate(Scenario scenario, Method method, int runs);
