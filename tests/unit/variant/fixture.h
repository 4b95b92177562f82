/* A folder of files, with a generator over its sweep. */
#pragma once

#include "compile/compiler.h"
#include "sweep/sweep.h"
#include "variant/variant.h"

typedef struct {
  char *folder;
  Sweep *sweep;
  Generator *generator; /* NULL when `error` is set */
  GError *error;
} Fixture;

/* Pairs of a file's name and its text, ending in NULL. The sweep is `s.ini`. */
Fixture *fixture_new(const char *name, ...) G_GNUC_NULL_TERMINATED;
/* k.cu with a kernel k, launched once; `sections` follow the [kernel] section, and may add keys to it. */
Fixture *fixture_kernel(const char *source, const char *sections);
/* The sweep that fixture_kernel writes. */
char *fixture_sweep(const char *sections);
/* A sweep of the project's, by its path from the project's folder. */
Fixture *fixture_shipped(const char *path);
void fixture_write(const Fixture *fixture, const char *name, const char *text, gssize length);
/* Reads the files again. */
void fixture_reload(Fixture *fixture);
void fixture_free(Fixture *fixture);

/* `choice` is like "BLOCK=128 layout=soa"; any other parameter has its first value. */
int *fixture_point(const Fixture *fixture, const char *choice);
Unit *fixture_unit(const Fixture *fixture, const char *choice);
/* NULL, with the fixture's `error` set, when there is no plan. */
Plan *fixture_plan(Fixture *fixture, const char *choice);
bool fixture_same_key(const Fixture *fixture, const char *choice, const char *other);
/* Compiles the variants as one program. `choices` are parted by commas. */
Compilation *fixture_compile(const Fixture *fixture, const char *choices);
Binary *fixture_binary(const Fixture *fixture, const char *choice);
/* Each compiles alone, and to the same machine code in a group. */
void assert_groups(const Fixture *fixture, const char *choices);
void assert_compiles(const Fixture *fixture, const char *choice);
void assert_contains(const char *text, const char *part);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fixture, fixture_free)
