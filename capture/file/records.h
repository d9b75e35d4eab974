/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Splits pcapng into blocks, or classic pcap into records, and validates their lengths. */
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

/* Initialise buffer.stream, and zero the rest. Release it with file_buffer_clear. */
struct file_records {
    /* The current record, valid until the next. The first record of classic pcap is its file header. */
    const uint8_t *bytes;
    uint32_t size;
    /* A pcapng block type; classic pcap's header counts as an interface, and its records as packets. */
    uint32_t type;
    bool swapped;
    uint32_t ns_per_tick; /* for classic pcap; 0 for pcapng */

    bool identified;         /* the file's magic has been read */
    uint32_t largest_packet; /* the largest packet that classic pcap's header allows; 0 before the header */
    struct file_buffer buffer;
};

/*
 * Advances to the next record. Returns false at the end of the file, when the buffer is idle, or with *error
 * set. Every block is long enough for its fixed fields and its packet, and the options of sections and
 * interfaces lie inside their block.
 */
bool file_records_next(struct file_records *records, GError **error);

/* Returns the current block, for the read-only functions of block.h. The result points to `storage`. */
static inline struct pcapng_block file_records_block(const struct file_records *records, GByteArray *storage)
{
    *storage = (GByteArray){(guint8 *)records->bytes, records->size};
    return (struct pcapng_block){storage, records->swapped};
}

static inline uint32_t file_records_get32(const struct file_records *records, size_t offset)
{
    uint32_t value;

    memcpy(&value, records->bytes + offset, sizeof value);
    return G_UNLIKELY(records->swapped) ? __builtin_bswap32(value) : value;
}

#endif
