/* [check] and [timing]. */
#include <math.h>
#include <string.h>

#include "sweep/loader.h"
#include "sweep/text.h"

/* The values that a number may take. */
typedef struct {
  const char *units; /* a pattern for those that may follow it */
  double least, most;
  double most_bare; /* above this, a number with no unit may have been meant as a percentage */
  const char *usage;
} Range;

static const Range seconds = {"^(|ms|s|min)$", 1e-3, 1e6, INFINITY, "seconds from 0.001 to 1000000"};
static const Range margin = {"^%?$", 1e-5, 0.5, 0.2, "a percentage from 0.001% to 50%, written as 1% or 0.01"};
static const Range confidence = {"^%?$", 0.5, 0.999999, 1, "a percentage from 50% to 99.9999%, written as 95% or 0.95"};
static const Range tolerance = {"^%?$", 0, 1e6, INFINITY, "a relative error such as 1e-5, or 0 for equal outputs"};

static bool read_number(const Entry *entry, const Range *range, double *number, GError **error) {
  if (!entry) return true;
  g_autofree char *text = g_strstrip(text_unquote(entry->value));
  if (text_matches("\\d,\\d", text))
    return entry_fail(entry, error, "%s has a comma: write numbers as 0.001 and 1000, with a decimal point", text);
  g_auto(GStrv) parts = text_groups("(?s)^(.*?)(?:(?<=[\\d. ])(%|ms|s|min))?,?$", text);
  const char *unit = parts[2];

  g_autoptr(Expr) expr = expr_parse(parts[1], NULL, entry->origin, NULL);
  if (!expr || !expr_evaluate_real(expr, NULL, number, NULL) || !text_matches(range->units, unit))
    return entry_fail(entry, error, "expected %s, not \"%s\"", range->usage, text);
  if (!*unit && *number > range->most_bare)
    return entry_fail(entry, error, "%s is ambiguous: write %s%% for a percentage; it takes %s", text, text,
                      range->usage);
  if (g_str_equal(unit, "%")) *number /= 100;
  if (g_str_equal(unit, "ms")) *number /= 1000;
  if (g_str_equal(unit, "min")) *number *= 60;
  return (*number >= range->least && *number <= range->most) ||
         entry_fail(entry, error, "expected %s, not %s", range->usage, text);
}

static bool read_cache(const Entry *entry, CacheState *cache, GError **error) {
  if (!entry) return true;
  g_autofree char *word = text_unquote(entry->value);
  for (*cache = CACHE_COLD; *cache <= CACHE_WARM; (*cache)++)
    if (g_ascii_strcasecmp(word, cache_state_names[*cache]) == 0) return true;
  return entry_fail(entry, error, "expected cold or warm, not \"%s\"", word);
}

bool load_timing(Loader *loader, GError **error) {
  const Section *section = document_section(loader->document, "timing");
  Timing *timing = &loader->sweep->timing;
  *timing = default_timing;
  return read_cache(section_entry(section, "cache"), &timing->cache, error) &&
         read_number(section_entry(section, "timeout"), &seconds, &timing->timeout_s, error) &&
         read_number(section_entry(section, "compile_timeout"), &seconds, &timing->compile_timeout_s, error) &&
         read_number(section_entry(section, "finals"), &seconds, &timing->finals_s, error) &&
         read_number(section_entry(section, "margin"), &margin, &timing->margin, error) &&
         read_number(section_entry(section, "confidence"), &confidence, &timing->confidence, error);
}

static bool is_output(const Argument *argument) {
  return argument->is_buffer && (argument->role == ROLE_OUT || argument->role == ROLE_INOUT);
}

/* Reads tolerance_BUFFER or expected_BUFFER. */
static bool read_buffer_check(const Loader *loader, const Entry *entry, const char *name, GError **error) {
  Argument *buffer = argument_need(loader->sweep, entry, name, true, error);
  if (!buffer) return false;
  if (!is_output(buffer)) return entry_fail(entry, error, "%s is not compared: only out and inout buffers are", name);
  if (g_str_has_prefix(entry->key, "tolerance")) return read_number(entry, &tolerance, &buffer->tolerance, error);
  g_auto(GStrv) as_fill = text_groups("(?i)^file\\s*\\((.*)\\)$", entry->value);
  const char *path = as_fill ? g_strstrip(as_fill[1]) : entry->value;
  return (buffer->expected_path = loader_path(loader, entry, path, G_FILE_TEST_IS_REGULAR, error));
}

bool load_check(Loader *loader, GError **error) {
  const Document *document = loader->document;
  double shared_tolerance = NAN;
  if (!read_number(section_entry(document_section(document, "check"), "tolerance"), &tolerance, &shared_tolerance,
                   error))
    return false;
  bool has_output = false;
  FOR_EACH (Argument, argument, loader->sweep->arguments) {
    argument->tolerance = shared_tolerance;
    has_output |= is_output(argument);
  }
  FOR_EACH (Entry, entry, document_entries(document, "check")) {
    const char *buffer = strchr(entry->key, '_');
    if (buffer && !read_buffer_check(loader, entry, buffer + 1, error)) return false;
  }
  const Section *arguments = document_section(document, "arguments");
  return has_output ||
         error_set(error, ERROR_INPUT,
                   "%s: no buffer in [arguments] is out or inout, so a wrong variant could not be told from a right "
                   "one: declare what the kernel writes, as in y = out float[n]",
                   arguments ? arguments->origin : loader->sweep->path);
}
