#include "evaluate/recording_scan.h"

#include <errno.h>
#include <string.h>
#include <zlib.h>

#include "model/error.h"

enum {
  MIB = 1 << 20,
  MOST_FILE_MIB = 1024, /* unpacked: a million variants of 32 samples */
  MOST_VALUE_MIB = 4,   /* one variant's entry: 200,000 samples */
};

struct Scanner {
  char *path;
  gzFile file;
  int next; /* the character in hand */
  int line;
  int64_t bytes;
  GString *text;
  GError *error;
};

void scanner_fail(Scanner *scanner, const char *format, ...) {
  scanner->next = EOF;
  if (scanner->error) return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *cause = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  error_set(&scanner->error, ERROR_INPUT, "%s:%d: %s", scanner->path, scanner->line, cause);
}

static void check_end(Scanner *scanner) {
  int code;
  gzerror(scanner->file, &code);
  if (code == Z_BUF_ERROR) scanner_fail(scanner, "the gzip file is truncated");
  if (code == Z_ERRNO) scanner_fail(scanner, "%s", g_strerror(errno));
  if (code != Z_OK) scanner_fail(scanner, "the gzip file is damaged");
}

static inline void advance(Scanner *scanner) {
  scanner->line += scanner->next == '\n';
  scanner->next = gzgetc(scanner->file);
  if (scanner->next == EOF) check_end(scanner);
  if (++scanner->bytes > (int64_t)MOST_FILE_MIB * MIB)
    scanner_fail(scanner, "a record may hold at most %d MiB once unpacked", MOST_FILE_MIB);
}

Scanner *scanner_open(const char *path, GError **error) {
  gzFile file = gzopen(path, "rbe");
  if (!file) {
    error_set(error, ERROR_INPUT, "%s: %s", path, g_strerror(errno));
    return NULL;
  }
  Scanner *scanner = g_new(Scanner, 1);
  *scanner = (Scanner){.path = g_strdup(path), .file = file, .line = 1, .text = g_string_new(NULL)};
  advance(scanner);
  for (const char *mark = "\xEF\xBB\xBF"; *mark && scanner->next == (guchar)*mark; mark++) advance(scanner);
  return scanner;
}

void scanner_free(Scanner *scanner) {
  gzclose(scanner->file);
  g_string_free(scanner->text, TRUE);
  g_clear_error(&scanner->error);
  g_free(scanner->path);
  g_free(scanner);
}

int scanner_peek(Scanner *scanner) {
  while (g_ascii_isspace(scanner->next)) advance(scanner);
  return scanner->next;
}

bool scanner_take(Scanner *scanner, int character) {
  if (scanner_peek(scanner) != character) return false;
  advance(scanner);
  return true;
}

static void fail_truncated(Scanner *scanner) {
  scanner_fail(scanner, "the file is truncated: its JSON stops part way");
}

bool scanner_expect(Scanner *scanner, int character) {
  if (scanner_take(scanner, character)) return true;
  if (scanner->next == EOF) fail_truncated(scanner);
  scanner_fail(scanner, "invalid JSON: '%c' expected", character);
  return false;
}

static inline void copy_character(Scanner *scanner) {
  g_string_append_c(scanner->text, (char)scanner->next);
  advance(scanner);
  if (scanner->text->len > (size_t)MOST_VALUE_MIB * MIB)
    scanner_fail(scanner, "one entry of a record may hold at most %d MiB", MOST_VALUE_MIB);
}

static void copy_string(Scanner *scanner) {
  copy_character(scanner);
  for (bool escaped = false, ended = false; !ended && scanner->next != EOF; copy_character(scanner)) {
    ended = !escaped && scanner->next == '"';
    escaped = !escaped && scanner->next == '\\';
  }
}

static void copy_word(Scanner *scanner) {
  const gsize start = scanner->text->len;
  while (g_ascii_isalnum(scanner->next) || scanner->next == '-') copy_character(scanner);
  if (g_strv_contains((const char *const[]){"NaN", "Infinity", "-Infinity", NULL}, scanner->text->str + start))
    g_string_append(g_string_truncate(scanner->text, start), "null");
}

/* Copies up to the comma, colon or bracket that follows the value. */
static void copy_value(Scanner *scanner) {
  g_string_truncate(scanner->text, 0);
  for (int depth = 0; scanner->next != EOF;) {
    const int next = scanner->next;
    const bool closes = next == '}' || next == ']';
    if (depth == 0 && (closes || next == ',' || next == ':')) return;
    depth += (next == '{' || next == '[') - closes;
    if (next == '"')
      copy_string(scanner);
    else if (next == 'N' || next == 'I' || next == '-')
      copy_word(scanner);
    else
      copy_character(scanner);
  }
  fail_truncated(scanner);
}

json_t *scanner_value(Scanner *scanner) {
  scanner_peek(scanner);
  const int first_line = scanner->line;
  copy_value(scanner);
  if (scanner->error) return NULL;
  json_error_t problem;
  json_t *value = json_loadb(scanner->text->str, scanner->text->len, JSON_DECODE_ANY, &problem);
  if (!value) {
    scanner->line = first_line + MAX(problem.line, 1) - 1;
    scanner_fail(scanner, "invalid JSON: %s", problem.text);
  }
  return value;
}

json_t *scanner_key(Scanner *scanner) {
  if (scanner_peek(scanner) != '"') scanner_expect(scanner, '"');
  g_autoptr(json_t) key = scanner_value(scanner);
  return key && scanner_expect(scanner, ':') ? g_steal_pointer(&key) : NULL;
}

bool scanner_finish(Scanner *scanner, GError **error) {
  if (scanner_peek(scanner) != EOF) scanner_fail(scanner, "invalid JSON: more follows the record's end");
  if (!scanner->error) return true;
  g_propagate_error(error, g_steal_pointer(&scanner->error));
  return false;
}
