/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Recomputes the checksums of an edited packet. The locator handles MPA's CRC, which can span packets. */
#ifndef RDM1_EDIT_CHECKSUMS_H
#define RDM1_EDIT_CHECKSUMS_H

#include "parsed.h"

/*
 * `out` holds the first `size` bytes of the edited packet, with its headers at their original offsets. The
 * checksums are recomputed from the inside out: the ICRC and VCRC; TCP, UDP and GRE; IPv4; the Ethernet FCS.
 * A valid checksum stays valid, and a zero stays zero. One that was wrong, or covers bytes that were cut,
 * gets a new wrong value.
 */
void checksums_recompute(const struct parsed *packet, uint8_t *out, uint32_t size);

#endif
