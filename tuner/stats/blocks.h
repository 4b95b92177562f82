/* A randomised block design: each row is measured once in every round. What a round adds to all its rows is taken out,
 * spikes are winsorised, and rows are compared in pairs by Student's t. */
#pragma once

#include <glib.h>

typedef struct Blocks Blocks;

typedef struct {
  double estimate;
  double error; /* its standard error */
} Estimate;

/* Needs two rows and two rounds. Values are taken to be rounded to `resolution`, so no error is ever 0. */
Blocks *blocks_fit(const double *const *rows, int count, int rounds, double resolution);
void blocks_free(Blocks *blocks);

/* A row's winsorised mean in a typical round. The error leaves out what is common to all rows. */
Estimate blocks_level(const Blocks *blocks, int row);
/* Row `a` less row `b`. */
Estimate blocks_difference(const Blocks *blocks, int a, int b);
/* An estimate lies more than this many errors above the truth with probability `risk`. */
double blocks_critical(const Blocks *blocks, double risk);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Blocks, blocks_free)
