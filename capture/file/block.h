/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Builds and reads one pcapng block in memory, in either byte order. */
#ifndef RDM1_FILE_BLOCK_H
#define RDM1_FILE_BLOCK_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "core/codec/span.h"

#define NS_PER_SECOND UINT64_C(1000000000)

/* The type of rdm1's padding block. It is in the range for local use, which every reader skips. */
#define PCAPNG_PADDING 0x80524431U

enum {
    PCAPNG_SECTION = 0x0a0d0d0a,
    PCAPNG_INTERFACE = 1,
    PCAPNG_OBSOLETE_PACKET = 2,
    PCAPNG_SIMPLE_PACKET = 3,
    PCAPNG_STATISTICS = 5,
    PCAPNG_PACKET = 6,
};

/* Offsets from the start of a block. */
enum {
    PCAPNG_BODY = 8,
    PCAPNG_SECTION_OPTIONS = 24,
    PCAPNG_INTERFACE_SNAPLEN = 12,
    PCAPNG_INTERFACE_OPTIONS = 16,
    PCAPNG_STATISTICS_OPTIONS = 20,
    PCAPNG_PACKET_TIME = 12,
    PCAPNG_PACKET_CAPTURED = 20,
    PCAPNG_PACKET_LENGTH = 24,
    PCAPNG_PACKET_DATA = 28,
};

enum {
    PCAPNG_OPT_COMMENT = 1,
    PCAPNG_SHB_OS = 3,
    PCAPNG_SHB_APPLICATION = 4,
    PCAPNG_IF_NAME = 2,
    PCAPNG_IF_DESCRIPTION = 3,
    PCAPNG_IF_TSRESOL = 9,
    PCAPNG_IF_FILTER = 11,
    PCAPNG_IF_FCSLEN = 13,
    PCAPNG_IF_TSOFFSET = 14,
    PCAPNG_EPB_DROPCOUNT = 4,
    PCAPNG_ISB_START = 2,
    PCAPNG_ISB_END = 3,
    PCAPNG_ISB_RECEIVED = 4,
    PCAPNG_ISB_DROPPED = 5,
    PCAPNG_ISB_DELIVERED = 8,
};

enum {
    PCAPNG_BYTE_ORDER_MAGIC = 0x1a2b3c4d,
    PCAPNG_TRAILER_SIZE = 4,
    PCAPNG_MAX_OPTION = 65535,
    /* libpcap's largest snap length, which it also uses for a snap length of 0. */
    PCAPNG_MAX_SNAPLEN = 262144,
};

enum {
    LINKTYPE_ETHERNET = 1,
    LINKTYPE_RAW = 101,
    LINKTYPE_ERF = 197,
    LINKTYPE_INFINIBAND = 247,
};

struct pcapng_block {
    GByteArray *bytes; /* allocated on first use, and reused */
    bool swapped;      /* the block's byte order is not this host's */
};

void pcapng_block_clear(struct pcapng_block *block);

static inline size_t pcapng_padded(size_t size)
{
    return (size + 3) & ~(size_t)3;
}

/* To build a block, call one pcapng_begin function, put the remaining fields and options, then pcapng_end. */
void pcapng_begin(struct pcapng_block *block, uint32_t type);
void pcapng_begin_section(struct pcapng_block *block);
void pcapng_begin_interface(struct pcapng_block *block, uint16_t link_type, uint32_t snaplen);
void pcapng_begin_packet(struct pcapng_block *block, uint32_t interface, uint64_t time,
                         struct rdm1_span bytes);
/* The two lengths and the bytes, which follow the time of an enhanced packet block. */
void pcapng_put_packet(struct pcapng_block *block, struct rdm1_span bytes);
void pcapng_put32(struct pcapng_block *block, uint32_t value);
void pcapng_put_time(struct pcapng_block *block, uint64_t time);
void pcapng_put_padded(struct pcapng_block *block, const void *bytes, size_t size);
/*
 * A value is truncated at PCAPNG_MAX_OPTION bytes. Text is made valid UTF-8, and a NULL text adds no option.
 */
void pcapng_put_option(struct pcapng_block *block, uint16_t code, const void *value, size_t size);
void pcapng_put_text_option(struct pcapng_block *block, uint16_t code, const char *text);
void pcapng_put_count_option(struct pcapng_block *block, uint16_t code, uint64_t count);
void pcapng_put_time_option(struct pcapng_block *block, uint16_t code, uint64_t time);
void pcapng_end_options(struct pcapng_block *block);
void pcapng_end(struct pcapng_block *block);

/* These read a field. The caller must have checked that the offset lies inside the block. */
uint16_t pcapng_get16(const struct pcapng_block *block, size_t offset);
uint32_t pcapng_get32(const struct pcapng_block *block, size_t offset);
uint64_t pcapng_get64(const struct pcapng_block *block, size_t offset);

struct pcapng_option {
    size_t next; /* set this to the offset of the first option */
    size_t offset;
    const uint8_t *value;
    uint16_t code, size;
    bool overruns;
};

/*
 * Advances to the next option. Returns false after the last option, or at an option that overruns the block.
 */
bool pcapng_next_option(const struct pcapng_block *block, struct pcapng_option *option);

#endif
