/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Distinguishes a copy that the capture made (a mirror of both ports, a bond, two merged files) from a
 * retransmission. Link headers, TTLs and checksums differ between taps, so they are not compared.
 */
#ifndef RDM1_NET_COPIES_H
#define RDM1_NET_COPIES_H

#include "packet.h"

#define RDM1_COPY_WINDOW (10 * RDM1_MILLISECOND)
/* Ages are multiples of this, about 131 us. */
#define RDM1_COPY_TICK (INT64_C(1) << RDM1_COPY_TICK_SHIFT)
#define RDM1_COPY_TICK_SHIFT 17

struct rdm1_copies *rdm1_copies_new(void);
void rdm1_copies_free(struct rdm1_copies *copies);
/*
 * Looks for an earlier packet with the same IP ID and contents, and sets the packet's members that concern
 * copies. The packet is a copy if the earlier one came within RDM1_COPY_WINDOW. `lag_ns` is 0 unless the
 * capture is known to show packets again after about that long. Then a packet is also a copy at that age, or
 * at any age if it has an IP ID.
 */
void rdm1_copies_check(struct rdm1_copies *copies, struct rdm1_packet *packet, int64_t lag_ns);

#endif
