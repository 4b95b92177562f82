#include "gpu/formula.h"

#include "expr/expr.h"

enum { CHUNK = 1 << 18 }; /* elements for one thread at a time */

typedef struct {
  const Expr *expr;
  bool as_doubles;
  int64_t first, count;
  union {
    double real;
    int64_t integer;
  } values[CHUNK];
  GError *error;
} Chunk;

static void *evaluate_chunk(void *data) {
  Chunk *chunk = data;
  for (int64_t k = 0; k < chunk->count && !chunk->error; k++) {
    const Value i = value_int(chunk->first + k);
    if (chunk->as_doubles)
      expr_evaluate_real(chunk->expr, &i, &chunk->values[k].real, &chunk->error);
    else
      expr_evaluate_int(chunk->expr, &i, &chunk->values[k].integer, &chunk->error);
  }
  return NULL;
}

bool formula_upload(const Gpu *gpu, const Buffer *buffer, bool as_doubles, Memory *memory, GError **error) {
  g_autoptr(Scope) scope = scope_new();
  scope_add_slot(scope, "i", 0);
  g_autofree char *origin = g_strconcat("the fill of argument ", buffer->name, NULL);
  g_autoptr(Expr) expr = expr_parse(buffer->formula, scope, origin, error);
  const int64_t count = buffer->layout->rows * buffer->layout->columns;
  if (!expr || !memory_reserve(memory, (size_t)count * sizeof(double), buffer->name, error)) return false;

  const int64_t most_threads = MIN(MIN(g_get_num_processors(), 16), count / CHUNK + 1);
  g_autofree Chunk *chunks = g_new(Chunk, most_threads);
  g_autofree GThread **threads = g_new(GThread *, most_threads);
  bool uploaded = true;
  for (int64_t first = 0; uploaded && first < count;) {
    int started = 0;
    for (; started < most_threads && first < count; started++, first += CHUNK) {
      Chunk *chunk = &chunks[started];
      chunk->expr = expr;
      chunk->as_doubles = as_doubles;
      chunk->first = first;
      chunk->count = MIN(CHUNK, count - first);
      chunk->error = NULL;
      threads[started] = g_thread_new("formula", evaluate_chunk, chunk);
    }
    for (int t = 0; t < started; t++) {
      g_thread_join(threads[t]);
      const Chunk *chunk = &chunks[t];
      g_autoptr(GError) mistake = chunk->error;
      if (uploaded && mistake) uploaded = error_set(error, ERROR_INPUT, "%s", mistake->message);
      uploaded = uploaded && gpu_upload(gpu, memory->address + (size_t)chunk->first * sizeof(double), chunk->values,
                                        (size_t)chunk->count * sizeof(double), error);
    }
  }
  return uploaded;
}
