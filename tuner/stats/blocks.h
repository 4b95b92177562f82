/* A randomised block design: each row is measured once in every round. What a round adds to all its rows is taken out,
 * spikes are winsorised, and rows are compared in pairs by Student's t. */
#pragma once

#include <glib.h>

typedef struct Blocks Blocks;

typedef struct {
  double estimate;
  double error, freedom; /* its standard error, and the degrees of freedom of that */
} Estimate;

/* The estimate lies more than this above the truth with probability `risk`. */
double estimate_reach(Estimate estimate, double risk);

/* Needs two rows and two rounds. Values are taken to be rounded to `resolution`, so no error is ever 0. */
Blocks *blocks_fit(const double *const *rows, int count, int rounds, double resolution);
void blocks_free(Blocks *blocks);

/* A row's winsorised mean in a typical round. The error leaves out what is common to all rows. */
Estimate blocks_level(const Blocks *blocks, int row);
/* Row `a` less row `b`. */
Estimate blocks_difference(const Blocks *blocks, int a, int b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Blocks, blocks_free)
