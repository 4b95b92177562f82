/* A trial as a table row, one column for each field of trial_schema. Private to this folder.
 * `table` is "outcomes" or "trials". Each spells the `point` column in its own way, so that is left to the caller. */
#pragma once

#include "store/database.h"

/* Adds the columns that a new or an older table lacks. */
bool rows_add_columns(Store *store, const char *table, GError **error);

/* An insertion whose first parameter, for the column `owner`, the caller binds. */
Query *rows_insertion(Store *store, const char *table, const char *owner, GError **error);
bool rows_insert(Store *store, Query *insertion, const char *point, const Trial *trial, GError **error);

/* Starts a query of rows for rows_read. */
#define ROWS_SELECT "SELECT (SELECT text FROM messages WHERE id = message) AS message, * FROM "

/* Fills in the trial's point from its column. False leaves the row out. */
typedef bool (*PointReader)(void *context, const char *text, GArray *point);
/* Appends the query's rows to `trials`. A column that is missing or NULL reads as not known. */
bool rows_read(Store *store, Query *query, PointReader read_point, void *context, GPtrArray *trials, GError **error);

/* A digest of the trials (of Trial) that is the same once they have been stored and read. */
char *rows_digest(const GPtrArray *trials);
