#include "cli/options.h"

#include <math.h>
#include <string.h>

#include "expr/near.h"
#include "model/error.h"
#include "search/search.h"

enum { NOT_GIVEN = G_MININT, MOST_JOBS = 1024 };

#define OPTION(name, letter, kind, member, help, value)                                                                \
  { name, letter, 0, G_OPTION_ARG_##kind, GSIZE_TO_POINTER(offsetof(Options, member)), help, value }

/* Texts are FILENAME, which takes the bytes as they are, whatever the locale. arg_data holds the member's offset. */
static const GOptionEntry option_table[] = {
    OPTION("out", 0, FILENAME, out, "The run's folder (results/NAME)", "DIR"),
    OPTION("output", 'o', FILENAME, output, "The file to write", "FILE"),
    OPTION("format", 0, FILENAME, format, "text, json, csv, html or t4", "NAME"),
    OPTION("json", 0, NONE, json, "Print the result as JSON", NULL),
    OPTION("set", 0, FILENAME_ARRAY, overrides, "Replace or add a line of the sweep", "section.key=value"),
    OPTION("compile", 0, NONE, compile, "Compile every variant, and list registers and spills", NULL),
    OPTION("arch", 0, FILENAME, arch, "The architecture to compile for (the card's)", "sm_90"),
    OPTION("check", 0, NONE, check, "Check it against the baseline and time it, in a worker", NULL),
    OPTION("budget", 0, INT, budget, "Try at most this many variants at each size", "N"),
    OPTION("time-limit", 0, DOUBLE, time_limit_s, "Stop searching after this long; the finals follow", "SECONDS"),
    OPTION("strategy", 0, FILENAME, strategy, "exhaustive, random or model (as suits the space)", "NAME"),
    OPTION("seed", 0, INT64, seed, "For the search and the order of the finals (0)", "N"),
    OPTION("jobs", 'j', INT, jobs, "Compilers (one a core); in a replay, proposals in flight", "N"),
    OPTION("device", 0, FILENAME, device, "The cards to use: 0,1 or all (the first)", "LIST"),
    OPTION("fresh", 0, NONE, fresh, "Measure again what the folder has measured already", NULL),
    OPTION(G_OPTION_REMAINING, 0, FILENAME_ARRAY, operands, NULL, NULL),
};

static GOptionContext *context_new(Options *options, const Command *command, char **taken) {
  GOptionContext *context = g_option_context_new(command->usage);
  g_autofree char *examples = g_strconcat("Examples:\n", command->examples, NULL);
  g_option_context_set_summary(context, command->summary);
  g_option_context_set_description(context, g_strchomp(examples));
  for (guint i = 0; i < G_N_ELEMENTS(option_table); i++) {
    GOptionEntry entries[] = {option_table[i], {0}};
    entries[0].arg_data = G_STRUCT_MEMBER_P(options, GPOINTER_TO_SIZE(entries[0].arg_data));
    if (!*entries[0].long_name || g_strv_contains((const char *const *)taken, entries[0].long_name))
      g_option_context_add_main_entries(context, entries, NULL);
  }
  return context;
}

/* GOption leaves unknown options in `arguments`. */
static bool check_operands(const Options *options, const Command *command, char **arguments, char **taken,
                           GError **error) {
  for (char **word = arguments + 1; *word && !g_str_equal(*word, "--"); word++) {
    if (**word != '-') continue;
    g_autofree char *name = g_strndup(*word + strspn(*word, "-"), strcspn(*word + strspn(*word, "-"), "="));
    g_autofree char *hint = near_hint(name, (const char *const *)taken);
    return error_set(error, ERROR_INPUT, "%s takes no option %s%s; see warptune %s --help", command->name, *word, hint,
                     command->name);
  }
  const int count = (int)g_strv_length(options->operands);
  return (count >= command->least_operands && count <= command->most_operands) ||
         error_set(error, ERROR_INPUT, "usage: warptune %s %s; see warptune %s --help", command->name, command->usage,
                   command->name);
}

static bool check_count(int *count, const char *name, int most, GError **error) {
  if (*count != NOT_GIVEN && (*count < 1 || *count > most))
    return error_set(error, ERROR_INPUT, "--%s takes a number from 1 to %d", name, most);
  *count = MAX(*count, 0);
  return true;
}

static bool check_values(Options *options, GError **error) {
  if (options->time_limit_s != NOT_GIVEN && !(options->time_limit_s > 0 && options->time_limit_s < G_MAXINT))
    return error_set(error, ERROR_INPUT, "--time-limit takes a number of seconds above 0");
  options->time_limit_s = fmax(options->time_limit_s, 0);
  if (options->strategy && !g_strv_contains(search_strategies(), options->strategy)) {
    g_autofree char *known = g_strjoinv(", ", (char **)search_strategies());
    return error_set(error, ERROR_INPUT, "unknown strategy \"%s\": the strategies are %s", options->strategy, known);
  }
  return check_count(&options->jobs, "jobs", MOST_JOBS, error) &&
         check_count(&options->budget, "budget", G_MAXINT, error);
}

bool options_parse(Options *options, const Command *command, char **arguments, GError **error) {
  *options = (Options){.jobs = NOT_GIVEN, .budget = NOT_GIVEN, .time_limit_s = NOT_GIVEN};
  g_auto(GStrv) taken = g_strsplit(command->options, " ", -1);
  g_autoptr(GOptionContext) context = context_new(options, command, taken);
  g_option_context_set_ignore_unknown_options(context, TRUE);
  g_auto(GStrv) left = g_strdupv(arguments);
  if (!g_option_context_parse_strv(context, &left, error)) return false;
  if (!options->operands) options->operands = g_new0(char *, 1);
  return check_operands(options, command, left, taken, error) && check_values(options, error);
}

void options_clear(Options *options) {
  for (guint i = 0; i < G_N_ELEMENTS(option_table); i++) {
    void *member = G_STRUCT_MEMBER_P(options, GPOINTER_TO_SIZE(option_table[i].arg_data));
    if (option_table[i].arg == G_OPTION_ARG_FILENAME) g_free(*(char **)member);
    if (option_table[i].arg == G_OPTION_ARG_FILENAME_ARRAY) g_strfreev(*(char ***)member);
  }
}
