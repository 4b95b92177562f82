/* Recorded measurements: a Kernel Tuner cache, a T4 file (plain or gzipped) or one of our own stores. */
#pragma once

#include "evaluate/evaluator.h"
#include "space/space.h"

typedef struct Recording Recording;

Recording *recording_load(const char *path, GError **error);
void recording_free(Recording *recording);

/* The file's name without its extensions, or a store's sweep's. */
const char *recording_name(const Recording *recording);
const GPtrArray *recording_parameters(const Recording *recording); /* of Axis */
/* The same for records of one kernel on any card. */
char *recording_source_digest(const Recording *recording);

/* A recording has one part for each size and card; only a store has more than one. */
int recording_part_count(const Recording *recording);
/* A result with only its card and size filled in. */
Result *recording_part_result(const Recording *recording, int part);
Space *recording_part_space(const Recording *recording, int part);
/* The first entry that ran, or NULL. */
const GArray *recording_part_baseline(const Recording *recording, int part);
/* The time that the record gives for a point; INFINITY when it failed or is absent. */
double recording_part_time_us(const Recording *recording, int part, const GArray *point);
/* Replays that part with `in_flight` proposals at a time. No recorded sample is given twice. */
Evaluator *recording_part_evaluator(const Recording *recording, int part, int in_flight);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, recording_free)
