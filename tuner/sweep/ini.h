/* Reads INI text with iniparser. */
#pragma once

#include "sweep/document.h"

/* `path` is for messages. */
Document *ini_read(const char *path, const char *text, GError **error);
