/* Suggestions for misspelt names. */
#pragma once

/* " (did you mean BLOCK?)", or "" when none of `names`, which ends in NULL, is near. The caller frees it. */
char *near_hint(const char *name, const char *const *names);
