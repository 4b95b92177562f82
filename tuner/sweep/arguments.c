/* [arguments] and [symbols]. */
#include <math.h>
#include <string.h>

#include "expr/near.h"
#include "sweep/loader.h"
#include "sweep/text.h"

enum { MOST_TYPE_WORDS = 4 /* unsigned long long int */, MOST_ARGUMENTS = 512 };

static const char *const roles[] = {
    [ROLE_IN] = "in", [ROLE_OUT] = "out", [ROLE_INOUT] = "inout", [ROLE_SCRATCH] = "scratch", NULL};

static Argument *argument_find(const Sweep *sweep, const char *name) {
  FOR_EACH (Argument, argument, sweep->arguments)
    if (g_str_equal(argument->name, name)) return argument;
  return NULL;
}

Argument *argument_need(const Sweep *sweep, const Entry *entry, const char *name, bool buffer, GError **error) {
  Argument *found = argument_find(sweep, name);
  if (found && (found->is_buffer || !buffer)) return found;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  FOR_EACH (Argument, argument, sweep->arguments)
    if (argument->is_buffer || !buffer) g_ptr_array_add(names, argument->name);
  g_ptr_array_add(names, NULL);
  g_autofree char *hint = choices_hint(name, (const char *const *)names->pdata);
  entry_fail(entry, error, "there is no %s called %s%s", buffer ? "buffer" : "argument", name, hint);
  return NULL;
}

static bool read_buffer(const Loader *loader, const Entry *entry, const char *text, Argument *buffer, GError **error) {
  const char *open = strchr(text, '['), *close = open ? text_closing(open) : NULL;
  if (!close || open == text)
    return entry_fail(entry, error, "a buffer needs a type and a size, as in %s float[n]", roles[buffer->role]);
  TypeFacts facts;
  g_autofree char *type = g_strchomp(g_strndup(text, open - text));
  buffer->type = type_find(loader->sweep, type, &facts);
  if (!buffer->type) return type_fail(loader->sweep, entry, type, error);
  if (facts.has_pointers) return entry_fail(entry, error, "%s holds a pointer, so it is passed by value only", type);
  buffer->structure = facts.structure;

  g_autofree char *size = g_strstrip(g_strndup(open + 1, close - open - 1));
  const char *fill = close + 1 + strspn(close + 1, " ,");
  if (!*size && text_matches("(?i)^file\\b", fill))
    return fill_read(loader, entry, fill, &facts, buffer, error) &&
           (buffer->rows = lengths_of_buffer(loader, entry, buffer->fill_path, facts.lanes, error));
  g_auto(GStrv) lengths = text_split(size);
  if (!lengths[0] || g_strv_length(lengths) > 2 || close[1] == '[' || text_matches("^\\d+,\\d{3}$", size))
    return entry_fail(entry, error,
                      "write a buffer's size as [n] or [rows, columns], with no commas inside a number; only "
                      "file(x.npy) can give it");
  buffer->rows = loader_expr(loader, entry, lengths[0], error);
  if (!buffer->rows || (lengths[1] && !(buffer->columns = loader_expr(loader, entry, lengths[1], error)))) return false;
  return fill_read(loader, entry, fill, &facts, buffer, error);
}

/* Finds the most words at the start of `text` that make a type, and returns what follows them. */
static const char *read_value_type(const Sweep *sweep, const char *text, Argument *argument, TypeFacts *facts) {
  const char *end = text, *rest = NULL;
  for (int words = 0; words < MOST_TYPE_WORDS && *end; words++) {
    end += strspn(end, " ");
    end += strcspn(end, " ({");
    g_autofree char *candidate = g_strndup(text, end - text);
    TypeFacts found;
    char *type = type_find(sweep, candidate, &found);
    if (!type) continue;
    g_free(argument->type);
    argument->type = type;
    *facts = found;
    rest = end;
  }
  return rest;
}

static bool add_value(const Loader *loader, const Entry *entry, const char *item, bool is_pointer, Argument *argument,
                      GError **error) {
  g_autofree char *bare = text_unquote(item);
  if (is_pointer && !argument_need(loader->sweep, entry, bare, true, error)) return false;
  if (text_matches("^[-+]?[\\d.]+([eE][-+]?\\d+)?[fF]$", bare)) bare[strlen(bare) - 1] = '\0';
  g_autofree char *text = is_pointer ? g_strdup_printf("(\"%s\")", bare) : g_strdup(bare);
  Expr *value = loader_expr(loader, entry, text, error);
  if (value) g_ptr_array_add(argument->values, value);
  return value;
}

static bool fail_without_type(const Sweep *sweep, const Entry *entry, const char *text, GError **error) {
  g_autofree char *word = g_strndup(text, strcspn(text, " ["));
  g_autofree char *hint = near_hint(word, roles);
  if (strchr(text, '['))
    return entry_fail(entry, error, "a buffer starts with in, out, inout or scratch, as in out float[n]%s", hint);
  if (!strchr(text, ' ')) return entry_fail(entry, error, "write a type and then a value, as in int n or float 2.5");
  return type_fail(sweep, entry, word, error);
}

static bool read_value(const Loader *loader, const Entry *entry, const char *text, Argument *argument, GError **error) {
  TypeFacts facts;
  const char *rest = read_value_type(loader->sweep, text, argument, &facts);
  if (!rest) return fail_without_type(loader->sweep, entry, text, error);
  if (facts.lanes == 0)
    return entry_fail(entry, error, "%s's types differ in how many values they hold", argument->type);
  argument->structure = facts.structure;
  g_auto(GStrv) items = text_split_list(rest + strspn(rest, " "));
  const int count = (int)g_strv_length(items);
  if (count != facts.lanes)
    return entry_fail(entry, error, "%s takes %d value%s, not %d%s", argument->type, facts.lanes,
                      facts.lanes == 1 ? "" : "s", count,
                      text_matches("\\d,\\d", rest) ? " (write numbers as 2.5 and 1000000, with no comma)" : "");
  g_autofree bool *pointers = g_new0(bool, count);
  int lane = 0;
  if (facts.structure)
    FOR_EACH (Member, member, facts.structure->members)
      for (int left = member_lanes(loader->sweep, member); left > 0; left--)
        pointers[lane++] = g_str_equal(member->type, "pointer");
  for (int i = 0; i < count; i++)
    if (!add_value(loader, entry, items[i], pointers[i], argument, error)) return false;
  return true;
}

/* Every argument is declared before any is read, because a record may point to a buffer further down. */
static bool declare(Sweep *sweep, const Entry *entry, bool is_symbol, GError **error) {
  g_autofree char *last_name =
      g_strdup(is_symbol && strrchr(entry->key, ':') ? strrchr(entry->key, ':') + 1 : entry->key);
  if (!name_check(last_name, entry->origin, error)) return false;
  if (!text_matches("^(\\w+::)*\\w+$", entry->key)) return name_check(entry->key, entry->origin, error);
  const Argument *first = argument_find(sweep, entry->key);
  if (first) return entry_fail(entry, error, "this name is already taken at %s", first->origin);
  if (sweep->arguments->len == MOST_ARGUMENTS)
    return entry_fail(entry, error, "a sweep may have at most %d arguments and symbols", MOST_ARGUMENTS);
  Argument *argument = g_new(Argument, 1);
  *argument = (Argument){.name = g_strdup(entry->key),
                         .origin = g_strdup(entry->origin),
                         .is_symbol = is_symbol,
                         .tolerance = NAN,
                         .values = g_ptr_array_new()};
  g_ptr_array_add(sweep->arguments, argument);
  g_auto(GStrv) word = text_groups("^[\"' ]*(\\w*)", entry->value);
  for (Role role = 0; roles[role]; role++)
    if (g_ascii_strcasecmp(word[1], roles[role]) == 0) {
      argument->is_buffer = true;
      argument->role = role;
    }
  return true;
}

static bool read_argument(const Loader *loader, Argument *argument, GError **error) {
  const Entry *entry =
      section_entry(document_section(loader->document, argument->is_symbol ? "symbols" : "arguments"), argument->name);
  g_autofree char *text = g_strstrip(text_unquote(entry->value));
  if (!argument->is_buffer) return read_value(loader, entry, text, argument, error);
  const char *rest = text + strlen(roles[argument->role]);
  return read_buffer(loader, entry, rest + strspn(rest, " "), argument, error);
}

static bool check_buffer_axis(const Sweep *sweep, const Axis *axis, GError **error) {
  const Entry entry = {axis->name, NULL, axis->origin};
  const Argument *buffer = argument_need(sweep, &entry, axis->buffer, true, error);
  if (!buffer) return false;
  return axis->kind != AXIS_ORDER || buffer->columns ||
         entry_fail(&entry, error, "%s has one dimension; an order needs [rows, columns]", buffer->name);
}

bool load_arguments(Loader *loader, GError **error) {
  Sweep *sweep = loader->sweep;
  FOR_EACH (Entry, entry, document_entries(loader->document, "arguments"))
    if (!declare(sweep, entry, false, error)) return false;
  FOR_EACH (Entry, entry, document_entries(loader->document, "symbols"))
    if (!declare(sweep, entry, true, error)) return false;
  FOR_EACH (Argument, argument, sweep->arguments)
    if (!read_argument(loader, argument, error)) return false;
  FOR_EACH (Axis, axis, sweep->parameters)
    if (axis->buffer && !check_buffer_axis(sweep, axis, error)) return false;
  return true;
}
