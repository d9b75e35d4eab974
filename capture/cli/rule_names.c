/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "rule_names.h"

#include <string.h>

#include "core/analysis/rules/rule.h"
#include "messages.h"
#include "values.h"

static size_t edit_distance(const char *a, const char *b)
{
    size_t length = strlen(b);
    size_t *row = g_new(size_t, length + 1);

    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(*a) != b[j - 1]);
            size_t inserted = MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = MIN(replaced, inserted);
        }
    }
    size_t distance = row[length];
    g_free(row);
    return distance;
}

static const char *nearest_rule(const char *word)
{
    const char *nearest = NULL;
    size_t least = G_MAXSIZE;

    for (enum rdm1_rule_id rule = 0; rule < RULE_COUNT; rule++) {
        const char *name = rdm1_rules[rule].name;
        /*
         * A name that contains the word, as credit_overrun contains "overrun", ranks before any name that
         * does not.
         */
        size_t distance = edit_distance(word, name) + (strstr(name, word) ? 0 : 100);
        if (distance < least) {
            least = distance;
            nearest = name;
        }
    }
    return nearest;
}

bool cli_rule_names(const struct cli_option *option G_GNUC_UNUSED, const char *text, void *field,
                    GError **error)
{
    g_auto(GStrv) names = list_items(text);
    bool *flags = field;

    for (char **name = names; *name; name++) {
        enum rdm1_rule_id rule = rdm1_rule_named(*name);
        if (rule < RULE_COUNT)
            flags[rule] = true;
        else if (**name)
            return usage_error(error, "no finding is named \"%s\"; did you mean \"%s\"?", *name,
                               nearest_rule(*name));
    }
    return true;
}
