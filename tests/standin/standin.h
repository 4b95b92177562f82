/* A scripted stand-in for the CUDA driver. Device memory is host memory, the product's helper kernels run on the host
 * as plain C, and time is a counter. The environment scripts it:
 *
 *   STANDIN_CARDS      name:slowness[:arch], apart by commas; "" for none. The default is one card.
 *   STANDIN_FIRST_UUID the first card's serial number, so that ranks can have cards of their own
 *   STANDIN_VERSION    the CUDA version that it reports
 *   STANDIN_MEMORY_MB  what may be allocated at once
 *   STANDIN_CROWDED    the serial number of a card on which others have left 64 KiB free
 *   STANDIN_LOG        a file that gains a line for each launch of a user's kernel: serial, process, held (0 or 1),
 *                      marker, scripted time, output address, bytes allocated, modules loaded, the process's heap bytes
 *   STANDIN_SLEEP      a launch takes its time in earnest
 *   STANDIN_BREAK      serial:launches; that card fails for good after so many (needs STANDIN_LOG)
 *   STANDIN_CHANGE     time:mode:slowness; launches with that scripted time act so instead, with no edit to the sweep
 *   STANDIN_UNGUARDED  guard zones, which take most of its own time, are neither written nor read
 *   STANDIN_THROTTLED  NVML reports a power cap
 *   STANDIN_OTHERS     NVML reports another process on the card
 */
#pragma once

#include <cuda.h>
#include <stdbool.h>

#include "gpu/resources/helpers.h"

struct CUfunc_st {
  const char *name;
  const unsigned char *code;
  size_t code_bytes;
};

typedef struct {
  int serial;
  double slowness;
  double clock_us;
  double owed_us; /* real time that the next wait will take */
  CUresult fault; /* sticky, as after a crash */
  bool hung, held;
  size_t allocated_bytes;
  int modules;
} Standin;

extern Standin standin;

/* Runs it if it is one of the product's helpers. */
bool helper_run(const char *name, const void *task, unsigned threads);

/* The fields that the product has filled, as the fill helper saw them. */
typedef struct {
  View view;
  bool is_output;
} Field;

/* In the order of their first fill; NULL past the last. */
const Field *field_at(int index);
/* Forgets those in this range. */
void fields_forget(CUdeviceptr address, size_t bytes);
double field_read(const Field *field, Word element);
void field_write(const Field *field, Word element, double value);

/* Acts out a user's kernel, and moves the clock on. */
CUresult script_run(CUfunction function, const CUlaunchConfig *shape, void **operands);
bool script_card_is_broken(void);
