/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "values.h"

#include <inttypes.h>

#include "messages.h"

bool refuse_value(GError **error, const char *subject, const char *wanted, const char *text)
{
    return usage_error(error, "%s takes %s, not \"%s\"", subject, wanted, text);
}

bool read_number(const char *subject, const char *text, uint64_t min, uint64_t max, uint64_t *number,
                 GError **error)
{
    guint64 value = 0;

    if (g_ascii_string_to_unsigned(text, 10, min, max, &value, NULL)) {
        *number = value;
        return true;
    }

    g_autofree char *wanted = g_strdup_printf("a whole number from %" PRIu64 " to %" PRIu64, min, max);
    return refuse_value(error, subject, wanted, text);
}

bool read_choice(const char *subject, const char *text, const char *const *choices, unsigned *index,
                 GError **error)
{
    for (unsigned i = 0; choices[i]; i++) {
        if (g_ascii_strcasecmp(text, choices[i]) == 0) {
            *index = i;
            return true;
        }
    }

    g_autofree char *wanted = list_in_words(choices, "or");
    return refuse_value(error, subject, wanted, text);
}

char **list_items(const char *list)
{
    return g_strsplit_set(list, ", \t\r\n", -1);
}

char *list_in_words(const char *const *words, const char *conjunction)
{
    GString *list = g_string_new(words[0]);

    for (size_t i = 1; words[0] && words[i]; i++) {
        if (words[i + 1])
            g_string_append_printf(list, ", %s", words[i]);
        else
            g_string_append_printf(list, " %s %s", conjunction, words[i]);
    }
    return g_string_free(list, FALSE);
}

static char *subject_of(const struct cli_option *option)
{
    return g_strconcat("--", option->name, NULL);
}

static void store(const struct cli_option *option, void *field, uint64_t number)
{
    g_assert(option->size == sizeof(uint64_t) || option->size == sizeof(uint32_t));
    if (option->size == sizeof(uint64_t))
        *(uint64_t *)field = number;
    else
        *(uint32_t *)field = (uint32_t)number;
}

bool cli_flag(const struct cli_option *option G_GNUC_UNUSED, const char *text G_GNUC_UNUSED, void *field,
              GError **error G_GNUC_UNUSED)
{
    *(bool *)field = true;
    return true;
}

bool cli_text(const struct cli_option *option G_GNUC_UNUSED, const char *text, void *field,
              GError **error G_GNUC_UNUSED)
{
    *(const char **)field = text;
    return true;
}

bool cli_number(const struct cli_option *option, const char *text, void *field, GError **error)
{
    g_autofree char *subject = subject_of(option);
    uint64_t number = 0;

    if (!read_number(subject, text, option->min, option->max, &number, error))
        return false;
    store(option, field, number);
    return true;
}

bool cli_amount(const struct cli_option *option, const char *text, void *field, GError **error)
{
    const struct cli_amount *amount = &option->amount;
    char *end = NULL;
    const double number = g_ascii_strtod(text, &end);

    if (end == text || *end || !(number >= amount->min && number <= amount->max)) {
        g_autofree char *subject = subject_of(option), *range = cli_range_of(option);
        g_autofree char *wanted = g_strdup_printf("%s %s, without a unit", amount->unit, range);
        return refuse_value(error, subject, wanted, text);
    }
    /* A scaled number is rounded to the nearest unit. */
    if (amount->scale == 0)
        *(double *)field = number;
    else
        store(option, field, (uint64_t)(number * amount->scale * 2 + 1) / 2);
    return true;
}

bool cli_choice(const struct cli_option *option, const char *text, void *field, GError **error)
{
    g_autofree char *subject = subject_of(option);
    unsigned index = 0;

    if (!read_choice(subject, text, option->choices, &index, error))
        return false;
    store(option, field, index);
    return true;
}
