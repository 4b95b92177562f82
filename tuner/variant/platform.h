/* The macros that nvcc and its host compiler predefine, and NVRTC does not. The user's text gets them under other
 * names, since the toolkit's headers must go on finding them undefined. */
#pragma once

#include "variant/survey.h"

/* For each that the source mentions and `options` do not, the -D option that defines its other name. */
GPtrArray *platform_options(const Survey *survey, const GPtrArray *options);
/* `text` with the other names that `definitions`, from platform_options, define. */
char *platform_rename(const GPtrArray *definitions, const char *text);
