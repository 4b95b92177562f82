/* The numbers by which the model tells points apart. They come from the parameters' values, never from their names. */
#pragma once

#include <math.h>

#include "space/space.h"

typedef enum {
  TRAIT_SWITCH,  /* which of a parameter's two values */
  TRAIT_CHOICE,  /* which of its three or more */
  TRAIT_SIZE,    /* how large its value is */
  TRAIT_ROUND,   /* whether its value is a power of two */
  TRAIT_PRODUCT, /* how large the product of two parameters is, such as threads in a block or work for a thread */
  TRAIT_KINDS,
} TraitKind;

/* A point's level is levels[0][its index in parameters[0]], plus the same for [1] in a product. */
typedef struct {
  TraitKind kind;
  int parameters[2];
  float *levels[2];
  double prior_weight, weight; /* how much a distance in this trait matters */
} Trait;

/* A GArray of Trait, with each weight at its prior. */
GArray *traits_new(const Space *space);
/* Moves the weights towards those that best explain the targets of these points. A NAN target is passed over. */
void traits_fit(GArray *traits, const int *const *points, const double *targets, int count);

/* The variance of a measurement, as a share of the targets'. */
static const double TARGET_NOISE = 0.01;

static inline float trait_level(const Trait *trait, const int *point) {
  const float level = trait->levels[0][point[trait->parameters[0]]];
  return trait->levels[1] ? level + trait->levels[1][point[trait->parameters[1]]] : level;
}

/* Mostly squared, which lets the model follow a trend; the linear share lets near values differ abruptly. */
static inline float trait_distance(float level, float other) {
  const float linear_share = 0.2F;
  const float gap = fabsf(level - other), apart = gap < 1 ? gap : 1;
  return apart * (linear_share + (1 - linear_share) * apart);
}
