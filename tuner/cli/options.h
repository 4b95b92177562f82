/* The command line of one command. */
#pragma once

#include "cli/command.h"

/* `arguments` starts with the command's name. --help prints and exits. */
bool options_parse(Options *options, const Command *command, char **arguments, GError **error);
void options_clear(Options *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)
