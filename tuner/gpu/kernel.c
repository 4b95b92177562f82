#include "gpu/kernel.h"

#include <string.h>

enum {
  PORTABLE_CLUSTER_BLOCKS = 8,
  OPERAND_ALIGNMENT = 256, /* as an allocation of its own would have */
};

struct Module {
  GBytes *cubin;
  CUmodule handle;
};

Module *module_new(GBytes *cubin) {
  Module *module = g_rc_box_new0(Module);
  module->cubin = g_bytes_new(g_bytes_get_data(cubin, NULL), g_bytes_get_size(cubin)); /* a copy, for its alignment */
  return module;
}

static void module_clear(void *data) {
  Module *module = data;
  if (module->handle) driver.ModuleUnload(module->handle);
  g_bytes_unref(module->cubin);
}

void module_unref(Module *module) {
  g_rc_box_release_full(module, module_clear);
}

Kernel *kernel_load(const Plan *plan, const Binary *binary, Module *module, GError **error) {
  if (!module->handle && !CU(ModuleLoadData, &module->handle, g_bytes_get_data(module->cubin, NULL))) return NULL;
  g_autoptr(Kernel) kernel = g_new(Kernel, 1);
  *kernel = (Kernel){.plan = record_ref(plan),
                     .binary = record_ref(binary),
                     .module = g_rc_box_acquire(module),
                     .buffer_digests = g_ptr_array_new_with_free_func(g_free),
                     .functions = g_new0(CUfunction, plan->launches->len)};
  FOR_EACH (const Buffer, buffer, plan->buffers) g_ptr_array_add(kernel->buffer_digests, record_digest(buffer));
  FOR_EACH (const Launch, launch, plan->launches)
    if (!CU(ModuleGetFunction, &kernel->functions[launch_index], module->handle, binary->names->pdata[launch->kernel]))
      return NULL;
  return g_steal_pointer(&kernel);
}

void kernel_free(Kernel *kernel) {
  record_unref(kernel->plan);
  record_unref(kernel->binary);
  module_unref(kernel->module);
  g_ptr_array_unref(kernel->buffer_digests);
  g_free((void *)kernel->functions);
  g_free(kernel);
}

static unsigned extent(const GArray *dimensions, int axis) {
  return (unsigned)g_array_index(dimensions, int, axis);
}

static double volume(const GArray *dimensions) {
  return (double)extent(dimensions, 0) * extent(dimensions, 1) * extent(dimensions, 2);
}

void kernel_describe(const Kernel *kernel, const Gpu *gpu, Trial *trial) {
  /* Of several launches, the one with the most threads speaks for all. */
  double most_threads = 0;
  FOR_EACH (const Launch, launch, kernel->plan->launches) {
    int blocks = 0;
    const double threads = volume(launch->block);
    if (threads * volume(launch->grid) <= most_threads) continue;
    most_threads = threads * volume(launch->grid);
    trial->shared_bytes = kernel->binary->shared_bytes + launch->shared_bytes;
    if (driver.OccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel->functions[launch_index],
                                                         (int)MIN(threads, G_MAXINT),
                                                         (size_t)launch->shared_bytes) == CUDA_SUCCESS)
      trial->occupancy = blocks * threads / (double)gpu_limit(gpu, LIMIT_THREADS_PER_SM);
  }
  trial->bytes_moved = 0;
  FOR_EACH (const Buffer, buffer, kernel->plan->buffers) {
    const int passes = buffer->role == ROLE_INOUT ? 2 : buffer->role != ROLE_SCRATCH;
    FOR_EACH (const Strand, strand, buffer->layout->strands)
      trial->bytes_moved +=
          buffer->layout->rows * buffer->layout->columns * strand->lanes * scalar_size(strand->scalar) * passes;
  }
}

bool kernel_symbol(const Kernel *kernel, int name, const char *label, int64_t bytes, CUdeviceptr *address,
                   GError **error) {
  size_t room = 0;
  if (!CU(ModuleGetGlobal, address, &room, kernel->module->handle, kernel->binary->names->pdata[name])) return false;
  if ((size_t)bytes <= room) return true;
  g_set_error(error, GPU_ERROR, GPU_REFUSED,
              "[symbols] gives %s %" G_GINT64_FORMAT " bytes, but the source gives it %zu",
              label ? label : (const char *)kernel->binary->names->pdata[name], bytes, room);
  return false;
}

struct Call {
  const Kernel *kernel;
  const Gpu *gpu;
  GPtrArray *operands; /* the bytes of every launch's operands, in order */
};

/* The operand's bytes with its addresses filled in, and room for a pointer. The caller frees them. */
static guchar *operand_bytes(const Operand *operand, const CUdeviceptr *buffers) {
  const size_t size = g_bytes_get_size(operand->bytes);
  guchar *bytes = g_malloc0(size + sizeof(CUdeviceptr));
  if (size) memcpy(bytes, g_bytes_get_data(operand->bytes, NULL), size);
  FOR_EACH (const Address, address, operand->addresses) {
    const CUdeviceptr value = buffers[address->buffer] + (CUdeviceptr)address->offset;
    memcpy(bytes + address->at, &value, sizeof value);
  }
  return bytes;
}

static size_t spare_bytes(const Operand *operand) {
  return operand->indirect ? (g_bytes_get_size(operand->bytes) / OPERAND_ALIGNMENT + 1) * OPERAND_ALIGNMENT : 0;
}

static bool upload_constants(const Kernel *kernel, const Gpu *gpu, const CUdeviceptr *buffers, GError **error) {
  FOR_EACH (const Operand, constant, kernel->plan->constants) {
    g_autofree guchar *bytes = operand_bytes(constant, buffers);
    const size_t size = g_bytes_get_size(constant->bytes);
    CUdeviceptr address = 0;
    if (!kernel_symbol(kernel, constant->symbol, NULL, (int64_t)size, &address, error) ||
        !gpu_upload(gpu, address, bytes, size, error))
      return false;
  }
  return true;
}

static bool G_GNUC_PRINTF(2, 3) refuse(GError **error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_propagate_error(error, g_error_new_valist(GPU_ERROR, GPU_REFUSED, format, arguments));
  va_end(arguments);
  return false;
}

/* Asks for what the launches need beyond the defaults, and says more of the usual refusals than the driver would. */
static bool allow_launch(const Kernel *kernel, const Gpu *gpu, guint index, GError **error) {
  const Launch *launch = kernel->plan->launches->pdata[index];
  CUfunction function = kernel->functions[index];
  int most_threads = 0;
  if (!CU(FuncGetAttribute, &most_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function)) return false;
  if (volume(launch->block) > most_threads)
    return refuse(error,
                  "a block of %.0f threads is too large: with its %d registers a thread and any launch bounds, this "
                  "kernel can have %d",
                  volume(launch->block), kernel->binary->registers, most_threads);

  int shared_bytes = 0; /* the most of any launch of this function */
  FOR_EACH (const Launch, other, kernel->plan->launches)
    if (kernel->functions[other_index] == function) shared_bytes = MAX(shared_bytes, other->shared_bytes);
  if (shared_bytes &&
      driver.FuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, shared_bytes) != CUDA_SUCCESS)
    return refuse(error,
                  "%d bytes of dynamic and %d of static shared memory are too much: a block can have %" G_GINT64_FORMAT,
                  shared_bytes, kernel->binary->shared_bytes, gpu_limit(gpu, LIMIT_SHARED_PER_BLOCK));
  return !launch->cluster->len || volume(launch->cluster) <= PORTABLE_CLUSTER_BLOCKS ||
         CU(FuncSetAttribute, function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
}

Call *call_new(const Kernel *kernel, const Gpu *gpu, const CUdeviceptr *buffers, Memory *spare, GError **error) {
  size_t needed = 0;
  FOR_EACH (const Launch, launch, kernel->plan->launches)
    FOR_EACH (const Operand, operand, launch->operands) needed += spare_bytes(operand);
  if (!memory_reserve(spare, needed, "the arguments", error) || !upload_constants(kernel, gpu, buffers, error))
    return NULL;

  g_autoptr(Call) call = g_new(Call, 1);
  *call = (Call){kernel, gpu, g_ptr_array_new_with_free_func(g_free)};
  CUdeviceptr next_spare = spare->address;
  FOR_EACH (const Launch, launch, kernel->plan->launches) {
    if (!allow_launch(kernel, gpu, launch_index, error)) return NULL;
    FOR_EACH (const Operand, operand, launch->operands) {
      guchar *bytes = operand_bytes(operand, buffers);
      g_ptr_array_add(call->operands, bytes);
      if (!operand->indirect) continue;
      if (!gpu_upload(gpu, next_spare, bytes, g_bytes_get_size(operand->bytes), error)) return NULL;
      memcpy(bytes, &next_spare, sizeof next_spare);
      next_spare += spare_bytes(operand);
    }
  }
  return g_steal_pointer(&call);
}

void call_free(Call *call) {
  g_ptr_array_unref(call->operands);
  g_free(call);
}

bool call_queue(const void *work, GError **error) {
  const Call *call = work;
  guint first_operand = 0;
  FOR_EACH (const Launch, launch, call->kernel->plan->launches) {
    CUlaunchAttribute attributes[2];
    CUlaunchConfig shape = {extent(launch->grid, 0),
                            extent(launch->grid, 1),
                            extent(launch->grid, 2),
                            extent(launch->block, 0),
                            extent(launch->block, 1),
                            extent(launch->block, 2),
                            (unsigned)launch->shared_bytes,
                            call->gpu->stream,
                            attributes,
                            0};
    if (launch->cooperative)
      attributes[shape.numAttrs++] = (CUlaunchAttribute){.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
    if (launch->cluster->len)
      attributes[shape.numAttrs++] = (CUlaunchAttribute){
          .id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
          .value.clusterDim = {extent(launch->cluster, 0), extent(launch->cluster, 1), extent(launch->cluster, 2)}};
    void **operands = launch->operands->len ? call->operands->pdata + first_operand : NULL;
    if (!CU(LaunchKernelEx, &shape, call->kernel->functions[launch_index], operands, NULL)) return false;
    first_operand += launch->operands->len;
  }
  return true;
}
