#include "verdict/words.h"

#include <glib.h>
#include <math.h>

static Word word_of(double value, int decimals, const char *unit) {
  Word word;
  g_snprintf(word.text, sizeof word.text, "%.*f%s", decimals, value, unit);
  return word;
}

/* For three significant digits. */
static int decimals_of(double value) {
  return (value < 99.95) + (value < 9.995);
}

Word word_time(double time_us) {
  static const char *const units[] = {" us", " ms", " s"};
  if (!isfinite(time_us)) return (Word){"-"};
  size_t unit = 0;
  for (; unit + 1 < G_N_ELEMENTS(units) && time_us >= 999.5; unit++) time_us /= 1000;
  return word_of(time_us, decimals_of(time_us), units[unit]);
}

static int decimals_of_ratio(double ratio) {
  return decimals_of(ratio) + (fabs(ratio - 1) < 0.05);
}

Word word_ratio(double ratio) {
  return word_of(ratio, decimals_of_ratio(ratio), "");
}

Word word_interval(double low, double high) {
  int decimals = MAX(decimals_of_ratio(low), decimals_of_ratio(high));
  for (int more = 0; more < 2 && g_str_equal(word_of(low, decimals, "").text, word_of(high, decimals, "").text); more++)
    decimals++;
  Word word;
  g_snprintf(word.text, sizeof word.text, "%.*f to %.*f", decimals, low, decimals, high);
  return word;
}

Word word_percent(double fraction) {
  const double percent = 100 * fraction;
  return word_of(percent, (percent < 9.95) + (percent < 0.095), "%");
}
