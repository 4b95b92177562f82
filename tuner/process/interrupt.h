/* Ctrl-C and SIGTERM, turned into a flag so that a run can stop between two steps. */
#pragma once

#include <stdbool.h>

/* From now on the first of these signals sets the flag and wakes a wait; a later one ends the process. */
void interrupt_catch(void);
bool interrupt_pending(void);
