#include "gpu/workspace.h"

#include "gpu/formula.h"

typedef struct {
  Memory memory;     /* guard, data, guard */
  char *holding;     /* the digest of the Buffer that it is laid out and filled for; NULL for none */
  Memory formula[2]; /* a formula's values as integers, and as doubles */
  char *formula_key[2];
} Slot;

struct Workspace {
  Gpu *gpu;
  GHashTable *files;    /* digest to GBytes */
  GHashTable *uploaded; /* digest to Memory */
  GArray *slots;
  Memory spare;
};

static void slot_clear(void *data) {
  Slot *slot = data;
  memory_release(&slot->memory);
  g_free(slot->holding);
  for (guint i = 0; i < G_N_ELEMENTS(slot->formula); i++) {
    memory_release(&slot->formula[i]);
    g_free(slot->formula_key[i]);
  }
}

static void uploaded_free(void *memory) {
  memory_release(memory);
  g_free(memory);
}

Workspace *workspace_new(Gpu *gpu, GHashTable *files) {
  Workspace *workspace = g_new(Workspace, 1);
  *workspace = (Workspace){.gpu = gpu,
                           .files = files,
                           .uploaded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, uploaded_free),
                           .slots = g_array_new(FALSE, TRUE, sizeof(Slot))};
  g_array_set_clear_func(workspace->slots, slot_clear);
  return workspace;
}

void workspace_free(Workspace *workspace) {
  g_hash_table_unref(workspace->uploaded);
  g_array_unref(workspace->slots);
  memory_release(&workspace->spare);
  g_free(workspace);
}

static Slot *slot_at(const Workspace *workspace, guint buffer) {
  return &g_array_index(workspace->slots, Slot, buffer);
}

CUdeviceptr workspace_address(const Workspace *workspace, guint buffer) {
  return slot_at(workspace, buffer)->memory.address + GUARD_BYTES;
}

void workspace_spoil(Workspace *workspace) {
  g_hash_table_remove_all(workspace->uploaded);
  for (guint i = 0; i < workspace->slots->len; i++) {
    Slot *slot = slot_at(workspace, i);
    g_clear_pointer(&slot->holding, g_free);
    for (guint k = 0; k < G_N_ELEMENTS(slot->formula); k++) g_clear_pointer(&slot->formula_key[k], g_free);
  }
}

View view_of(const Layout *layout, guint strand, CUdeviceptr address) {
  const Strand *field = layout->strands->pdata[strand];
  return (View){.address = address + (Word)field->offset,
                .rows = (Word)layout->rows,
                .columns = (Word)layout->columns,
                .stride = (Word)field->stride,
                .lane_stride = (Word)field->lane_stride,
                .tile = (Word)field->tile,
                .tile_stride = (Word)field->tile_stride,
                .column_major = layout->column_major,
                .lanes = field->lanes,
                .scalar = field->scalar};
}

static bool find_file(Workspace *workspace, const DataFile *file, CUdeviceptr *address, GError **error) {
  const Memory *known = g_hash_table_lookup(workspace->uploaded, file->digest);
  Memory memory = known ? *known : (Memory){0};
  if (!known) {
    GBytes *bytes = g_hash_table_lookup(workspace->files, file->digest);
    if (!memory_reserve(&memory, g_bytes_get_size(bytes), "a data file", error)) return false;
    g_hash_table_insert(workspace->uploaded, g_strdup(file->digest), g_memdup2(&memory, sizeof memory));
    if (!gpu_upload(workspace->gpu, memory.address, g_bytes_get_data(bytes, NULL), memory.bytes, error)) return false;
  }
  *address = memory.address;
  return true;
}

static bool find_formula(Workspace *workspace, const Buffer *buffer, Slot *slot, FillTask *task, GError **error) {
  const bool as_doubles = scalar_is_real(task->view.scalar);
  g_autofree char *key = g_strdup_printf("%llu %s", task->view.rows * task->view.columns, buffer->formula);
  if (g_strcmp0(key, slot->formula_key[as_doubles]) != 0) {
    g_clear_pointer(&slot->formula_key[as_doubles], g_free);
    if (!formula_upload(workspace->gpu, buffer, as_doubles, &slot->formula[as_doubles], error)) return false;
    slot->formula_key[as_doubles] = g_steal_pointer(&key);
  }
  task->source = (View){.address = slot->formula[as_doubles].address,
                        .rows = task->view.rows,
                        .columns = task->view.columns,
                        .stride = sizeof(double),
                        .scalar = as_doubles ? SCALAR_DOUBLE : SCALAR_INT64};
  return true;
}

static bool queue_fill(Workspace *workspace, const Kernel *kernel, guint index, guint strand, Poison poison,
                       CUdeviceptr tally, GError **error) {
  const Buffer *buffer = kernel->plan->buffers->pdata[index];
  FillTask task = {.view = view_of(buffer->layout, strand, workspace_address(workspace, index)),
                   .kind = buffer->fill,
                   .poison = poison == POISON_NONE ? POISON_NAN : poison,
                   .a = buffer->fill_a,
                   .b = buffer->fill_b,
                   .seed = ((Word)g_str_hash(buffer->name) << 32 | (strand + 1)) * 0x2545F4914F6CDD1DULL,
                   .tally = tally};
  CUdeviceptr file = 0;
  if (buffer->fill == FILL_FORMULA && !find_formula(workspace, buffer, slot_at(workspace, index), &task, error))
    return false;
  if (buffer->fill == FILL_FILE) {
    if (!find_file(workspace, buffer->file, &file, error)) return false;
    task.source = view_of(buffer->file->layout, strand, file);
  }
  return gpu_queue_helper(workspace->gpu, HELPER_FILL, &task, task.view.rows * task.view.columns, error);
}

bool workspace_count_changes(Workspace *workspace, const Kernel *kernel, guint buffer, guint strand, CUdeviceptr tally,
                             GError **error) {
  return queue_fill(workspace, kernel, buffer, strand, POISON_NONE, tally, error);
}

bool workspace_count_overruns(Workspace *workspace, const Kernel *kernel, guint buffer, CUdeviceptr tally,
                              GError **error) {
  const CUdeviceptr data = workspace_address(workspace, buffer);
  const Layout *layout = ((const Buffer *)kernel->plan->buffers->pdata[buffer])->layout;
  const GuardTask task = {
      .before = data - GUARD_BYTES, .after = data + (Word)layout->bytes, .bytes = GUARD_BYTES, .tally = tally};
  return gpu_queue_helper(workspace->gpu, HELPER_GUARD, &task, 2 * task.bytes, error);
}

static size_t guarded_bytes(const Buffer *buffer) {
  return (size_t)buffer->layout->bytes + 2 * (size_t)GUARD_BYTES;
}

bool workspace_reserve(Workspace *workspace, const Kernel *kernel, GError **error) {
  g_array_set_size(workspace->slots, kernel->plan->buffers->len);
  FOR_EACH (const Buffer, buffer, kernel->plan->buffers) {
    Slot *slot = slot_at(workspace, buffer_index);
    if (guarded_bytes(buffer) > slot->memory.bytes) g_clear_pointer(&slot->holding, g_free);
    if (!memory_reserve(&slot->memory, guarded_bytes(buffer), buffer->name, error)) return false;
  }
  return true;
}

static bool restore_buffer(Workspace *workspace, const Kernel *kernel, guint index, Poison poison, GError **error) {
  const Buffer *buffer = kernel->plan->buffers->pdata[index];
  Slot *slot = slot_at(workspace, index);
  const char *digest = kernel->buffer_digests->pdata[index];
  const bool laid_out = g_strcmp0(slot->holding, digest) == 0;
  const bool spent = buffer->fill == FILL_POISON ? poison != POISON_NONE : buffer->role != ROLE_IN;
  if (laid_out && !spent) return true;

  g_clear_pointer(&slot->holding, g_free);
  if (!laid_out && !CU(MemsetD8Async, slot->memory.address, GUARD_BYTE, guarded_bytes(buffer), workspace->gpu->stream))
    return false;
  for (guint strand = 0; strand < buffer->layout->strands->len; strand++)
    if (!queue_fill(workspace, kernel, index, strand, poison, 0, error)) return false;
  slot->holding = g_strdup(digest);
  return true;
}

static bool copy_symbols(const Workspace *workspace, const Kernel *kernel, bool back, GError **error) {
  FOR_EACH (const Buffer, buffer, kernel->plan->buffers) {
    if (buffer->symbol < 0) continue;
    const CUdeviceptr ours = workspace_address(workspace, buffer_index);
    CUdeviceptr theirs = 0;
    if (!kernel_symbol(kernel, buffer->symbol, buffer->name, buffer->layout->bytes, &theirs, error) ||
        !CU(MemcpyDtoDAsync, back ? ours : theirs, back ? theirs : ours, (size_t)buffer->layout->bytes,
            workspace->gpu->stream))
      return false;
  }
  return true;
}

Call *workspace_prepare(Workspace *workspace, const Kernel *kernel, Poison poison, GError **error) {
  if (!workspace_reserve(workspace, kernel, error)) return NULL;
  g_autofree CUdeviceptr *addresses = g_new(CUdeviceptr, workspace->slots->len);
  for (guint i = 0; i < workspace->slots->len; i++) {
    if (!restore_buffer(workspace, kernel, i, poison, error)) return NULL;
    addresses[i] = workspace_address(workspace, i);
  }
  return copy_symbols(workspace, kernel, false, error)
             ? call_new(kernel, workspace->gpu, addresses, &workspace->spare, error)
             : NULL;
}

bool workspace_collect(Workspace *workspace, const Kernel *kernel, GError **error) {
  return copy_symbols(workspace, kernel, true, error);
}
