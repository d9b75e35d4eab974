/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The source of a live capture, from a network interface (netdev.c) or an adapter's port (adapter.c).
 *
 * source_next gives SOURCE_IDLE when no packet waits; then poll `fd`, with a timeout of about 100 ms. Four
 * times a second it gives statistics, so that the engine's clock advances on a silent link. Their time is one
 * up to which every packet has been given, and their drop count is the count at that time. It gives
 * SOURCE_END after an error, and after live_stop once no packet is left. The blocks of source_block are those
 * of interface 0, in nanoseconds.
 */
#ifndef RDM1_RECORD_LIVE_H
#define RDM1_RECORD_LIVE_H

#include "file/source.h"
#include "statistics.h"
#include "verbs/handle.h"

/* The first member of each kind's own struct. */
struct live {
    struct source source;
    const char *kind; /* "Ethernet" and the like */
    uint16_t link_type;
    uint32_t snaplen;
    int fd; /* readable when a batch of packets is ready; a smaller number may wait without that */
    /* An adapter's port and its open device. Both are NULL for a network interface. */
    const struct rdm1_port *port;
    struct verbs_handle *handle;

    /* Sets the bytes and the time of source.packet. Gives SOURCE_PACKET, SOURCE_IDLE or SOURCE_END. */
    enum source_item (*receive)(struct live *live, GError **error);
    /* Lets no more packets in. From then on, `receive` is never idle and does not fail. */
    void (*stop)(struct live *live, GError **error);
    /* A time up to which every packet has been received. */
    uint64_t (*settled)(struct live *live);
    /* Gives a time to each packet that has arrived. NULL where packets get their time on arrival. */
    void (*catch_up)(struct live *live);
    /* Packets dropped so far; NULL where that cannot be known. Ask every few minutes: libpcap's counts wrap.
     */
    uint64_t (*dropped)(struct live *live);
    /* Frees the kind's own struct. */
    void (*close)(struct live *live);

    /* The rest is live.c's own. */
    struct drop_samples drops;
    uint64_t start, packets;
    uint64_t stopped;      /* the time of live_stop, until the closing statistics have been given; else 0 */
    gint64 next_sample;    /* monotonic microseconds */
    enum source_item item; /* the latest */
    struct pcapng_block block;
};

/* For each kind, once it has set the members above. */
void live_begin(struct live *live);

/* Describes the RDMA port to the engine, for the packets that are given from now on. `port` may be NULL. */
void live_set_port(struct live *live, const struct rdm1_port *port);

/*
 * Lets no more packets in. source_next then gives those that wait, statistics for the time of this call, and
 * the end. It works after an error too.
 */
void live_stop(struct live *live, GError **error);

#endif
