/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Generates traffic between a client and a server, healthy or with one planted fault. A seed always gives the
 * same traffic.
 */
#ifndef RDM1_TESTS_TRAFFIC_H
#define RDM1_TESTS_TRAFFIC_H

#include "unit/support/run.h"

enum network {
    HEALTHY,
    LOSES, /* loses packets, which the transport retransmits */
    REORDERS,
};

struct traffic {
    enum rdm1_transport transport;
    enum rdm1_rule_id fault; /* RULE_COUNT: none */
    int culprit;
    bool acks_at_once; /* every request is acknowledged before anything else happens */
    uint32_t messages, connections;
    GHashTable *rpc[2]; /* the whole RPC messages that each side has sent, as GBytes by XID */
    /* Frame numbers: the first and last of the fault, and the first after the last new message. */
    uint32_t fault_from, fault_to, tail;
};

static inline enum rdm1_transport transport_of(uint32_t seed)
{
    return seed % (RDM1_INFINIBAND + 1);
}

/* Builds a new capture. `network` does not change the messages that the peers send. */
const struct traffic *make_traffic(uint32_t seed, enum network network);

static inline uint32_t below(GRand *random, uint32_t limit)
{
    return g_rand_int(random) % limit;
}

#endif
