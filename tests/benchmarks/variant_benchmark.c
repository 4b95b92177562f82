/* Times the making of a sweep's generator, and of each variant's unit and plan.
 * Usage: variant_benchmark SWEEP [section.key=value ...] */
#include <stdio.h>

#include "sweep/sweep.h"
#include "variant/variant.h"

enum { VARIANTS = 20000 };

static void advance(const Sweep *sweep, int *point) {
  FOR_EACH (const Axis, axis, sweep->parameters)
    if ((point[axis_index] = (point[axis_index] + 1) % axis->count)) break;
}

static bool measure(const char *path, const char *const *overrides, GError **error) {
  g_autoptr(Sweep) sweep = sweep_load(path, overrides, NULL, error);
  g_autoptr(GTimer) timer = g_timer_new();
  g_autoptr(Generator) generator = sweep ? generator_new(sweep, &sweep->program, error) : NULL;
  if (!generator) return false;
  printf("generator: %.2f ms\n", g_timer_elapsed(timer, NULL) * 1e3);
  g_autofree int *point = g_new0(int, sweep->parameters->len + 1);
  g_autofree Value *size = sweep_size(sweep, 0);
  for (int plans = 0; plans <= 1; plans++) {
    g_timer_start(timer);
    for (int i = 0; i < VARIANTS; i++, advance(sweep, point)) {
      void *made = plans ? (void *)variant_plan(generator, point, size, error) : variant_unit(generator, point, error);
      if (!made) return false;
      record_unref(made);
    }
    printf("%s: %.1f us a variant\n", plans ? "plan" : "unit", g_timer_elapsed(timer, NULL) * 1e6 / VARIANTS);
  }
  return true;
}

int main(int argc, char **argv) {
  g_autoptr(GError) error = NULL;
  if (argc > 1 && measure(argv[1], (const char *const *)argv + 2, &error)) return 0;
  fprintf(stderr, "%s\n", error ? error->message : "usage: variant_benchmark SWEEP [section.key=value ...]");
  return 1;
}
