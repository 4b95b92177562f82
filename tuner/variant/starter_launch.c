/* Guesses the problem's sizes and a launch that covers them. */
#include <string.h>

#include "variant/starter_draft.h"

#define SIZE_NAME                                                                                                      \
  "^([nmkwh]|n[xyz]|len|length|size|count|total|numel|width|height|depth|"                                             \
  "(n|num)?_?(rows|cols|columns|elems|elements|items|values|points|particles|bodies))$"
#define ITEMS_NAME "items|per_thread|elem|coarse|^vec|^tile_size_"

enum { DIMENSIONS = 3 };

int kernel_dimensions(const Kernel *kernel, const char *index) {
  return span_has(kernel->body, interned("%s . z", index))   ? 3
         : span_has(kernel->body, interned("%s . y", index)) ? 2
                                                             : 1;
}

static void add_sizes(Draft *draft, const GPtrArray *variables, bool by_name) {
  FOR_EACH (Variable, variable, variables) {
    const char *name = variable->name, *type = draft_type(draft, variable->type);
    if (!name || variable->pointers || draft->sizes->len >= (by_name ? DIMENSIONS : 1)) continue;
    const GPtrArray *members = g_hash_table_lookup(draft->outline->structures, type);
    if (members && variables == draft->kernel->parameters) add_sizes(draft, members, by_name);
    if (!type_is_integer(type) || draft_has_parameter(draft, name) || g_ptr_array_find(draft->sizes, name, NULL))
      continue;
    const bool is_bound = span_has(draft->kernel->body, interned("if ( ? < %s", name)) ||
                          span_has(draft->kernel->body, interned("> = %s", name));
    if (by_name ? name_suggests(name, SIZE_NAME) : is_bound && !g_str_equal(name, "i"))
      g_ptr_array_add(draft->sizes, (char *)name);
  }
}

/* Integer parameters and members that are named like sizes; failing those, the first that is a bound. */
static void find_sizes(Draft *draft) {
  add_sizes(draft, draft->kernel->parameters, true);
  add_sizes(draft, draft->kernel->parameters, false);
  if (draft->sizes->len == 0) g_ptr_array_add(draft->sizes, (char *)interned("elements"));
}

/* All sizes get one value, so a buffer is long enough whichever of them index it. */
static void guess_problem(Draft *draft, int dimensions) {
  find_sizes(draft);
  const Span body = draft->kernel->body;
  const char *first = draft->sizes->pdata[0];
  const bool strides = span_has(body, interned("* %s +", first)) || span_has(body, interned("+ ? * %s", first));
  const int rank = MAX(dimensions, draft->sizes->len > 1 || strides ? 2 : 1);
  const bool each_visits_all = span_has(body, interned("= 0 ; ? < %s ;", first));
  FOR_EACH (char, name, draft->sizes)
    draft_line(draft, BLANK_PROBLEM, name,
               rank == 3         ? "128"
               : rank == 2       ? "1024"
               : each_visits_all ? "2**14"
                                 : "2**22",
               "guess: give the sizes that you run");
  draft->elements = first;
  for (int i = 1; i < rank; i++)
    draft->elements = interned("%s * %s", draft->elements, (char *)draft->sizes->pdata[i % draft->sizes->len]);
}

/* A parameter, or the value of a macro or constant that the source fixes, with a name that fits `pattern`. */
static const char *find_block(const Draft *draft, const char *pattern) {
  const char *parameter = find_suggestive(draft->parameters, pattern);
  if (parameter) return parameter;
  for (const Token *token = draft->kernel->body.first; token < draft->kernel->body.end; token++) {
    const bool is_fixed = g_hash_table_contains(draft->outline->meanings, token->text);
    if (is_fixed && name_suggests(token->text, pattern)) return draft_expression(draft, (Span){token, token + 1});
  }
  return NULL;
}

/* Where `blockIdx.x * A * B` first stands, the span of its factors; empty if it is nowhere. */
static Span find_stride(const Kernel *kernel, char axis) {
  const Token *first = span_search(kernel->body, interned("blockIdx . %c *", axis));
  if (!first) return (Span){0};
  Span stride = {first + 4, first + 5};
  while (stride.end + 1 < kernel->body.end && token_is(stride.end, "*")) stride.end += 2;
  return stride;
}

/* The N of `blockIdx.x * N + threadIdx.x`. */
static const char *implied_block(const Draft *draft, char axis) {
  const Span stride = find_stride(draft->kernel, axis);
  const bool implies =
      stride.end - stride.first == 1 &&
      span_has((Span){stride.end, MIN(stride.end + 4, draft->kernel->body.end)}, interned("+ threadIdx . %c", axis));
  return implies ? draft_expression(draft, stride) : NULL;
}

static const char *guess_block(Draft *draft, int dimension, int dimensions, const char *bound) {
  const char axis = "xyz"[dimension];
  const char *block = find_block(draft, interned(BLOCK_NAME "%c$", axis));
  if (!block) block = find_block(draft, dimensions == 1 ? BLOCK_NAME "$" : BLOCK_NAME "$|" TILE_NAME);
  const bool adapts = span_has(draft->kernel->body, "blockDim");
  if (!block && dimensions == 1 && bound && (!adapts || !g_ascii_isdigit(*bound))) block = bound;
  if (!block && !adapts) block = implied_block(draft, axis);
  if (!block && !adapts) block = find_block(draft, TILE_NAME);
  if (block) return block;

  block = dimensions == 1 ? "THREADS" : interned("THREADS_%c", g_ascii_toupper(axis));
  while (draft_has_parameter(draft, interned("%s", block)) ||
         g_hash_table_contains(draft->outline->meanings, interned("%s", block)))
    block = interned("%s_", block);
  const char *values = dimensions == 1 ? "32, 64, 128, 256, 512, 1024" : dimension == 0 ? "32, 64, 128" : "1, 2, 4, 8";
  const char *usual = dimensions == 1 ? "256" : dimension == 0 ? "32" : "4";
  draft_parameter(draft, interned("%s", block), values, bound ? NULL : usual,
                  "guess: keep those that the kernel allows");
  return block;
}

static const char *guess_extent(const Draft *draft, int dimension, int dimensions) {
  static const char *const names[] = {"^(w|width|nx|n)$|col", "^(h|height|ny|m)$|row", "^(depth|nz)$"};
  const char *name = find_suggestive(draft->sizes, names[dimensions == 1 ? 1 : dimension]);
  const bool counts_elements = dimensions == 1 && draft->sizes->len > 1 &&
                               span_has(draft->kernel->body, interned("< %s * %s", (char *)draft->sizes->pdata[0],
                                                                      (char *)draft->sizes->pdata[1]));
  return counts_elements ? draft->elements : name ? name : draft->sizes->pdata[dimension % draft->sizes->len];
}

static const char *guess_grid(const Draft *draft, int dimension, int dimensions, const char *block) {
  const char *extent = guess_extent(draft, dimension, dimensions);
  const Span body = draft->kernel->body;
  const char axis = "xyz"[dimension];
  const bool block_an_item = span_has(body, interned("= blockIdx . %c ;", axis)) && !span_has(body, "* blockDim");
  const char *last_size = draft->sizes->pdata[draft->sizes->len - 1];
  if (block_an_item || span_has(body, interned("blockIdx . %c * %s", axis, last_size)) ||
      span_has(body, interned("blockIdx . %c } * %s", axis, last_size)) ||
      span_has(body, interned("( blockIdx . %c ) * %s", axis, last_size)))
    return extent;
  const char *items =
      find_suggestive(draft->parameters, dimensions == 1 ? ITEMS_NAME : interned("(" ITEMS_NAME ").*%c$", axis));
  const char *stride = draft_expression(draft, find_stride(draft->kernel, axis));
  const bool spans_blocks = stride && strchr(stride, '*') && strstr(stride, block);
  const char *covered = spans_blocks ? stride : items ? interned("%s * %s", block, items) : block;
  return interned(strchr(covered, ' ') ? "ceil(%s / (%s))" : "ceil(%s / %s)", extent, covered);
}

/* A constant named like a block's shape that the launch leaves out, in a kernel that never asks for its block. */
static const char *unplaced_shape(const Draft *draft, const char *launch) {
  const Span body = draft->kernel->body;
  if (span_has(body, "blockDim")) return NULL;
  for (const Token *token = body.first; token < body.end; token++) {
    const char *value = token->kind == TOKEN_WORD ? draft_expression(draft, (Span){token, token + 1}) : NULL;
    if (value && name_suggests(token->text, "^block") && !strstr(launch, value)) return token->text;
  }
  return NULL;
}

/* Is an index over the whole grid divided by a constant, as when several threads share a row? */
static bool shares_items(const Draft *draft) {
  const Span body = draft->kernel->body;
  const char *index = NULL;
  for (const Token *token = body.first; token < body.end; token++) {
    const bool names_index = token_is(token + 1, "=") && token->kind == TOKEN_WORD;
    if (names_index && span_has((Span){token, span_find((Span){token, body.end}, "; ,")}, "blockIdx"))
      index = token->text;
    const bool groups = token_is(token, "(") && token_is(token + 1, "blockIdx");
    const Token *after = groups ? token_closing(token) + 1 : token->text == index ? token + 1 : NULL;
    if (after && ((token_is(after, "/") && !g_ptr_array_find(draft->sizes, after[1].text, NULL)) ||
                  (token_is(after, ">") && token_is(after + 1, ">"))))
      return true;
  }
  return false;
}

void guess_launch(Draft *draft) {
  const Kernel *kernel = draft->kernel;
  const int block_rank = kernel_dimensions(kernel, "threadIdx"), grid_rank = kernel_dimensions(kernel, "blockIdx");
  guess_problem(draft, MAX(block_rank, grid_rank));
  const char *bound = draft_expression(draft, (Span){kernel->bounds.first, span_find(kernel->bounds, ",")});
  const char *blocks = NULL, *grids = NULL, *threads = NULL;
  for (int i = 0; i < MAX(block_rank, grid_rank); i++) {
    const char *block = i < block_rank ? guess_block(draft, i, block_rank, bound) : "1";
    const char *grid = guess_grid(draft, i, grid_rank, block);
    blocks = i ? interned("%s, %s", blocks, block) : block;
    threads = i ? interned("%s * %s", threads, block) : block;
    if (i < grid_rank) grids = i ? interned("%s, %s", grids, grid) : grid;
  }
  const bool is_fixed = !name_suggests(threads, "[a-z]");
  if (!is_fixed)
    draft_line(draft, BLANK_CONSTRAINTS, "fits",
               interned("%s <= %s", threads, bound && bound != threads ? bound : "1024"), NULL);
  const char *unplaced = unplaced_shape(draft, interned("%s %s", blocks, grids));
  draft_line(draft, BLANK_LAUNCH, "block", blocks,
             unplaced ? interned("WRONG, likely: init cannot tell where %s belongs; copy your own launch", unplaced)
                      : "guess: compare it with your own launch");
  const bool cooperates = span_has(kernel->body, "this_grid") && span_has(kernel->body, "sync (");
  draft_line(draft, BLANK_LAUNCH, "grid", cooperates ? "16" : grids,
             cooperates ? "guess: all must be on the card at once; try DEVICE_SMS"
             : shares_items(draft)
                 ? "WRONG, likely: threads share an item, and init cannot tell how; copy your own launch"
                 : "guess: it must cover the problem");
  if (cooperates) draft_line(draft, BLANK_LAUNCH, "cooperative", "true", "guess: the whole grid waits for itself");
  if (span_has(kernel->body, "this_cluster") && !span_has(kernel->head, "__cluster_dims__"))
    draft_line(draft, BLANK_LAUNCH, "cluster", "2", "guess: blocks to a cluster");
  if (span_has(kernel->body, "extern __shared__"))
    draft_line(draft, BLANK_LAUNCH, "shared", interned("8 * %s", threads), "guess: dynamic shared memory, in bytes");
}
