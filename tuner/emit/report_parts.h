/* What the report formats share. Private to this folder. */
#pragma once

#include <stdio.h>

#include "emit/report.h"

/* One for each format. A failure to write stays in the stream's error flag. */
void report_text(const Run *run, bool colour, FILE *stream);
void report_json(const Run *run, FILE *stream);
void report_csv(const Run *run, FILE *stream);
void report_html(const Run *run, FILE *stream);
void report_t4(const Run *run, FILE *stream);

/* Words (report_words.c). The caller frees each string. */

/* "12,345". */
char *words_count(double count);
/* "n=1000 on NVIDIA H200", with only what tells the run's results apart; may be empty. */
char *words_place(const Run *run, const Result *result);
/* The card, cache state and timer's floor, or that this is a replay. */
char *words_conditions(const Run *run, const Result *result);
/* How much of the space was seen, and what became of it. */
char *words_coverage(const Result *result);
/* These three need a pick. */
char *words_gain(const Run *run, const Result *result);
char *words_ties(const Run *run, const Result *result);
/* Why the pick is not the tie with the lowest time; NULL when it is, or when it is the baseline. */
char *words_order(const Run *run, const Result *result);
/* Why an undecided result is so. */
const char *words_undecided(const Run *run);
/* What the single choice costs. */
char *words_choice(const Run *run, const Choice *choice);

/* TONE_SAID: the sentences above say it already. */
typedef enum { TONE_SAID, TONE_PLAIN, TONE_CAUTION } Tone;
Tone finding_tone(const Finding *finding);
/* A finding's message, less the opening that only repeats which two variants the one before it explains. Borrowed. */
const char *finding_words(const Run *run, guint index);

/* Failures (report_failures.c). */

/* Trials that failed for one cause, at any size. */
typedef struct {
  const Result *result; /* borrowed, as is the trial */
  const Trial *first;
  guint count;
} Failure;

/* Of Failure, the commonest first. The probes' failures are among them. */
GPtrArray *failures_group(const Run *run);
/* The line of a failed trial's message that says most. */
char *failure_cause(const Trial *trial);
/* The words of the `warptune run` command that reproduces it, quoted for a shell; none in a replay. */
char **failure_command(const Run *run, const Failure *failure);

/* Values (report_values.c). */

/* Appends a trial's field as JSON, with null for what is not known. The point is not such a field. */
void value_append(GString *out, const Trial *trial, const Field *field, int digits);
/* Enough for any time that a card can measure. */
enum { VALUE_DIGITS = 9 };

/* A number where `numeric` and the text is one; otherwise a string. */
json_t *value_to_json(const char *text, bool numeric);
/* The same as point_to_json in text, from pieces that are made once: a report may spell a million values. */
GPtrArray *point_pieces(const Run *run);
void point_append(GString *out, const GPtrArray *pieces, const GArray *point);
/* Writes an object's members without its braces, so that more can be streamed after them. */
void members_write(const json_t *object, FILE *stream);
