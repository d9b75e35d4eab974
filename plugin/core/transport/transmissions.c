/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "transmissions.h"

#include <stdlib.h>

struct transmission {
    int64_t position;
    uint32_t length, frame;
};

void rdm1_transmissions_add(struct rdm1_transmissions *transmissions, int64_t position, int64_t end,
                            uint32_t frame)
{
    if (!transmissions->packets)
        transmissions->packets = g_array_new(FALSE, FALSE, sizeof(struct transmission));

    GArray *packets = transmissions->packets;
    const struct transmission *last =
        packets->len > 0 ? &g_array_index(packets, struct transmission, packets->len - 1) : NULL;
    if (last && position < last->position + last->length)
        return;
    if (packets->len == 2 * RDM1_REMEMBERED_TRANSMISSIONS)
        g_array_remove_range(packets, 0, RDM1_REMEMBERED_TRANSMISSIONS);
    g_array_append_vals(packets, &(struct transmission){position, (uint32_t)(end - position), frame}, 1);
}

static int by_position(const void *key, const void *element)
{
    const struct transmission *transmission = element;
    int64_t offset = *(const int64_t *)key - transmission->position;

    return offset < 0 ? -1 : offset >= transmission->length;
}

uint32_t rdm1_transmissions_find(const struct rdm1_transmissions *transmissions, int64_t position)
{
    const GArray *packets = transmissions->packets;
    const struct transmission *found =
        packets ? bsearch(&position, packets->data, packets->len, sizeof *found, by_position) : NULL;

    return found ? found->frame : 0;
}

void rdm1_transmissions_clear(struct rdm1_transmissions *transmissions)
{
    g_clear_pointer(&transmissions->packets, g_array_unref);
}
