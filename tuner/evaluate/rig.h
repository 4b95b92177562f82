/* The compilers and cards of a run, on this machine or across an MPI job. */
#pragma once

#include "evaluate/foundry.h"
#include "evaluate/station.h"

typedef struct {
  Foundry *foundry;
  GPtrArray *stations; /* of Station, one for each card in use */
  GPtrArray *cards;    /* of Card, one for each model among them */
  GPtrArray *scouts;   /* of Channel, until rig_find_cards */
} Rig;

/* Starts the workers, and returns without waiting for them. `jobs` is as in foundry_new; below 0, there are no
 * compilers. */
Rig *rig_new(int jobs);
void rig_free(Rig *rig);

/* Waits to hear which cards there are. `devices` is a list such as "0,2", or "all". NULL is the first card, or in an
 * MPI job all of them. A card that several ranks see is used once. */
bool rig_find_cards(Rig *rig, const char *devices, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)
