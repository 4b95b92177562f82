/* Standard error, where progress, notes and errors go. */
#pragma once

#include "tuning/tuning.h"

/* On a terminal, one line that is written over. Into a pipe or a log, a line a minute. */
void progress_show(const Progress *progress);
/* Takes that line off the terminal. */
void progress_clear(void);
void print_note(const char *sentence);
