/* Times the space of a sweep or T1 file, and prints one line of JSON: space_benchmark FILE */
#include <stdio.h>

#include "space/space.h"
#include "sweep/sweep.h"

enum { DRAWS = 100000, MOST_WALKED = 200000, MOST_SEARCHED = 5000 };

static double lap(GTimer *timer) {
  const double seconds = g_timer_elapsed(timer, NULL);
  g_timer_start(timer);
  return seconds;
}

/* Unlike getrusage, this leaves out the parent's memory at the fork. */
static double peak_mb(void) {
  g_autofree char *status = NULL;
  if (!g_file_get_contents("/proc/self/status", &status, NULL, NULL)) return 0;
  return g_ascii_strtod(strstr(status, "VmHWM:") + strlen("VmHWM:"), NULL) * 1024 / 1e6;
}

int main(int argc, char **argv) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GTimer) timer = g_timer_new();
  g_autoptr(Sweep) sweep = argc == 2 ? sweep_load(argv[1], NULL, NULL, &error) : NULL;
  g_autofree Value *size = sweep ? sweep_size(sweep, 0) : NULL;
  g_autoptr(Space) space = sweep ? space_new(sweep, size, &error) : NULL;
  if (!space) {
    fprintf(stderr, "%s\n", error ? error->message : "usage: space_benchmark FILE");
    return 2;
  }
  const double build_s = lap(timer);

  g_autofree int *point = g_new(int, sweep->parameters->len);
  g_autoptr(Walk) walk = space_walk(space);
  int walked = 0;
  const int most_walked = space_valid_is_exact(space) ? MOST_WALKED : MOST_SEARCHED;
  while (walked < most_walked && walk_next(walk, point)) walked++;
  const double walk_s = lap(timer);

  gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
  int drawn = 0;
  while (drawn < DRAWS && space_sample(space, random, point) && space_contains(space, point)) drawn++;
  const double draw_us = lap(timer) * 1e6 / DRAWS;
  gsl_rng_free(random);

  printf("{\"valid\": %.0f, \"exact\": %s, \"build_s\": %g, \"walked\": %d, \"walk_s\": %g, \"draw_us\": %g, "
         "\"peak_mb\": %.1f}\n",
         space_valid(space), space_valid_is_exact(space) ? "true" : "false", build_s, walked, walk_s, draw_us,
         peak_mb());
  return drawn == DRAWS && walked == MIN(most_walked, space_valid(space)) ? 0 : 1;
}
