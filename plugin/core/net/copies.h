/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Tells a copy that the capture made (a mirror of both ports, a bond, two files merged) from a packet that
 * was sent again. Link headers, TTLs and checksums differ between taps, so they do not count.
 */
#ifndef RDM1_NET_COPIES_H
#define RDM1_NET_COPIES_H

#include "packet.h"

#define RDM1_COPY_WINDOW (10 * RDM1_MILLISECOND)

struct rdm1_copies *rdm1_copies_new(void);
void rdm1_copies_free(struct rdm1_copies *copies);
/*
 * Looks for an earlier packet with this IP id and these contents, and sets the packet's `copy` and `age_ns`.
 * It is a copy if the other came within the window. `lag_ns` is 0 unless the capture is known to show packets
 * again after about that long; then it is a copy at that age too, and with an IP id at any.
 */
void rdm1_copies_check(struct rdm1_copies *copies, struct rdm1_packet *packet, int64_t lag_ns);

#endif
