/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Makes the checksums of an edited packet again. MPA's CRC can span packets, and is the locator's. */
#ifndef RDM1_EDIT_CHECKSUMS_H
#define RDM1_EDIT_CHECKSUMS_H

#include "parsed.h"

/*
 * `out` has the first `size` bytes of the edited packet, whose headers lie where the packet's own do. From
 * the inside out: the ICRC and the VCRC; TCP, UDP and GRE; IPv4; Ethernet's FCS. Each is right if it was, and
 * zero if it was. One that was wrong, or covers bytes that were cut, is wrong.
 */
void checksums_renew(const struct parsed *packet, uint8_t *out, uint32_t size);

#endif
