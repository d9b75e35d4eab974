/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reassembles IP fragments. A datagram that is never completed counts as a packet that the capture lost. */
#ifndef RDM1_NET_FRAGMENTS_H
#define RDM1_NET_FRAGMENTS_H

#include "header.h"

enum {
    /* The fragments of one datagram come back to back, so few datagrams are ever incomplete at once. */
    RDM1_MAX_FRAGMENT_BYTES = 4 << 20,
    RDM1_MAX_FRAGMENTS = 1024, /* in one datagram */
};

struct rdm1_fragments *rdm1_fragments_new(void);
void rdm1_fragments_free(struct rdm1_fragments *fragments);

/*
 * Adds h->fragment. If that completes its datagram, returns true and sets h->rest to the datagram's payload,
 * which is captured up to the first cut fragment and valid until the next call.
 */
bool rdm1_fragments_add(struct rdm1_fragments *fragments, struct rdm1_headers *h);

#endif
