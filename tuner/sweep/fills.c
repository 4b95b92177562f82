/* What a buffer holds before a launch. */
#include <string.h>

#include "expr/near.h"
#include "sweep/loader.h"
#include "sweep/text.h"

static const struct {
  const char *name, *usage;
  FillKind kind;
  guint operands;
} fills[] = {
    {"uniform", "uniform(a, b)", FILL_UNIFORM, 2},
    {"integers", "integers(a, b)", FILL_INTEGERS, 2},
    {"normal", "normal(mean, deviation)", FILL_NORMAL, 2},
    {"constant", "constant(value)", FILL_CONSTANT, 1},
    {"zeros", "zeros", FILL_CONSTANT, 0},
    {"iota", "iota", FILL_IOTA, 0},
    {"permutation", "permutation", FILL_PERMUTATION, 0},
    {"file", "file(path)", FILL_FILE, 1},
};

/* Varied, so that a misplaced element shows; never 0, so that it can divide; and as integers small enough to index. */
static const char *default_fill(const Argument *buffer, const TypeFacts *facts) {
  if (g_str_equal(buffer->type, "bool")) return "integers(0, 2)";
  return facts->has_integers ? "integers(1, 8)" : "uniform(0.25, 1)";
}

static bool read_named(const Loader *loader, const Entry *entry, guint fill, const char *rest, Argument *buffer,
                       GError **error) {
  const char *end = *rest == '(' ? text_closing(rest) : NULL;
  g_autofree char *inside = end ? g_strstrip(g_strndup(rest + 1, end - rest - 1)) : g_strdup("");
  g_auto(GStrv) operands = text_split(inside);
  buffer->fill = fills[fill].kind;
  if ((end ? end[1] : *rest) || (buffer->fill != FILL_FILE && g_strv_length(operands) != fills[fill].operands))
    return entry_fail(entry, error, "write this fill as %s, with nothing after it", fills[fill].usage);
  if (buffer->fill == FILL_FILE)
    return (buffer->fill_path = loader_path(loader, entry, inside, G_FILE_TEST_IS_REGULAR, error));
  if (buffer->fill == FILL_IOTA || buffer->fill == FILL_PERMUTATION) return true;
  buffer->fill_a = loader_expr(loader, entry, *operands ? *operands : "0", error);
  return buffer->fill_a &&
         (fills[fill].operands < 2 || (buffer->fill_b = loader_expr(loader, entry, operands[1], error)));
}

static bool read_formula(const Loader *loader, const Entry *entry, const char *text, Argument *buffer, GError **error) {
  const int index_slot = sweep_slots(loader->sweep) - 1;
  scope_add_slot(loader->scope, "i", index_slot);
  buffer->fill_a = loader_expr(loader, entry, text, error);
  scope_add_refusal(loader->scope, "i", "is an element's index, known only in a fill that is an expression");
  buffer->fill = buffer->fill_a && expr_uses(buffer->fill_a, index_slot) ? FILL_FORMULA : FILL_CONSTANT;
  return buffer->fill_a;
}

bool fill_read(const Loader *loader, const Entry *entry, const char *text, const TypeFacts *facts, Argument *buffer,
               GError **error) {
  if (*text && buffer->role == ROLE_OUT)
    return entry_fail(entry, error, "an out buffer takes no fill; if the kernel reads it or adds to it, make it inout");
  if (!*text && (buffer->role == ROLE_OUT || buffer->role == ROLE_SCRATCH)) return true;
  if (!*text) text = default_fill(buffer, facts);

  g_auto(GStrv) parts = text_groups("(?s)^(\\w*)\\s*(.*)$", text);
  const char *names[G_N_ELEMENTS(fills) + 1] = {0};
  for (guint i = 0; i < G_N_ELEMENTS(fills); i++) {
    if (g_ascii_strcasecmp(parts[1], fills[i].name) == 0) return read_named(loader, entry, i, parts[2], buffer, error);
    names[i] = fills[i].name;
  }
  if (read_formula(loader, entry, text, buffer, error)) return true;
  g_autofree char *hint = near_hint(parts[1], names);
  if (!*hint) return false;
  g_clear_error(error);
  return entry_fail(entry, error, "unknown fill %s%s", parts[1], hint);
}
