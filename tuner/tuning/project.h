/* A sweep as it reads for one model of card: its sources, its sizes, and the space at each. */
#pragma once

#include "evaluate/subject.h"
#include "model/run.h"
#include "space/space.h"
#include "sweep/sweep.h"

typedef struct {
  Sweep *sweep;
  Subject *subject;  /* NULL when the sweep describes only a space */
  GPtrArray *sizes;  /* of Value[] */
  GPtrArray *spaces; /* of Space */
} Project;

/* Which spaces a project gets, and whether from space_new or from space_sketch. */
typedef enum { COUNT_EACH_SIZE, SKETCH_EACH_SIZE, SKETCH_FIRST_SIZE } Counting;

/* `card` may be NULL, as in sweep_load. */
Project *project_load(const char *path, const char *const *overrides, const Card *card, GError **error);
/* For commands that need no card: asks the driver for one only if the sweep uses its limits. */
Project *project_load_anywhere(const char *path, const char *const *overrides, Counting counting, GError **error);
void project_free(Project *project);

/* Finds the mistakes that show without a card or a long count, so that they are not hidden behind the lack of one. */
bool project_vet(const char *path, const char *const *overrides, GError **error);
/* ERROR_INPUT if the sweep describes only a space. */
bool project_can_launch(const Project *project, GError **error);
/* ERROR_INPUT unless the sweep can be launched, and each size has a baseline with a sound plan. */
bool project_can_run(const Project *project, GError **error);
/* The variant with the best claim to be the baseline at this size; ERROR_INPUT when the constraints leave none. */
GArray *project_baseline(const Project *project, guint size, GError **error);
/* The baseline at the first size, with `words` (P=V, ending in NULL) over both. The caller frees `*size`. */
GArray *project_variant(const Project *project, const char *const *words, Value **size, GError **error);

/* A list of Parameter for these axes. */
void describe_parameters(const GPtrArray *axes, GPtrArray *parameters);
/* An empty result for this size and card. */
Result *project_result(const Project *project, const Value *size, const Card *card);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)
