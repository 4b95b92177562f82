/* Writes a made-up run into a run folder: sample_store [OPTION...] DIR. */
#include "sample_run.h"
#include "store/store.h"

int main(int count, char **words) {
  Sample sample = {.parameters = 5, .variants = G_MAXINT, .sizes = 1, .cards = 1};
  gboolean all_fail = FALSE;
  gboolean undecided = FALSE;
  gboolean replay = FALSE;
  g_autofree char *text = NULL;
  const GOptionEntry entries[] = {
      {.long_name = "parameters", .arg = G_OPTION_ARG_INT, .arg_data = &sample.parameters},
      {.long_name = "variants", .arg = G_OPTION_ARG_INT, .arg_data = &sample.variants},
      {.long_name = "sizes", .arg = G_OPTION_ARG_INT, .arg_data = &sample.sizes},
      {.long_name = "cards", .arg = G_OPTION_ARG_INT, .arg_data = &sample.cards},
      {.long_name = "all-fail", .arg_data = &all_fail},
      {.long_name = "undecided", .arg_data = &undecided},
      {.long_name = "replay", .arg_data = &replay},
      {.long_name = "text", .arg = G_OPTION_ARG_FILENAME, .arg_data = &text},
      {0},
  };
  g_autoptr(GOptionContext) context = g_option_context_new("DIR");
  g_option_context_add_main_entries(context, entries, NULL);
  g_autoptr(GError) error = NULL;
  g_option_context_parse(context, &count, &words, &error);
  g_assert_no_error(error);
  g_assert_cmpint(count, ==, 2);
  sample.all_fail = all_fail;
  sample.undecided = undecided;
  sample.replay = replay;
  sample.text = text;

  g_autoptr(Run) run = sample_run(&sample);
  g_autoptr(Store) store = store_open(words[1], &error);
  if (store) store_add_run(store, run, &error);
  g_assert_no_error(error);
  return 0;
}
