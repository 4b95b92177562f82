/* Mutates the files that users write, and reads each as the commands do. Build it with WARPTUNE_SANITIZE.
 *   fuzz [ROUNDS [SEED]]
 * After a crash, the input that caused it is still in the folder that the first line of output names. */
#include <glib/gstdio.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "expr/line.h"
#include "sweep/sweep.h"
#include "variant/starter.h"
#include "variant/variant.h"

enum { DEFAULT_ROUNDS = 200, LONGEST_PIECE = 40, MOST_REPEATS = 600 };

static const char npy[] = "\x93NUMPY\1\0\x3c\0{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }\n"
                          "abcdefghijklmnopqrstuvwx";

static const struct {
  const char *file;  /* the one that is mutated */
  const char *sweep; /* the one that leads to it; NULL to run `init` on it */
} targets[] = {
    {"plain.ini", "plain.ini"},      {"template.ini", "template.ini"},
    {"t1.json", "t1.json"},          {"data.npy", "plain.ini"},
    {"kernel.cu", "plain.ini"},      {"kernel.cuh", "plain.ini"},
    {"template.cu", "template.ini"}, {"kernel.cu", NULL},
};

static const char marks[] = "\"'\\;#,=()[]{}<>*&:.-/% \t\r\n\0\1\xC2\xFF"
                            "019_aei";
static const char *const words[] = {
    "9223372036854775807", "2**62",      "1e999", "-1",        "\xC2\xA0", "\xEF\xBB\xBF", "/*", "\n#if ",
    "\n#endif\n",          "\n#define ", "null",  "template<", "struct ",  "DEVICE_SMS"};

static int pick(GRand *random, size_t count) {
  return g_rand_int_range(random, 0, (int)count);
}

static void mutate(GRand *random, GString *text) {
  if (text->len == 0) return;
  const int at = pick(random, text->len), from = pick(random, text->len);
  const int length = 1 + pick(random, MIN(LONGEST_PIECE, text->len - MAX(at, from)));
  g_autofree char *piece = g_memdup2(text->str + from, length);
  switch (pick(random, 8)) {
  case 0:
    g_string_erase(text, at, length);
    break;
  case 1:
    g_string_insert_len(text, at, piece, length);
    break;
  case 2:
    g_string_insert(text, at, words[pick(random, G_N_ELEMENTS(words))]);
    break;
  case 3:
    for (int left = pick(random, MOST_REPEATS); left > 0; left--)
      g_string_insert_len(text, from, piece, MIN(length, 3));
    break;
  case 4:
    g_string_erase(text, at, pick(random, 4) ? 1 : -1);
    break;
  case 5:
    text->str[at] = marks[pick(random, sizeof marks)];
    break;
  default:
    g_string_insert_c(text, at, marks[pick(random, sizeof marks)]);
  }
}

static bool generate(const Sweep *sweep, GError **error) {
  g_autoptr(Generator) generator = generator_new(sweep, &sweep->program, error);
  g_autofree int *point = g_new0(int, sweep->parameters->len + 1);
  g_autofree Value *size = sweep_size(sweep, 0);
  g_autoptr(Unit) unit = generator ? variant_unit(generator, point, error) : NULL;
  g_autofree char *source = unit ? variant_source(generator, point, error) : NULL;
  g_autoptr(Plan) plan = source ? variant_plan(generator, point, size, error) : NULL;
  return plan;
}

static bool read_sweep(const char *path, GError **error) {
  g_autoptr(Sweep) sweep = sweep_load(path, NULL, NULL, error);
  if (!sweep) return false;
  FOR_EACH (Axis, axis, sweep->parameters) {
    g_assert_cmpint(axis->count, >, MAX(axis->baseline, 0));
    for (char **text = axis->texts; *text; text++) g_assert_true(text_fits_a_line(*text));
  }
  return sweep->cannot_launch || generate(sweep, error);
}

/* Whether the input was accepted. One that is not must come with a message. */
static bool read_target(size_t target) {
  g_autoptr(GError) error = NULL;
  g_autofree char *starter =
      targets[target].sweep ? NULL : starter_sweep(targets[target].file, NULL, "new.ini", &error);
  const bool accepted = targets[target].sweep ? read_sweep(targets[target].sweep, &error) : starter != NULL;
  g_assert_true(accepted ? !error : error && *error->message);
  return accepted;
}

static void save(const char *name, const char *text, size_t length) {
  FILE *file = fopen(name, "wbe");
  g_assert_true(file && fwrite(text, 1, length, file) == length && fclose(file) == 0);
}

static GString *read_seed(const char *name) {
  if (g_str_equal(name, "data.npy")) return g_string_new_len(npy, sizeof npy - 1);
  g_autofree char *path = g_build_filename(SEEDS_FOLDER, name, NULL), *text = NULL;
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  return g_string_new(text);
}

static void restore(const char *name) {
  g_autoptr(GString) seed = read_seed(name);
  save(name, seed->str, seed->len);
}

static void fuzz_target(size_t target, long rounds, GRand *random) {
  const char *name = targets[target].file;
  g_assert_true(read_target(target));
  long accepted = 0;
  for (long round = 0; round < rounds; round++) {
    g_autoptr(GString) text = read_seed(name);
    do mutate(random, text);
    while (g_rand_boolean(random));
    save(name, text->str, text->len);
    accepted += read_target(target);
  }
  restore(name);
  g_print("%s: %ld of %ld accepted\n", name, accepted, rounds);
}

int main(int argc, char **argv) {
  g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  g_autofree char *folder = g_dir_make_tmp("warptune-fuzz-XXXXXX", NULL);
  g_assert_cmpint(g_chdir(folder), ==, 0);
  g_print("%s\n", folder);
  g_autoptr(GRand) random = g_rand_new_with_seed(argc > 2 ? strtoul(argv[2], NULL, 10) : 1);
  for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) restore(targets[i].file);
  for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
    fuzz_target(i, argc > 1 ? strtol(argv[1], NULL, 10) : DEFAULT_ROUNDS, random);
  for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) g_remove(targets[i].file);
  return g_rmdir(folder);
}
