/* A made-up card whose variants have known true times, and a sweep over it through the whole path of the verdict. */
#pragma once

#include <gsl/gsl_rng.h>

#include "model/run.h"

/* Unless it says otherwise, each has a standard deviation of about 2%, not counting spikes and drift. */
typedef enum {
  NOISE_NORMAL,
  NOISE_HEAVY,      /* and one launch in 20 takes 5% longer or more, with a tail of infinite variance */
  NOISE_TWO_PEAKS,  /* the upper peak holds from a tenth to a half of the launches */
  NOISE_QUANTISED,  /* a timer with steps of 1.024 us: 4% of a kernel of 25 us */
  NOISE_CORRELATED, /* 0.9 from one launch to the next */
  NOISE_DRIFT,      /* normal, on a card that drifts */
  NOISE_UNEQUAL,    /* normal, and each variant has its own standard deviation, from 0.4% to 4% */
  NOISE_QUIET,      /* 0.4%, with the spikes of NOISE_HEAVY: a data-centre card */
} Noise;
extern const char *const noise_names[];

typedef struct {
  int count;
  double *true_us; /* for each variant; the first is the baseline */
  Noise noise;
  bool drifts;                   /* it starts 30% slow, warms up in about 200 ms, and swings by 3% ever after */
  double *loudness;              /* for each variant, a factor on the standard deviation */
  double slow_ratio, slow_to_us; /* until the clock gets there, every launch takes this many times longer */

  gsl_rng *random;
  double shape, memory; /* what the noise draws once a run, and what it keeps between launches */
  double clock_us;      /* since the start, the host's pauses included */
  double busy_us;       /* the card's part of that */
  int64_t launches;
  int *launches_of; /* for each variant, with the launch that checks it */
} Rig;

/* Every variant takes `time_us` until the caller changes true_us. */
Rig *rig_new(int count, double time_us, Noise noise, uint64_t seed);
void rig_free(Rig *rig);

double rig_launch(Rig *rig, int variant);
/* The pause in which the host loads the next variant, and its first launch, with no held stream. */
double rig_first_launch(Rig *rig, int variant);

/* Checks and screens each variant in order. Variant i has the point {i}. */
Result *rig_screen(Rig *rig);
/* The finals, and what is measured after them. */
void rig_judge(Rig *rig, Result *result, const Timing *timing);
/* Both, with the default timing. */
Result *rig_tune(Rig *rig);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)
