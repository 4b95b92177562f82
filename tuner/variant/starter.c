#include "variant/starter.h"

#include <stdlib.h>
#include <string.h>

#include "model/error.h"
#include "model/resource.h"
#include "variant/bundle.h"
#include "variant/host.h"
#include "variant/starter_draft.h"

enum { NOTE_COLUMN = 44, MOST_EXPANSIONS = 64 };

static const char *const blank_marks[BLANK_COUNT] = {
    [BLANK_NOTES] = "@notes@\n",           [BLANK_KERNEL] = "@kernel@\n",   [BLANK_PROBLEM] = "@problem@\n",
    [BLANK_PARAMETERS] = "@parameters@\n", [BLANK_LAUNCH] = "@launch@\n",   [BLANK_CONSTRAINTS] = "@constraints@\n",
    [BLANK_ARGUMENTS] = "@arguments@\n",   [BLANK_RECORDS] = "@records@\n", [BLANK_SYMBOLS] = "@symbols@\n",
    [BLANK_BASELINE] = "@baseline@\n",
};

void draft_line(Draft *draft, Blank blank, const char *key, const char *value, const char *note) {
  g_autofree char *line = g_strdup_printf("%s = %s", key, value);
  g_string_append_printf(draft->blanks[blank], "%-*s%s%s\n", note ? NOTE_COLUMN : 0, line, note ? " ; " : "",
                         note ? note : "");
}

void draft_note(Draft *draft, const char *line) {
  g_string_append_printf(draft->blanks[BLANK_NOTES], STARTER_NOTE "%s\n", line);
}

bool name_suggests(const char *name, const char *pattern) {
  return g_regex_match_simple(pattern, name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

const char *find_suggestive(const GPtrArray *names, const char *pattern) {
  FOR_EACH (char, name, names)
    if (name_suggests(name, pattern)) return name;
  return NULL;
}

bool draft_has_parameter(const Draft *draft, const char *name) {
  return g_ptr_array_find(draft->parameters, name, NULL);
}

static bool append_expression(const Draft *draft, Span span, GString *text, int *expansions) {
  for (const Token *token = span.first; token < span.end; token++) {
    const Span *meaning = g_hash_table_lookup(draft->outline->meanings, token->text);
    if (draft_has_parameter(draft, token->text) || token_among(token, "( )")) {
      g_string_append(text, token->text);
    } else if (token->kind == TOKEN_NUMBER) {
      g_string_append_len(text, token->text, (gssize)strcspn(token->text, "uUlL"));
    } else if (token_among(token, "+ - * / %")) {
      g_string_append_printf(text, " %s ", token_is(token, "/") ? "//" : token->text);
    } else if (token_is(token, "<") && token_is(token + 1, "<")) {
      g_string_append(text, " << ");
      token++;
    } else {
      if (!meaning || ++*expansions > MOST_EXPANSIONS) return false;
      const bool is_whole = span_find(*meaning, text->len ? "+ - * / % <" : "+ - / % <") == meaning->end;
      g_string_append(text, is_whole ? "" : "(");
      if (!append_expression(draft, *meaning, text, expansions)) return false;
      g_string_append(text, is_whole ? "" : ")");
    }
  }
  return span.first < span.end;
}

const char *draft_expression(const Draft *draft, Span span) {
  g_autoptr(GString) text = g_string_new(NULL);
  int expansions = 0;
  return append_expression(draft, span, text, &expansions) ? token_intern(text->str) : NULL;
}

static const Kernel *choose_kernel(const Outline *outline, const char *path, const char *wanted, GError **error) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  FOR_EACH (Kernel, kernel, outline->kernels) {
    if (wanted && (g_str_equal(kernel->name, wanted) || g_str_has_suffix(kernel->name, interned("::%s", wanted))))
      return kernel;
    if (g_hash_table_add(seen, (char *)kernel->name)) g_ptr_array_add(names, (char *)kernel->name);
  }
  if (!wanted && names->len == 1) return outline->kernels->pdata[0];
  g_ptr_array_add(names, NULL);
  g_autofree char *all = g_strjoinv(", ", (char **)names->pdata);
  if (!*all)
    error_set(error, ERROR_INPUT, "%s defines no __global__ function (a WT_KERNEL takes its signature from a sweep)",
              path);
  else if (wanted)
    error_set(error, ERROR_INPUT, "%s has no kernel named %s; it has %s", path, wanted, all);
  else
    error_set(error, ERROR_INPUT, "%s has several kernels; name one after the file: %s", path, all);
  return NULL;
}

/* The source's path from the sweep's folder, in quotes if it needs them. */
static const char *source_value(const char *source_path, const char *sweep_path) {
  g_autofree char *source = g_canonicalize_filename(source_path, NULL);
  g_autofree char *sweep_folder = g_path_get_dirname(sweep_path);
  g_autofree char *folder = realpath(sweep_folder, NULL), *source_folder = g_path_get_dirname(source_path);
  g_autofree char *real_source_folder = realpath(source_folder, NULL);
  g_auto(GStrv) from = g_strsplit(folder ? folder : "", "/", -1);
  g_auto(GStrv) to = g_strsplit(real_source_folder ? real_source_folder : "", "/", -1);
  int common = 0;
  while (from[common] && g_strcmp0(from[common], to[common]) == 0) common++;
  g_autoptr(GString) path = g_string_new(NULL);
  for (char **part = from + common; *part; part++) g_string_append(path, **part ? "../" : "");
  for (char **part = to + common; *part; part++) g_string_append_printf(path, "%s%s", *part, **part ? "/" : "");
  g_string_append(path, strrchr(source, '/') + 1);
  const char *quote = name_suggests(path->str, "^[\\w./+-]+$") ? "" : strchr(path->str, '"') ? "'" : "\"";
  return interned("%s%s%s", quote, path->str, quote);
}

static Outline *read_outline(const char *path, GError **error) {
  g_autoptr(GPtrArray) none = g_ptr_array_new();
  const Sweep bare = {.path = (char *)path, .options = none, .includes = none, .parameters = none};
  g_autoptr(Bundle) bundle = bundle_new(&bare, path, error);
  return bundle ? outline_new(bundle->text, path) : NULL;
}

static void note_host_code(Draft *draft) {
  g_autoptr(HostCode) host = host_code_find(draft->outline);
  if (!host->declarations->len) return;
  const Token *first = g_array_index(host->declarations, Span, 0).first;
  draft_note(draft, interned("Host code, from %s:%d on, is left out when tuning and needs no edit.", first->file,
                             first->line));
}

char *starter_sweep(const char *source_path, const char *kernel, const char *sweep_path, GError **error) {
  g_autoptr(Outline) outline = read_outline(source_path, error);
  g_autoptr(GPtrArray) parameters = g_ptr_array_new();
  g_autoptr(GPtrArray) sizes = g_ptr_array_new();
  Draft draft = {.outline = outline, .parameters = parameters, .sizes = sizes};
  if (!outline || !(draft.kernel = choose_kernel(outline, source_path, kernel, error))) return NULL;
  for (int i = 0; i < BLANK_COUNT; i++) draft.blanks[i] = g_string_new(NULL);
  draft_line(&draft, BLANK_KERNEL, "source", source_value(source_path, sweep_path), NULL);
  note_host_code(&draft);
  guess_parameters(&draft);
  guess_launch(&draft);
  guess_arguments(&draft);
  if (draft.blanks[BLANK_SYMBOLS]->len) g_string_prepend(draft.blanks[BLANK_SYMBOLS], "\n[symbols]\n");

  g_autoptr(GString) text = g_string_new(resource_text("variant/resources/starter.ini"));
  for (int i = 0; i < BLANK_COUNT; i++) {
    g_string_replace(text, blank_marks[i], draft.blanks[i]->str, 1);
    g_string_free(draft.blanks[i], TRUE);
  }
  return g_strdup(text->str);
}
