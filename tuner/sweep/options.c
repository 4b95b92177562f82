/* [kernel] options: NVRTC's own, and those of an nvcc line that cannot change device code. */
#include <string.h>

#include "sweep/loader.h"
#include "sweep/text.h"

enum { MOST_OPTIONS_KIB = 64 };

#define NAMED(names) "^--?(" names ")(=|$)"
#define ARCHITECTURES "arch|gpu-architecture|code|gpu-code|gencode|generate-code"

/* The first that matches a word says what becomes of it. With `takes_value` and no =, the next word goes with it. */
static const struct {
  const char *pattern;
  bool kept, takes_value;
} kinds[] = {
    {NAMED("D|U|I|define-macro|undefine-macro|include-path|include|pre-include|isystem|std|Xptxas|ptxas-options|"
           "Xcudafe|maxrregcount|ftz|prec-sqrt|prec-div|fmad|rdc|relocatable-device-code|dopt|Ofc|Ofast-compile|jtd|"
           "jump-table-density|modify-stack-limit|device-stack-protector|frandom-seed|split-compile|opt-info|"
           "optimization-info|builtin-move-forward|builtin-initializer-list|diag-(error|suppress|warn)|"
           "brief-diag(nostics)?"),
     true, true},
    {"^-[DUI].|" NAMED(
         "use_fast_math|extra-device-vectorization|restrict|G|device-debug|lineinfo|generate-line-info|d[cw]|"
         "device-[cw]|ewp|extensible-whole-program|default-device|device-as-default-execution-space|"
         "device-(int|float)128|minimal|w|disable-warnings|no-source-include|(no-)?(err-no|display-error-number)"),
     true, false},
    {NAMED("O|optimize|o|output-file|x|m|machine|l|library|L|library-path|Xcompiler|compiler-options|Xlinker|"
           "linker-options|ccbin|compiler-bindir|cudart|t|threads|Werror|default-stream|MF|MT|" ARCHITECTURES),
     false, true},
    {"^-(O[0-3]|m64|L.+|l(cu\\w+|nv\\w+|nccl|m|dl|rt|pthread|gomp|stdc\\+\\+))$|" NAMED(
         "c|compile|g|debug|pg|v|verbose|MM?D|shared|keep|res-usage|resource-usage|expt-relaxed-constexpr|"
         "(expt-)?extended-lambda|forward-unknown-to-host-(compiler|linker)|allow-unsupported-compiler|no-cache|"
         "W[a-z][-a-z]*"),
     false, false},
};

static bool uses_problem(const Sweep *sweep, const Expr *expr) {
  for (guint i = 0; i < sweep->problem->len; i++)
    if (expr_uses(expr, (int)(sweep->parameters->len + i))) return true;
  return false;
}

static bool check_placeholders(const Sweep *sweep, const Entry *entry, GError **error) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  axis_list_names(sweep->parameters, names);
  FOR_EACH (Formula, formula, sweep->derived)
    if (!uses_problem(sweep, formula->expr)) g_ptr_array_add(names, formula->name);
  g_ptr_array_add(names, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(text_pattern("\\{([A-Za-z_]\\w*)\\}"), entry->value, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *name = g_match_info_fetch(match, 1);
    if (g_strv_contains((const char *const *)names->pdata, name)) continue;
    g_autofree char *hint = choices_hint(name, (const char *const *)names->pdata);
    return entry_fail(entry, error, "{%s} is neither a parameter nor derived from parameters alone%s", name, hint);
  }
  return true;
}

static int find_kind(const char *word) {
  for (guint i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (text_matches(kinds[i].pattern, word)) return (int)i;
  return -1;
}

static bool refuse(const Entry *entry, const char *word, GError **error) {
  return entry_fail(entry, error, "%s is not an option that warptune can give to NVRTC", word);
}

/* A parameter that stands for a whole option must be one of NVRTC's in each variant. */
static bool check_varied(const Sweep *sweep, const char *word, GError **error) {
  g_auto(GStrv) name = text_groups("^\\{(\\w+)\\}$", word);
  const int index = name ? axis_find(sweep->parameters, name[1]) : -1;
  const Axis *axis = index < 0 ? NULL : sweep->parameters->pdata[index];
  for (int i = 0; axis && i < axis->count; i++) {
    const int kind = find_kind(axis->texts[i]);
    if (*axis->texts[i] && (kind < 0 || !kinds[kind].kept))
      return refuse(&(Entry){axis->name, NULL, axis->origin}, axis->texts[i], error);
  }
  return true;
}

/* Code is compiled for the card's own architecture, unless an option asks for features such as sm_90a's. */
static void take_architecture(Sweep *sweep, const char *text) {
  g_auto(GStrv) specific = text_groups("^.*(?:sm|compute)_(\\d+[af])\\b.*$", text);
  if (specific && !sweep->arch) sweep->arch = g_strconcat("sm_", specific[1], NULL);
}

/* Takes the option at `*next`, with its value, and moves past them. */
static bool take_option(Sweep *sweep, const Entry *entry, char ***next, GError **error) {
  const char *word = *(*next)++;
  if (!*word) return true;
  const int kind = find_kind(word);
  if (kind < 0 && !text_matches("^[^=]*\\{", word)) return refuse(entry, word, error);
  if (!check_varied(sweep, word, error)) return false;
  const bool apart = kind >= 0 && kinds[kind].takes_value && !strchr(word, '=');
  if (apart && !**next) return entry_fail(entry, error, "%s needs a value", word);
  const char *value = apart ? *(*next)++ : NULL;
  if (text_matches(NAMED(ARCHITECTURES), word)) take_architecture(sweep, value ? value : word);
  if (kind >= 0 && !kinds[kind].kept)
    return !text_matches("(^|[=, ])-([DUI]|include)", value ? value : word) ||
           entry_fail(entry, error, "%s hides a -D, -U or -I, which device code sees too: give it by itself", word);
  if (text_matches(NAMED("Xptxas|ptxas-options"), word) && strchr(value ? value : word, ',')) {
    g_auto(GStrv) parts =
        g_strsplit(value ? value : strchr(word, '=') + 1, ",", -1); /* nvcc splits these; NVRTC does not */
    for (char **part = parts; *part; part++) g_ptr_array_add(sweep->options, g_strconcat("-Xptxas=", *part, NULL));
    return true;
  }
  if (value && text_matches("^--?std$", word)) /* NVRTC takes this one only with = */
    g_ptr_array_add(sweep->options, g_strconcat(word, "=", g_steal_pointer(&value), NULL));
  else
    g_ptr_array_add(sweep->options, g_str_has_prefix(word, "-isystem")
                                        ? g_strconcat("-I", word + strlen("-isystem"), NULL)
                                        : g_strdup(word));
  if (value) g_ptr_array_add(sweep->options, g_strdup(value));
  return true;
}

bool options_read(const Loader *loader, const Entry *entry, GError **error) {
  const bool all_quoted = text_is_quoted(entry->value) && text_matches(" [-{]", entry->value);
  g_autofree char *text = all_quoted ? text_unquote(entry->value) : g_strdup(entry->value);
  g_auto(GStrv) words = NULL;
  if (!*text) return true;
  if (strlen(text) > MOST_OPTIONS_KIB << 10)
    return entry_fail(entry, error, "they may take at most %d KiB", MOST_OPTIONS_KIB);
  if (!g_shell_parse_argv(text, NULL, &words, NULL)) return entry_fail(entry, error, "a quote is not closed");
  for (char **word = words; *word; word++) {
    if (g_str_has_suffix(*word, ",")) (*word)[strlen(*word) - 1] = '\0';
    if (strpbrk(*word, "\r\n")) return entry_fail(entry, error, "an option cannot hold a line break");
  }
  if (!check_placeholders(loader->sweep, entry, error)) return false;
  for (char **next = words; *next;)
    if (!take_option(loader->sweep, entry, &next, error)) return false;
  return true;
}
