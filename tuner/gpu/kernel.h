/* A variant's machine code on the card, bound to its plan. */
#pragma once

#include "gpu/gpu.h"

/* A cubin, loaded when it is first needed. It is counted by reference. */
typedef struct Module Module;

Module *module_new(GBytes *cubin);
void module_unref(Module *module);

typedef struct {
  Plan *plan;
  Binary *binary;
  Module *module;
  GPtrArray *buffer_digests; /* for each of the plan's buffers */
  CUfunction *functions;     /* for each of its launches */
  bool has_run;
  double last_us; /* its latest time; 0 when not known */
} Kernel;

/* It keeps references to all three. */
Kernel *kernel_load(const Plan *plan, const Binary *binary, Module *module, GError **error);
void kernel_free(Kernel *kernel);

/* Sets the trial's occupancy, shared memory and bytes moved. */
void kernel_describe(const Kernel *kernel, const Gpu *gpu, Trial *trial);
/* The address of the unit's name of this index, a variable that must have room for `bytes`. */
bool kernel_symbol(const Kernel *kernel, int name, const char *label, int64_t bytes, CUdeviceptr *address,
                   GError **error);

/* The launches with their arguments, ready to be queued with no other call to the driver. */
typedef struct Call Call;

/* `buffers` has the address of each of the plan's buffers. It uploads the constants and the operands that are passed by
 * pointer, which `spare` makes room for. */
Call *call_new(const Kernel *kernel, const Gpu *gpu, const CUdeviceptr *buffers, Memory *spare, GError **error);
void call_free(Call *call);
/* A QueueWork for a Call. */
bool call_queue(const void *call, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Kernel, kernel_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Call, call_free)
