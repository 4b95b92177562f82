/* Text for generated C. Whatever a sweep holds, it stays inside the comment, string or macro that it is put in. */
#pragma once

#include <glib.h>

/* The caller frees what these return. */
char *c_comment(const char *text);
/* With its quotes. */
char *c_string(const char *text);
/* A macro's body: `text` itself when it is plain tokens, otherwise a string. */
char *c_tokens(const char *text);
/* Letters, digits and single underscores, starting with a letter: "2d-fft" gives "sweep_2d_fft". */
char *c_identifier(const char *text);

/* The texts that fill the @slots@ of a resource, by name. */
typedef GHashTable Slots;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Slots, g_hash_table_unref)

Slots *slots_new(void);
/* The slot's text so far. `name` must outlive the slots. */
GString *slots_text(Slots *slots, const char *name);
void slots_add(Slots *slots, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* The text with each slot filled. One that stands alone on its line replaces the line, so it may come to nothing.
 */
char *slots_fill(Slots *slots, const char *text);
/* Adds the filled resource to a slot. */
void slots_include(Slots *slots, const char *name, const char *resource);
