/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Live packets, from a network interface (netdev.c) or from an adapter's port (adapter.c). */
#ifndef RDM1_RECORD_SOURCE_H
#define RDM1_RECORD_SOURCE_H

#include "file/writer.h"
#include "options.h"
#include "verbs/handle.h"
#include "verbs/inventory.h"

/* Returns whether it wants more. */
typedef bool source_sink(void *context, const struct pcapng_packet *packet);

/* The first member of each kind's own struct. */
struct source {
    const char *kind; /* "Ethernet" and the like */
    uint16_t link_type;
    uint32_t snaplen;
    int fd; /* readable when there is a batch, once a read has returned 0; a tick must read the rest */
    /* An adapter's port and its open device. Both are NULL for a network interface. */
    const struct rdm1_port *port;
    struct verbs_handle *handle;

    /* Hands over a batch without waiting. Returns above 0 if more may be waiting, and -1 on an error. */
    int (*read)(struct source *source, source_sink *sink, void *context, GError **error);
    /* Lets no more packets in, and hands over those that wait. It works after an error too. */
    void (*drain)(struct source *source, source_sink *sink, void *context, GError **error);
    /* A time up to which every packet has been handed over. */
    uint64_t (*settled)(struct source *source);
    /* Gives a time to each packet that has arrived. NULL where packets get their time on arrival. */
    void (*catch_up)(struct source *source);
    /* Lost so far; NULL where that cannot be known. Ask every few minutes at least: libpcap's counts wrap. */
    uint64_t (*dropped)(struct source *source);
    void (*close)(struct source *source);
};

/* Nanoseconds since 1970, on the clock of the packets. */
uint64_t source_now(void);

#endif
