/* Users' text in a command that we print. */
#pragma once

/* In quotes if a shell needs them. The caller frees it. */
char *shell_word(const char *text);
