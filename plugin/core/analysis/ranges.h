/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Records which bytes of a segment have arrived, so that retransmitted bytes count once. */
#ifndef RDM1_ANALYSIS_RANGES_H
#define RDM1_ANALYSIS_RANGES_H

#include <glib.h>
#include <stdint.h>

enum {
    /* Bytes that would create a hole beyond this number are treated as not having arrived. */
    RDM1_MAX_HOLES = 1024
};

struct rdm1_ranges {
    uint32_t prefix; /* every byte before this offset has arrived */
    GArray *others;
};

/* Adds the bytes from `start` up to `end`, and returns how many of them are new. */
uint32_t rdm1_ranges_add(struct rdm1_ranges *ranges, uint32_t start, uint32_t end);
void rdm1_ranges_clear(struct rdm1_ranges *ranges);

#endif
