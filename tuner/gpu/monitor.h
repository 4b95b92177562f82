/* Watches the card through NVML on a thread of its own. It only reads, and without NVML it sees nothing. */
#pragma once

#include "model/run.h"

/* Once for the process, with its context open. */
void monitor_start(const char *uuid);
/* Says that the card is being timed: the clock and throttling count only then. */
void monitor_note_timing(void);
/* Adds what it has seen since the last reset. */
void monitor_read(Conditions *conditions);
void monitor_reset(void);
