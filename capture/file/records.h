/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Cuts pcapng into its blocks, or classic pcap into its records, and checks their lengths. */
#ifndef RDM1_FILE_RECORDS_H
#define RDM1_FILE_RECORDS_H

#include <string.h>

#include "block.h"
#include "buffer.h"

enum {
    PCAPNG_MAX_BLOCK = 16 << 20,
    /* Offsets in classic pcap's file header, and in its records. */
    PCAP_SNAPLEN = 16,
    PCAP_LINK_TYPE = 20,
    PCAP_CAPTURED = 8,
    PCAP_LENGTH = 12,
    PCAP_DATA = 16,
};

/* Starts as zeros, but for the buffer's stream. file_buffer_clear releases it. */
struct file_records {
    /* The current record, valid until the next. The first record of classic pcap is its file header. */
    const uint8_t *bytes;
    uint32_t size;
    uint32_t type; /* a block type. For classic pcap, the header is an interface and the rest are packets. */
    bool swapped;
    uint32_t ns_per_tick; /* of classic pcap; 0 for pcapng */

    bool identified;         /* the file's magic has been read */
    uint32_t largest_packet; /* that classic pcap's header allows; 0 before the header */
    struct file_buffer buffer;
};

/*
 * False at the file's end, when the buffer is idle, or with *error set. A block has room for its type's fixed
 * fields and its packet, and the options of sections and interfaces lie inside their block.
 */
bool file_records_next(struct file_records *records, GError **error);

/* The current block, for the functions of block.h that only read. It refers to `storage`. */
static inline struct pcapng_block file_records_block(const struct file_records *records, GByteArray *storage)
{
    *storage = (GByteArray){(guint8 *)records->bytes, records->size};
    return (struct pcapng_block){storage, records->swapped};
}

static inline uint32_t file_records_get32(const struct file_records *records, size_t offset)
{
    uint32_t value;

    memcpy(&value, records->bytes + offset, sizeof value);
    return records->swapped ? __builtin_bswap32(value) : value;
}

#endif
