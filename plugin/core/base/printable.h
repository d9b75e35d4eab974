/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Helpers for text that people read: safe forms of file names and strings from captures, lines, lists and
 * plurals.
 */
#ifndef RDM1_BASE_PRINTABLE_H
#define RDM1_BASE_PRINTABLE_H

#include <glib.h>
#include <stdint.h>

/* Returns a UTF-8 copy, with \xNN for each byte that a terminal would act on or that XML forbids. */
char *rdm1_printable(const char *text);
/* Appends one line: the printable form of the formatted text, and a newline. */
void rdm1_append_line(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Appends the printable form of the formatted text, escaped for XML and HTML. */
void rdm1_append_escaped(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Appends an item to a list, after `separator` unless the list is empty. */
void rdm1_append_item(GString *list, const char *separator, const char *format, ...) G_GNUC_PRINTF(3, 4);

/*
 * Returns text such as "1.5 MB", to be freed with g_free. g_format_size would follow the locale, and use a
 * no-break space that grep misses.
 */
char *rdm1_size_text(double bytes);

static inline const char *rdm1_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
