/* warptune init: a first sweep for a kernel. */
#include "cli/command.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "emit/shell.h"
#include "model/error.h"
#include "variant/starter.h"

static char *beside_source(const char *source) {
  const char *dot = strrchr(source, '.');
  const size_t stem = dot && !strchr(dot, '/') ? (size_t)(dot - source) : strlen(source);
  return g_strdup_printf("%.*s.ini", (int)stem, source);
}

static bool write_new(const char *path, const char *text, GError **error) {
  FILE *file = fopen(path, "wxe");
  if (!file && errno == EEXIST)
    return error_set(error, ERROR_INPUT, "%s already exists and is left as it is; name another file with -o", path);
  if (!file) return error_set(error, ERROR_FAILED, "cannot write %s: %s", path, g_strerror(errno));
  const bool written = fputs(text, file) >= 0;
  if (fclose(file) == 0 && written) return true;
  error_set(error, ERROR_FAILED, "cannot write %s: %s", path, g_strerror(errno));
  remove(path);
  return false;
}

static void print_notes(const char *text) {
  for (const char *note = text; (note = strstr(note, "\n" STARTER_NOTE));) {
    note += strlen("\n" STARTER_NOTE);
    print_text("%.*s\n", (int)strcspn(note, "\n"), note);
  }
}

static bool run_init(const Options *options, GError **error) {
  const char *source = options->operands[0];
  g_autofree char *path = options->output ? g_strdup(options->output) : beside_source(source);
  g_autofree char *text = starter_sweep(source, options->operands[1], path, error);
  if (!text || !write_new(path, text, error)) return false;
  print_notes(text);
  if (strstr(text, "[parameters]\n\n")) {
    print_text(
        "Wrote %s, but it has nothing to tune yet. Put a constant under #ifndef, remove %s, and run init again.\n",
        path, path);
    return true;
  }
  g_autofree char *word = shell_word(path);
  print_text("Wrote %s. %s, then run:\n  warptune tune %s\n", path,
             strstr(text, "; WRONG") ? "Mend the lines marked WRONG and look over its guesses"
                                     : "Look over its guesses",
             word);
  return true;
}

const Command init_command = {
    .name = "init",
    .usage = "FILE.cu [KERNEL]",
    .summary = "Write a starting sweep from a kernel's signature and macros",
    .examples = "  warptune init scale.cu\n"
                "  warptune init src/kernels.cu demo::scale -o tuning/scale.ini\n",
    .options = "output",
    .least_operands = 1,
    .most_operands = 2,
    .run = run_init,
};
