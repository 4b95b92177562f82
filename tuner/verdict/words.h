/* Numbers as people read them. */
#pragma once

/* Returned by value, so `word_time(t).text` can stand as an argument and needs no freeing. */
typedef struct {
  char text[48];
} Word;

Word word_time(double time_us);              /* "41.2 us", "1.30 ms", "2.00 s"; "-" when it is not known */
Word word_ratio(double ratio);               /* "1.98", "1.004", "14.7" */
Word word_interval(double low, double high); /* of ratios: "1.96 to 2.00", "2.168 to 2.172" */
Word word_percent(double fraction);          /* "0.4%", "12%" */
