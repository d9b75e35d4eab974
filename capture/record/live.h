/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The source of a live capture, from a network interface (netdev.c) or an adapter's port (adapter.c).
 *
 * source_next returns SOURCE_IDLE when no packet is waiting; then poll `fd`, with a timeout of about 100 ms.
 * Four times a second it returns statistics, so that the engine's clock advances on a silent link. Every
 * packet before the statistics' time has been delivered, and their drop count is the count at that time. It
 * returns SOURCE_END after an error, and after live_stop once no packet is left. The blocks of source_block
 * use interface 0 and nanoseconds.
 */
#ifndef RDM1_RECORD_LIVE_H
#define RDM1_RECORD_LIVE_H

#include "file/source.h"
#include "statistics.h"
#include "verbs/handle.h"

/* Each kind of live source has this struct as its first member. */
struct live {
    struct source source;
    const char *kind; /* the link type's name, such as "Ethernet" */
    uint16_t link_type;
    uint32_t snaplen;
    int fd; /* readable when a batch of packets is ready; a few packets may wait without making it readable */
    /* An adapter's port and its open device. Both are NULL for a network interface. */
    const struct rdm1_port *port;
    struct verbs_handle *handle;

    /* Sets the bytes and the time of source.packet. Returns SOURCE_PACKET, SOURCE_IDLE or SOURCE_END. */
    enum source_item (*receive)(struct live *live, GError **error);
    /* Stops accepting new packets. From then on, `receive` is never idle and does not fail. */
    void (*stop)(struct live *live, GError **error);
    /* Returns a time up to which every packet has been received. */
    uint64_t (*settled)(struct live *live);
    /* Timestamps every packet that has arrived. NULL if packets are timestamped on arrival. */
    void (*catch_up)(struct live *live);
    /*
     * Returns the number of packets dropped so far; NULL if the source cannot count them. Call it at least
     * every few minutes, because libpcap's counts wrap.
     */
    uint64_t (*dropped)(struct live *live);
    /* Frees the enclosing struct. */
    void (*close)(struct live *live);

    /* The remaining members are private to live.c. */
    struct drop_samples drops;
    uint64_t start, packets;
    /* The time of live_stop, until the closing statistics have been delivered; otherwise 0. */
    uint64_t stopped;
    gint64 next_sample;    /* monotonic microseconds */
    enum source_item item; /* the latest item */
    struct pcapng_block block;
};

/* Each kind of live source calls this after it has set the public members. */
void live_begin(struct live *live);

/* Sets the RDMA port that describes the packets from now on. `port` may be NULL. */
void live_set_port(struct live *live, const struct rdm1_port *port);

/*
 * Stops accepting new packets. source_next then returns the waiting packets, statistics for the time of this
 * call, and SOURCE_END. It also works after an error.
 */
void live_stop(struct live *live, GError **error);

#endif
