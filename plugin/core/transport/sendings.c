/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sendings.h"

#include <stdlib.h>

struct sending {
    int64_t position;
    uint32_t length, frame;
};

void rdm1_sendings_add(struct rdm1_sendings *sendings, int64_t position, int64_t end, uint32_t frame)
{
    if (!sendings->packets)
        sendings->packets = g_array_new(FALSE, FALSE, sizeof(struct sending));

    GArray *packets = sendings->packets;
    const struct sending *last =
        packets->len > 0 ? &g_array_index(packets, struct sending, packets->len - 1) : NULL;
    if (last && position < last->position + last->length)
        return;
    if (packets->len == 2 * RDM1_REMEMBERED_SENDINGS)
        g_array_remove_range(packets, 0, RDM1_REMEMBERED_SENDINGS);
    g_array_append_vals(packets, &(struct sending){position, (uint32_t)(end - position), frame}, 1);
}

static int by_position(const void *key, const void *element)
{
    const struct sending *sending = element;
    int64_t offset = *(const int64_t *)key - sending->position;

    return offset < 0 ? -1 : offset >= sending->length;
}

uint32_t rdm1_sendings_find(const struct rdm1_sendings *sendings, int64_t position)
{
    const GArray *packets = sendings->packets;
    const struct sending *found =
        packets ? bsearch(&position, packets->data, packets->len, sizeof *found, by_position) : NULL;

    return found ? found->frame : 0;
}

void rdm1_sendings_clear(struct rdm1_sendings *sendings)
{
    g_clear_pointer(&sendings->packets, g_array_unref);
}
