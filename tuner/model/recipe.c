#include "model/recipe.h"

SCHEMA(launch_rule_schema, LaunchRule, FIELD(LaunchRule, kernel, TEXT), FIELD(LaunchRule, grid, TEXTS),
       FIELD(LaunchRule, block, TEXTS), FIELD(LaunchRule, cluster, TEXTS), FIELD(LaunchRule, shared, TEXT),
       FIELD(LaunchRule, cooperative, TEXT));

SCHEMA(quantity_schema, Quantity, FIELD(Quantity, name, TEXT), FIELD(Quantity, expression, TEXT),
       FIELD(Quantity, real, BOOL));

SCHEMA(method_schema, Method, FIELD(Method, head, TEXT), FIELD(Method, call, TEXT), FIELD(Method, body, TEXT));

SCHEMA(companion_schema, Companion, FIELD(Companion, source, TEXT),
       FIELD_OF(Companion, quantities, LIST, quantity_schema), FIELD_OF(Companion, methods, LIST, method_schema));

SCHEMA(recipe_schema, Recipe, FIELD_OF(Recipe, card, RECORD, card_schema), FIELD(Recipe, point, INTS),
       FIELD(Recipe, interface, TEXT), FIELD(Recipe, arch, TEXT), FIELD(Recipe, options, TEXTS),
       FIELD(Recipe, prelude, TEXT), FIELD(Recipe, macros, TEXT), FIELD(Recipe, constraints, TEXTS),
       FIELD_OF(Recipe, rules, LIST, launch_rule_schema), FIELD_OF(Recipe, companion, RECORD, companion_schema));
