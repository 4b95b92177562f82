/* The process that owns one card: it checks, screens and samples what the supervisor sends. */
#include "evaluate/protocol.h"
#include "evaluate/workers.h"
#include "gpu/monitor.h"
#include "gpu/reference.h"
#include "gpu/timer.h"
#include "verdict/screen.h"

/* A finalist is checked this often, to catch races: fewer times when each launch is dear. */
enum { RECHECKS = 8, LEAST_RECHECKS = 2, RECHECK_BUDGET_US = 20000 };

/* What lasts for one size. */
typedef struct {
  Bench *bench;
  Kernel *baseline;
  Kernel *reference_kernel; /* NULL when the baseline is the reference */
  Reference *reference;
  Screen *screen;
  GPtrArray *contenders; /* of Kernel */
  int epoch;
} Size;

static struct {
  GPtrArray *devices;
  Gpu *gpu;
  GHashTable *modules, *files; /* by digest */
  Conditions *conditions;
  Size size;
} worker;

static void size_clear(Size *size) {
  g_clear_pointer(&size->contenders, g_ptr_array_unref);
  g_clear_pointer(&size->screen, screen_free);
  g_clear_pointer(&size->reference, reference_free);
  g_clear_pointer(&size->reference_kernel, kernel_free);
  g_clear_pointer(&size->baseline, kernel_free);
  g_clear_pointer(&size->bench, bench_free);
}

static Kernel *load_job(const Job *job, GError **error) {
  return kernel_load(job->plan, job->binary, g_hash_table_lookup(worker.modules, job->binary->cubin_digest), error);
}

static bool open_card(const Request *request, GError **error) {
  const Device *device = (guint)request->device < worker.devices->len ? worker.devices->pdata[request->device] : NULL;
  if (!device) return error_set(error, ERROR_NO_CUDA, "the driver no longer lists it");
  if (!(worker.gpu = gpu_open(device, error))) return false;
  monitor_start(device->uuid);
  return true;
}

static bool calibrate(GBytes *helpers, GError **error) {
  if (worker.conditions) return true;
  worker.conditions = conditions_new();
  return gpu_load_helpers(worker.gpu, helpers, error) &&
         timer_copy_rate(worker.gpu, &worker.conditions->copy_gbps, error) &&
         timer_floor(worker.gpu, &worker.conditions->floor_us, error);
}

static bool make_reference(Size *size, Trial *trial, GError **error) {
  g_clear_pointer(&size->reference, reference_free);
  workspace_spoil(size->bench->workspace);
  size->reference = reference_new(size->bench, size->reference_kernel ? size->reference_kernel : size->baseline,
                                  size->baseline->plan, trial, error);
  if (!size->reference) return !*error;
  worker.conditions->tolerance = size->reference->tolerance;
  worker.conditions->self_error = size->reference->self_error;
  worker.conditions->unwritten = size->reference->unwritten;
  worker.conditions->all_zero = size->reference->all_zero;
  return true;
}

/* Sets the reply's culprit to the index of the job that is being tried. */
static bool set_up(Size *size, const Request *request, Reply *reply, GError **error) {
  size_clear(size);
  monitor_reset();
  size->bench = bench_new(worker.gpu, worker.files, request->cache, request->timeout_s);
  size->screen = screen_new();
  size->contenders = g_ptr_array_new_with_free_func((GDestroyNotify)kernel_free);
  size->epoch = g_random_int_range(1, G_MAXINT);
  if (!(size->baseline = load_job(request->jobs->pdata[0], error))) return false;
  reply->culprit = (int)request->jobs->len - 1;
  if (reply->culprit && !(size->reference_kernel = load_job(request->jobs->pdata[1], error))) return false;
  return make_reference(size, reply->trial, error);
}

/* Reports a failure of the baseline, which had passed: that is the card's fault, and not the variant's in hand. */
static bool blame_card(const char *message, GError **error) {
  g_autofree char *cause = g_strdup(message);
  g_clear_error(error);
  return error_set(error, ERROR_NO_CUDA, "the baseline passed and then failed: %s", cause);
}

static bool check(Size *size, Kernel *kernel, Poison poison, Trial *trial, GError **error) {
  bool spoiled = false;
  if (!check_variant(size->bench, kernel, size->reference->targets, poison, trial, &spoiled, error)) return false;
  if (!spoiled) return true;
  g_autoptr(Trial) again = trial_new(NULL, 0);
  if (make_reference(size, again, error) && size->reference) return true;
  return blame_card(*error ? (*error)->message : again->message, error);
}

typedef struct {
  Size *size;
  Kernel *kernel;
  GError **error;
} Screening;

static bool time_for_screen(void *context, bool anchor, double *time_us) {
  const Screening *screening = context;
  Size *size = screening->size;
  if (bench_sample(size->bench, anchor ? size->baseline : screening->kernel, time_us, screening->error)) return true;
  return anchor && blame_card((*screening->error)->message, screening->error);
}

static bool screen(Size *size, const Job *job, Trial *trial, GError **error) {
  g_autoptr(Kernel) kernel = load_job(job, error);
  if (!kernel || !check(size, kernel, POISON_NAN, trial, error)) return false;
  kernel_describe(kernel, worker.gpu, trial);
  if (trial->status != STATUS_OK && trial->fault != FAULT_INEXACT) return true;
  trial->epoch = size->epoch;
  return screen_variant(size->screen, trial, kernel->last_us, time_for_screen, &(Screening){size, kernel, error});
}

static bool recheck(Size *size, const Job *job, Trial *trial, GError **error) {
  g_autoptr(Kernel) kernel = load_job(job, error);
  if (!kernel) return false;
  for (int i = 0; i < RECHECKS && trial->status == STATUS_OK; i++) {
    if (i >= LEAST_RECHECKS && i * kernel->last_us > RECHECK_BUDGET_US) break;
    if (!check(size, kernel, i % 2 ? POISON_NAN : POISON_FINITE, trial, error)) return false;
  }
  return true;
}

static bool sample(const Size *size, const Request *request, Reply *reply, GError **error) {
  g_ptr_array_set_size(size->contenders, request->first_contender);
  FOR_EACH (const Job, job, request->jobs) {
    reply->culprit = (int)size->contenders->len;
    Kernel *kernel = load_job(job, error);
    if (!kernel) return false;
    g_ptr_array_add(size->contenders, kernel);
    if (!workspace_reserve(size->bench->workspace, kernel, error)) return false;
  }
  double *times_us = g_new0(double, request->order->len);
  reply->times_us = g_bytes_new_take(times_us, request->order->len * sizeof *times_us);
  for (guint i = 0; i < request->order->len; i++) {
    reply->culprit = g_array_index(request->order, int, i);
    if (!bench_sample(size->bench, size->contenders->pdata[reply->culprit], &times_us[i], error)) return false;
  }
  return true;
}

static void keep_blobs(const Request *request) {
  if (request->forget_cubins) g_hash_table_remove_all(worker.modules);
  FOR_EACH (const Blob, cubin, request->cubins)
    g_hash_table_insert(worker.modules, g_strdup(cubin->digest), module_new(cubin->bytes));
  FOR_EACH (const Blob, file, request->files)
    g_hash_table_insert(worker.files, g_strdup(file->digest), g_bytes_ref(file->bytes));
}

static bool run_variants(const Request *request, Reply *reply, GError **error) {
  keep_blobs(request);
  reply->trial = trial_new(NULL, 0);
  if (request->kind == REQUEST_SET_UP) return set_up(&worker.size, request, reply, error);
  if (request->kind == REQUEST_SAMPLE) return sample(&worker.size, request, reply, error);
  return (request->kind == REQUEST_SCREEN ? screen : recheck)(&worker.size, request->jobs->pdata[0], reply->trial,
                                                              error);
}

static void fail_variant(Reply *reply, const GError *error) {
  gpu_blame(worker.gpu, error, reply->trial);
  reply->transient = error->code == GPU_OUT_OF_MEMORY;
  reply->context_lost = reply->trial->status != STATUS_LAUNCH_ERROR;
}

static void answer(const Request *request, Reply *reply) {
  g_autoptr(GError) error = NULL;
  if (request->kind == REQUEST_HELLO) {
    if ((worker.devices = device_list(&error)))
      FOR_EACH (const Device, device, worker.devices) g_ptr_array_add(reply->devices, record_ref(device));
  } else if (request->kind == REQUEST_OPEN) {
    open_card(request, &error);
  } else if (calibrate(request->helpers, &error)) {
    if (!run_variants(request, reply, &error) && error->domain == GPU_ERROR) {
      fail_variant(reply, error);
      g_clear_error(&error);
    }
    reply->conditions = record_copy(worker.conditions);
    monitor_read(reply->conditions);
  }
  if (error) reply_set_failure(reply, error);
}

void gpu_worker_serve(void) {
  worker.modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)module_unref);
  worker.files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
  protocol_serve(answer);
}
