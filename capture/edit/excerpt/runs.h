/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sets of packets, as runs of their numbers. These count from 1 and, unlike frame numbers, never wrap. */
#ifndef RDM1_EXCERPT_RUNS_H
#define RDM1_EXCERPT_RUNS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct run {
    uint64_t first, last;
};

static inline bool run_has(struct run run, uint64_t number)
{
    return number >= run.first && number <= run.last;
}

static inline bool runs_are_empty(const GArray *runs)
{
    return !runs || runs->len == 0;
}

/* Removes every run, but keeps the array's memory. `runs` may be NULL. */
static inline void runs_empty(GArray *runs)
{
    if (!runs_are_empty(runs))
        g_array_set_size(runs, 0);
}

/* Makes the array on first use. */
void runs_add(GArray **runs, struct run run);
/*
 * Appends `more`, and skips its first runs if `runs` already ends with them. Neighbouring calls share most
 * of their holes, and the repeats would be slow to sort.
 */
void runs_add_new(GArray **runs, const GArray *more);
/* Sorts the runs and joins those that overlap, which runs_have needs. Both take NULL. */
void runs_sort(GArray *runs);
bool runs_have(const GArray *runs, uint64_t number);

#endif
