/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Every packet that crosses an adapter's port, through a sniffer flow. */
#ifndef RDM1_VERBS_SNIFFER_H
#define RDM1_VERBS_SNIFFER_H

#include <glib.h>

#include "handle.h"

enum {
    /* Whatever the snap length and the RDMA MTU: all traffic is mirrored, and a longer packet is an error. */
    VERBS_SNIFFER_RECEIVE_SIZE = 16 << 10,
    VERBS_SNIFFER_MIN_RING = 8 * VERBS_SNIFFER_RECEIVE_SIZE,
};

/* The message names the call that failed. */
#define VERBS_SNIFFER_ERROR g_quark_from_static_string("verbs-sniffer")
enum verbs_sniffer_error {
    VERBS_SNIFFER_FAILED,
    VERBS_SNIFFER_OLD_LIBRARY,
    VERBS_SNIFFER_PORT_DOWN,
    VERBS_SNIFFER_LOCKED_MEMORY,
    VERBS_SNIFFER_DENIED,
    VERBS_SNIFFER_UNSUPPORTED,
};

struct verbs_sniffer;

/* A packet from its Ethernet header or LRH on, valid until this returns. */
typedef void verbs_sniffer_sink(void *context, const uint8_t *bytes, uint32_t length);

/*
 * Needs CAP_NET_RAW, as nothing later does. The ring has `ring_size` bytes, or as many as the adapter and
 * locked memory allow. It brings `port` up to date. The handle must outlive the sniffer.
 */
struct verbs_sniffer *verbs_sniffer_open(struct verbs_handle *handle, struct rdm1_port *port,
                                         size_t ring_size, GError **error);

/* The ring's size if there was too little memory for more, and otherwise 0. */
size_t verbs_sniffer_reduced_ring(const struct verbs_sniffer *sniffer);

/* Whether the port's packets start at the LRH. */
bool verbs_sniffer_is_infiniband(const struct rdm1_port *port);

/*
 * Hands over what has arrived, a ring's worth at most, and returns how many; or -1 after a failure,
 * when verbs_sniffer_drain gives the rest. Only after a 0 does the next packet make the descriptor readable.
 * It does not use the handle, so it may run on a thread of its own.
 */
int verbs_sniffer_read(struct verbs_sniffer *sniffer, verbs_sniffer_sink *sink, void *context);
int verbs_sniffer_fd(const struct verbs_sniffer *sniffer);

/* False if a read has failed, or the device has reported a failure. */
bool verbs_sniffer_check(struct verbs_sniffer *sniffer, GError **error);

/* Ends the mirroring, and hands over what is left. Returns as verbs_sniffer_check. */
bool verbs_sniffer_drain(struct verbs_sniffer *sniffer, verbs_sniffer_sink *sink, void *context,
                         GError **error);

void verbs_sniffer_close(struct verbs_sniffer *sniffer);

#endif
