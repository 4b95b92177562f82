/* Finds a source's host code, which NVRTC refuses. It finds only what could not have compiled, and leaves to the
 * compiler whatever a macro makes doubtful. */
#pragma once

#include "variant/outline.h"

/* The spans point into the outline's code, and are in its order. */
typedef struct {
  GArray *declarations; /* of Span: functions, variables and types that only the host can have */
  GArray *constexprs;   /* of Span: constexpr functions with no execution space, which device code may call */
} HostCode;

HostCode *host_code_find(const Outline *outline);
void host_code_free(HostCode *host);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostCode, host_code_free)
