#include "emit/report_layout.h"

#include "model/record.h"

enum {
  GAP = 2,            /* before each column */
  CELL_WIDTH_MAX = 44 /* so that one long value leaves room for the rest */
};

static const char *const ink_codes[] = {"", "\033[1m", "\033[2m", "\033[1;32m", "\033[33m", "\033[31m"};

static char *neutralise(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  GString *safe = g_string_new(NULL);
  for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
    const gunichar letter = g_utf8_get_char(at);
    g_string_append_unichar(safe, g_unichar_isspace(letter) ? ' ' : g_unichar_isprint(letter) ? letter : '?');
  }
  return g_string_free(safe, FALSE);
}

static int letter_width(const char *at) {
  const gunichar letter = g_utf8_get_char(at);
  return g_unichar_iszerowidth(letter) ? 0 : 1 + g_unichar_iswide(letter);
}

static int text_width(const char *safe) {
  int width = 0;
  for (const char *at = safe; *at; at = g_utf8_next_char(at)) width += letter_width(at);
  return width;
}

/* The end of the longest start of `safe` that is no wider than `room`. */
static const char *fit(const char *safe, int room) {
  while (*safe && (room -= letter_width(safe)) >= 0) safe = g_utf8_next_char(safe);
  return safe;
}

static char *shorten(const char *text, int room) {
  g_autofree char *safe = neutralise(text);
  if (!*fit(safe, room)) return g_steal_pointer(&safe);
  return g_strdup_printf("%.*s...", (int)(fit(safe, room - 3) - safe), safe);
}

static void write_inked(const Page *page, Ink ink, const char *safe, size_t length) {
  const bool inked = page->colour && ink != INK_PLAIN;
  fprintf(page->stream, "%s%.*s%s", inked ? ink_codes[ink] : "", (int)length, safe, inked ? "\033[0m" : "");
}

/* The cursor is at column `indent`. */
static void write_wrapped(const Page *page, int indent, Ink ink, const char *text) {
  g_autofree char *safe = g_strstrip(neutralise(text));
  for (const char *rest = safe; *rest;) {
    const char *end = fit(rest, MAX(PAGE_WIDTH - indent, GAP));
    const char *space = *end ? memrchr(rest, ' ', (size_t)(end - rest) + 1) : NULL;
    if (space) end = space;
    write_inked(page, ink, rest, (size_t)(end - rest));
    rest = end + strspn(end, " ");
    if (*rest) fprintf(page->stream, "\n%*s", indent, "");
  }
  fputc('\n', page->stream);
}

void page_paragraph(const Page *page, const char *label, int indent, Ink ink, const char *text) {
  fprintf(page->stream, "%-*s", indent, label);
  write_wrapped(page, indent, ink, text);
}

void page_paragraph_take(const Page *page, const char *label, int indent, Ink ink, char *text) {
  page_paragraph(page, label, indent, ink, text);
  g_free(text);
}

void page_line(const Page *page, int indent, Ink ink, const char *text) {
  g_autofree char *safe = shorten(text, PAGE_WIDTH - indent);
  fprintf(page->stream, "%*s", indent, "");
  write_inked(page, ink, safe, strlen(safe));
  fputc('\n', page->stream);
}

void page_command(const Page *page, int indent, char *const *words) {
  int column = fprintf(page->stream, "%*s", indent - 1, "");
  for (char *const *word = words; *word; word++) {
    g_autofree char *safe = neutralise(*word);
    const int width = 1 + text_width(safe);
    if (column + width + (word[1] ? 2 : 0) > PAGE_WIDTH) {
      column = indent + 1;
      fprintf(page->stream, " \\\n%*s", column, "");
    }
    fprintf(page->stream, " %s", safe);
    column += width;
  }
  fputc('\n', page->stream);
}

typedef struct {
  Ink ink;
  GPtrArray *cells; /* of char *, neutralised */
  char *tail;
} Row;

struct Table {
  GPtrArray *rows;
  GArray *widths; /* of int */
};

static void row_free(void *data) {
  Row *row = data;
  g_ptr_array_unref(row->cells);
  g_free(row->tail);
  g_free(row);
}

Table *table_new(void) {
  const Table table = {g_ptr_array_new_with_free_func(row_free), g_array_new(FALSE, TRUE, sizeof(int))};
  return g_memdup2(&table, sizeof table);
}

void table_free(Table *table) {
  g_ptr_array_unref(table->rows);
  g_array_unref(table->widths);
  g_free(table);
}

void table_row(Table *table, Ink ink) {
  const Row row = {ink, g_ptr_array_new_with_free_func(g_free), NULL};
  g_ptr_array_add(table->rows, g_memdup2(&row, sizeof row));
}

static Row *last_row(const Table *table) {
  return g_ptr_array_index(table->rows, table->rows->len - 1);
}

void table_cell(Table *table, char *text) {
  GPtrArray *cells = last_row(table)->cells;
  char *safe = shorten(text, CELL_WIDTH_MAX);
  g_free(text);
  g_ptr_array_add(cells, safe);
  g_array_set_size(table->widths, MAX(table->widths->len, cells->len));
  int *width = &g_array_index(table->widths, int, cells->len - 1);
  *width = MAX(*width, text_width(safe));
}

void table_tail(Table *table, char *text) {
  last_row(table)->tail = text;
}

int table_width(const Table *table) {
  int width = 0;
  for (guint i = 0; i < table->widths->len; i++)
    if (g_array_index(table->widths, int, i)) width += GAP + g_array_index(table->widths, int, i);
  return width;
}

void table_write(const Table *table, const Page *page) {
  FOR_EACH (const Row, row, table->rows) {
    g_autoptr(GString) line = g_string_new(NULL);
    FOR_EACH (const char, cell, row->cells) {
      const int width = g_array_index(table->widths, int, cell_index);
      const int slack = width - text_width(cell);
      if (width)
        g_string_append_printf(line, "%*s%s%*s", GAP + (cell_index ? slack : 0), "", cell, cell_index ? 0 : slack, "");
    }
    const bool tailed = row->tail && *row->tail;
    write_inked(page, row->ink, line->str, tailed ? line->len : strlen(g_strchomp(line->str)));
    fprintf(page->stream, "%*s", tailed ? GAP : 0, "");
    write_wrapped(page, table_width(table) + GAP, row->ink, tailed ? row->tail : "");
  }
}
