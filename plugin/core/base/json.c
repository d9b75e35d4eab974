/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "json.h"

#include <glib.h>
#include <json-c/json.h>
#include <string.h>

enum {
    FORMAT = 1,
    INDENTED = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED,
    INDENT = 2,
};

struct list {
    size_t count;
    void (*fill)(rdm1_json *object, const void *data, size_t index);
    const void *data;
};

static rdm1_json *add(rdm1_json *parent, const char *key, rdm1_json *value)
{
    if (key)
        json_object_object_add(parent, key, value);
    else
        json_object_array_add(parent, value);
    return value;
}

rdm1_json *rdm1_json_document(void)
{
    rdm1_json *document = json_object_new_object();

    rdm1_json_number(document, "format", FORMAT);
    rdm1_json_text(document, "version", RDM1_VERSION);
    return document;
}

static const char *text_of(rdm1_json *value, int flags)
{
    const char *text = json_object_to_json_string_ext(value, flags | JSON_C_TO_STRING_NOSLASHESCAPE);

    if (!text)
        g_error("out of memory for JSON");
    return text;
}

void rdm1_json_write(FILE *out, rdm1_json *document, bool indented)
{
    fputs(text_of(document, indented ? INDENTED : JSON_C_TO_STRING_PLAIN), out);
    fputc('\n', out);
    json_object_put(document);
}

rdm1_json *rdm1_json_object(rdm1_json *parent, const char *key)
{
    return add(parent, key, json_object_new_object());
}

rdm1_json *rdm1_json_array(rdm1_json *parent, const char *key)
{
    return add(parent, key, json_object_new_array());
}

static int write_list(rdm1_json *array, struct printbuf *out, int level, int flags)
{
    const struct list *list = json_object_get_userdata(array);
    bool indented = flags & JSON_C_TO_STRING_PRETTY;
    g_autofree char *line_start =
        indented ? g_strdup_printf("\n%*s", INDENT * (level + 1), "") : g_strdup("");
    bool failed = printbuf_strappend(out, "[") < 0;

    for (size_t i = 0; i < list->count; i++) {
        rdm1_json *object = json_object_new_object();
        list->fill(object, list->data, i);

        /*
         * json-c has indented the object as if it were a document. g_strsplit would take quadratic time under
         * AddressSanitizer, whose strstr measures the whole text at each call.
         */
        g_auto(GStrv) lines = g_strsplit_set(text_of(object, flags), "\n", -1);
        g_autofree char *text = g_strjoinv(line_start, lines);
        failed |= sprintbuf(out, "%s%s%s", i > 0 ? "," : "", line_start, text) < 0;
        json_object_put(object);
    }
    if (indented && list->count > 0)
        failed |= sprintbuf(out, "\n%*s", INDENT * level, "") < 0;
    return failed ? -1 : printbuf_strappend(out, "]");
}

void rdm1_json_list(rdm1_json *parent, const char *key, size_t count,
                    void (*fill)(rdm1_json *object, const void *data, size_t index), const void *data)
{
    json_object_set_serializer(rdm1_json_array(parent, key), write_list,
                               g_memdup2(&(struct list){count, fill, data}, sizeof(struct list)),
                               json_object_free_userdata);
}

void rdm1_json_text(rdm1_json *parent, const char *key, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

    add(parent, key, valid ? json_object_new_string(valid) : NULL);
}

void rdm1_json_number(rdm1_json *parent, const char *key, uint64_t number)
{
    add(parent, key, json_object_new_int64((int64_t)MIN(number, INT64_MAX)));
}

void rdm1_json_optional(rdm1_json *parent, const char *key, bool known, uint64_t number)
{
    if (known)
        rdm1_json_number(parent, key, number);
    else
        add(parent, key, NULL);
}

void rdm1_json_flag(rdm1_json *parent, const char *key, bool flag)
{
    add(parent, key, json_object_new_boolean(flag));
}

void rdm1_json_decimal(rdm1_json *parent, const char *key, double number, int decimals)
{
    char format[8], text[G_ASCII_DTOSTR_BUF_SIZE];

    g_snprintf(format, sizeof format, "%%.%df", decimals);
    add(parent, key, json_object_new_double_s(number, g_ascii_formatd(text, sizeof text, format, number)));
}

void rdm1_json_seconds(rdm1_json *parent, const char *key, int64_t ns)
{
    rdm1_json_decimal(parent, key, (double)ns / 1e9, 9);
}
