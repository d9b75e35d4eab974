/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The bytes that ping --fault sends. No I/O. */
#ifndef RDM1_LINK_FAULT_BYTES_H
#define RDM1_LINK_FAULT_BYTES_H

#include "options.h"

/* These two append RDM1 frames to `out`, which are broken if the fault is in the framing. */
void fault_bytes_healthy(GByteArray *out, const struct options *options, uint32_t xid);
/* For a fault of the credits, the bytes are `calls` valid calls, with XIDs from `xid` up. */
void fault_bytes(GByteArray *out, const struct options *options, uint32_t xid, uint32_t calls);

#endif
