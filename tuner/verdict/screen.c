#include "verdict/screen.h"

#include <gsl/gsl_statistics_double.h>

#include "stats/quantile.h"
#include "verdict/timer.h"

/* Three samples outvote one spike. */
enum { MOST_SAMPLES = 3 };
/* A variant this many times slower than the leader gets no more samples. The verdict looks again at near misses. */
static const double BEHIND = 1.15;
/* How much too high a checking launch may read: as a rule, and when a busy host stalls in the middle of it. */
static const double CHECKING_EXCESS_US = 2000, STALL_US = 100000;
/* From this time on the usual excess is small, and the checking launch counts as a sample. */
static const double LONG_LAUNCH_US = 10000;
/* The anchor's share of the card's time. */
static const double ANCHOR_SHARE = 0.05;
/* Between samples this far apart in log-time lies a spike, or a change in the speed of the card. */
static const double JUMP = 0.04;
/* The weight of an ordinary sample in the anchor's running mean. */
static const double ANCHOR_WEIGHT = 0.25;

struct Screen {
  double leader_us, anchor_us;
  double credit_us; /* the card's time that the anchor may yet take */
};

Screen *screen_new(void) {
  Screen *screen = g_new(Screen, 1);
  *screen = (Screen){.leader_us = INFINITY, .anchor_us = NAN};
  return screen;
}

void screen_free(Screen *screen) {
  g_free(screen);
}

static bool update_anchor(Screen *screen, ScreenTimer timer, void *context) {
  if (screen->credit_us < timer_cost_us(screen->anchor_us)) return true;
  double samples_us[MOST_SAMPLES];
  size_t count = 0;
  while (count < MOST_SAMPLES) {
    double time_us = NAN;
    if (!timer(context, true, &time_us)) return false;
    if (isnan(time_us)) return true;
    time_us = samples_us[count++] = timer_positive(time_us);
    screen->credit_us = fmax(screen->credit_us - timer_cost_us(time_us), 0);
    if (fabs(log(time_us / screen->anchor_us)) < JUMP) {
      screen->anchor_us += ANCHOR_WEIGHT * (time_us - screen->anchor_us);
      return true;
    }
    if (count > 1 && fabs(log(time_us / samples_us[0])) < JUMP) break;
  }
  screen->anchor_us = stats_median(samples_us, count);
  return true;
}

static void summarise(Trial *trial, double *samples_us, size_t count) {
  double logs[MOST_SAMPLES];
  for (size_t i = 0; i < count; i++) logs[i] = log(samples_us[i]);
  trial->spread = count > 1 ? gsl_stats_sd(logs, 1, count) : NAN;
  trial->fastest_us = stats_quantile(samples_us, count, 0);
  trial->screen_us = stats_median(samples_us, count);
  trial->launches = (int)count;
}

bool screen_variant(Screen *screen, Trial *trial, double checking_us, ScreenTimer timer, void *context) {
  if (!update_anchor(screen, timer, context)) return false;

  const double behind_us = BEHIND * fmin(screen->leader_us, screen->anchor_us);
  const bool behind = checking_us - CHECKING_EXCESS_US > behind_us;
  /* Beside a long leader a stall makes only a near miss. Beside a short one it takes a second launch to rule out. */
  const bool hopeless = behind && (behind_us > LONG_LAUNCH_US || checking_us - STALL_US > behind_us);
  double samples_us[MOST_SAMPLES];
  size_t count = 0;
  if (behind || checking_us > LONG_LAUNCH_US) samples_us[count++] = checking_us;
  while (!hopeless && count < MOST_SAMPLES) {
    double time_us = NAN;
    if (!timer(context, false, &time_us)) return false;
    if (isnan(time_us)) break;
    samples_us[count++] = timer_positive(time_us);
    if (count != 2) continue;
    const bool agree = fabs(log(samples_us[0] / samples_us[1])) < JUMP;
    if (fmin(samples_us[0], samples_us[1]) > behind_us || (agree && checking_us > LONG_LAUNCH_US)) break;
  }

  summarise(trial, samples_us, count);
  trial->anchor_us = screen->anchor_us;
  if (count) screen->credit_us += ANCHOR_SHARE * (double)count * timer_cost_us(trial->screen_us);
  if (trial->status == STATUS_OK) screen->leader_us = fmin(screen->leader_us, trial->screen_us);
  return true;
}

double screen_cost(const Trial *trial) {
  if (trial->status != STATUS_OK || isnan(trial->screen_us)) return INFINITY;
  return isnan(trial->anchor_us) ? trial->screen_us : trial->screen_us / trial->anchor_us;
}
