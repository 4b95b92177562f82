/* The product's own helper kernels, compiled for the host. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "standin.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming): CUDA's names */
#define __device__
#define HELPER static void
#define REINTERPRET(From, To, value)                                                                                   \
  ((union {                                                                                                            \
     From from;                                                                                                        \
     To to;                                                                                                            \
   }){value}                                                                                                           \
       .to)
#define __uint_as_float(bits) REINTERPRET(unsigned, float, bits)
#define __float_as_uint(value) REINTERPRET(float, unsigned, value)
#define __longlong_as_double(bits) REINTERPRET(long long, double, bits)
#define __double_as_longlong(value) REINTERPRET(double, long long, value)
#define __shfl_down_sync(mask, value, step) 0 /* a warp has one thread */
#define atomicAdd(total, value) (*(total) += (value))
#define atomicMax(most, value) (*(most) = *(most) > (value) ? *(most) : (value))
#define cospif(x) cosf((float)M_PI *(x))
#define clock64() 0LL

typedef struct {
  unsigned x, y, z, w;
} uint4;

static struct { unsigned x; } threadIdx, blockIdx, blockDim = {1}, gridDim;
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming) */

static float half_to_float(unsigned short bits) {
  const int exponent = bits >> 10 & 31;
  const int mantissa = bits & 1023;
  const float infinite = mantissa ? NAN : INFINITY;
  const float finite = exponent ? ldexpf((float)(mantissa + 1024), exponent - 25) : ldexpf((float)mantissa, -24);
  return copysignf(exponent == 31 ? infinite : finite, bits & 0x8000 ? -1.0F : 1.0F);
}

static unsigned short float_to_half(float value) {
  if (isnan(value)) return 0x7FFF;
  const float magnitude = fminf(fabsf(value), 65536);
  const int exponent = magnitude < 0x1p-14F ? -14 : ilogbf(magnitude);
  return (unsigned short)((signbit(value) ? 0x8000 : 0) |
                          (((exponent + 14) << 10) + (int)rintf(ldexpf(magnitude, 10 - exponent))));
}

#include "gpu/resources/helpers.cu" /* NOLINT(bugprone-suspicious-include) */

enum { MOST_FIELDS = 256 };
static Field fields[MOST_FIELDS];
static int field_count;

const Field *field_at(int index) {
  return index < field_count ? &fields[index] : NULL;
}

void fields_forget(CUdeviceptr address, size_t bytes) {
  for (int i = 0; i < field_count; i++)
    if (fields[i].view.address - address < bytes) fields[i].view = (View){0};
}

static void remember_field(const FillTask *task) {
  int place = field_count;
  for (int i = field_count - 1; i >= 0; i--)
    if (!fields[i].view.address) place = i;
  for (int i = 0; i < field_count; i++)
    if (fields[i].view.address == task->view.address) place = i;
  if (place == MOST_FIELDS) return;
  fields[place] = (Field){task->view, task->kind == FILL_POISON};
  field_count += place == field_count;
}

static Word element_address(const View *view, Word element) {
  return address_of(view, (Place){element / view->columns, element % view->columns});
}

double field_read(const Field *field, Word element) {
  return decode(field->view.scalar, load(&field->view, element_address(&field->view, element), 0));
}

void field_write(const Field *field, Word element, double value) {
  for (int lane = 0; lane < field->view.lanes; lane++)
    store(&field->view, element_address(&field->view, element), lane, encode(field->view.scalar, value));
}

bool helper_run(const char *name, const void *task, unsigned threads) {
  gridDim.x = strcmp(name, "wt_survey") == 0 ? threads : 1;
  for (blockIdx.x = 0; blockIdx.x < gridDim.x; blockIdx.x++) {
    if (strcmp(name, "wt_fill") == 0) {
      remember_field(task);
      wt_fill(*(const FillTask *)task);
    } else if (strcmp(name, "wt_compare") == 0) {
      wt_compare(*(const CompareTask *)task);
    } else if (strcmp(name, "wt_survey") == 0) {
      wt_survey(*(const SurveyTask *)task);
    } else if (strcmp(name, "wt_guard") == 0) {
      if (!getenv("STANDIN_UNGUARDED")) wt_guard(*(const GuardTask *)task);
    } else if (strcmp(name, "wt_flush") == 0) {
      wt_flush(*(const FlushTask *)task);
    } else if (strcmp(name, "wt_hold") == 0) {
      HoldTask hold = *(const HoldTask *)task;
      standin.held = *(const unsigned *)hold.flag != hold.release;
      hold.limit_cycles = 0;
      wt_hold(hold);
    } else if (strcmp(name, "wt_empty") == 0) {
      wt_empty(0);
    } else {
      return strcmp(name, "wt_litter") == 0; /* there is no shared memory here */
    }
  }
  return true;
}
