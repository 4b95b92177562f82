#include "sweep/document.h"

#include <string.h>

#include "expr/near.h"
#include "sweep/text.h"

enum { MOST_LISTED_CHOICES = 16, MOST_MESSAGE_BYTES = 600 };

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define LAUNCH_KEYS "block", "grid", "shared", "cluster", "cooperative", "arguments"
/* Ends a key that goes on with a buffer's name. */
#define ANY_BUFFER "BUFFER"

static const struct {
  const char *kind;
  bool is_named;
  const char *const *keys;
} rules[] = {
    {"kernel", false, KEYS("source", "name", "options", "include", "arch")},
    {"problem", false, NULL},
    {"parameters", false, NULL},
    {"generate", false,
     KEYS("layout", "order", "passing", "restrict", "precision", "intrinsics", "layout_BUFFER", "order_BUFFER")},
    {"derived", false, NULL},
    {"constraints", false, NULL},
    {"launch", false, KEYS(LAUNCH_KEYS)},
    {"step", true, KEYS("name", LAUNCH_KEYS)},
    {"reference", false, KEYS("source", "name", LAUNCH_KEYS)},
    {"record", true, NULL},
    {"arguments", false, NULL},
    {"symbols", false, NULL},
    {"baseline", false, NULL},
    {"check", false, KEYS("tolerance", "reference", "tolerance_BUFFER", "expected_BUFFER")},
    {"timing", false, KEYS("cache", "timeout", "compile_timeout", "margin", "confidence", "finals")},
    {"device", false, NULL},
};

static void entry_free(void *data) {
  Entry *entry = data;
  g_free(entry->key);
  g_free(entry->value);
  g_free(entry->origin);
  g_free(entry);
}

static void section_free(void *data) {
  Section *section = data;
  g_free(section->name);
  g_free(section->origin);
  g_ptr_array_unref(section->entries);
  g_free(section);
}

Document *document_new(void) {
  Document *document = g_new0(Document, 1);
  document->sections = g_ptr_array_new_with_free_func(section_free);
  return document;
}

void document_free(Document *document) {
  g_ptr_array_unref(document->sections);
  g_free(document);
}

char *choices_hint(const char *name, const char *const *names) {
  g_autofree char *hint = near_hint(name, names);
  if (*hint || !*names || g_strv_length((char **)names) > MOST_LISTED_CHOICES) return g_steal_pointer(&hint);
  g_autofree char *all = g_strjoinv(", ", (char **)names);
  return g_strdup_printf(" (choose from %s)", all);
}

bool entry_fail(const Entry *entry, GError **error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *cause = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *shown = g_utf8_make_valid(cause, MIN(strlen(cause), MOST_MESSAGE_BYTES));
  return error_set(error, ERROR_INPUT, "%s: %s: %s", entry->origin, entry->key, shown);
}

static int find_rule(const char *kind, const char *origin, GError **error) {
  const char *kinds[G_N_ELEMENTS(rules) + 1] = {0};
  for (guint i = 0; i < G_N_ELEMENTS(rules); i++) {
    if (g_ascii_strcasecmp(kind, rules[i].kind) == 0) return (int)i;
    kinds[i] = rules[i].kind;
  }
  g_autofree char *hint = choices_hint(kind, kinds);
  error_set(error, ERROR_INPUT, "%s: unknown section [%s]%s", origin, kind, hint);
  return -1;
}

Section *document_open(Document *document, const char *title, const char *origin, GError **error) {
  g_auto(GStrv) words = text_groups("(?s)^\\s*([^\\s.:]*)[\\s.:]*(.*)$", title);
  const int rule = find_rule(words[1], origin, error);
  if (rule < 0) return NULL;
  const char *kind = rules[rule].kind, *name = *g_strchomp(words[2]) ? words[2] : NULL;
  if (rules[rule].is_named != (name != NULL)) {
    error_set(error, ERROR_INPUT, "%s: write this section as [%s%s]", origin, kind, name ? "" : " NAME");
    return NULL;
  }
  FOR_EACH (Section, section, document->sections)
    if (section->kind == kind && g_strcmp0(section->name, name) == 0) return section;
  Section *section = g_new(Section, 1);
  *section =
      (Section){kind, g_strdup(name), rules[rule].keys, g_strdup(origin), g_ptr_array_new_with_free_func(entry_free)};
  g_ptr_array_add(document->sections, section);
  return section;
}

/* `key` as it is spelled in `keys`, with a buffer's name left as it is; or NULL. */
static char *find_key(const char *const *keys, const char *key) {
  for (; *keys; keys++) {
    const char *buffer = strstr(*keys, ANY_BUFFER);
    const int stem = buffer ? (int)(buffer - *keys) : 0;
    if (buffer ? g_ascii_strncasecmp(key, *keys, stem) == 0 : g_ascii_strcasecmp(key, *keys) == 0)
      return buffer ? g_strdup_printf("%.*s%s", stem, *keys, key + stem) : g_strdup(*keys);
  }
  return NULL;
}

static char *spell_key(const Section *section, const char *key, const char *origin, GError **error) {
  if (!section->keys) return g_strdup(key);
  char *spelling = find_key(section->keys, key);
  if (spelling) return spelling;
  g_autofree char *hint = choices_hint(key, section->keys);
  for (guint i = 0; i < G_N_ELEMENTS(rules); i++) {
    g_autofree char *elsewhere = rules[i].keys ? find_key(rules[i].keys, key) : NULL;
    if (!elsewhere) continue;
    error_set(error, ERROR_INPUT, "%s: %s belongs in [%s], not in [%s]", origin, key, rules[i].kind, section->kind);
    return NULL;
  }
  error_set(error, ERROR_INPUT, "%s: unknown key %s in [%s]%s", origin, key, section->kind, hint);
  return NULL;
}

bool document_add(Document *document, Section *section, const char *key, const char *value, const char *origin,
                  GError **error) {
  if (++document->entry_count > MOST_ENTRIES)
    return error_set(error, ERROR_INPUT, "%s: a sweep may have at most %d keys", origin, MOST_ENTRIES);
  g_autofree char *spelling = spell_key(section, key, origin, error);
  if (!spelling) return false;
  const Entry *first = section_entry(section, spelling);
  if (first)
    return error_set(error, ERROR_INPUT, "%s: %s is repeated in [%s]; it was first given at %s", origin, key,
                     section->kind, first->origin);
  Entry *entry = g_new(Entry, 1);
  *entry = (Entry){g_steal_pointer(&spelling), g_strdup(value), g_strdup(origin)};
  g_ptr_array_add(section->entries, entry);
  return true;
}

static bool apply_override(Document *document, const char *override, GError **error) {
  g_auto(GStrv) parts = text_groups("(?s)^(([^=]+)\\.([^=.]+))=(.*)$", override);
  if (!parts || !g_utf8_validate(override, -1, NULL))
    return error_set(error, ERROR_INPUT, "--set %s: write it as section.key=value, such as problem.n=1000", override);
  g_autofree char *origin = g_strconcat("--set ", g_strstrip(parts[1]), NULL);
  Section *section = document_open(document, parts[2], origin, error);
  g_autofree char *key = section ? spell_key(section, g_strstrip(parts[3]), origin, error) : NULL;
  if (!key) return false;
  const char *value = g_strstrip(parts[4]);
  Entry *entry = (Entry *)section_entry(section, key);
  if (!entry) return document_add(document, section, key, value, origin, error);
  if (!*value) return g_ptr_array_remove(section->entries, entry);
  g_free(entry->value);
  g_free(entry->origin);
  entry->value = g_strdup(value);
  entry->origin = g_steal_pointer(&origin);
  return true;
}

bool document_override(Document *document, const char *const *overrides, GError **error) {
  for (; overrides && *overrides; overrides++)
    if (!apply_override(document, *overrides, error)) return false;
  return true;
}

const Section *document_section(const Document *document, const char *kind) {
  FOR_EACH (Section, section, document->sections)
    if (g_str_equal(section->kind, kind)) return section;
  return NULL;
}

const GPtrArray *document_entries(const Document *document, const char *kind) {
  static const GPtrArray none;
  const Section *section = document_section(document, kind);
  return section ? section->entries : &none;
}

const Entry *section_entry(const Section *section, const char *key) {
  if (!section) return NULL;
  FOR_EACH (Entry, entry, section->entries)
    if (g_str_equal(entry->key, key)) return entry;
  return NULL;
}
