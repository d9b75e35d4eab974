/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "runs.h"

#include <stdlib.h>
#include <string.h>

void runs_add(GArray **runs, struct run run)
{
    if (!*runs)
        *runs = g_array_new(FALSE, FALSE, sizeof run);
    g_array_append_val(*runs, run);
}

void runs_add_new(GArray **runs, const GArray *more)
{
    const struct run *run = &g_array_index(more, struct run, 0), *end = run + more->len;
    const guint count = *runs ? (*runs)->len : 0;

    for (guint i = count - MIN(count, more->len); i < count && run < end; i++)
        run += memcmp(run, &g_array_index(*runs, struct run, i), sizeof *run) == 0;
    while (run < end)
        runs_add(runs, *run++);
}

static int by_first(const void *a, const void *b)
{
    const uint64_t first = ((const struct run *)a)->first, second = ((const struct run *)b)->first;

    return (first > second) - (first < second);
}

void runs_sort(GArray *runs)
{
    if (runs_are_empty(runs))
        return;

    struct run *all = &g_array_index(runs, struct run, 0), *joined = all;
    guint sorted = 1;

    while (sorted < runs->len && all[sorted - 1].first <= all[sorted].first)
        sorted++;
    if (sorted < runs->len)
        g_array_sort(runs, by_first);
    for (const struct run *run = all + 1; run < all + runs->len; run++) {
        if (run->first <= joined->last)
            joined->last = MAX(joined->last, run->last);
        else
            *++joined = *run;
    }
    g_array_set_size(runs, (guint)(joined - all) + 1);
}

static int against_run(const void *number, const void *run)
{
    const uint64_t wanted = *(const uint64_t *)number;

    return (wanted > ((const struct run *)run)->last) - (wanted < ((const struct run *)run)->first);
}

bool runs_have(const GArray *runs, uint64_t number)
{
    return !runs_are_empty(runs) && bsearch(&number, runs->data, runs->len, sizeof(struct run), against_run);
}
