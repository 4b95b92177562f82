/* The inside of the live evaluator, shared by its three parts: the set-up, screening and the finals. */
#pragma once

#include "evaluate/live.h"

typedef struct {
  Evaluator evaluator;
  Foundry *foundry;
  const CompilerIdentity *compiler;
  GPtrArray *stations; /* borrowed from the rig */
  const Card *card;
  const Subject *subject;
  BuildMode mode;
  Build *helpers;

  /* The size in hand. */
  const Value *size;
  Candidate *baseline, *reference;
  bool settled;   /* the baseline has passed */
  Errand *set_up; /* NULL until their code is compiled */
  Conditions *conditions;

  /* Screening: a task moves through these queues in order. */
  GQueue compiling, ready, running; /* of Task */
  GQueue finished;                  /* of Trial */
  GHashTable *measured;             /* a work digest to the Trial that measured it */
  GHashTable *measuring;            /* a work digest to the Task that is measuring it */
  gsize unit_bytes;

  /* The finals. */
  Station *arena;
  int generation;
  GPtrArray *contenders; /* of Trial, as the arena's worker numbers them */
  GHashTable *numbers;   /* the same, from a Trial to its number plus one */
} Live;

/* Asks for the code that setting up needs, and starts the contexts. */
void live_wake(Live *live);
/* Moves the compilers, the set-up and the cards on, without waiting. */
bool live_step(Live *live, GError **error);
void live_settle(Live *live);
/* The cards in service, least busy first; NULL when there is none. */
Station *live_idlest_station(const Live *live);
/* Takes in an errand's reply. False if the sweep's reference kernel was what failed. */
bool live_take_reply(Live *live, const Errand *errand, GError **error);
/* ERROR_REGROUP when the code is not that with which the trial was measured. */
bool live_same_code(const Live *live, const Trial *trial, const Build *build, GError **error);

bool live_submit(Evaluator *self, const GArray *point, GError **error);
Trial *live_next(Evaluator *self, GError **error);
int live_cancel(Evaluator *self);
void live_forget_tasks(Live *live);

bool live_sample(Evaluator *self, Trial *const *trials, int count, double *times_us, GError **error);
bool live_certify(Evaluator *self, Trial *const *trials, int count, GError **error);
