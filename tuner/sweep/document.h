/* A sweep as sections of keys and values, not yet interpreted. INI files, T1 files and --set all come to this. */
#pragma once

#include "model/error.h"
#include "model/record.h"

typedef struct {
  char *key; /* a fixed key in lower case; a user's name as it is spelled */
  char *value;
  char *origin; /* "file:line", or "--set section.key" */
} Entry;

typedef struct {
  const char *kind;        /* in lower case: "kernel", "record" */
  char *name;              /* Particle in [record Particle]; otherwise NULL */
  const char *const *keys; /* those that it takes; NULL when they are the user's names */
  char *origin;
  GPtrArray *entries; /* of Entry */
} Section;

typedef struct {
  GPtrArray *sections; /* of Section, in the file's order */
  int entry_count;
} Document;

/* iniparser's time grows with the square of this. */
enum { MOST_ENTRIES = 4096 };

Document *document_new(void);
void document_free(Document *document);
/* Finds or adds the section with this title, such as "Kernel" or "record Particle". */
Section *document_open(Document *document, const char *title, const char *origin, GError **error);
/* Refuses a key that the section does not take, or already has. */
bool document_add(Document *document, Section *section, const char *key, const char *value, const char *origin,
                  GError **error);
/* Applies each section.key=value. An empty value removes the key. */
bool document_override(Document *document, const char *const *overrides, GError **error);

/* The first section of this kind, or NULL. */
const Section *document_section(const Document *document, const char *kind);
/* Its entries; none when there is no such section. */
const GPtrArray *document_entries(const Document *document, const char *kind);
/* NULL when the key is missing or `section` is NULL. */
const Entry *section_entry(const Section *section, const char *key);

/* Sets an ERROR_INPUT that starts with the entry's origin and key, and returns false. */
bool entry_fail(const Entry *entry, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* " (did you mean x?)", or else a list of all of `names`, which ends in NULL. The caller frees it. */
char *choices_hint(const char *name, const char *const *names);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)
