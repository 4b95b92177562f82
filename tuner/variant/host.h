/* Finds a source's host code, which NVRTC refuses. It finds only what could not have compiled or what device code
 * never names, and leaves to the compiler whatever a macro makes doubtful. */
#pragma once

#include "variant/outline.h"
#include "variant/survey.h"

/* The spans point into the outline's code, and are in its order. */
typedef struct {
  GArray *declarations;  /* of Span: functions, variables and types that only the host can have */
  GArray *constexprs;    /* of Span: constexpr functions with no execution space, which device code may call */
  GArray *optional;      /* of Span: types, constants and instantiations, which matter only where they are named */
  GHashTable *own_names; /* interned: host code declares them, and no other code mentions them */
  bool is_program;       /* some function or type is the host's */
} HostCode;

HostCode *host_code_find(const Outline *outline);
/* Adds to the declarations the optional ones that neither device code nor the survey's added words lead to, and finds
 * `own_names`. */
void host_code_add_unused(HostCode *host, const Outline *outline, const Survey *survey);
/* The name that a function, or a plain variable, is declared with. */
const Token *declared_name(Span declaration);
void host_code_free(HostCode *host);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostCode, host_code_free)
