/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One end of a connection, and a pair of them as a hash key. */
#ifndef RDM1_BASE_ENDPOINT_H
#define RDM1_BASE_ENDPOINT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum rdm1_family {
    RDM1_IPV4,
    RDM1_IPV6 /* also a GID */,
    RDM1_LID
};

enum rdm1_transport {
    RDM1_TCP,
    RDM1_UDP,
    RDM1_IWARP,
    RDM1_ROCE,
    RDM1_INFINIBAND
};

enum {
    RDM1_ENDPOINT_TEXT_SIZE = 64
};

/* The struct has no padding, so that it can be compared and hashed as bytes. */
struct rdm1_endpoint {
    uint8_t address[16];
    uint32_t family;
    uint32_t port; /* on RoCE and InfiniBand the QP number, or 0 while that is not known */
};

struct rdm1_ends {
    struct rdm1_endpoint end[2];
};

enum {
    RDM1_UNMARKED = 0xff
};

/* The source MAC address and the traffic class from a packet's lower headers. */
struct rdm1_marks {
    uint8_t mac[6];   /* all zero if the packet has no Ethernet header */
    uint8_t dscp;     /* or RDM1_UNMARKED */
    uint8_t priority; /* the VLAN tag's priority, or RDM1_UNMARKED */
};

#define RDM1_NO_MARKS ((struct rdm1_marks){{0}, RDM1_UNMARKED, RDM1_UNMARKED})

static inline void rdm1_endpoint_set(struct rdm1_endpoint *endpoint, enum rdm1_family family,
                                     const uint8_t *address)
{
    /* Store whole words, since a processor is slow to load a word that was just stored in parts. */
    uint64_t words[2] = {0};

    memcpy(words, address, family == RDM1_IPV6 ? 16 : family == RDM1_IPV4 ? 4 : 2);
    memcpy(endpoint->address, words, sizeof words);
    endpoint->family = family;
    endpoint->port = 0;
}

static inline bool rdm1_same_host(const struct rdm1_endpoint *a, const struct rdm1_endpoint *b)
{
    return memcmp(a->address, b->address, sizeof a->address) == 0 && a->family == b->family;
}

static inline bool rdm1_same_end(const struct rdm1_endpoint *a, const struct rdm1_endpoint *b)
{
    return a->port == b->port && rdm1_same_host(a, b);
}

/* Whether two connections are between the same two hosts, either way round. */
static inline bool rdm1_same_hosts(const struct rdm1_ends *a, const struct rdm1_ends *b)
{
    return (rdm1_same_host(&a->end[0], &b->end[0]) && rdm1_same_host(&a->end[1], &b->end[1])) ||
           (rdm1_same_host(&a->end[0], &b->end[1]) && rdm1_same_host(&a->end[1], &b->end[0]));
}

/* Formats a host as "192.0.2.1", "2001:db8::1" or "LID 3". Returns `text`. */
const char *rdm1_host_text(const struct rdm1_endpoint *endpoint, char text[RDM1_ENDPOINT_TEXT_SIZE]);
/* Formats an end as "192.0.2.1:2049", "[2001:db8::1]:2049" or "LID 3 QP 0x11". Returns `text`. */
const char *rdm1_endpoint_text(const struct rdm1_endpoint *endpoint, enum rdm1_transport transport,
                               char text[RDM1_ENDPOINT_TEXT_SIZE]);

/* Parses either of those two formats. The port is 0 if the text names none. */
bool rdm1_endpoint_parse(const char *text, struct rdm1_endpoint *endpoint);

/* The same ends without their ports. */
struct rdm1_ends rdm1_hosts(const struct rdm1_ends *ends);
struct rdm1_ends rdm1_reversed(const struct rdm1_ends *ends);
/* The ends with the lower one first, which is the same for both directions. */
struct rdm1_ends rdm1_sorted(const struct rdm1_ends *ends);

static inline uint64_t rdm1_hash_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

uint64_t rdm1_ends_digest(const struct rdm1_ends *ends);
guint rdm1_ends_hash(gconstpointer ends);
gboolean rdm1_ends_equal(gconstpointer a, gconstpointer b);

const char *rdm1_transport_name(enum rdm1_transport transport);

/* Whether the transport is real RDMA, and not RDM1. */
static inline bool rdm1_is_native(enum rdm1_transport transport)
{
    return transport >= RDM1_IWARP;
}

/* Whether the transport is InfiniBand's, which RoCE also uses. */
static inline bool rdm1_has_queue_pairs(enum rdm1_transport transport)
{
    return transport >= RDM1_ROCE;
}

#endif
