/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "printable.h"

#include <stdbool.h>

static bool is_printable(gunichar character)
{
    return g_unichar_validate(character) && g_unichar_isprint(character) &&
           g_unichar_type(character) != G_UNICODE_LINE_SEPARATOR &&
           g_unichar_type(character) != G_UNICODE_PARAGRAPH_SEPARATOR;
}

char *rdm1_printable(const char *text)
{
    GString *out = g_string_new(NULL);

    while (*text) {
        gunichar character = g_utf8_get_char_validated(text, -1);
        if (is_printable(character)) {
            g_string_append_unichar(out, character);
            text = g_utf8_next_char(text);
        } else {
            g_string_append_printf(out, "\\x%02x", (guchar)*text++);
        }
    }
    return g_string_free(out, FALSE);
}

void rdm1_append_line(GString *out, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = rdm1_printable(raw);
    g_string_append_printf(out, "%s\n", line);
}

void rdm1_append_item(GString *list, const char *separator, const char *format, ...)
{
    va_list arguments;

    g_string_append(list, list->len > 0 ? separator : "");
    va_start(arguments, format);
    g_string_append_vprintf(list, format, arguments);
    va_end(arguments);
}

void rdm1_append_escaped(GString *out, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *printable = rdm1_printable(text), *escaped = g_markup_escape_text(printable, -1);
    g_string_append(out, escaped);
}

char *rdm1_size_text(double bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB"};
    size_t unit = 0;

    for (; bytes >= 999.95 && unit + 1 < G_N_ELEMENTS(units); unit++)
        bytes /= 1000;
    return g_strdup_printf("%.*f %s", unit > 0, bytes, units[unit]);
}
