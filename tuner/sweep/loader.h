/* Builds a Sweep from a Document, one group of sections at a time. Whatever a stage allocates goes into the sweep at
 * once, so that a failure needs no clean-up but sweep_free. */
#pragma once

#include "sweep/document.h"
#include "sweep/sweep.h"

typedef struct {
  const Document *document;
  Sweep *sweep;
  Scope *scope;              /* the names that expressions may use so far */
  Value limits[LIMIT_COUNT]; /* unbound where neither a card nor --set gives one */
  int listed_values;
} Loader;

/* The stages, in the order in which they run. */
bool load_axes(Loader *loader, GError **error);      /* [problem], [parameters], [generate] */
bool load_baseline(Loader *loader, GError **error);  /* [baseline] */
bool load_formulas(Loader *loader, GError **error);  /* [derived], [constraints] */
bool load_timing(Loader *loader, GError **error);    /* [timing] */
bool load_records(Loader *loader, GError **error);   /* [record NAME] */
bool load_kernel(Loader *loader, GError **error);    /* [kernel] */
bool load_arguments(Loader *loader, GError **error); /* [arguments], [symbols] */
bool load_steps(Loader *loader, GError **error);     /* [launch], [step NAME], [reference] */
bool load_check(Loader *loader, GError **error);     /* [check] */

/* A new scope with true, false and the card's limits. */
Scope *loader_constants(const Loader *loader);
/* `text` is the entry's value or a part of it, and may be in quotes. */
Expr *loader_expr(const Loader *loader, const Entry *entry, const char *text, GError **error);
/* The absolute path of a file or folder that exists, from one that is relative to the sweep's file. */
char *loader_path(const Loader *loader, const Entry *entry, const char *text, GFileTest kind, GError **error);
bool name_check(const char *name, const char *origin, GError **error);

/* `text` with each length(FILE) and length(FILE, AXIS) as a number. The caller frees it. */
char *lengths_expand(const Loader *loader, const Entry *entry, const char *text, GError **error);
/* How many elements of `lanes` numbers the .npy file holds. */
Expr *lengths_of_buffer(const Loader *loader, const Entry *entry, const char *path, int lanes, GError **error);

/* Reads an entry's list into the axis, without repeats. With `words`, what is no expression may be text. */
bool values_read(Loader *loader, const Entry *entry, bool words, Axis *axis, GError **error);
/* The index among the axis's values of the one that the entry gives, or -1. */
int values_find(Loader *loader, const Entry *entry, const Axis *axis, GError **error);
void axis_free(void *axis);
/* The index of the axis with this name, or -1. The keys of [generate] may be in any case. */
int axis_find(const GPtrArray *axes, const char *name);
/* Appends each axis's name, borrowed. */
void axis_list_names(const GPtrArray *axes, GPtrArray *names);

/* What the loader needs to know of a type that may differ between variants. */
typedef struct {
  const Structure *structure;
  int lanes;         /* values in one element; 0 when variants differ in it */
  bool has_integers; /* in some member or variant */
  bool has_pointers;
} TypeFacts;

/* The type as the sweep's records hold it, or NULL when it is not known. The caller frees it. */
char *type_find(const Sweep *sweep, const char *text, TypeFacts *facts);
bool type_fail(const Sweep *sweep, const Entry *entry, const char *text, GError **error);
int member_lanes(const Sweep *sweep, const Member *member);

/* The same, but a missing one is an error at `entry`. */
Argument *argument_need(const Sweep *sweep, const Entry *entry, const char *name, bool buffer, GError **error);
/* Reads what follows a buffer's size. */
bool fill_read(const Loader *loader, const Entry *entry, const char *text, const TypeFacts *facts, Argument *buffer,
               GError **error);

/* Reads [kernel] options into the sweep. */
bool options_read(const Loader *loader, const Entry *entry, GError **error);

/* A new program with no source and no steps. */
Program program_empty(void);
/* An empty sweep, and then the stages over it: with `space_only`, just those that say which variants there are. */
Sweep *loader_run(const char *path, const Document *document, const Card *card, bool space_only, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Axis, axis_free)
