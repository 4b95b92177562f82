#include "model/recipe.h"

SCHEMA(recipe_schema, Recipe, FIELD_OF(Recipe, card, RECORD, card_schema), FIELD(Recipe, point, INTS));
