/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The packets of a pcap or pcapng file, counted and timed as Wireshark does it, with their interfaces. */
#ifndef RDM1_FILE_PACKETS_H
#define RDM1_FILE_PACKETS_H

#include "records.h"

enum {
    /* In all sections together. */
    FILE_MAX_INTERFACES = 1 << 16,
};

struct file_packet {
    const uint8_t *bytes; /* until the next packet */
    uint32_t captured, length;
    int64_t seconds, ns; /* a packet without a time has that of the one before it */
    uint32_t link_type;
    uint32_t interface;      /* counted through all sections */
    const char *description; /* the interface's, or NULL */
    uint64_t dropped;        /* since the interface's last packet, by epb_dropcount */
};

/* An interface statistics block. */
struct file_statistics {
    uint32_t interface;
    struct file_time {
        int64_t seconds, ns;
    } time, start; /* the start is 0 when the block does not give it */
    /* For its other options, until the next item. */
    struct pcapng_block block;
    GByteArray storage;
};

enum file_item {
    FILE_END, /* or an error */
    FILE_PACKET,
    FILE_STATISTICS,
};

struct file_packets {
    struct file_packet packet;
    struct file_statistics statistics;

    struct file_records records;
    GStringChunk *descriptions;
    GArray *interfaces;
    uint32_t first_interface; /* of this section */
};

/* Descriptions last as long as `descriptions`. Call file_packets_clear whatever the result. */
bool file_packets_init(struct file_packets *packets, const struct file_source *source,
                       GStringChunk *descriptions, GError **error);
void file_packets_clear(struct file_packets *packets);
/* FILE_END at the end, or with *error set. What Wireshark numbers but is no packet comes as an empty one. */
enum file_item file_packets_next(struct file_packets *packets, GError **error);

#endif
