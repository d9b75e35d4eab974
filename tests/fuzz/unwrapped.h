/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The net layer's result for a packet, in a form that can be compared. */
#ifndef RDM1_TESTS_FUZZ_UNWRAPPED_H
#define RDM1_TESTS_FUZZ_UNWRAPPED_H

#include "core/net/link.h"
#include "core/net/unwrap.h"
#include "unit/support/headers.h"

struct unwrapped {
    enum rdm1_header_kind kind;
    struct rdm1_packet packet;
    uint32_t payload_at; /* from the end of the captured bytes */
};

/*
 * Parses a packet of which the capture has `bytes` and lacks `lacking` more. Checks that the payload lies
 * inside `bytes`.
 */
struct unwrapped unwrapped(uint32_t link_type, struct bytes bytes, uint32_t lacking);
bool same_packet(const struct unwrapped *a, const struct unwrapped *b);
/*
 * Returns true if the Ethernet frame parses the same with `count` more headers, and so is not near
 * RDM1_MAX_HEADERS.
 */
bool has_room(struct bytes frame, uint32_t lacking, uint32_t count);

#endif
