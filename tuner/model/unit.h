/* What is compiled for one variant, and what comes of it. */
#pragma once

#include "model/record.h"

typedef struct {
  char *name; /* as an #include spells it */
  char *text;
} Header;
DECLARE_RECORD(Header, header_schema)

/* The variant's whole source is `prelude`, then `body`, then `assertions`. It needs no file but the toolkit's. */
typedef struct {
  char *key;          /* a digest of everything here; variants that compile alike share it */
  char *prelude;      /* the toolkit's includes, hoisted above the parameters' macros; may be empty */
  char *body;         /* macros, generated types, #line, and the user's source */
  char *assertions;   /* static_asserts that hold the declared arguments against the kernel's; they emit no code */
  char *grouped_body; /* `body` and `assertions` fit to stand in a namespace beside other variants: no C linkage, and
                         ending with an #undef of each macro that they define. NULL when that is not safe. */
  GPtrArray *headers; /* of Header: the user's own, and ours that the body includes */
  GPtrArray *options; /* of char *, for NVRTC, without the architecture */
  GPtrArray *names;   /* of char *: name expressions for the kernels (k<float, 4>), then the symbols (&weights) */
  int kernels;        /* how many of the names are kernels */
} Unit;
DECLARE_RECORD(Unit, unit_schema)

/* Starts the message of each failed assertion in `assertions`. */
#define ARGUMENT_MISMATCH "warptune: arguments do not match: "

/* Where a variant's machine code is, or why there is none. */
typedef struct {
  char *cubin_digest; /* NULL when it did not compile */
  char *log;          /* then the compiler's messages */
  GPtrArray *names;   /* of char *: the unit's names as the cubin spells them */
  char *code;         /* a digest of the machine code and its data: the same alone and in a group */
  bool grouped;       /* the cubin holds other variants too */
  int registers, spill_bytes, stack_bytes, shared_bytes; /* the most of any of its kernels */
} Binary;
DECLARE_RECORD(Binary, binary_schema)
