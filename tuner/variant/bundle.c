#include "variant/bundle.h"

#include <stdlib.h>
#include <string.h>

#include "model/error.h"
#include "variant/token.h"

SCHEMA(bundle_schema, Bundle, FIELD(Bundle, text, TEXT), FIELD_OF(Bundle, headers, LIST, header_schema),
       FIELD(Bundle, options, TEXTS));

enum {
  MOST_BUNDLE_MIB = 32,
  MOST_NESTING = 200, /* as in GCC */
};

typedef struct {
  char *folder, *label, *text;
  Token *tokens;
  const char *guard; /* the macro that keeps a second copy out, or NULL */
  bool once;         /* that macro is ours, and stands for #pragma once */
  bool computes;     /* it has an `#include MACRO` */
  int branch;        /* the branch of a conditional in which it was last written, or 0 */
  int writing;       /* how many copies of it are being written now */
} Source;

typedef struct {
  GPtrArray *folders, *forced; /* of char *: from -I and from --pre-include */
  GPtrArray *sources;
  GHashTable *by_path;
  GString *out;
  GArray *branches; /* of int: a number for each branch that is open, but for include guards */
  int branch_count, nesting;
} Bundler;

static void source_free(void *data) {
  Source *source = data;
  g_free(source->folder);
  g_free(source->label);
  g_free(source->text);
  tokens_free(source->tokens);
  g_free(source);
}

static bool is_pragma_once(const Token *token) {
  return token_is(token, "#pragma") && token_is(token + 1, "once");
}

static void find_guard(Source *source, guint number) {
  source->guard = token_guard(source->tokens);
  int depth = 0;
  for (const Token *token = source->tokens; token->kind != TOKEN_END; token++) {
    if (token->kind != TOKEN_DIRECTIVE) continue;
    source->once |= is_pragma_once(token);
    if (depth == 1 && token_among(token, "#else #elif")) source->guard = NULL;
    depth += token_among(token, "#if #ifdef #ifndef") - token_is(token, "#endif");
    if (!depth && token_directive_end(token)[1].kind != TOKEN_END) source->guard = NULL;
  }
  source->once &= !source->guard;
  g_autofree char *ours = g_strdup_printf("WT_ONCE_%u", number);
  if (source->once) source->guard = token_intern(ours);
}

static Source *load(Bundler *bundler, const char *path, const char *label, GError **error) {
  g_autofree char *real_path = realpath(path, NULL);
  Source *source = real_path ? g_hash_table_lookup(bundler->by_path, real_path) : NULL;
  if (source) return source;
  char *text = source_read(path, error);
  if (!text) return NULL;
  source = g_new(Source, 1);
  *source = (Source){.folder = g_path_get_dirname(path), .label = g_strdup(label), .text = text};
  source->tokens = tokens_new(text, g_strdelimit(source->label, "\"\\\n\r", '_'));
  find_guard(source, bundler->sources->len);
  g_ptr_array_add(bundler->sources, source);
  g_hash_table_insert(bundler->by_path, g_strdup(real_path ? real_path : path), source);
  return source;
}

static char *find_in(const char *folder, const char *name) {
  g_autofree char *path = g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);
  return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
}

/* `folder`, which may be NULL, is searched first. */
static char *find(const Bundler *bundler, const char *folder, const char *name) {
  char *path = folder ? find_in(folder, name) : NULL;
  for (guint i = 0; !path && i < bundler->folders->len; i++) path = find_in(bundler->folders->pdata[i], name);
  return path;
}

static char *unquote(const char *text) {
  return *text == '"' || *text == '<' ? g_strndup(text + 1, strcspn(text + 1, "\">")) : g_strdup(text);
}

static char *find_named(const Bundler *bundler, const Source *includer, const Token *spelling) {
  if (spelling->kind != TOKEN_STRING) return NULL;
  g_autofree char *name = unquote(spelling->text);
  return find(bundler, *spelling->text == '"' ? includer->folder : NULL, name);
}

static void follow_conditional(Bundler *bundler, const Token *directive) {
  if (token_among(directive, "#else #elif #endif") && bundler->branches->len > 1)
    g_array_set_size(bundler->branches, bundler->branches->len - 1);
  if (!token_among(directive, "#if #ifdef #ifndef #else #elif")) return;
  bundler->branch_count++;
  g_array_append_val(bundler->branches, bundler->branch_count);
}

static bool is_in_force(const Bundler *bundler, const Source *source) {
  for (guint i = 0; source->guard && i < bundler->branches->len; i++)
    if (g_array_index(bundler->branches, int, i) == source->branch) return true;
  return false;
}

static bool write_source(Bundler *bundler, Source *source, GError **error);

static bool write_file(Bundler *bundler, const char *path, const char *label, GError **error) {
  Source *source = load(bundler, path, label, error);
  if (!source) return false;
  if (bundler->out->len > MOST_BUNDLE_MIB << 20 || bundler->nesting > MOST_NESTING)
    return error_set(error, ERROR_INPUT, "%s: the source's headers come to over %d MiB, or nest over %d deep", path,
                     MOST_BUNDLE_MIB, MOST_NESTING);
  if (is_in_force(bundler, source)) return true;
  if (source->writing > 1) { /* a guard of a form that we don't know has shut the second copy out by now */
    g_string_append_printf(bundler->out, "#error \"%s includes itself, and has no include guard\"\n", source->label);
    return true;
  }
  source->branch = g_array_index(bundler->branches, int, bundler->branches->len - 1);
  if (source->once) g_string_append_printf(bundler->out, "#ifndef %s\n#define %s\n", source->guard, source->guard);
  g_string_append_printf(bundler->out, "#line 1 \"%s\"\n", source->label);
  source->writing++;
  bundler->nesting++;
  const bool written = write_source(bundler, source, error);
  bundler->nesting--;
  source->writing--;
  if (source->once) g_string_append(bundler->out, "#endif\n");
  return written;
}

/* Copies the source's text from `*copied` up to `until`, and goes on from `resume`. */
static void copy_text(Bundler *bundler, const Source *source, int *copied, int until, int resume) {
  g_string_append_len(bundler->out, source->text + *copied, until - *copied);
  *copied = resume;
}

static void forget_guard(Bundler *bundler, const char *macro) {
  FOR_EACH (Source, source, bundler->sources)
    if (source->guard == macro) source->branch = 0;
}

static bool write_source(Bundler *bundler, Source *source, GError **error) {
  int copied = 0, depth = 0;
  int renumbered_depth = 0; /* a branch that is skipped skips its #line too, so each such branch ends in one */
  for (const Token *token = source->tokens; token->kind != TOKEN_END; token++) {
    const bool includes = token_is(token, "#include"), asks = token_is(token, "__has_include");
    g_autofree char *path = includes || asks ? find_named(bundler, source, token + 1 + asks) : NULL;
    if (asks && path) {
      copy_text(bundler, source, &copied, token->start, token[3].end);
      g_string_append_c(bundler->out, '1');
    }
    if (token->kind != TOKEN_DIRECTIVE) continue;
    const Token *end = token_directive_end(token);
    source->computes |= includes && token[1].kind == TOKEN_WORD;
    if (token_is(token, "#undef")) forget_guard(bundler, token[1].text);
    if (is_pragma_once(token)) copy_text(bundler, source, &copied, token->start, token[1].end);

    depth += token_among(token, "#if #ifdef #ifndef");
    if (depth > 1 || source->once || !source->guard) follow_conditional(bundler, token);
    const bool renumbers = depth <= renumbered_depth && token_among(token, "#else #elif #endif");
    depth -= token_is(token, "#endif");
    if (!path && !renumbers) continue;

    copy_text(bundler, source, &copied, path ? token->start : end->end, end->end);
    g_autofree char *label = path ? unquote(token[1].text) : NULL;
    if (path && !write_file(bundler, path, label, error)) return false;
    g_string_append_printf(bundler->out, "%s#line %d \"%s\"", path ? "" : "\n", end->line + 1, end->file);
    renumbered_depth = depth;
  }
  g_string_append(bundler->out, source->text + copied);
  return true;
}

/* Starts a text that holds none of the headers yet. */
static void start_text(Bundler *bundler) {
  g_string_truncate(bundler->out, 0);
  g_array_set_size(bundler->branches, 0);
  bundler->branch_count++;
  g_array_append_val(bundler->branches, bundler->branch_count);
}

static void add_defined_names(GPtrArray *names, const Source *source) {
  for (const Token *token = source->tokens; token->kind != TOKEN_END; token++) {
    if (!token_is(token, "#define")) continue;
    const Token *last = token_directive_end(token) - 1;
    if (last < token + 2) continue;
    g_autofree char *body = g_strndup(source->text + token[2].start, last->end - token[2].start);
    g_ptr_array_add(names, unquote(body));
  }
}

/* Every name that a macro may stand for: the parameters' values, the -D options and the bodies of #defines. */
static GPtrArray *macro_names(const Bundler *bundler, const Sweep *sweep) {
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  FOR_EACH (const Axis, axis, sweep->parameters)
    for (char **text = axis->texts; *text; text++) g_ptr_array_add(names, unquote(*text));
  FOR_EACH (const char, option, sweep->options)
    if (strchr(option, '=')) g_ptr_array_add(names, unquote(strrchr(option, '=') + 1));
  FOR_EACH (const Source, source, bundler->sources) add_defined_names(names, source);
  return names;
}

static bool add_computed_headers(Bundler *bundler, const Sweep *sweep, Bundle *bundle, GError **error) {
  g_autoptr(GHashTable) added = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  FOR_EACH (const Source, includer, bundler->sources) {
    if (!includer->computes) continue;
    g_autoptr(GPtrArray) names = macro_names(bundler, sweep);
    FOR_EACH (const char, name, names) {
      g_autofree char *path = find(bundler, includer->folder, name);
      if (!path) continue;
      Source *source = load(bundler, path, name, error);
      if (!source) return false;
      const Source *earlier = g_hash_table_lookup(added, name);
      if (earlier == source) continue;
      if (earlier)
        return error_set(error, ERROR_INPUT, "%s: #include MACRO could mean two files named %s", includer->label, name);
      g_hash_table_insert(added, g_strdup(name), source);
      start_text(bundler);
      if (!write_file(bundler, path, name, error)) return false;
      Header *header = record_append(bundle->headers, &header_schema);
      *header = (Header){g_strdup(name), g_strdup(bundler->out->str)};
    }
  }
  return true;
}

/* The value of the option at `*index` if it is `flag`, which steps past a value that is a word of its own. */
static const char *option_value(const GPtrArray *options, guint *index, const char *flag, const char *long_flag) {
  const char *option = options->pdata[*index];
  const char *matched = g_str_has_prefix(option, long_flag) ? long_flag : flag;
  if (!g_str_has_prefix(option, matched)) return NULL;
  const char *rest = option + strlen(matched);
  if (*rest) return rest + (*rest == '=');
  return *index + 1 < options->len ? options->pdata[++*index] : NULL;
}

/* The compiler adds its own toolkit's folders, whose headers are not the user's. */
static void add_folder(Bundler *bundler, const char *name, const char *base) {
  g_autofree char *folder = g_canonicalize_filename(name, base);
  g_autofree char *marker = find_in(folder, g_str_has_suffix(folder, "/cccl") ? "../cuda_runtime.h" : "cuda_runtime.h");
  if (!marker) g_ptr_array_add(bundler->folders, g_steal_pointer(&folder));
}

static bool sort_options(Bundler *bundler, const Sweep *sweep, const char *base, Bundle *bundle, GError **error) {
  FOR_EACH (const char, folder, sweep->includes) add_folder(bundler, folder, base);
  for (guint i = 0; i < sweep->options->len; i++) {
    const char *folder = option_value(sweep->options, &i, "-I", "--include-path");
    const char *file = folder ? NULL : option_value(sweep->options, &i, "-include", "--pre-include");
    if (folder) add_folder(bundler, folder, base);
    if (file) g_ptr_array_add(bundler->forced, g_strdup(file));
    if (!folder && !file)
      g_ptr_array_add(bundle->options, g_strdup(sweep->options->pdata[i]));
    else if (strchr(sweep->options->pdata[i], '{'))
      return error_set(error, ERROR_INPUT, "%s: the path in option %s cannot depend on a parameter; use #if",
                       sweep->path, (const char *)sweep->options->pdata[i]);
  }
  return true;
}

static bool fill_bundle(Bundler *bundler, const Sweep *sweep, const char *path, Bundle *bundle, GError **error) {
  g_autofree char *sweep_path = g_canonicalize_filename(sweep->path, NULL);
  g_autofree char *base = g_path_get_dirname(sweep_path), *label = g_path_get_basename(path);
  if (!sort_options(bundler, sweep, base, bundle, error)) return false;
  start_text(bundler);
  FOR_EACH (const char, name, bundler->forced) {
    g_autofree char *forced = find(bundler, base, name);
    if (!forced) g_string_append_printf(bundler->out, "#include <%s>\n", name);
    if (forced && !write_file(bundler, forced, name, error)) return false;
  }
  if (!write_file(bundler, path, label, error)) return false;
  bundle->text = g_strdup(bundler->out->str);
  return add_computed_headers(bundler, sweep, bundle, error);
}

Bundle *bundle_new(const Sweep *sweep, const char *path, GError **error) {
  g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) forced = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(source_free);
  g_autoptr(GHashTable) by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GString) out = g_string_new(NULL);
  g_autoptr(GArray) branches = g_array_new(FALSE, FALSE, sizeof(int));
  Bundler bundler = {folders, forced, sources, by_path, out, branches, 0, 0};
  g_autoptr(Bundle) bundle = record_new(&bundle_schema);
  return fill_bundle(&bundler, sweep, path, bundle, error) ? g_steal_pointer(&bundle) : NULL;
}
