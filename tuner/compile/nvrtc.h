/* NVRTC, loaded at run time. */
#pragma once

#include <glib.h>
#include <nvrtc.h>
#include <stdbool.h>

// clang-format off
#define NVRTC_FUNCTIONS(X) \
  X(Version) X(GetErrorString) X(CreateProgram) X(DestroyProgram) X(AddNameExpression) X(CompileProgram) \
  X(GetProgramLogSize) X(GetProgramLog) X(GetCUBINSize) X(GetCUBIN) X(GetPTXSize) X(GetPTX) X(GetLoweredName)
// clang-format on

typedef struct {
#define X(name) __typeof__(nvrtc##name) *(name);
  NVRTC_FUNCTIONS(X)
#undef X
  int version;   /* 1300 for 13.0 */
  char *library; /* its file */
  char *include; /* the toolkit's headers */
} Nvrtc;

/* Loads it once for the process. */
const Nvrtc *nvrtc_load(GError **error);
