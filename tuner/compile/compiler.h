/* Compiles variants with NVRTC in this process, one or several at a time. */
#pragma once

#include "model/unit.h"

typedef struct {
  char *name;   /* "NVRTC 13.0" */
  char *digest; /* of the library and of the headers that we supply */
} CompilerIdentity;
DECLARE_RECORD(CompilerIdentity, compiler_identity_schema)

typedef struct {
  GBytes *cubin;       /* NULL on failure */
  GPtrArray *binaries; /* of Binary, one for each unit; empty when a group failed, and must be compiled one by one */
  bool inseparable;    /* the group compiled, but its variants could have changed each other's code */
  bool transient;      /* it failed for want of memory or of a header, and might compile another day */
  double seconds;
} Compilation;
DECLARE_RECORD(Compilation, compilation_schema)

/* Loads NVRTC. Call it before the next function. */
CompilerIdentity *compiler_start(GError **error);

/* Whether two units can stand in one program. */
bool compiler_can_group(const Unit *a, const Unit *b);

/* `units` (of Unit) is one unit, or several that can be grouped. `arch` is like "sm_90". */
Compilation *compiler_compile(const char *arch, const GPtrArray *units);
