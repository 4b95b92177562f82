/* run.db: every outcome as it comes, and every verdict. Nothing in it is overwritten or deleted. */
#pragma once

#include "model/run.h"

typedef struct Store Store;

/* Opens the store in `folder` for one writer, making both if need be. A second writer gets a clear error. */
Store *store_open(const char *folder, GError **error);
void store_close(Store *store);

/* Keeps a screening outcome; on return it survives kill -9. `context` is a digest of all that it depends on but the
 * variant. The trial's point is kept by the names and values in `parameters` (of Parameter). */
bool store_add_outcome(Store *store, const char *context, const GPtrArray *parameters, const Trial *trial,
                       GError **error);
/* The newest outcome (a Trial) of each variant in this context that `parameters` can still spell, oldest first. */
GPtrArray *store_outcomes(Store *store, const char *context, const GPtrArray *parameters, GError **error);

/* Keeps a result with its trials under `key`, a digest of all that the verdict depends on. Its points are kept as
 * indexes, so the key must cover the parameters' lists. */
bool store_add_result(Store *store, const char *key, const Result *result, GError **error);
bool store_has_result(Store *store, const char *key, bool *found, GError **error);
/* Sets `*result` to the newest one under `key`, or to NULL. */
bool store_find_result(Store *store, const char *key, const GPtrArray *parameters, Result **result, GError **error);

/* Keeps a run, whole or not at all. Lists of trials that the store already holds are linked, not written again. */
bool store_add_run(Store *store, const Run *run, GError **error);
/* The newest run that this store holds. */
Run *store_newest_run(Store *store, GError **error);

/* The store's file, given it or its run folder. The caller frees it. */
char *store_path(const char *path);
/* The newest run in a run folder or a run.db file, which is left unchanged. Not for a store that this process has open:
 * POSIX would drop the writer's lock when the reader closes. */
Run *store_read_run(const char *path, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)
