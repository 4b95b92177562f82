/* Lines and tables for a terminal. All text that passes through here has its control characters neutralised. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

enum { PAGE_WIDTH = 100 };

typedef enum { INK_PLAIN, INK_BOLD, INK_FAINT, INK_GOOD, INK_WARNING, INK_BAD } Ink;

typedef struct {
  FILE *stream;
  bool colour;
} Page;

/* Writes `label`, then `text` from column `indent` on, wrapped at its spaces. */
void page_paragraph(const Page *page, const char *label, int indent, Ink ink, const char *text);
/* The same, and frees `text`. */
void page_paragraph_take(const Page *page, const char *label, int indent, Ink ink, char *text);
/* Writes one line, cut short where it does not fit. */
void page_line(const Page *page, int indent, Ink ink, const char *text);
/* Writes a command that can be pasted: it goes on after a backslash, and no word is ever split. */
void page_command(const Page *page, int indent, char *const *words);

/* The first column is set left and the others right. A row's tail follows its cells, and wraps there. */
typedef struct Table Table;

Table *table_new(void);
void table_free(Table *table);
void table_row(Table *table, Ink ink);
/* Both take the text, and add it to the last row. */
void table_cell(Table *table, char *text);
void table_tail(Table *table, char *text);
/* Without the tails. */
int table_width(const Table *table);
void table_write(const Table *table, const Page *page);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)
