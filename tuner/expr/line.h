/* Text that is written into a line of source, such as a #define. */
#pragma once

#include <stdbool.h>

/* Whether it stays within that line, and leaves the rest of the line as it is. */
bool text_fits_a_line(const char *text);
/* The same test, in words for a message. */
extern const char text_line_rule[];
