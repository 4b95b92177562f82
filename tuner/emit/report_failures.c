#include "emit/report_parts.h"

#include "emit/shell.h"

char *failure_cause(const Trial *trial) {
  const char *message = trial->message ? trial->message + strspn(trial->message, "\n") : "";
  const char *line = trial->status == STATUS_COMPILE_ERROR ? strstr(message, "error") : NULL;
  if (!line) line = message;
  while (line > message && line[-1] != '\n') line--;
  return g_strndup(line, strcspn(line, "\r\n"));
}

/* Numbers differ from variant to variant where the cause does not. */
static char *group_key(const Trial *trial) {
  g_autofree char *cause = failure_cause(trial);
  GString *key = g_string_new(NULL);
  g_string_printf(key, "%d %d ", trial->status, trial->fault);
  for (const char *rest = cause; *rest;) {
    if (g_ascii_isdigit(*rest))
      rest += strspn(rest, "0123456789abcdefx.,+-");
    else if (*rest == '-')
      rest++;
    else
      g_string_append_c(key, *rest++);
  }
  return g_string_free(key, FALSE);
}

static void group_results(const GPtrArray *results, GHashTable *groups, GPtrArray *failures) {
  FOR_EACH (const Result, result, results)
    FOR_EACH (const Trial, trial, result->trials) {
      if (trial->status == STATUS_OK) continue;
      g_autofree char *key = group_key(trial);
      Failure *failure = g_hash_table_lookup(groups, key);
      if (!failure) {
        failure = g_memdup2(&(Failure){result, trial, 0}, sizeof *failure);
        g_hash_table_insert(groups, g_steal_pointer(&key), failure);
        g_ptr_array_add(failures, failure);
      }
      failure->count++;
    }
}

static int commonest_first(gconstpointer a, gconstpointer b) {
  return (int)(*(Failure *const *)b)->count - (int)(*(Failure *const *)a)->count;
}

GPtrArray *failures_group(const Run *run) {
  g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  GPtrArray *failures = g_ptr_array_new_with_free_func(g_free);
  group_results(run->results, groups, failures);
  group_results(run->probes, groups, failures);
  g_ptr_array_sort(failures, commonest_first);
  return failures;
}

static void add_word(GStrvBuilder *words, const char *first, const char *second, const char *third) {
  g_autofree char *word = g_strconcat(first, second, third, NULL);
  g_autofree char *quoted = shell_word(word);
  g_strv_builder_add(words, quoted);
}

char **failure_command(const Run *run, const Failure *failure) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  if (run->replay) return g_strv_builder_end(words);
  g_strv_builder_add(words, "warptune");
  g_strv_builder_add(words, "run");
  add_word(words, run->sweep_path[0] == '-' ? "./" : "", run->sweep_path, NULL);
  FOR_EACH (const Parameter, parameter, run->parameters)
    add_word(words, parameter->name, "=", run_value(run, failure->first->point, parameter_index));
  FOR_EACH (const Setting, setting, failure->result->size) add_word(words, setting->name, "=", setting->value);
  if (failure->first->status == STATUS_WRONG) g_strv_builder_add(words, "--check");
  FOR_EACH (const char, override, run->overrides) {
    g_strv_builder_add(words, "--set");
    add_word(words, override, NULL, NULL);
  }
  return g_strv_builder_end(words);
}
