/* Screening: each submitted point is compiled, then checked and timed by whichever card falls free. */
#include "evaluate/live_state.h"

#include <string.h>

/* A card that always has a variant waiting never idles while the supervisor stores an outcome. With several cards a
 * slow one must not hoard the last variants. */
enum { DEPTH = 4, DEPTH_FOR_THE_LAST = 2 };

typedef struct {
  Candidate *candidate;
  Errand *errand;
  GPtrArray *followers; /* of Trial: others with the same work */
  bool condemned;       /* it failed with code from a group, and waits to see that its own is the same */
} Task;

static void task_free(void *data) {
  Task *task = data;
  record_unref(task->candidate);
  record_unref(task->errand);
  g_ptr_array_unref(task->followers);
  g_free(task);
}

bool live_submit(Evaluator *self, const GArray *point, GError **error) {
  Live *live = (Live *)self;
  g_autoptr(Candidate) candidate = candidate_new(live->subject->generator, point, live->size, error);
  if (!candidate) return false;
  if (candidate->trial->status != STATUS_OK) {
    g_queue_push_tail(&live->finished, record_ref(candidate->trial));
    return true;
  }
  live_wake(live);
  live->unit_bytes = 2 * strlen(candidate->unit->body);
  candidate_request_build(candidate, live->subject, live->foundry, live->mode);
  const Task task = {.candidate = g_steal_pointer(&candidate), .followers = record_list_new()};
  g_queue_push_tail(&live->compiling, g_memdup2(&task, sizeof task));
  return true;
}

/* The measurement under another variant's name. */
static Trial *share(const Trial *measurement, const Trial *variant) {
  Trial *trial = record_copy(measurement);
  g_array_unref(trial->point);
  trial->point = g_array_ref(variant->point);
  g_free(trial->identity);
  trial->identity = measurement->identity ? g_strdup(variant->identity) : NULL;
  trial->launches = 0;
  return trial;
}

static void finish(Live *live, Task *task) {
  Trial *trial = task->candidate->trial;
  g_queue_push_tail(&live->finished, record_ref(trial));
  FOR_EACH (const Trial, follower, task->followers) g_queue_push_tail(&live->finished, share(trial, follower));
  if (trial->work) {
    g_hash_table_remove(live->measuring, trial->work);
    g_hash_table_replace(live->measured, trial->work, record_ref(trial));
  }
  task_free(task);
}

static bool is_baseline(const Live *live, const Task *task) {
  return point_equal(task->candidate->trial->point, live->baseline->trial->point);
}

static bool take_build(Live *live, Task *task, GError **error) {
  Candidate *candidate = task->candidate;
  const bool sound = task->condemned ? live_same_code(live, candidate->trial, candidate->build, error)
                                     : !is_baseline(live, task) || candidate_arguments_fit(candidate, error);
  if (!task->condemned) candidate_take_build(candidate, live->subject);
  if (candidate->trial->status == STATUS_OK)
    g_queue_push_tail(&live->ready, task);
  else
    finish(live, task);
  return sound;
}

static bool take_errand(Live *live, Task *task, GError **error) {
  Candidate *candidate = task->candidate;
  g_autoptr(Errand) errand = g_steal_pointer(&task->errand);
  if (!errand->reply) {
    g_queue_push_head(&live->ready, task);
    return true;
  }
  const bool sound = live_take_reply(live, errand, error);
  candidate_take_outcome(candidate, errand->reply->trial, errand->reply->transient);
  if (candidate->trial->status == STATUS_OK && !live->settled) live_settle(live);
  task->condemned = candidate->trial->status != STATUS_OK && candidate->build->binary->grouped;
  if (task->condemned) {
    candidate_request_build(candidate, live->subject, live->foundry, BUILD_APART);
    g_queue_push_tail(&live->compiling, task);
  } else {
    finish(live, task);
  }
  return sound;
}

/* Passes each task in `queue` whose build or errand is done to `take`. */
static bool collect(Live *live, GQueue *queue, bool (*take)(Live *, Task *, GError **), GError **error) {
  for (GList *link = queue->head, *next = NULL; link; link = next) {
    Task *task = link->data;
    next = link->next;
    if (!(task->errand ? task->errand->done : task->candidate->build->done)) continue;
    g_queue_delete_link(queue, link);
    if (!take(live, task, error)) return false;
  }
  return true;
}

/* True if the same work is measured or being measured, and then the task is gone. */
static bool follow(Live *live, Task *task) {
  Trial *trial = task->candidate->trial;
  const Trial *measured = g_hash_table_lookup(live->measured, trial->work);
  Task *leader = g_hash_table_lookup(live->measuring, trial->work);
  if (measured)
    g_queue_push_tail(&live->finished, share(measured, trial));
  else if (leader && leader != task)
    g_ptr_array_add(leader->followers, record_ref(trial));
  else
    return false;
  task_free(task);
  return true;
}

static void start(Live *live, Task *task, Station *station) {
  const Candidate *candidate = task->candidate;
  task->errand = errand_new(REQUEST_SCREEN);
  errand_add_job(task->errand, candidate->plan, candidate->build->binary, candidate->build->cubin);
  station_submit(station, task->errand);
  g_hash_table_insert(live->measuring, candidate->trial->work, task);
  g_queue_push_tail(&live->running, task);
}

static void hand_out(Live *live) {
  if (!live->set_up) return;
  for (GList *link = live->ready.head, *next = NULL; link; link = next) {
    Task *task = link->data;
    next = link->next;
    if (!live->settled && !is_baseline(live, task)) continue;
    const bool plenty = live->ready.length + live->compiling.length > DEPTH * DEPTH * (live->stations->len - 1);
    Station *station = live_idlest_station(live);
    if (station_load(station) >= (plenty ? DEPTH : DEPTH_FOR_THE_LAST)) return;
    g_queue_delete_link(&live->ready, link);
    if (!live->settled || !follow(live, task)) start(live, task, station);
  }
}

static bool advance(Live *live, GError **error) {
  if (!live_step(live, error) || !collect(live, &live->running, take_errand, error) ||
      !collect(live, &live->compiling, take_build, error))
    return false;
  hand_out(live);
  return live_step(live, error);
}

Trial *live_next(Evaluator *self, GError **error) {
  Live *live = (Live *)self;
  /* Even with trials in hand it advances, so that the cards and compilers are fed while those are stored. */
  if (!advance(live, error) || (!live->finished.length && !(channels_wait(error) && advance(live, error)))) return NULL;
  return g_queue_pop_head(&live->finished);
}

static int drop_tasks(Live *live, GQueue *queue) {
  int count = 0;
  for (Task *task; (task = g_queue_pop_head(queue)); task_free(task)) {
    const char *work = task->candidate->trial->work;
    if (work && g_hash_table_lookup(live->measuring, work) == task) g_hash_table_remove(live->measuring, work);
    count += 1 + (int)task->followers->len;
  }
  return count;
}

int live_cancel(Evaluator *self) {
  Live *live = (Live *)self;
  foundry_cancel(live->foundry);
  /* What setting up needs is asked for again when it is next needed. */
  if (live->helpers && !live->helpers->done) g_clear_pointer(&live->helpers, record_unref);
  if (!live->set_up && live->baseline) g_clear_pointer(&live->baseline->build, record_unref);
  return drop_tasks(live, &live->compiling) + drop_tasks(live, &live->ready);
}

void live_forget_tasks(Live *live) {
  drop_tasks(live, &live->compiling);
  drop_tasks(live, &live->ready);
  drop_tasks(live, &live->running);
  g_queue_clear_full(&live->finished, record_unref);
}
