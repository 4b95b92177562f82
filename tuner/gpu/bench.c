#include "gpu/bench.h"

#include "gpu/monitor.h"
#include "gpu/timer.h"

/* A kernel this long is not helped by what the one before it left in the cache, which held the same data anyway. */
static const double NO_WARM_UP_US = 5000;

Bench *bench_new(Gpu *gpu, GHashTable *files, CacheState cache, double timeout_s) {
  const Bench bench = {
      .gpu = gpu, .files = files, .workspace = workspace_new(gpu, files), .cache = cache, .timeout_s = timeout_s};
  return g_memdup2(&bench, sizeof bench);
}

void bench_free(Bench *bench) {
  workspace_free(bench->workspace);
  memory_release(&bench->tallies);
  g_free(bench);
}

bool bench_launch(Bench *bench, Kernel *kernel, Poison poison, GError **error) {
  g_autoptr(Call) call = workspace_prepare(bench->workspace, kernel, poison, error);
  if (!call || (poison != POISON_NONE && !gpu_litter(bench->gpu, poison, error)) ||
      !timer_plain(bench->gpu, call_queue, call, bench->timeout_s, &kernel->last_us, error))
    return false;
  kernel->has_run = true;
  return poison == POISON_NONE || workspace_collect(bench->workspace, kernel, error);
}

bool bench_sample(Bench *bench, Kernel *kernel, double *time_us, GError **error) {
  const bool warm_up = !kernel->has_run || (bench->cache == CACHE_WARM && !(kernel->last_us > NO_WARM_UP_US));
  if (warm_up && !bench_launch(bench, kernel, POISON_NONE, error)) return false;
  g_autoptr(Call) call = workspace_prepare(bench->workspace, kernel, POISON_NONE, error);
  if (!call || !timer_held(bench->gpu, call_queue, call, bench->cache == CACHE_COLD, bench->timeout_s, time_us, error))
    return false;
  kernel->last_us = *time_us;
  monitor_note_timing();
  return true;
}

bool bench_start_tallies(Bench *bench, guint count, CUdeviceptr *tallies, GError **error) {
  const size_t bytes = MAX(count, 1) * sizeof(Tally);
  if (!memory_reserve(&bench->tallies, bytes, "the checks", error)) return false;
  *tallies = bench->tallies.address;
  return CU(MemsetD8Async, *tallies, 0, bytes, bench->gpu->stream);
}

Tally *bench_read_tallies(Bench *bench, guint count, GError **error) {
  g_autofree Tally *tallies = g_new(Tally, MAX(count, 1));
  return gpu_download(bench->gpu, tallies, bench->tallies.address, MAX(count, 1) * sizeof(Tally), error)
             ? g_steal_pointer(&tallies)
             : NULL;
}

char *position_name(const Buffer *buffer, const Layout *layout, guint strand, Word position) {
  const Strand *field = buffer->layout->strands->pdata[strand];
  const Word element = position / (Word)field->lanes;
  GString *name = g_string_new(buffer->name);
  if (layout->rows > 1)
    g_string_append_printf(name, "(%llu, %llu)", element / (Word)layout->columns, element % (Word)layout->columns);
  else
    g_string_append_printf(name, "[%llu]", element);
  if (field->name) g_string_append_printf(name, ".%s", field->name);
  if (field->lanes > 1) g_string_append_printf(name, " lane %llu", position % (Word)field->lanes);
  return g_string_free(name, FALSE);
}

/* A buffer has one tally for its guard zones, and an input one more for each strand. */
static guint input_strands(const Buffer *buffer) {
  return buffer->role == ROLE_IN ? buffer->layout->strands->len : 0;
}

static void judge_bounds(const Buffer *buffer, const Tally *tallies, Trial *trial) {
  g_autofree char *message = NULL;
  if (tallies[0].faults) {
    const Word byte = ~tallies[0].first;
    message = byte < GUARD_BYTES
                  ? g_strdup_printf("it writes outside %s, starting %llu bytes past its end", buffer->name, byte)
                  : g_strdup_printf("it writes outside %s, up to %llu bytes before its start", buffer->name,
                                    2ULL * GUARD_BYTES - byte);
    trial_fail(trial, STATUS_WRONG, FAULT_OVERRUN, message);
  }
  for (guint strand = 0; !message && strand < input_strands(buffer); strand++) {
    const Tally *tally = &tallies[1 + strand];
    if (!tally->faults) continue;
    g_autofree char *where = position_name(buffer, buffer->layout, strand, ~tally->first);
    message = g_strdup_printf("it changes its input %s, first at %s; if it is meant to, declare %s as inout",
                              buffer->name, where, buffer->name);
    trial_fail(trial, STATUS_WRONG, FAULT_INPUT, message);
  }
}

bool bench_check_bounds(Bench *bench, const Kernel *kernel, Trial *trial, GError **error) {
  guint count = 0;
  FOR_EACH (const Buffer, buffer, kernel->plan->buffers) count += 1 + input_strands(buffer);
  CUdeviceptr tally = 0;
  if (!bench_start_tallies(bench, count, &tally, error)) return false;
  FOR_EACH (const Buffer, buffer, kernel->plan->buffers) {
    if (!workspace_count_overruns(bench->workspace, kernel, buffer_index, tally, error)) return false;
    tally += sizeof(Tally);
    for (guint strand = 0; strand < input_strands(buffer); strand++, tally += sizeof(Tally))
      if (!workspace_count_changes(bench->workspace, kernel, buffer_index, strand, tally, error)) return false;
  }
  g_autofree Tally *tallies = bench_read_tallies(bench, count, error);
  if (!tallies) return false;
  const Tally *next = tallies;
  FOR_EACH (const Buffer, buffer, kernel->plan->buffers) {
    if (trial->status == STATUS_OK) judge_bounds(buffer, next, trial);
    next += 1 + input_strands(buffer);
  }
  if (trial->status != STATUS_OK) workspace_spoil(bench->workspace);
  return true;
}
