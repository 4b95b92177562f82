#include "search/traits.h"

#include "model/record.h"

/* Pairs grow with the square of the parameters, so only this many take part in products. */
enum { MOST_FACTORS = 12 };

static void trait_clear(void *trait) {
  g_free(((Trait *)trait)->levels[0]);
  g_free(((Trait *)trait)->levels[1]);
}

static float *add_trait(GArray *traits, TraitKind kind, guint parameter, int count) {
  const Trait trait = {.kind = kind, .parameters = {(int)parameter}, .levels = {g_new0(float, count)}};
  g_array_append_val(traits, trait);
  return trait.levels[0];
}

/* The least and greatest of an axis's values; false unless they are finite numbers, and differ. */
static bool find_range(const Axis *axis, double *least, double *most) {
  *least = INFINITY;
  *most = -INFINITY;
  for (int i = 0; i < axis->count; i++) {
    if (!value_is_number(axis->values[i]) || !isfinite(value_as_double(axis->values[i]))) return false;
    *least = fmin(*least, value_as_double(axis->values[i]));
    *most = fmax(*most, value_as_double(axis->values[i]));
  }
  return *least < *most;
}

static void add_roundness(GArray *traits, const Axis *axis, guint parameter) {
  float *levels = add_trait(traits, TRAIT_ROUND, parameter, axis->count);
  int round = 0;
  for (int i = 0; i < axis->count; i++) {
    int exponent;
    const double fraction = frexp(value_as_double(axis->values[i]), &exponent);
    levels[i] = (float)(fraction == 0.5 || fraction == 0);
    round += (int)levels[i];
  }
  if (round == 0 || round == axis->count) g_array_set_size(traits, traits->len - 1);
}

static void add_parameter(GArray *traits, const Axis *axis, guint parameter) {
  float *levels = add_trait(traits, axis->count == 2 ? TRAIT_SWITCH : TRAIT_CHOICE, parameter, axis->count);
  for (int i = 0; i < axis->count; i++) levels[i] = (float)i;
  double least;
  double most;
  if (axis->count == 2 || !find_range(axis, &least, &most)) return;

  const double unit = least > 0 ? least : 1;
  levels = add_trait(traits, TRAIT_SIZE, parameter, axis->count);
  for (int i = 0; i < axis->count; i++)
    levels[i] = (float)(log1p((value_as_double(axis->values[i]) - least) / unit) / log1p((most - least) / unit));
  add_roundness(traits, axis, parameter);
}

static void add_product(GArray *traits, const GPtrArray *parameters, int first, int second) {
  Trait trait = {.kind = TRAIT_PRODUCT, .parameters = {first, second}};
  double span = 0;
  for (int side = 0; side < 2; side++) {
    double least;
    double most;
    find_range(g_ptr_array_index(parameters, trait.parameters[side]), &least, &most);
    span += log(most / least);
  }
  for (int side = 0; side < 2; side++) {
    const Axis *axis = g_ptr_array_index(parameters, trait.parameters[side]);
    trait.levels[side] = g_new(float, axis->count);
    for (int i = 0; i < axis->count; i++) trait.levels[side][i] = (float)(log(value_as_double(axis->values[i])) / span);
  }
  g_array_append_val(traits, trait);
}

/* Products share one weight. The rest shrink as parameters grow in number, or no two points would look alike. */
static void set_priors(GArray *traits) {
  static const double weights[TRAIT_KINDS] = {
      [TRAIT_SWITCH] = 0.7, [TRAIT_CHOICE] = 0.09, [TRAIT_SIZE] = 1.7, [TRAIT_ROUND] = 0.17, [TRAIT_PRODUCT] = 0.9};
  int counts[TRAIT_KINDS] = {0};
  for (guint t = 0; t < traits->len; t++) counts[g_array_index(traits, Trait, t).kind]++;
  for (guint t = 0; t < traits->len; t++) {
    Trait *trait = &g_array_index(traits, Trait, t);
    const int sharing = trait->kind == TRAIT_PRODUCT ? counts[TRAIT_PRODUCT] : 1;
    trait->weight = trait->prior_weight =
        weights[trait->kind] / sharing / sqrt(counts[TRAIT_SWITCH] + counts[TRAIT_CHOICE]);
  }
}

GArray *traits_new(const Space *space) {
  GArray *traits = g_array_new(FALSE, FALSE, sizeof(Trait));
  g_array_set_clear_func(traits, trait_clear);
  const GPtrArray *parameters = space_parameters(space);
  int factors[MOST_FACTORS];
  int factor_count = 0;
  FOR_EACH (const Axis, axis, parameters) {
    double least;
    double most;
    if (axis->count > 1) add_parameter(traits, axis, axis_index);
    if (factor_count == MOST_FACTORS || !find_range(axis, &least, &most) || least <= 0) continue;
    for (int i = 0; i < factor_count; i++) add_product(traits, parameters, factors[i], (int)axis_index);
    factors[factor_count++] = (int)axis_index;
  }
  set_priors(traits);
  return traits;
}
