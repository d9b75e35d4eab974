/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The bytes of a message that does not lie whole in the packet that shows it. They last until that packet has
 * been dissected. For later passes they are kept within rfc8166.max_kept_mib, and beyond that their headers.
 */
#ifndef RDM1_DISSECTOR_KEPT_H
#define RDM1_DISSECTOR_KEPT_H

#include "compat.h"

enum {
    /* Enough for an RPC header with RPCSEC_GSS, and the operations of a COMPOUND before its READ or WRITE. */
    KEPT_RPC_HEADERS = 1024
};

struct kept_bytes {
    const uint8_t *bytes;
    uint32_t size;
    uint32_t header_size;
    GBytes *owner; /* NULL once all but the headers has been given up */
};

void kept_init(void);
void kept_cleanup(void);

/* Takes over a reference to `bytes`. */
void kept_hold(struct kept_bytes *kept, GBytes *bytes, uint32_t header_size);
/* The current packet shows these bytes, or else none does on this pass. */
void kept_note_shown(struct kept_bytes *kept);
/* Between two packets: gives up what has been shown and need not, or cannot, be kept. */
void kept_release_shown(bool single_pass);

#endif
