/* Turns a point of a sweep into source to compile and a plan to launch. */
#pragma once

#include "expr/expr.h"
#include "model/sweep.h"
#include "model/unit.h"

/* A program's source files and the sweep's data files, read and scanned once. */
typedef struct Generator Generator;

/* `program` is the sweep's own or its reference. Both must outlive the generator. */
Generator *generator_new(const Sweep *sweep, const Program *program, GError **error);
void generator_free(Generator *generator);
/* A digest of the source and every header of the user's that it includes, whatever folder they are in. */
const char *generator_source_digest(const Generator *generator);

Unit *variant_unit(Generator *generator, const int *point, GError **error);
Plan *variant_plan(Generator *generator, const int *point, const Value *size, GError **error);
/* The variant's whole source for a person to read or for nvcc to compile, with its options in a first comment. */
char *variant_source(Generator *generator, const int *point, GError **error);
/* What may help a user with this compiler log, such as how to hide host code from NVRTC; or NULL. */
char *variant_compile_hint(const Generator *generator, const char *log);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Generator, generator_free)
