/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Captures every packet that crosses an adapter's port, through a verbs sniffer flow. */
#ifndef RDM1_VERBS_SNIFFER_H
#define RDM1_VERBS_SNIFFER_H

#include <glib.h>

#include "handle.h"

enum {
    /*
     * The size of a receive buffer. It ignores the snap length and the RDMA MTU, because all traffic is
     * mirrored and a longer packet is a fatal error.
     */
    VERBS_SNIFFER_RECEIVE_SIZE = 16 << 10,
    VERBS_SNIFFER_MIN_RING = 8 * VERBS_SNIFFER_RECEIVE_SIZE,
};

/* The error's message names the library call that failed. */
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

/* Receives one packet, starting at its Ethernet header or LRH. The bytes are valid only during the call. */
typedef void verbs_sniffer_sink(void *context, const uint8_t *bytes, uint32_t length);

/*
 * Starts to capture, and updates the attributes in `port`. Only this function needs CAP_NET_RAW. The ring has
 * `ring_size` bytes, or as many as the adapter and RLIMIT_MEMLOCK allow. The handle must outlive the sniffer.
 */
struct verbs_sniffer *verbs_sniffer_open(struct verbs_handle *handle, struct rdm1_port *port,
                                         size_t ring_size, GError **error);

/* Returns the ring's size if RLIMIT_MEMLOCK forced a smaller ring, and otherwise 0. */
size_t verbs_sniffer_reduced_ring(const struct verbs_sniffer *sniffer);

/* Returns true if the port's packets start with an LRH instead of an Ethernet header. */
bool verbs_sniffer_is_infiniband(const struct rdm1_port *port);

/*
 * Passes the packets that have arrived to `sink`, at most one ring's worth, and returns their number. Returns
 * -1 after a failure; verbs_sniffer_drain then delivers the rest. The next packet makes verbs_sniffer_fd
 * readable only after this function has returned 0. It does not use the handle, so it may run in its own
 * thread.
 */
int verbs_sniffer_read(struct verbs_sniffer *sniffer, verbs_sniffer_sink *sink, void *context);
int verbs_sniffer_fd(const struct verbs_sniffer *sniffer);

/* Returns false if a read has failed, or the device has reported a fatal event. */
bool verbs_sniffer_check(struct verbs_sniffer *sniffer, GError **error);

/*
 * Destroys the flow, and passes the remaining packets to `sink`. Returns the result of verbs_sniffer_check.
 */
bool verbs_sniffer_drain(struct verbs_sniffer *sniffer, verbs_sniffer_sink *sink, void *context,
                         GError **error);

void verbs_sniffer_close(struct verbs_sniffer *sniffer);

#endif
