/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Remembers the frame that first carried each position, so that a retransmission can link to its original. */
#ifndef RDM1_TRANSPORT_TRANSMISSIONS_H
#define RDM1_TRANSPORT_TRANSMISSIONS_H

#include <glib.h>
#include <stdint.h>

enum {
    /* At least this many of the latest packets are remembered. No sender retransmits from further back. */
    RDM1_REMEMBERED_TRANSMISSIONS = 1 << 15
};

/* All zero when empty. */
struct rdm1_transmissions {
    GArray *packets;
};

/* Adds a packet, unless it overlaps or precedes an earlier one. */
void rdm1_transmissions_add(struct rdm1_transmissions *transmissions, int64_t position, int64_t end,
                            uint32_t frame);
/* Returns 0 if the capture lacks the first transmission, or if that has been forgotten. */
uint32_t rdm1_transmissions_find(const struct rdm1_transmissions *transmissions, int64_t position);
void rdm1_transmissions_clear(struct rdm1_transmissions *transmissions);

#endif
