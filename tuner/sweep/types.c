/* The types of arguments, and [record NAME]. */
#include <string.h>

#include "expr/near.h"
#include "sweep/loader.h"
#include "sweep/text.h"

/* A kernel's arguments take at most 32 KiB. */
enum { MOST_MEMBERS = 256, MOST_ARRAY_LENGTH = 4096 };

static bool element_facts(const char *name, TypeFacts *facts) {
  g_autofree char *plain = g_regex_replace_literal(text_pattern("^real(?=[234]?$)"), name, -1, 0, "float", 0, NULL);
  Element element;
  if (!element_parse(plain, &element)) return false;
  *facts = (TypeFacts){.lanes = element.lanes, .has_integers = !scalar_is_real(element.scalar)};
  return true;
}

static bool parameter_facts(const Axis *axis, TypeFacts *facts) {
  for (int i = 0; i < axis->count; i++) {
    TypeFacts one;
    if (!element_facts(axis->texts[i], &one)) return false;
    facts->lanes = i == 0 || facts->lanes == one.lanes ? one.lanes : 0;
    facts->has_integers |= one.has_integers;
  }
  return axis->kind == AXIS_MACRO;
}

static TypeFacts member_facts(const Sweep *sweep, const Member *member) {
  TypeFacts facts = {.lanes = 1, .has_pointers = true};
  if (!g_str_equal(member->type, "pointer")) g_free(type_find(sweep, member->type, &facts));
  facts.lanes *= MAX(member->count, 1);
  return facts;
}

int member_lanes(const Sweep *sweep, const Member *member) {
  return member_facts(sweep, member).lanes;
}

static TypeFacts structure_facts(const Sweep *sweep, const Structure *structure) {
  TypeFacts facts = {.structure = structure};
  bool lanes_vary = false;
  FOR_EACH (Member, member, structure->members) {
    const TypeFacts one = member_facts(sweep, member);
    facts.lanes += one.lanes;
    lanes_vary |= one.lanes == 0;
    facts.has_integers |= one.has_integers;
    facts.has_pointers |= one.has_pointers;
  }
  if (lanes_vary) facts.lanes = 0;
  return facts;
}

/* C's name for a type that NumPy calls `name`; any other name as it is. */
static char *from_numpy(const char *name) {
  static const char *const names[][2] = {{"float16", "half"},     {"float32", "float"},      {"float64", "double"},
                                         {"complex64", "float2"}, {"complex128", "double2"}, {"bool_", "bool"}};
  g_autofree char *bare =
      g_regex_replace_literal(text_pattern("^(np|numpy)\\.(?=\\w+[\\d_]$)"), name, -1, 0, "", 0, NULL);
  for (guint i = 0; i < G_N_ELEMENTS(names); i++)
    if (g_str_equal(bare, names[i][0])) return g_strdup(names[i][1]);
  return g_strconcat(bare, text_matches("^u?int(8|16|32|64)$", bare) ? "_t" : "", NULL);
}

char *type_find(const Sweep *sweep, const char *text, TypeFacts *facts) {
  g_autofree char *name = g_strstrip(g_regex_replace_literal(text_pattern("\\s+"), text, -1, 0, " ", 0, NULL));
  *facts = (TypeFacts){0};
  const int parameter = axis_find(sweep->parameters, name);
  if (parameter >= 0 && parameter_facts(g_ptr_array_index(sweep->parameters, parameter), facts))
    return g_steal_pointer(&name);
  FOR_EACH (Structure, structure, sweep->structures) {
    if (!g_str_equal(structure->name, name)) continue;
    *facts = structure_facts(sweep, structure);
    return g_steal_pointer(&name);
  }
  g_autofree char *lower = g_ascii_strdown(name, -1), *element = from_numpy(lower);
  return element_facts(element, facts) ? g_steal_pointer(&element) : NULL;
}

bool type_fail(const Sweep *sweep, const Entry *entry, const char *text, GError **error) {
  if (axis_find(sweep->parameters, text) >= 0)
    return entry_fail(
        entry, error,
        "%s is a parameter, but not all of its values are element types as CUDA spells them: float, half, uint8_t",
        text);
  if (text_matches("\\*|\\bconst\\b", text))
    return entry_fail(entry, error, "leave out const and *: write a buffer as in float[n], and a value as float 2.5");
  g_auto(GStrv) spellings = element_spellings();
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  FOR_EACH (Structure, structure, sweep->structures) g_ptr_array_add(names, structure->name);
  g_ptr_array_add(names, "real");
  for (char **spelling = spellings; *spelling; spelling++) g_ptr_array_add(names, *spelling);
  g_ptr_array_add(names, NULL);
  g_autofree char *hint = near_hint(text, (const char *const *)names->pdata);
  return entry_fail(entry, error, "unknown type %s%s", text, *hint ? hint : "; describe a struct in [record NAME]");
}

static bool read_member(const Loader *loader, const Entry *entry, Member *member, GError **error) {
  g_autofree char *value = text_unquote(entry->value);
  g_auto(GStrv) parts = text_groups("^([^\\[]+)(\\[(.*)\\])?$", value);
  if (!parts) return entry_fail(entry, error, "write a member as TYPE, TYPE[3] or pointer");
  const bool is_pointer = g_ascii_strcasecmp(g_strstrip(parts[1]), "pointer") == 0;
  TypeFacts facts = {0};
  member->type = is_pointer ? g_strdup("pointer") : type_find(loader->sweep, parts[1], &facts);
  if (facts.structure || (!member->type && text_matches("\\*", value)))
    return entry_fail(entry, error, "%s",
                      facts.structure ? "records do not nest: list the inner one's members here"
                                      : "write a member that points to a buffer as pointer");
  if (!member->type) return type_fail(loader->sweep, entry, parts[1], error);
  gint64 count = 0;
  if (*parts[2] && !g_ascii_string_to_signed(g_strstrip(parts[3]), 10, 1, MOST_ARRAY_LENGTH, &count, NULL))
    return entry_fail(entry, error, "an array's length is a number from 1 to %d", MOST_ARRAY_LENGTH);
  member->count = (int)count;
  return true;
}

static bool read_record(const Loader *loader, const Section *section, GError **error) {
  Sweep *sweep = loader->sweep;
  TypeFacts facts;
  if (!name_check(section->name, section->origin, error)) return false;
  if (element_facts(section->name, &facts) || g_str_equal(section->name, "pointer") ||
      axis_find(sweep->parameters, section->name) >= 0)
    return error_set(error, ERROR_INPUT, "%s: %s is already a type or a parameter", section->origin, section->name);
  if (section->entries->len == 0 || section->entries->len > MOST_MEMBERS)
    return error_set(error, ERROR_INPUT, "%s: a record has 1 to %d members", section->origin, MOST_MEMBERS);
  Structure *structure = g_new(Structure, 1);
  *structure = (Structure){.name = g_strdup(section->name),
                           .origin = g_strdup(section->origin),
                           .members = g_ptr_array_new_with_free_func(g_free)};
  g_ptr_array_add(sweep->structures, structure);
  FOR_EACH (Entry, entry, section->entries) {
    Member member = {0};
    const bool read = name_check(entry->key, entry->origin, error) && read_member(loader, entry, &member, error);
    member.name = g_strdup(entry->key);
    g_ptr_array_add(structure->members, g_memdup2(&member, sizeof member));
    if (!read) return false;
  }
  return true;
}

bool load_records(Loader *loader, GError **error) {
  FOR_EACH (Section, section, loader->document->sections)
    if (g_str_equal(section->kind, "record") && !read_record(loader, section, error)) return false;
  return true;
}
