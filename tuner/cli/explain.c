/* warptune explain: why one variant beats another, from the card's counters. */
#include "tuning/explain.h"

#include "cli/command.h"
#include "emit/report.h"
#include "emit/report_layout.h"
#include "model/error.h"
#include "process/interrupt.h"
#include "store/store.h"

enum { LABEL_WIDTH = 10 };

/* From words such as BLOCK=128. */
static json_t *words_to_json(char *const *words, guint count) {
  json_t *object = json_object();
  for (guint i = 0; i < count; i++) {
    const char *value = strchr(words[i], '=') + 1;
    g_autofree char *name = g_strndup(words[i], value - 1 - words[i]);
    g_autoptr(json_t) number = json_loads(value, JSON_DECODE_ANY, NULL);
    json_object_set_new(object, name, json_is_number(number) ? json_incref(number) : json_string(value));
  }
  return object;
}

static json_t *explanation_to_json(const Explanation *explanation, const Sweep *sweep) {
  json_t *variants = json_array(), *findings = json_array();
  for (const Side *side = explanation->sides; side < explanation->sides + 2; side++)
    json_array_append_new(variants, json_pack("{s:s, s:o, s:o?, s:o?}", "role", side->role, "parameters",
                                              words_to_json(side->words, sweep->parameters->len), "time_us",
                                              side->trial ? json_real(side->trial->time_us) : NULL, "counters",
                                              explanation->unprofiled ? NULL : counters_to_json(&side->counters)));
  FOR_EACH (const char, sentence, explanation->sentences)
    json_array_append_new(findings, json_pack("{s:s, s:s}", "kind", "explain", "message", sentence));
  return json_pack("{s:o, s:o, s:s?, s:o}", "size",
                   words_to_json(explanation->sides[0].words + sweep->parameters->len, sweep->problem->len), "variants",
                   variants, "unprofiled", explanation->unprofiled, "findings", findings);
}

static void print_explanation(const Explanation *explanation, const Run *run) {
  g_autofree char *size = result_describe_size(run->results->pdata[explanation->result]);
  const Page page = {.stream = stdout};
  page_paragraph_take(&page, "", 0, INK_PLAIN, g_strconcat(run->name, *size ? " at " : "", size, NULL));
  page_paragraph(&page, "  first", LABEL_WIDTH, INK_PLAIN, explanation->sides[0].label);
  page_paragraph(&page, "  second", LABEL_WIDTH, INK_PLAIN, explanation->sides[1].label);
  print_text("\n");
  if (explanation->unprofiled) {
    page_paragraph_take(&page, "", 0, INK_PLAIN, g_strconcat("No counters: ", explanation->unprofiled, NULL));
    print_text("The timings and the compiler show this:\n");
  }
  FOR_EACH (const char, sentence, explanation->sentences)
    page_paragraph_take(&page, "-", 2, INK_PLAIN, g_strdup_printf("%c%s.", g_ascii_toupper(*sentence), sentence + 1));
}

static void add_option(GStrvBuilder *words, const char *name, const char *value) {
  g_strv_builder_add(words, name);
  g_strv_builder_add(words, value);
}

/* This binary's `run` command, short of the variant. */
static char **launcher_of(const Options *options, const Run *run, GError **error) {
  g_autofree char *program = g_file_read_link("/proc/self/exe", error);
  if (!program) return NULL;
  g_autofree char *sweep_path = g_canonicalize_filename(options->operands[0], NULL);
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_add(words, program);
  add_option(words, "run", sweep_path);
  FOR_EACH (const char, override, run->overrides) add_option(words, "--set", override);
  if (options->device) add_option(words, "--device", options->device);
  return g_strv_builder_end(words);
}

static Sweep *sweep_of(const char *path, const Run *run, GError **error) {
  if (run->replay || run->results->len == 0) {
    error_set(error, ERROR_INPUT, "this run launched no kernel, so there is none to explain");
    return NULL;
  }
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  FOR_EACH (const char, override, run->overrides) g_strv_builder_add(builder, override);
  g_auto(GStrv) overrides = g_strv_builder_end(builder);
  return sweep_load(path, (const char *const *)overrides, ((const Result *)run->results->pdata[0])->card, error);
}

static bool explain(const Options *options, GError **error) {
  g_autofree char *file = store_path(options->operands[1]);
  g_autofree char *folder = g_path_get_dirname(file);
  if (!g_file_test(file, G_FILE_TEST_IS_REGULAR))
    return error_set(error, ERROR_INPUT, "%s holds no run: tune the sweep first", options->operands[1]);
  g_autoptr(Store) store = store_open(folder, error);
  g_autoptr(Run) run = store ? store_newest_run(store, error) : NULL;
  g_autoptr(Sweep) sweep = run ? sweep_of(options->operands[0], run, error) : NULL;
  g_autoptr(Explanation) explanation =
      sweep ? explanation_new(sweep, run, (const char *const *)options->operands + 2, error) : NULL;
  g_auto(GStrv) launcher = explanation ? launcher_of(options, run, error) : NULL;
  if (!launcher) return false;

  explanation_measure(explanation, run, (const char *const *)launcher);
  if (interrupt_pending()) return error_set(error, ERROR_INTERRUPTED, "interrupted");
  if (options->json)
    print_json(explanation_to_json(explanation, sweep));
  else
    print_explanation(explanation, run);
  g_autofree char *page = g_build_filename(folder, "report.html", NULL);
  return !explanation_record(explanation, run) ||
         (store_add_run(store, run, error) && report_save(run, "html", page, error));
}

const Command explain_command = {
    .name = "explain",
    .usage = "SWEEP DIR [A [B]]",
    .summary = "Say why the pick beats the baseline, or two variants differ, from the card's counters",
    .examples = "  warptune explain scale.ini results/scale\n"
                "  warptune explain scale.ini results/scale n=1000 BLOCK=32\n"
                "  warptune explain scale.ini results/scale BLOCK=128,ITEMS=1 BLOCK=128,ITEMS=4\n",
    .options = "json device",
    .least_operands = 2,
    .most_operands = G_MAXINT,
    .run = explain,
};
