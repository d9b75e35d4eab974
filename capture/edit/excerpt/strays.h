/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Packets that the engine gives to no connection, but that an excerpt may need. */
#ifndef RDM1_EXCERPT_STRAYS_H
#define RDM1_EXCERPT_STRAYS_H

#include "core/captured.h"

enum stray_kind {
    STRAY_OTHER,
    STRAY_CONTEXT,  /* a pause frame or an ICMP error */
    STRAY_FRAGMENT, /* of an IP datagram, which the engine reads at its last fragment */
};

struct strays *strays_new(void);
void strays_free(struct strays *strays);

enum stray_kind strays_add(struct strays *strays, const struct rdm1_captured *packet, uint64_t number);
/* If the packet completes a datagram, returns the numbers of the earlier fragments; otherwise NULL. */
GArray *strays_take_fragments(struct strays *strays, const struct rdm1_captured *packet);

#endif
