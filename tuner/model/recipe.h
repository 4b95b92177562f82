/* All that a header needs to build and launch one variant, so that headers come from the store alone. */
#pragma once

#include "model/card.h"

typedef struct {
  Card *card;
  GArray *point;
} Recipe;
DECLARE_RECORD(Recipe, recipe_schema)
