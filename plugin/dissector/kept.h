/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Stores the bytes of a message that spans packets. They are kept at least until the packet that shows them
 * has been dissected. For later passes, whole messages are kept up to rfc8166.max_kept_mib, and after that
 * only their headers.
 */
#ifndef RDM1_DISSECTOR_KEPT_H
#define RDM1_DISSECTOR_KEPT_H

#include "compat.h"

enum {
    /*
     * The bytes that count as headers: enough for an RPC header with RPCSEC_GSS, and a COMPOUND's operations
     * before its READ or WRITE.
     */
    KEPT_RPC_HEADERS = 1024
};

struct kept_bytes {
    const uint8_t *bytes;
    uint32_t size;
    uint32_t header_size;
    GBytes *owner; /* NULL once only the headers are kept */
};

void kept_init(void);
void kept_cleanup(void);

/* Stores `bytes`, and takes over the caller's reference. */
void kept_hold(struct kept_bytes *kept, GBytes *bytes, uint32_t header_size);
/* Marks the bytes as done with after the current packet, so that kept_release_shown may free them. */
void kept_note_shown(struct kept_bytes *kept);
/* Frees the marked bytes that need not, or cannot, be kept. Call it between two packets. */
void kept_release_shown(bool single_pass);

#endif
