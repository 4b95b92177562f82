/* A run as text, JSON, CSV, HTML or T4. */
#pragma once

#include <stdio.h>

#include "model/run.h"

/* "text", "json", "csv", "html", "t4", then NULL. */
const char *const *report_formats(void);

/* `format` must be one of those, and `colour` applies to text alone. False when the stream could not be written. */
bool report_write(const Run *run, const char *format, bool colour, FILE *stream, GError **error);
/* Writes the file whole or not at all. */
bool report_save(const Run *run, const char *format, const char *path, GError **error);

/* {"BLOCK": 128}. */
json_t *point_to_json(const Run *run, const GArray *point);
json_t *size_to_json(const Result *result);
