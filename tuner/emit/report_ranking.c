#include "emit/report_ranking.h"

#include <math.h>

#include "emit/report_parts.h"
#include "verdict/words.h"

typedef struct {
  const Run *run;
  const Result *result;
  const Trial *pick, *baseline;
  GPtrArray *rows;        /* of Trial */
  bool errors, registers; /* whether any row knows them */
} Ranking;

static bool same_work(const Trial *a, const Trial *b) {
  return a == b || (a && b && a->work && g_strcmp0(a->work, b->work) == 0);
}

static bool is_shown(const Ranking *ranking, const Trial *trial) {
  FOR_EACH (const Trial, row, ranking->rows)
    if (same_work(row, trial)) return true;
  return false;
}

static int ties_first(gconstpointer a, gconstpointer b) {
  return (*(Trial *const *)b)->tie - (*(Trial *const *)a)->tie;
}

/* Variants that share a measurement share a row. */
static void choose_rows(Ranking *ranking, guint count) {
  g_autoptr(GPtrArray) ranked = result_fastest_first(ranking->result);
  g_ptr_array_sort(ranked, ties_first); /* stable */
  g_ptr_array_add(ranking->rows, (Trial *)ranking->pick);
  FOR_EACH (Trial, trial, ranked)
    if (ranking->rows->len < count && !is_shown(ranking, trial))
      g_ptr_array_add(ranking->rows, same_work(trial, ranking->baseline) ? (Trial *)ranking->baseline : trial);
  if (ranking->baseline && !g_ptr_array_find(ranking->rows, ranking->baseline, NULL))
    g_ptr_array_add(ranking->rows, (Trial *)ranking->baseline);
  FOR_EACH (const Trial, row, ranking->rows) {
    ranking->errors |= isfinite(row->error) != 0;
    ranking->registers |= row->registers > 0;
  }
}

static char *describe_role(const Ranking *ranking, const Trial *trial) {
  GString *role = g_string_new(trial->tie ? "tie" : "");
  if (trial == ranking->pick) g_string_assign(role, ranking->result->decided ? "pick" : "leader");
  if (trial == ranking->baseline) g_string_append(role, role->len ? ", baseline" : "baseline");
  guint twins = 0;
  FOR_EACH (const Trial, other, ranking->result->trials) twins += other != trial && same_work(other, trial);
  if (twins) g_string_append_printf(role, "%s(+%u same)", role->len ? " " : "", twins);
  return g_string_free(role, FALSE);
}

static char *describe_ratio(double ratio) {
  if (!isfinite(ratio)) return g_strdup("");
  if (fabs(ratio - 1) < 0.0005) return g_strdup("0.0%");
  return ratio < 1.5 ? g_strdup_printf("%+.1f%%", 100 * (ratio - 1)) : g_strdup_printf("%sx", word_ratio(ratio).text);
}

static void add_measures(Table *table, const Ranking *ranking, const Trial *trial) {
  const double half_width = (trial->time_high_us - trial->time_low_us) / 2 / trial->time_us;
  table_row(table, trial == ranking->pick ? INK_GOOD : INK_PLAIN);
  table_cell(table, describe_role(ranking, trial));
  table_cell(table, g_strdup(word_time(trial->time_us).text));
  table_cell(table, isfinite(half_width) ? g_strdup(word_percent(half_width).text) : g_strdup("-"));
  if (ranking->errors) table_cell(table, isnan(trial->error) ? g_strdup("-") : g_strdup_printf("%.2g", trial->error));
  table_cell(table, describe_ratio(trial == ranking->pick ? NAN : trial->time_us / ranking->pick->time_us));
  if (ranking->registers) table_cell(table, g_strdup_printf("%d", trial->registers));
}

static Table *start_table(const Ranking *ranking) {
  Table *table = table_new();
  table_row(table, INK_FAINT);
  const char *const headings[] = {"",
                                  "time",
                                  "+/-",
                                  ranking->errors ? "error" : NULL,
                                  ranking->result->decided ? "vs pick" : "vs leader",
                                  ranking->registers ? "regs" : NULL};
  for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
    if (headings[i]) table_cell(table, g_strdup(headings[i]));
  return table;
}

static bool differs(const Ranking *ranking, const Trial *trial, guint parameter) {
  return trial_point(trial)[parameter] != trial_point(ranking->pick)[parameter];
}

static bool varies(const Ranking *ranking, guint parameter) {
  FOR_EACH (const Trial, row, ranking->rows)
    if (differs(ranking, row, parameter)) return true;
  return false;
}

/* A column for each parameter in which the rows differ. */
static Table *tabulate_values(const Ranking *ranking) {
  Table *table = start_table(ranking);
  FOR_EACH (const Parameter, parameter, ranking->run->parameters)
    if (varies(ranking, parameter_index)) table_cell(table, g_strdup(parameter->name));
  FOR_EACH (const Trial, row, ranking->rows) {
    add_measures(table, ranking, row);
    for (guint i = 0; i < row->point->len; i++)
      if (varies(ranking, i)) table_cell(table, g_strdup(run_value(ranking->run, row->point, i)));
  }
  return table;
}

/* For when those columns do not fit. */
static Table *tabulate_differences(const Ranking *ranking) {
  Table *table = start_table(ranking);
  table_tail(table, g_strdup("values, where not the pick's"));
  FOR_EACH (const Trial, row, ranking->rows) {
    add_measures(table, ranking, row);
    GString *tail = g_string_new(NULL);
    FOR_EACH (const Parameter, parameter, ranking->run->parameters)
      if (row == ranking->pick ? varies(ranking, parameter_index) : differs(ranking, row, parameter_index))
        g_string_append_printf(tail, "%s=%s ", parameter->name, run_value(ranking->run, row->point, parameter_index));
    table_tail(table, g_string_free(tail, FALSE));
  }
  return table;
}

void ranking_write(const Page *page, const Run *run, const Result *result, guint count) {
  g_autoptr(GPtrArray) rows = g_ptr_array_new();
  Ranking ranking = {run,   result, result_trial(result, result->pick), result_trial(result, result->baseline), rows,
                     false, false};
  choose_rows(&ranking, count);
  g_autoptr(Table) values = tabulate_values(&ranking);
  g_autoptr(Table) differences = tabulate_differences(&ranking);
  table_write(table_width(values) <= PAGE_WIDTH ? values : differences, page);
}
