/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "captured.h"

void rdm1_statistics_set(struct rdm1_statistics *statistics, unsigned code, uint64_t value)
{
    if (code < RDM1_ISB_IFRECV || code >= RDM1_ISB_COUNTERS_END)
        return;
    statistics->counters[code] = value;
    statistics->present |= 1U << code;
}

void rdm1_statistics_comment(struct rdm1_statistics *statistics, const char *comment)
{
    if (g_str_has_prefix(comment, "recording/1 ") && strstr(comment, " ended_early="))
        statistics->ended_early = true;
}
