/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "captured.h"

void rdm1_statistics_set(struct rdm1_statistics *statistics, unsigned code, uint64_t value)
{
    if (code < RDM1_ISB_IFRECV || code >= RDM1_ISB_COUNTERS_END)
        return;
    statistics->counters[code] = value;
    statistics->present |= 1U << code;
}

static void add_port_counters(struct rdm1_statistics *statistics, const char *comment)
{
    g_auto(GStrv) words = g_strsplit(comment, " ", -1);

    for (char **word = words + 1; *word; word++) {
        size_t name = strspn(*word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"),
               used = strlen(statistics->port_counters);
        if (name > 0 && (*word)[name] == '=' && !g_str_has_prefix(*word, "port=") &&
            !g_str_has_prefix(*word, "device=") &&
            g_ascii_string_to_unsigned(*word + name + 1, 10, 1, INT64_MAX, NULL, NULL) &&
            used + strlen(*word) + 1 < sizeof statistics->port_counters)
            g_snprintf(statistics->port_counters + used, sizeof statistics->port_counters - used, "%s ",
                       *word);
    }
}

void rdm1_statistics_comment(struct rdm1_statistics *statistics, const char *comment)
{
    if (g_str_has_prefix(comment, "recording/1 ") && strstr(comment, " ended_early="))
        statistics->ended_early = true;
    if (g_str_has_prefix(comment, "verbs-counters/1 "))
        add_port_counters(statistics, comment);
}
