#include "evaluate/foundry.h"

#include <math.h>

#include "compile/cache.h"
#include "evaluate/channel.h"
#include "evaluate/forecast.h"
#include "evaluate/workers.h"
#include "model/error.h"
#include "process/cluster.h"

SCHEMA(build_schema, Build, FIELD_OF(Build, binary, RECORD, binary_schema), FIELD(Build, cubin, BYTES),
       FIELD_OF(Build, unit, RECORD, unit_schema), FIELD(Build, point, INTS), FIELD(Build, key, TEXT),
       FIELD(Build, arch, TEXT));

enum {
  COMPILER_BYTES = 600 << 20, /* what NVRTC takes for a large kernel with CUB */
  MOST_GROUPED = 16,
  GROUP_SEARCH = 256, /* how far down the queue a group looks for members */
  STRAGGLER_SEARCH = 1024,
  GROUP_DEADLINE_S = 20,   /* groups are of quick variants, so one that takes this long holds a slow one */
  MOST_FAILED_GROUPS = 24, /* in a row: then this source does not compile in a namespace, or too many variants fail */
  MOST_DEATHS = 2,         /* a compiler may have been killed from outside, so its variant gets a second try */
  MEMO_BYTES = 24 << 20,
  BUILD_OVERHEAD_BYTES = 2048,
};
/* A group shares NVRTC's fixed cost: some 30 ms, and up to 250 ms more to read precompiled headers. That matters only
 * for quick variants, and a long group would leave cores idle at the end. */
static const double GROUP_SECONDS = 1, GROUP_WITH_HEADERS_SECONDS = 3;
static const double SMALLEST_WORTH_GROUPING = 3;
/* From this typical time on, a straggler at the end costs more than it does to look for it beforehand. */
static const double SLOW_VARIANT_S = 0.25;

typedef struct {
  int host;
  Channel *channel; /* NULL while it has no process */
  bool greeted, retired;
  GPtrArray *batch; /* of Build: what it is compiling */
} Compiler;

struct Foundry {
  GPtrArray *compilers;
  CompilerIdentity *identity;
  char *failure;        /* why the last compiler was retired */
  GQueue urgent, queue; /* of Build */
  GHashTable *memo;     /* a key to its Build: all in flight, and recent ones */
  gsize memo_bytes;
  const void *last_cubin; /* only compared: the variants of a group finish in a row, and share one */
  double variant_s;       /* a running estimate; INFINITY before the first */
  Forecast *forecast;
  int failed_groups, compiled;
};

static void compiler_stop(Compiler *compiler) {
  g_clear_pointer(&compiler->channel, channel_free);
  compiler->greeted = false;
  g_ptr_array_set_size(compiler->batch, 0);
}

static void compiler_free(void *data) {
  Compiler *compiler = data;
  compiler_stop(compiler);
  g_ptr_array_unref(compiler->batch);
  g_free(compiler);
}

Foundry *foundry_new(int jobs) {
  Foundry *foundry = g_new0(Foundry, 1);
  foundry->compilers = g_ptr_array_new_with_free_func(compiler_free);
  foundry->memo = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, record_unref);
  foundry->variant_s = INFINITY;
  foundry->forecast = forecast_new();
  for (int index = cluster_size() - 1; index >= 0; index--) {
    const Host *host = cluster_host(index);
    const gint64 count = jobs ? jobs : MIN(host->cores, host->available_bytes / COMPILER_BYTES);
    for (int i = 0; i < count || (index == 0 && !foundry->compilers->len); i++) {
      const Compiler compiler = {
          .host = index, .channel = channel_new(index, COMPILER_ROLE), .batch = record_list_new()};
      g_ptr_array_add(foundry->compilers, g_memdup2(&compiler, sizeof compiler));
    }
  }
  return foundry;
}

static gboolean is_done(gpointer key G_GNUC_UNUSED, gpointer build, gpointer done) {
  return ((const Build *)build)->done == GPOINTER_TO_INT(done);
}

void foundry_cancel(Foundry *foundry) {
  g_queue_clear_full(&foundry->urgent, record_unref);
  g_queue_clear_full(&foundry->queue, record_unref);
  FOR_EACH (Compiler, compiler, foundry->compilers)
    if (compiler->batch->len) compiler_stop(compiler);
  g_hash_table_foreach_remove(foundry->memo, is_done, GINT_TO_POINTER(false));
}

void foundry_free(Foundry *foundry) {
  foundry_cancel(foundry);
  g_ptr_array_unref(foundry->compilers);
  g_hash_table_unref(foundry->memo);
  forecast_free(foundry->forecast);
  record_unref(foundry->identity);
  g_free(foundry->failure);
  g_free(foundry);
}

int foundry_workers(const Foundry *foundry) {
  int count = 0;
  FOR_EACH (const Compiler, compiler, foundry->compilers) count += !compiler->retired;
  return count;
}

int foundry_compiled(const Foundry *foundry) {
  return foundry->compiled;
}

static void finish(Foundry *foundry, Build *build, const Binary *binary, GBytes *cubin) {
  build->done = true;
  build->binary = record_ref(binary);
  build->cubin = cubin ? g_bytes_ref(cubin) : NULL;
  if (!cubin && build->status == STATUS_OK) build->status = STATUS_COMPILE_ERROR;
  g_clear_pointer(&build->unit, record_unref);
  foundry->memo_bytes += BUILD_OVERHEAD_BYTES + (cubin && cubin != foundry->last_cubin ? g_bytes_get_size(cubin) : 0);
  foundry->last_cubin = cubin;
  if (foundry->memo_bytes < MEMO_BYTES) return;
  g_hash_table_foreach_remove(foundry->memo, is_done, GINT_TO_POINTER(true));
  foundry->memo_bytes = 0;
}

Build *foundry_request(Foundry *foundry, const Unit *unit, const GArray *point, const char *arch, double timeout_s,
                       BuildMode mode) {
  g_autofree char *key = text_digest(unit->key, arch, foundry->identity->digest, NULL);
  Build *build = g_hash_table_lookup(foundry->memo, key);
  if (build && mode != BUILD_ANYHOW && !build->done && (!build->alone || mode == BUILD_URGENT) &&
      g_queue_remove(&foundry->queue, build)) {
    build->alone = true;
    g_queue_push_tail(mode == BUILD_URGENT ? &foundry->urgent : &foundry->queue, build);
  }
  if (build && (mode == BUILD_ANYHOW || (build->done ? !build->binary->grouped : build->alone)))
    return record_ref(build);

  build = record_new(&build_schema);
  build->key = g_steal_pointer(&key);
  g_hash_table_replace(foundry->memo, build->key, record_ref(build));
  g_autoptr(GBytes) cubin = NULL;
  g_autoptr(Binary) cached = cache_find(build->key, &cubin);
  if (cached && (mode == BUILD_ANYHOW || !cached->grouped)) {
    finish(foundry, build, cached, cubin);
    return build;
  }
  build->unit = record_ref(unit);
  if (point) g_array_append_vals(build->point, point->data, point->len);
  build->arch = g_strdup(arch);
  build->timeout_s = timeout_s;
  build->alone = mode != BUILD_ANYHOW;
  g_queue_push_tail(mode == BUILD_URGENT ? &foundry->urgent : &foundry->queue, record_ref(build));
  return build;
}

static void retry_alone(Foundry *foundry, GPtrArray *batch) {
  FOR_EACH (Build, build, batch) {
    build->alone = true;
    g_queue_push_tail(&foundry->urgent, record_ref(build));
  }
}

static void take_compilation(Foundry *foundry, GPtrArray *batch, const Compilation *compilation) {
  if (batch->len > 1) foundry->failed_groups = compilation->cubin ? 0 : foundry->failed_groups + 1;
  if (compilation->inseparable) foundry->failed_groups = MOST_FAILED_GROUPS;
  if (!compilation->binaries->len) {
    retry_alone(foundry, batch);
    return;
  }
  if (compilation->cubin)
    cache_add_cubin(((const Binary *)compilation->binaries->pdata[0])->cubin_digest, compilation->cubin);
  FOR_EACH (Build, build, batch) {
    const Binary *binary = compilation->binaries->pdata[build_index];
    const double seconds = compilation->seconds / batch->len;
    if (build->point->len) forecast_add(foundry->forecast, build->point, seconds);
    if (compilation->cubin && build->unit->grouped_body)
      foundry->variant_s = isinf(foundry->variant_s) ? seconds : (foundry->variant_s + seconds) / 2;
    if (compilation->cubin) cache_add_binary(build->key, binary);
    foundry->compiled++;
    build->transient = compilation->transient;
    finish(foundry, build, binary, compilation->cubin);
  }
}

static void lose_batch(Foundry *foundry, GPtrArray *batch, bool timed_out) {
  Build *build = batch->pdata[0];
  if (batch->len > 1 || (!timed_out && ++build->deaths < MOST_DEATHS)) {
    retry_alone(foundry, batch);
    return;
  }
  g_autoptr(Binary) binary = record_new(&binary_schema);
  binary->log =
      timed_out ? g_strdup_printf("still compiling after %g s, the sweep's [timing] compile_timeout", build->timeout_s)
                : g_strdup("the compiler died on this variant, twice: it crashed or ran out of memory");
  build->status = timed_out ? STATUS_TIMEOUT : STATUS_COMPILE_ERROR;
  build->transient = !timed_out;
  finish(foundry, build, binary, NULL);
}

static void retire(Foundry *foundry, Compiler *compiler, const char *failure) {
  g_free(foundry->failure);
  foundry->failure = g_strdup(failure);
  compiler->retired = true;
  compiler_stop(compiler);
}

static void greet(Foundry *foundry, Compiler *compiler, const Reply *reply) {
  if (!foundry->identity) foundry->identity = record_ref(reply->compiler);
  compiler->greeted = true;
  if (reply->failure)
    retire(foundry, compiler, reply->failure);
  else if (!g_str_equal(reply->compiler->digest, foundry->identity->digest))
    retire(foundry, compiler, "the machines have different builds of NVRTC");
}

static void hear(Foundry *foundry, Compiler *compiler) {
  g_autoptr(Reply) reply = channel_take(compiler->channel);
  const ChannelState state = channel_state(compiler->channel);
  if (reply && !compiler->greeted) {
    greet(foundry, compiler, reply);
  } else if (reply) {
    take_compilation(foundry, compiler->batch, reply->compilation);
    g_ptr_array_set_size(compiler->batch, 0);
  } else if (state != CHANNEL_OPEN && !compiler->greeted) {
    retire(foundry, compiler, "a compiler process could not start");
  } else if (state != CHANNEL_OPEN) {
    if (compiler->batch->len) lose_batch(foundry, compiler->batch, state == CHANNEL_TIMED_OUT);
    compiler_stop(compiler);
  }
}

/* Each takes its share of what is left, so groups shrink towards the end and the cores finish together. */
static guint group_size(const Foundry *foundry, const Unit *first) {
  const double fitting = (*first->prelude ? GROUP_WITH_HEADERS_SECONDS : GROUP_SECONDS) / foundry->variant_s;
  if (fitting < SMALLEST_WORTH_GROUPING || foundry->failed_groups >= MOST_FAILED_GROUPS) return 1;
  const double share = ceil((foundry->queue.length + 1.0) / foundry_workers(foundry));
  return (guint)MIN(MIN(share, fitting), MOST_GROUPED);
}

/* Of a long queue of slow variants, the slowest goes first, so that no core waits for a straggler at the end. */
static Build *take_next(Foundry *foundry) {
  if (foundry->urgent.length) return g_queue_pop_head(&foundry->urgent);
  const bool choosy =
      forecast_typical_s(foundry->forecast) > SLOW_VARIANT_S && (int)foundry->queue.length > foundry_workers(foundry);
  guint slowest = 0, place = 0;
  double most = -INFINITY;
  for (const GList *link = foundry->queue.head; choosy && link && place < STRAGGLER_SEARCH;
       link = link->next, place++) {
    const double excess = forecast_excess(foundry->forecast, ((const Build *)link->data)->point);
    if (excess > most) slowest = place;
    most = fmax(most, excess);
  }
  return g_queue_pop_nth(&foundry->queue, slowest);
}

static void hand_out(Foundry *foundry, Compiler *compiler) {
  Build *first = take_next(foundry);
  const guint size = group_size(foundry, first->unit);
  g_ptr_array_add(compiler->batch, first);
  GList *link = foundry->queue.head;
  for (int looked = 0; link && !first->alone && looked < GROUP_SEARCH && compiler->batch->len < size; looked++) {
    GList *next = link->next;
    Build *build = link->data;
    if (!build->alone && g_str_equal(build->arch, first->arch) && compiler_can_group(first->unit, build->unit)) {
      g_ptr_array_add(compiler->batch, build);
      g_queue_delete_link(&foundry->queue, link);
    }
    link = next;
  }
  first->alone = compiler->batch->len == 1;

  g_autoptr(Request) request = request_new(REQUEST_COMPILE);
  request->arch = g_strdup(first->arch);
  FOR_EACH (const Build, build, compiler->batch) g_ptr_array_add(request->units, record_ref(build->unit));
  channel_send(compiler->channel, request, first->alone ? first->timeout_s : MIN(first->timeout_s, GROUP_DEADLINE_S));
}

/* The lowest rank that has NVRTC says which build the run uses, so that a resumed job finds its results current. */
static bool may_speak(const Foundry *foundry, const Compiler *compiler) {
  if (foundry->identity) return true;
  FOR_EACH (const Compiler, other, foundry->compilers)
    if (!other->retired && other->host < compiler->host) return false;
  return true;
}

bool foundry_step(Foundry *foundry, GError **error) {
  FOR_EACH (Compiler, compiler, foundry->compilers)
    if (compiler->channel && may_speak(foundry, compiler)) hear(foundry, compiler);
  FOR_EACH (Compiler, compiler, foundry->compilers) {
    if (compiler->retired || (!foundry->urgent.length && !foundry->queue.length)) continue;
    if (!compiler->channel) compiler->channel = channel_new(compiler->host, COMPILER_ROLE);
    if (compiler->greeted && !compiler->batch->len) hand_out(foundry, compiler);
  }
  return foundry_workers(foundry) || error_set(error, ERROR_NO_CUDA, "%s", foundry->failure);
}

const CompilerIdentity *foundry_identity(Foundry *foundry, GError **error) {
  while (foundry_step(foundry, error) && (foundry->identity || channels_wait(error)))
    if (foundry->identity) return foundry->identity;
  return NULL;
}

bool foundry_await(Foundry *foundry, const Build *build, GError **error) {
  while (!build->done)
    if (!foundry_step(foundry, error) || (!build->done && !channels_wait(error))) return false;
  return true;
}
