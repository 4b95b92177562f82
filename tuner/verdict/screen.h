/* Screening: a few launches of each variant, enough to drop the clear losers. It sees only numbers. */
#pragma once

#include "model/trial.h"

/* Times one launch of the variant in hand, or of the anchor: the baseline, which ties times from different moments,
 * workers and cards together. False when the launch failed. */
typedef bool (*ScreenTimer)(void *context, bool anchor, double *time_us);

/* One worker's memory of the anchor and of the leader so far, at one size. */
typedef struct Screen Screen;

Screen *screen_new(void);
void screen_free(Screen *screen);

/* Fills in the trial's screen_us, fastest_us, spread, anchor_us and launches. The first variant need not be the anchor.
 * `checking_us` is the time of the launch that checked it, or NAN. That launch had no held stream, so it may read up
 * to a millisecond or so too high, and never too low. A trial that is not STATUS_OK is timed only for the report, and
 * never leads. False when the timer failed. */
bool screen_variant(Screen *screen, Trial *trial, double checking_us, ScreenTimer timer, void *context);

/* What a search should minimise: comparable across workers and runs, and INFINITY for a variant that did not pass. */
double screen_cost(const Trial *trial);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Screen, screen_free)
