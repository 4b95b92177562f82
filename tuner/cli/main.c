/* Finds the command, runs it, and turns its error into a message and an exit status. */
#include <locale.h>
#include <signal.h>
#include <stdio.h>

#include "cli/options.h"
#include "cli/progress.h"
#include "evaluate/workers.h"
#include "expr/expr.h"
#include "expr/near.h"
#include "model/error.h"
#include "process/cluster.h"
#include "process/worker.h"

enum { EXIT_BAD_INPUT = 2, EXIT_NO_CUDA = 3, EXIT_INTERRUPTED = 130 };

static const Command *const commands[] = {&init_command,   &check_command,  &tune_command,    &show_command,
                                          &run_command,    &report_command, &explain_command, &header_command,
                                          &verify_command, &replay_command};

static void print_overview(FILE *stream) {
  fprintf(stream, "Usage:\n  warptune COMMAND [OPTION...]\n\n"
                  "Tunes CUDA kernels: checks and times every variant, and names a winner only for a "
                  "significant lead.\n\nCommands:\n");
  for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
    fprintf(stream, "  %-8s  %s\n", commands[i]->name, commands[i]->summary);
  fprintf(stream, "\nExamples:\n  warptune init scale.cu\n  warptune tune scale.ini\n  warptune tune --help\n\n"
                  "Exit status:\n  0    done\n  1    no variant passed, verify failed, or a file could not be "
                  "written\n  2    bad input\n"
                  "  3    no GPU, driver or NVRTC\n  130  interrupted\n");
}

static int exit_status(const GError *error) {
  if (error->domain == EXPR_ERROR || error->domain == G_OPTION_ERROR) return EXIT_BAD_INPUT;
  if (error->domain != WARPTUNE_ERROR) return EXIT_FAILURE;
  if (error->code == ERROR_INPUT) return EXIT_BAD_INPUT;
  if (error->code == ERROR_NO_CUDA) return EXIT_NO_CUDA;
  return error->code == ERROR_INTERRUPTED ? EXIT_INTERRUPTED : EXIT_FAILURE;
}

static bool dispatch(char **arguments, GError **error) {
  const char *names[G_N_ELEMENTS(commands) + 1] = {0};
  for (guint i = 0; i < G_N_ELEMENTS(commands); i++) {
    names[i] = commands[i]->name;
    if (!g_str_equal(arguments[0], names[i])) continue;
    g_autofree char *program = g_strconcat("warptune ", names[i], NULL);
    g_set_prgname(program);
    g_auto(Options) options = {0};
    return options_parse(&options, commands[i], arguments, error) && commands[i]->run(&options, error);
  }
  g_autofree char *hint = near_hint(arguments[0], names);
  return error_set(error, ERROR_INPUT, "unknown command \"%s\"%s; see warptune --help", arguments[0], hint);
}

int main(int count, char **arguments) {
  if (count == 3 && g_str_equal(arguments[1], "worker")) {
    (g_str_equal(arguments[2], GPU_ROLE) ? gpu_worker_serve : compile_worker_serve)();
    _Exit(EXIT_SUCCESS);
  }
  if (count < 2) {
    print_overview(stderr);
    return EXIT_BAD_INPUT;
  }
  setlocale(LC_CTYPE, "");  /* for GOption's help; numbers stay in the C locale */
  signal(SIGXFSZ, SIG_IGN); /* a quota is then an error like a full disk */

  g_autoptr(GError) error = NULL;
  if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, arguments[1]))
    print_overview(stdout);
  else if (g_str_equal(arguments[1], "--version"))
    print_text("warptune %s\n", WARPTUNE_VERSION);
  else
    dispatch(arguments + 1, &error);

  progress_clear();
  if ((fflush(stdout) != 0 || ferror(stdout)) && !error)
    error_set(&error, ERROR_FAILED, "cannot write to standard output");
  if (error) print_note(error->message);
  worker_reap(true);
  cluster_leave(); /* last, since a job that mpirun is ending does not get past it */
  return error ? exit_status(error) : EXIT_SUCCESS;
}
