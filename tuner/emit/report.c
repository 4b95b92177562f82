#include "emit/report.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "emit/report_parts.h"
#include "model/error.h"

static const char *const formats[] = {"text", "json", "csv", "html", "t4", NULL};
static void (*const plain_writers[])(const Run *, FILE *) = {NULL, report_json, report_csv, report_html, report_t4};

const char *const *report_formats(void) {
  return formats;
}

static bool write_to(const Run *run, const char *format, bool colour, FILE *stream) {
  size_t index = 0;
  while (formats[index] && strcmp(formats[index], format) != 0) index++;
  g_assert(formats[index]);
  if (plain_writers[index])
    plain_writers[index](run, stream);
  else
    report_text(run, colour, stream);
  return fflush(stream) == 0 && !ferror(stream);
}

static bool fail_writing(const char *what, GError **error) {
  return error_set(error, ERROR_FAILED, "cannot write %s: %s", what, g_strerror(errno));
}

bool report_write(const Run *run, const char *format, bool colour, FILE *stream, GError **error) {
  return write_to(run, format, colour, stream) || fail_writing("the report", error);
}

/* Takes `stream`, which may be NULL with errno set. */
static bool write_and_close(const Run *run, const char *format, FILE *stream, bool durable) {
  if (!stream) return false;
  const bool written = write_to(run, format, false, stream) && (!durable || fsync(fileno(stream)) == 0);
  return fclose(stream) == 0 && written;
}

bool report_save(const Run *run, const char *format, const char *path, GError **error) {
  struct stat status;
  if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)) /* a pipe, device or link is written to, not replaced */
    return write_and_close(run, format, fopen(path, "we"), false) || fail_writing(path, error);

  g_autofree char *temporary = g_strconcat(path, ".XXXXXX", NULL);
  const int file = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);
  if (file < 0) return fail_writing(path, error);
  if (write_and_close(run, format, fdopen(file, "w"), true) && rename(temporary, path) == 0) return true;
  fail_writing(path, error);
  unlink(temporary);
  return false;
}
