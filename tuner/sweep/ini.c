#include "sweep/ini.h"

#include <errno.h>
#include <iniparser.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sweep/lines.h"
#include "sweep/text.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(dictionary, iniparser_freedict)

/* iniparser refuses a line of over 1,022 bytes, so the rest of a longer one goes around it. */
enum { MOST_HEAD_BYTES = 900 };

/* iniparser cuts a value at these. They pass through it as control characters, which the line pass has ruled out. */
static const char special[] = ";#\"'\\", masked[] = "\1\2\3\4\5";

static char *exchange(char *text, const char *from, const char *to) {
  for (char *at = strpbrk(text, from); at; at = strpbrk(at + 1, from)) *at = to[strchr(from, *at) - from];
  return text;
}

/* It never ends in a space, which iniparser would trim. */
static int head_length(const Line *line) {
  int length = (int)MIN(line->text->len, MOST_HEAD_BYTES);
  while (line->text->str[length - 1] == ' ') length--;
  return length;
}

/* Each name gets its line's index in front, so that N and n stay apart and a repeated key replaces nothing. */
static dictionary *parse_numbered(const GPtrArray *lines) {
  const int memory = memfd_create("sweep", MFD_CLOEXEC);
  if (memory < 0) return NULL;
  bool written = true;
  FOR_EACH (Line, line, lines) {
    g_autofree char *head = exchange(g_strndup(line->text->str, head_length(line)), special, masked);
    const bool is_title = *head == '[';
    written &= dprintf(memory, "%s%u %s\n", is_title ? "[" : "", line_index, head + is_title) > 0;
  }
  g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", memory);
  dictionary *parsed = written ? iniparser_load(path) : NULL;
  close(memory);
  return parsed;
}

static const Line *numbered_line(const GPtrArray *lines, const char *name) {
  return g_ptr_array_index(lines, strtol(name, NULL, 10));
}

static bool read_section(Document *document, const dictionary *parsed, const char *name, const GPtrArray *lines,
                         GError **error) {
  const Line *heading = numbered_line(lines, name);
  g_autofree char *title = g_strndup(heading->text->str + 1, heading->text->len - 2);
  Section *section = document_open(document, title, heading->origin, error);
  if (!section) return false;
  const int count = iniparser_getsecnkeys(parsed, name);
  g_autofree const char **keys = g_new(const char *, count);
  iniparser_getseckeys(parsed, name, keys);
  for (int i = 0; i < count; i++) {
    const char *numbered = keys[i] + strlen(name) + strlen(":");
    const Line *line = numbered_line(lines, numbered);
    g_autofree char *spelling = g_strndup(line->text->str, strlen(strchr(numbered, ' ') + 1));
    g_autofree char *key = text_unquote(spelling);
    g_autofree char *value =
        g_strconcat(iniparser_getstring(parsed, keys[i], ""), line->text->str + head_length(line), NULL);
    if (!document_add(document, section, key, g_strstrip(exchange(value, masked, special)), line->origin, error))
      return false;
  }
  return true;
}

Document *ini_read(const char *path, const char *text, GError **error) {
  g_autoptr(GPtrArray) lines = lines_read(path, text, error);
  if (!lines) return NULL;
  g_autoptr(dictionary) parsed = parse_numbered(lines);
  if (!parsed) {
    error_set(error, ERROR_FAILED, "%s: cannot pass it to iniparser: %s", path, g_strerror(errno));
    return NULL;
  }
  g_autoptr(Document) document = document_new();
  const int count = iniparser_getnsec(parsed);
  for (int i = 0; i < count; i++)
    if (!read_section(document, parsed, iniparser_getsecname(parsed, i), lines, error)) return NULL;
  return g_steal_pointer(&document);
}
