/* The report that a person reads at a glance. The other formats hold every variant. */
#include <math.h>

#include "emit/report_parts.h"
#include "emit/report_ranking.h"
#include "verdict/words.h"

enum {
  LABEL_WIDTH = 13,
  ROWS_ALONE = 6,         /* of the ranking, in a run with one result */
  ROWS_AMONG_MANY = 3,    /* and in a run with several */
  RESULTS_IN_FULL = 4,    /* with more, the summary stands alone */
  PARAMETERS_IN_FULL = 5, /* with more, its rows show only those in which the picks differ */
  FAILURES_SHOWN = 5,
  LOG_LINES = 5,
};

static void write_heading(const Page *page, const char *heading) {
  fputc('\n', page->stream);
  if (*heading) page_paragraph(page, "", 0, INK_BOLD, heading);
}

static char *describe_variant(const Run *run, const GArray *point) {
  return point->len ? run_describe(run, point) : g_strdup("the kernel as it is");
}

static void write_result(const Page *page, const Run *run, const Result *result) {
  g_autofree char *place = words_place(run, result);
  write_heading(page, place);
  const Trial *pick = result_trial(result, result->pick);
  if (pick) {
    page_paragraph_take(page, result->decided ? "  Pick" : "  Leader", LABEL_WIDTH,
                        result->decided ? INK_GOOD : INK_BOLD, describe_variant(run, pick->point));
    if (!result->decided) page_paragraph(page, "  Undecided", LABEL_WIDTH, INK_WARNING, words_undecided(run));
    page_paragraph_take(page, "  Speed-up", LABEL_WIDTH, INK_BOLD, words_gain(run, result));
    page_paragraph_take(page, "  Ties", LABEL_WIDTH, INK_PLAIN, words_ties(run, result));
    g_autofree char *order = words_order(run, result);
    if (order) page_paragraph(page, "", LABEL_WIDTH, INK_FAINT, order);
  } else {
    page_paragraph(page, "  No pick", LABEL_WIDTH, INK_BAD, "no variant was both checked and ranked");
  }
  page_paragraph_take(page, "  Seen", LABEL_WIDTH, INK_PLAIN, words_coverage(result));
  page_paragraph_take(page, "  Timing", LABEL_WIDTH, INK_PLAIN, words_conditions(run, result));
  if (!pick) return;
  fputc('\n', page->stream);
  ranking_write(page, run, result, run->results->len == 1 ? ROWS_ALONE : ROWS_AMONG_MANY);
}

static bool picks_agree(const Run *run, guint parameter) {
  const Trial *first = NULL;
  FOR_EACH (const Result, result, run->results) {
    const Trial *pick = result_trial(result, result->pick);
    if (!first) first = pick;
    if (pick && trial_point(pick)[parameter] != trial_point(first)[parameter]) return false;
  }
  return true;
}

/* The pick's values that the summary says once, below its table, or else those that it says in each row. */
static GString *describe_part(const Run *run, const Trial *pick, bool said_once) {
  GString *text = g_string_new(NULL);
  FOR_EACH (const Parameter, parameter, run->parameters)
    if (said_once == (run->parameters->len > PARAMETERS_IN_FULL && picks_agree(run, parameter_index)))
      g_string_append_printf(text, "%s=%s ", parameter->name, run_value(run, pick->point, parameter_index));
  return text;
}

static void write_shared_values(const Page *page, const Run *run) {
  FOR_EACH (const Result, result, run->results) {
    if (result->pick < 0) continue;
    g_autoptr(GString) shared = describe_part(run, result_trial(result, result->pick), true);
    if (shared->len) page_paragraph(page, "  All with", LABEL_WIDTH, INK_PLAIN, shared->str);
    return;
  }
}

static void add_summary_row(Table *table, const Run *run, const Result *result) {
  const Trial *pick = result_trial(result, result->pick);
  const bool gained = pick && result->pick != result->baseline && isfinite(result->speedup);
  table_row(table, !pick ? INK_BAD : result->decided ? INK_PLAIN : INK_WARNING);
  table_cell(table, words_place(run, result));
  table_cell(table, g_strdup(word_time(pick ? pick->time_us : NAN).text));
  table_cell(table, gained ? g_strdup_printf("%sx", word_ratio(result->speedup).text) : g_strdup("-"));
  table_cell(table, gained && isfinite(result->speedup_high - result->speedup_low)
                        ? g_strdup(word_interval(result->speedup_low, result->speedup_high).text)
                        : g_strdup("-"));
  GString *tail = pick ? describe_part(run, pick, false) : g_string_new("no pick");
  if (pick && result->pick == result->baseline) g_string_append(tail, "(baseline) ");
  if (pick && !result->decided) g_string_append(tail, "(undecided)");
  table_tail(table, g_string_free(tail, FALSE));
}

static void write_summary(const Page *page, const Run *run) {
  g_autoptr(Table) table = table_new();
  table_row(table, INK_FAINT);
  const char *const headings[] = {"", "time", "speed-up", "interval"};
  for (size_t i = 0; i < G_N_ELEMENTS(headings); i++) table_cell(table, g_strdup(headings[i]));
  table_tail(table, g_strdup("pick"));
  FOR_EACH (const Result, result, run->results) add_summary_row(table, run, result);
  write_heading(page, "Picks");
  table_write(table, page);
  write_shared_values(page, run);

  FOR_EACH (const Choice, choice, run->choices) {
    g_autofree char *heading = g_strconcat("Best single choice on ", choice->card->name, NULL);
    write_heading(page, heading);
    page_paragraph_take(page, "", 2, INK_GOOD, describe_variant(run, choice->point));
    page_paragraph_take(page, "", 2, INK_PLAIN, words_choice(run, choice));
  }
}

/* Stands for the results that are not written in full. */
static void write_first_conditions(const Page *page, const Run *run) {
  const Result *first = g_ptr_array_index(run->results, 0);
  g_autofree char *place = words_place(run, first);
  g_autofree char *heading = g_strconcat("At ", place, " (--format html has each size in full)", NULL);
  write_heading(page, heading);
  page_paragraph_take(page, "  Seen", LABEL_WIDTH, INK_PLAIN, words_coverage(first));
  page_paragraph_take(page, "  Timing", LABEL_WIDTH, INK_PLAIN, words_conditions(run, first));
}

static void write_finding(const Page *page, const Run *run, guint index, const char *place) {
  const bool caution = finding_tone(run->findings->pdata[index]) == TONE_CAUTION;
  page_paragraph_take(page, caution ? "  !" : "  -", 4, caution ? INK_WARNING : INK_PLAIN,
                      g_strconcat(place, *place ? ": " : "", finding_words(run, index), NULL));
}

/* Those about the whole run, and the cautions about results that are not written in full. */
static void write_run_findings(const Page *page, const Run *run) {
  bool headed = false;
  FOR_EACH (const Finding, finding, run->findings) {
    const bool general = finding->result < 0 || run->results->len == 1;
    const Tone tone = finding_tone(finding);
    if (general ? tone == TONE_SAID : tone != TONE_CAUTION || run->results->len <= RESULTS_IN_FULL) continue;
    if (!headed) write_heading(page, "Findings");
    headed = true;
    g_autofree char *place = general ? g_strdup("") : words_place(run, run->results->pdata[finding->result]);
    write_finding(page, run, finding_index, place);
  }
}

static void write_result_findings(const Page *page, const Run *run, int result) {
  int count = 0;
  FOR_EACH (const Finding, finding, run->findings) {
    if (finding->result != result || finding_tone(finding) == TONE_SAID) continue;
    if (count++ == 0) fputc('\n', page->stream);
    write_finding(page, run, finding_index, "");
  }
}

/* A compiler's log is shown from its first error on, line for line. A sentence is wrapped. */
static void write_log(const Page *page, const Trial *trial) {
  if (!trial->message) return;
  g_autofree char *cause = failure_cause(trial);
  g_auto(GStrv) lines = g_strsplit(strstr(trial->message, cause), "\n", -1);
  int count = 0;
  for (char **line = lines; *line && count <= LOG_LINES; line++) {
    if (!*g_strchomp(*line)) continue;
    if (count++ == 0)
      page_paragraph_take(page, "", 4, INK_PLAIN, g_strndup(*line, (gsize)LOG_LINES * PAGE_WIDTH));
    else
      page_line(page, 4, INK_FAINT, count > LOG_LINES ? "..." : *line);
  }
}

static void write_failure(const Page *page, const Run *run, const Failure *failure) {
  g_autofree char *count = words_count(failure->count);
  page_paragraph_take(page, "", 2, INK_BAD,
                      g_strdup_printf("%s, %s %s", status_names[failure->first->status], count,
                                      failure->count == 1 ? "time:" : "times; the first:"));
  write_log(page, failure->first);
  g_auto(GStrv) command = failure_command(run, failure);
  if (*command)
    page_command(page, 4, command);
  else
    page_paragraph_take(page, "", 4, INK_PLAIN, describe_variant(run, failure->first->point));
}

static void write_failures(const Page *page, const Run *run) {
  g_autoptr(GPtrArray) failures = failures_group(run);
  if (failures->len) write_heading(page, "Failures");
  for (guint i = 0; i < MIN(failures->len, FAILURES_SHOWN); i++) write_failure(page, run, failures->pdata[i]);
  if (failures->len > FAILURES_SHOWN)
    fprintf(page->stream, "  and %u more, which --format html lists\n", failures->len - FAILURES_SHOWN);
}

void report_text(const Run *run, bool colour, FILE *stream) {
  const Page page = {stream, colour};
  page_paragraph_take(&page, "", 0, INK_BOLD, g_strconcat(run->name, run->replay ? " (replay)" : "", NULL));
  if (run->results->len > 1) write_summary(&page, run);
  if (run->results->len > RESULTS_IN_FULL)
    write_first_conditions(&page, run);
  else
    FOR_EACH (const Result, result, run->results) {
      write_result(&page, run, result);
      if (run->results->len > 1) write_result_findings(&page, run, (int)result_index);
    }
  write_run_findings(&page, run);
  write_failures(&page, run);
}
