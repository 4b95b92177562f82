/* The inside of a recording, shared by its readers and the replay. */
#pragma once

#include "evaluate/recording.h"

/* One variant as it was recorded. */
typedef struct {
  GArray *point;
  Status status;
  const char *message; /* interned; NULL when it ran */
  const Trial *stored; /* the trial that it was read from, in a store */
  double time_us;
  int sample_count; /* at least one when it ran */
  double samples_us[];
} Entry;

typedef struct {
  Card *card;
  GPtrArray *size;      /* of Setting */
  GPtrArray *entries;   /* of Entry, in the file's order */
  GHashTable *by_point; /* the same */
} Part;

struct Recording {
  char *name;
  char *kernel;          /* its name, where a JSON record gives one */
  GPtrArray *parameters; /* of Axis */
  GPtrArray *parts;      /* of Part */
  Run *run;              /* a store's */
};

/* An entry of this point, which it refers to, with room for its samples. */
Entry *recorded_entry_new(GArray *point, int sample_count);
void recorded_entry_free(void *entry);
/* Takes the entry. A point's second entry is dropped, since it may repeat the first one's samples. */
void part_add(Part *part, Entry *entry);

Part *recording_add_part(Recording *recording, const Card *card, GPtrArray *size);
/* Adds a parameter with these values (of Value). */
Axis *recording_add_parameter(Recording *recording, const char *name, const GArray *values);

/* Reads a Kernel Tuner cache or a T4 file into a recording that is empty. */
bool recording_read_json(Recording *recording, const char *path, GError **error);
