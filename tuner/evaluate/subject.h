/* A sweep with its sources read: what gives the code and the plan of any variant. */
#pragma once

#include "evaluate/foundry.h"
#include "model/card.h"
#include "variant/variant.h"

typedef struct {
  Sweep *sweep; /* borrowed */
  Generator *generator;
  Generator *reference; /* NULL when the baseline is the reference */
  char *arch;           /* "sm_90" */
} Subject;

/* It compiles for the sweep's architecture, else for the card's; `card` may be NULL. */
Subject *subject_new(Sweep *sweep, const Card *card, GError **error);
void subject_free(Subject *subject);

/* One variant at one size, on its way to the card. */
typedef struct {
  Trial *trial;
  Unit *unit;
  Plan *plan;
  char *plan_digest;
  Build *build;
} Candidate;
DECLARE_RECORD(Candidate, candidate_schema)

/* With a new trial, whose identity is set, and which has failed already if the plan is refused. */
Candidate *candidate_new(Generator *generator, const GArray *point, const Value *size, GError **error);
void candidate_request_build(Candidate *candidate, const Subject *subject, Foundry *foundry, BuildMode mode);
/* Once the build is done: puts its figures or its failure in the trial. */
void candidate_take_build(Candidate *candidate, const Subject *subject);
/* ERROR_INPUT if its build failed because the sweep's arguments are not the kernel's. */
bool candidate_arguments_fit(const Candidate *candidate, GError **error);

/* Makes what a card found of it the candidate's trial. A transient failure loses its identity, so that a later run
 * tries again. */
void candidate_take_outcome(Candidate *candidate, const Trial *outcome, bool transient);

/* The helper kernels' code for this card. */
Build *request_helpers(Foundry *foundry, const Card *card);
/* Once that build is done: ERROR_NO_CUDA if it failed, as when NVRTC is older than the card. */
bool helpers_compiled(const Build *helpers, GError **error);
/* The file's bytes; ERROR_INPUT if it is no longer the file that the plan describes. */
GBytes *data_file_map(const DataFile *file, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Subject, subject_free)
