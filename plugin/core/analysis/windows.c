/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "windows.h"

#include <glib.h>

enum {
    MAX_PART_SIZE = 1 << 20,
    /*
     * A part is idle once the other parts have had twice the window's worth of replies, and this many more.
     */
    IDLE_REPLIES = 16
};

bool rdm1_window_set(struct rdm1_window_parts *window, uint64_t key, uint32_t size)
{
    uint32_t before = window->size, kept = 0;

    window->replies++;
    window->size = size = MIN(size, MAX_PART_SIZE);
    for (const struct rdm1_window_part *part = window->parts; part < window->parts + window->count; part++) {
        if (part->key == key || window->replies - part->last_reply > 2 * before + IDLE_REPLIES ||
            kept == RDM1_MAX_WINDOW_PARTS - 1)
            continue;
        window->size += part->size;
        window->parts[kept++] = *part;
    }
    if (size > 0)
        window->parts[kept++] = (struct rdm1_window_part){key, window->replies, size};
    window->count = kept;
    return window->size != before;
}
