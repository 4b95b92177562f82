#include "model/recipe.h"

SCHEMA(shape_schema, Shape, FIELD(Shape, kernel, TEXT), FIELD(Shape, grid, TEXTS), FIELD(Shape, block, TEXTS),
       FIELD(Shape, cluster, TEXTS), FIELD(Shape, shared, TEXT), FIELD(Shape, cooperative, TEXT));

SCHEMA(companion_schema, Companion, FIELD(Companion, records, TEXT), FIELD(Companion, code, TEXT),
       FIELD(Companion, dispatch, TEXT));

SCHEMA(recipe_schema, Recipe, FIELD_OF(Recipe, card, RECORD, card_schema), FIELD(Recipe, point, INTS),
       FIELD(Recipe, interface, TEXT), FIELD(Recipe, arch, TEXT), FIELD(Recipe, options, TEXTS),
       FIELD(Recipe, prelude, TEXT), FIELD(Recipe, macros, TEXT), FIELD(Recipe, constraints, TEXTS),
       FIELD_OF(Recipe, shapes, LIST, shape_schema), FIELD_OF(Recipe, companion, RECORD, companion_schema));
