#include "fixture.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>

static void load(Fixture *fixture, const char *path) {
  g_clear_pointer(&fixture->generator, generator_free);
  g_clear_pointer(&fixture->sweep, sweep_free);
  g_clear_error(&fixture->error);
  fixture->sweep = sweep_load(path, (const char *[]){"device.DEVICE_SMS=132", NULL}, NULL, &fixture->error);
  g_assert_no_error(fixture->error);
  fixture->generator = generator_new(fixture->sweep, &fixture->sweep->program, &fixture->error);
}

void fixture_reload(Fixture *fixture) {
  g_autofree char *path = g_build_filename(fixture->folder, "s.ini", NULL);
  load(fixture, path);
}

void fixture_write(const Fixture *fixture, const char *name, const char *text, gssize length) {
  g_autofree char *path = g_build_filename(fixture->folder, name, NULL), *folder = g_path_get_dirname(path);
  g_mkdir_with_parents(folder, 0700);
  g_assert_true(g_file_set_contents_full(path, text, length, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

Fixture *fixture_new(const char *name, ...) {
  Fixture *fixture = g_new0(Fixture, 1);
  fixture->folder = g_dir_make_tmp("variant é XXXXXX", NULL);
  va_list files;
  va_start(files, name);
  for (; name; name = va_arg(files, const char *)) fixture_write(fixture, name, va_arg(files, const char *), -1);
  va_end(files);
  fixture_reload(fixture);
  return fixture;
}

char *fixture_sweep(const char *sections) {
  return g_strconcat("[kernel]\nsource = k.cu\n", g_str_has_prefix(sections, "name") ? "" : "name = k\n", sections,
                     strstr(sections, "[launch]") ? "" : "\n[launch]\nblock = 1\ngrid = 1",
                     strstr(sections, "[arguments]") ? "\n" : "\n[arguments]\ny = out float[1]\n", NULL);
}

Fixture *fixture_kernel(const char *source, const char *sections) {
  g_autofree char *sweep = fixture_sweep(sections);
  return fixture_new("k.cu", source, "s.ini", sweep, NULL);
}

Fixture *fixture_shipped(const char *path) {
  Fixture *fixture = g_new0(Fixture, 1);
  g_autofree char *whole = g_build_filename(PROJECT_FOLDER, path, NULL);
  load(fixture, whole);
  g_assert_no_error(fixture->error);
  return fixture;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
                        G_GNUC_UNUSED struct FTW *place) {
  return remove(path);
}

void fixture_free(Fixture *fixture) {
  generator_free(fixture->generator);
  sweep_free(fixture->sweep);
  g_clear_error(&fixture->error);
  if (fixture->folder) nftw(fixture->folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
  g_free(fixture->folder);
  g_free(fixture);
}

int *fixture_point(const Fixture *fixture, const char *choice) {
  g_assert_no_error(fixture->error);
  g_auto(GStrv) words = g_strsplit(choice, " ", -1);
  g_autofree Value *size = sweep_size(fixture->sweep, 0);
  g_autoptr(GError) error = NULL;
  int *point = g_new0(int, fixture->sweep->parameters->len + 1);
  sweep_assign(fixture->sweep, (const char *const *)words, point, size, &error);
  g_assert_no_error(error);
  return point;
}

Unit *fixture_unit(const Fixture *fixture, const char *choice) {
  g_autofree int *point = fixture_point(fixture, choice);
  g_autoptr(GError) error = NULL;
  Unit *unit = variant_unit(fixture->generator, point, &error);
  g_assert_no_error(error);
  return unit;
}

Plan *fixture_plan(Fixture *fixture, const char *choice) {
  g_autofree int *point = fixture_point(fixture, choice);
  g_autofree Value *size = sweep_size(fixture->sweep, 0);
  return variant_plan(fixture->generator, point, size, &fixture->error);
}

bool fixture_same_key(const Fixture *fixture, const char *choice, const char *other) {
  g_autoptr(Unit) a = fixture_unit(fixture, choice);
  g_autoptr(Unit) b = fixture_unit(fixture, other);
  return g_str_equal(a->key, b->key);
}

Compilation *fixture_compile(const Fixture *fixture, const char *choices) {
  g_autoptr(CompilerIdentity) compiler = compiler_start(NULL);
  g_assert_nonnull(compiler);
  g_auto(GStrv) each = g_strsplit(choices, ",", -1);
  g_autoptr(GPtrArray) units = record_list_new();
  for (guint i = 0; i < MAX(g_strv_length(each), 1); i++) {
    g_ptr_array_add(units, fixture_unit(fixture, each[i] ? each[i] : ""));
    if (i) g_assert_true(compiler_can_group(units->pdata[0], units->pdata[i]));
  }
  return compiler_compile("sm_90", units);
}

Binary *fixture_binary(const Fixture *fixture, const char *choice) {
  g_autoptr(Compilation) compilation = fixture_compile(fixture, choice);
  return record_ref(compilation->binaries->pdata[0]);
}

void assert_compiles(const Fixture *fixture, const char *choice) {
  g_autoptr(Binary) binary = fixture_binary(fixture, choice);
  g_assert_cmpstr(binary->log, ==, NULL);
}

void assert_groups(const Fixture *fixture, const char *choices) {
  g_auto(GStrv) each = g_strsplit(choices, ",", -1);
  g_autoptr(Compilation) group = fixture_compile(fixture, choices);
  for (guint i = 0; each[i]; i++) {
    g_autoptr(Binary) alone = fixture_binary(fixture, each[i]);
    g_assert_cmpstr(alone->log, ==, NULL);
    g_assert_cmpuint(group->binaries->len, >, i);
    g_assert_cmpstr(alone->code, ==, ((Binary *)group->binaries->pdata[i])->code);
  }
}

void assert_contains(const char *text, const char *part) {
  if (!text || !strstr(text, part)) g_error("\"%s\" is not in: %s", part, text);
}
