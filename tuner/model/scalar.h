/* Element types: scalars, and CUDA's vectors of them. */
#pragma once

#include <stdbool.h>

#include "model/resources/kinds.h"

typedef struct {
  Scalar scalar;
  int lanes;     /* 4 for float4, 1 for float */
  int alignment; /* in bytes, as CUDA aligns the type */
} Element;

int scalar_size(Scalar scalar);
bool scalar_is_real(Scalar scalar);
/* Its spelling in CUDA with no header but cuda_fp16.h or cuda_bf16.h: "unsigned int", "__half". */
const char *scalar_name(Scalar scalar);
/* The relative error that the checks allow by default; 0 for integers. */
double scalar_tolerance(Scalar scalar);
/* The gap between 1 and the next number; 0 for integers. */
double scalar_epsilon(Scalar scalar);

/* Reads a type as users spell it: float, unsigned int, uint32_t, size_t, half, __nv_bfloat162, uchar4, double2. */
bool element_parse(const char *name, Element *element);
/* Every spelling that element_parse takes, for near names. The caller frees it with g_strfreev. */
char **element_spellings(void);
