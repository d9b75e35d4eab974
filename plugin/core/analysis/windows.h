/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Computes the size of a link's window: the sum over the connections, or the sessions, that its calls are
 * using. An idle one, which may belong to another mount, does not count.
 */
#ifndef RDM1_ANALYSIS_WINDOWS_H
#define RDM1_ANALYSIS_WINDOWS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    /* The largest nconnect that Linux allows. */
    RDM1_MAX_WINDOW_PARTS = 16
};

struct rdm1_window_parts {
    uint64_t replies;
    uint32_t size, count;
    struct rdm1_window_part {
        uint64_t key, last_reply;
        uint32_t size;
    } parts[RDM1_MAX_WINDOW_PARTS];
};

/*
 * Sets the size of the part with this key, at a reply; size 0 removes the part. Returns whether the sum has
 * changed.
 */
bool rdm1_window_set(struct rdm1_window_parts *window, uint64_t key, uint32_t size);

#endif
