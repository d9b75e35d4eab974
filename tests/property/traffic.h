/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A client and a server at work, healthy or with one planted fault. A seed always gives the same. */
#ifndef RDM1_TESTS_TRAFFIC_H
#define RDM1_TESTS_TRAFFIC_H

#include "unit/support/run.h"

enum network {
    SOUND,
    LOSES, /* packets, which the transport sends again */
    REORDERS,
};

struct traffic {
    enum rdm1_transport transport;
    enum rdm1_rule_id fault; /* RULE_COUNT: none */
    int culprit;
    bool prompt; /* every request is acknowledged before anything else happens */
    uint32_t messages, connections;
    GHashTable *rpc[2]; /* the whole RPC messages that each side has sent, as GBytes by XID */
    /* Frames: those of the fault, and from where on nothing new is sent. */
    uint32_t fault_from, fault_to, tail;
};

static inline enum rdm1_transport transport_of(uint32_t seed)
{
    return seed % (RDM1_INFINIBAND + 1);
}

/* Builds the capture afresh. The network changes nothing in what the peers have to say. */
const struct traffic *make_traffic(uint32_t seed, enum network network);

static inline uint32_t below(GRand *random, uint32_t limit)
{
    return g_rand_int(random) % limit;
}

#endif
