/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The bytes that ping --fault sends. No I/O. */
#ifndef RDM1_LINK_FAULT_BYTES_H
#define RDM1_LINK_FAULT_BYTES_H

#include "options.h"

/* Both append whole frames, or what stands for them, to `out`. */
void fault_bytes_healthy(GByteArray *out, const struct options *options, uint32_t xid);
/* The credit faults are `calls` healthy calls, with XIDs from `xid` up. */
void fault_bytes(GByteArray *out, const struct options *options, uint32_t xid, uint32_t calls);

#endif
