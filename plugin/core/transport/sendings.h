/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which frame first carried each position, so that a packet that is sent again can link to it. */
#ifndef RDM1_TRANSPORT_SENDINGS_H
#define RDM1_TRANSPORT_SENDINGS_H

#include <glib.h>
#include <stdint.h>

enum {
    /* The latest packets, at least this many, are remembered. No sender goes back further. */
    RDM1_REMEMBERED_SENDINGS = 1 << 15
};

/* All zero when it is empty. */
struct rdm1_sendings {
    GArray *packets;
};

/* Does nothing unless the packet lies after all earlier ones. */
void rdm1_sendings_add(struct rdm1_sendings *sendings, int64_t position, int64_t end, uint32_t frame);
/* 0 when the capture lacks the first sending, or it has been forgotten. */
uint32_t rdm1_sendings_find(const struct rdm1_sendings *sendings, int64_t position);
void rdm1_sendings_clear(struct rdm1_sendings *sendings);

#endif
