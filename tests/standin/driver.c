/* The driver's functions. Everything happens at once, on the calling thread. */
#include <elf.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "standin.h"

enum { MOST_CARDS = 64, MOST_THREADS = 1024, MOST_SHARED_BYTES = 227 << 10, COPY_BYTES_PER_US = 1000000 };
static const double FLOOR_US = 2.5;

Standin standin;

static struct {
  char name[64];
  double slowness;
  int arch;
} cards[MOST_CARDS];
static int card_count;

static long setting(const char *name, long otherwise) {
  const char *text = getenv(name);
  return text ? strtol(text, NULL, 10) : otherwise;
}

static CUresult succeed(void) {
  return standin.fault;
}

static CUresult init(void) {
  const char *chosen = getenv("STANDIN_CARDS");
  char *list = strdup(chosen ? chosen : "Stand-in:1");
  char *rest = list;
  for (char *card; card_count < MOST_CARDS && (card = strsep(&rest, ",")) && *card; card_count++) {
    snprintf(cards[card_count].name, sizeof cards[card_count].name, "%s", strsep(&card, ":"));
    cards[card_count].slowness = strtod(card, &card);
    cards[card_count].arch = *card ? (int)strtol(card + 1, NULL, 10) : 90;
  }
  free(list);
  return card_count ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

static CUresult get_version(int *version) {
  *version = (int)setting("STANDIN_VERSION", 13000);
  return CUDA_SUCCESS;
}

static CUresult get_error_string(CUresult result, const char **text) {
  *text = result == CUDA_ERROR_ILLEGAL_ADDRESS ? "an illegal memory access was encountered"
          : result == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory"
          : result == CUDA_ERROR_NO_DEVICE     ? "no CUDA-capable device is detected"
                                               : "the stand-in refuses";
  return CUDA_SUCCESS;
}

static CUresult get_count(int *count) {
  *count = card_count;
  return CUDA_SUCCESS;
}

static CUresult get_device(CUdevice *device, int index) {
  *device = index;
  return CUDA_SUCCESS;
}

static CUresult get_name(char *name, int size, CUdevice device) {
  snprintf(name, (size_t)size, "%s", cards[device].name);
  return CUDA_SUCCESS;
}

static CUresult get_uuid(CUuuid *uuid, CUdevice device) {
  *uuid = (CUuuid){{(char)(setting("STANDIN_FIRST_UUID", 0) + device)}};
  return CUDA_SUCCESS;
}

static CUresult get_attribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  const int arch = cards[device].arch;
  *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR            ? arch / 10
           : attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR          ? arch % 10
           : attribute == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT              ? arch / 10
           : attribute == CU_DEVICE_ATTRIBUTE_WARP_SIZE                         ? 32
           : attribute == CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK             ? MOST_THREADS
           : attribute == CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN ? MOST_SHARED_BYTES
                                                                                : 2048;
  return CUDA_SUCCESS;
}

static CUresult get_memory(size_t *bytes) {
  *bytes = (size_t)setting("STANDIN_MEMORY_MB", 1024) << 20;
  return CUDA_SUCCESS;
}

static CUresult retain_context(CUcontext *context, CUdevice device) {
  *context = NULL;
  standin.serial = (int)setting("STANDIN_FIRST_UUID", 0) + device;
  standin.slowness = cards[device].slowness;
  return script_card_is_broken() ? CUDA_ERROR_DEVICE_UNAVAILABLE : CUDA_SUCCESS;
}

static CUresult allocate(void **address, size_t bytes) {
  size_t most = 0;
  get_memory(&most);
  if (setting("STANDIN_CROWDED", -1) == standin.serial) most = 64 << 10;
  if (standin.allocated_bytes + bytes > most) return CUDA_ERROR_OUT_OF_MEMORY;
  *address = calloc(1, bytes);
  standin.allocated_bytes += malloc_usable_size(*address);
  return standin.fault;
}

static CUresult release(void *address) {
  fields_forget((CUdeviceptr)address, malloc_usable_size(address));
  standin.allocated_bytes -= malloc_usable_size(address);
  free(address);
  return standin.fault;
}

static CUresult map_host(void **device, void *host) {
  *device = host;
  return CUDA_SUCCESS;
}

static CUresult copy(void *to, const void *from, size_t bytes) {
  memcpy(to, from, bytes);
  standin.clock_us += (double)bytes / COPY_BYTES_PER_US;
  return standin.fault;
}

static CUresult set(void *to, unsigned char value, size_t bytes) {
  fields_forget((CUdeviceptr)to, bytes);
  memset(to, value, bytes);
  return standin.fault;
}

/* A module has a function and a variable for each symbol of its cubin, which the product keeps while it is loaded. */
struct CUmod_st {
  size_t count;
  struct {
    struct CUfunc_st function;
    void *variable;
  } symbols[];
};

static CUresult load_module(CUmodule *module, const void *cubin) {
  const Elf64_Ehdr *header = cubin;
  const Elf64_Shdr *sections = (const void *)((const char *)cubin + header->e_shoff);
  const Elf64_Shdr *table = sections;
  while (table->sh_type != SHT_SYMTAB) table++;
  const Elf64_Sym *symbols = (const void *)((const char *)cubin + table->sh_offset);
  const size_t count = table->sh_size / sizeof *symbols;
  *module = calloc(1, sizeof **module + count * sizeof(*module)->symbols[0]);
  (*module)->count = count;
  for (size_t i = 0; i < count; i++)
    (*module)->symbols[i].function = (struct CUfunc_st){
        .name = (const char *)cubin + sections[table->sh_link].sh_offset + symbols[i].st_name,
        .code = (const unsigned char *)cubin + sections[symbols[i].st_shndx % header->e_shnum].sh_offset,
        .code_bytes = symbols[i].st_size};
  standin.modules++;
  return standin.fault;
}

static CUresult unload_module(CUmodule module) {
  for (size_t i = 0; i < module->count; i++) free(module->symbols[i].variable);
  free(module);
  standin.modules--;
  return standin.fault;
}

static size_t find_symbol(CUmodule module, const char *name) {
  size_t index = 0;
  while (index < module->count && strcmp(module->symbols[index].function.name, name) != 0) index++;
  return index;
}

static CUresult get_function(CUfunction *function, CUmodule module, const char *name) {
  const size_t index = find_symbol(module, name);
  *function = &module->symbols[index].function;
  return index < module->count ? standin.fault : CUDA_ERROR_NOT_FOUND;
}

static CUresult get_variable(void **address, size_t *bytes, CUmodule module, const char *name) {
  const size_t index = find_symbol(module, name);
  if (index == module->count) return CUDA_ERROR_NOT_FOUND;
  *bytes = module->symbols[index].function.code_bytes;
  if (!module->symbols[index].variable) module->symbols[index].variable = calloc(1, *bytes);
  *address = module->symbols[index].variable;
  return standin.fault;
}

static CUresult get_most_threads(int *value) {
  *value = MOST_THREADS;
  return standin.fault;
}

static CUresult set_function_attribute(CUfunction function, CUfunction_attribute attribute, int value) {
  return function && attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && value > MOST_SHARED_BYTES
             ? CUDA_ERROR_INVALID_VALUE
             : standin.fault;
}

static CUresult get_occupancy(int *blocks, CUfunction function, int threads) {
  *blocks = function ? 2048 / threads : 0;
  return standin.fault;
}

static CUresult launch(const CUlaunchConfig *shape, CUfunction function, void **operands) {
  if (standin.fault) return standin.fault;
  if (strcmp(function->name, "wt_empty") == 0) standin.clock_us += FLOOR_US;
  return helper_run(function->name, operands ? operands[0] : NULL, shape->gridDimX * shape->blockDimX)
             ? CUDA_SUCCESS
             : script_run(function, shape, operands);
}

struct CUevent_st {
  double time_us;
  bool never;
};

static CUresult create_event(CUevent *event) {
  return allocate((void **)event, sizeof **event);
}

static CUresult record_event(CUevent event) {
  *event = (struct CUevent_st){standin.clock_us, standin.hung};
  return CUDA_SUCCESS;
}

static CUresult query_event(CUevent event) {
  standin.held = false;
  if (standin.owed_us > 0) usleep((useconds_t)standin.owed_us);
  standin.owed_us = 0;
  return event->never ? CUDA_ERROR_NOT_READY : standin.fault;
}

static CUresult get_elapsed(float *time_ms, CUevent start, CUevent end) {
  *time_ms = (float)((end->time_us - start->time_us) / 1000);
  return standin.fault;
}

/* A function here leaves out the trailing arguments that it has no use for. */
#define ENTRY(name, function)                                                                                          \
  { #name, (void (*)(void))(function) }
static const struct {
  const char *name;
  void (*function)(void);
} entries[] = {
    ENTRY(Init, init),
    ENTRY(DriverGetVersion, get_version),
    ENTRY(GetErrorString, get_error_string),
    ENTRY(DeviceGetCount, get_count),
    ENTRY(DeviceGet, get_device),
    ENTRY(DeviceGetName, get_name),
    ENTRY(DeviceGetUuid, get_uuid),
    ENTRY(DeviceGetAttribute, get_attribute),
    ENTRY(DeviceTotalMem, get_memory),
    ENTRY(DevicePrimaryCtxRetain, retain_context),
    ENTRY(CtxSetCurrent, succeed),
    ENTRY(MemAlloc, allocate),
    ENTRY(MemFree, release),
    ENTRY(MemHostAlloc, allocate),
    ENTRY(MemHostGetDevicePointer, map_host),
    ENTRY(MemcpyHtoDAsync, copy),
    ENTRY(MemcpyDtoHAsync, copy),
    ENTRY(MemcpyDtoDAsync, copy),
    ENTRY(MemsetD8Async, set),
    ENTRY(ModuleLoadData, load_module),
    ENTRY(ModuleUnload, unload_module),
    ENTRY(ModuleGetFunction, get_function),
    ENTRY(ModuleGetGlobal, get_variable),
    ENTRY(FuncGetAttribute, get_most_threads),
    ENTRY(FuncSetAttribute, set_function_attribute),
    ENTRY(LaunchKernelEx, launch),
    ENTRY(OccupancyMaxActiveBlocksPerMultiprocessor, get_occupancy),
    ENTRY(StreamCreate, succeed),
    ENTRY(StreamQuery, succeed),
    ENTRY(StreamSynchronize, succeed),
    ENTRY(EventCreate, create_event),
    ENTRY(EventRecord, record_event),
    ENTRY(EventQuery, query_event),
    ENTRY(EventElapsedTime, get_elapsed),
    ENTRY(ProfilerStart, succeed),
    ENTRY(ProfilerStop, succeed),
};

/* NOLINTNEXTLINE(misc-unused-parameters,readability-inconsistent-declaration-parameter-name) */
CUresult cuGetProcAddress_v2(const char *symbol, void **function, int version __attribute__((unused)),
                             cuuint64_t flags __attribute__((unused)),
                             CUdriverProcAddressQueryResult *status __attribute__((unused))) {
  for (size_t i = 0; i < sizeof entries / sizeof *entries; i++)
    if (strcmp(symbol + strlen("cu"), entries[i].name) == 0) {
      memcpy((void *)function, (const void *)&entries[i].function, sizeof *function);
      return CUDA_SUCCESS;
    }
  return CUDA_ERROR_NOT_FOUND;
}
