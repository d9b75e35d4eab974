/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decodes iWARP's MPA framing (RFC 5044), and the DDP header at the start of each FPDU (RFC 5041). */
#ifndef RDM1_TRANSPORT_MPA_H
#define RDM1_TRANSPORT_MPA_H

#include <stdbool.h>

#include "core/codec/frame.h"
#include "core/codec/span.h"

enum {
    RDM1_MPA_STARTUP_SIZE = 20,
    RDM1_MPA_AT_FLAGS = 16,
    RDM1_MPA_WANTS_MARKERS = 0x80,
    RDM1_MPA_REJECTS = 0x20,
    /* These two sizes include MPA's length field. */
    RDM1_DDP_TAGGED_SIZE = 16,
    RDM1_DDP_UNTAGGED_SIZE = 20,
};

enum rdm1_rdmap_opcode {
    RDM1_RDMAP_WRITE,
    RDM1_RDMAP_READ_REQUEST,
    RDM1_RDMAP_READ_RESPONSE,
    RDM1_RDMAP_SEND,
    RDM1_RDMAP_SEND_INVALIDATE,
    RDM1_RDMAP_SEND_SE,
    RDM1_RDMAP_SEND_SE_INVALIDATE,
    RDM1_RDMAP_TERMINATE,
};

struct rdm1_ddp {
    bool tagged, last;
    unsigned opcode;
    uint32_t handle;        /* the STag of the target buffer, or the STag to invalidate */
    uint64_t offset;        /* the tagged offset, or the offset in an untagged message */
    uint32_t queue, number; /* the queue number and MSN of an untagged message */
    struct rdm1_span payload;
};

static inline bool rdm1_rdmap_is_send(unsigned opcode)
{
    return opcode >= RDM1_RDMAP_SEND && opcode <= RDM1_RDMAP_SEND_SE_INVALIDATE;
}

/* Whether the available bytes match the start of an MPA request or reply. */
bool rdm1_mpa_starts_up(const uint8_t *bytes, size_t available);
/* Reads the size of an MPA request, an MPA reply or an FPDU. */
enum rdm1_prefix rdm1_mpa_measure(const uint8_t *bytes, size_t available, uint32_t *size);
/* Returns false if the header was not captured in full. */
bool rdm1_ddp_read(struct rdm1_ddp *ddp, struct rdm1_span fpdu);
/*
 * Whether these bytes start an untagged message. No other DDP segment has enough fixed bits to be
 * distinguished from data.
 */
bool rdm1_ddp_opens_message(const uint8_t bytes[RDM1_DDP_UNTAGGED_SIZE]);

#endif
