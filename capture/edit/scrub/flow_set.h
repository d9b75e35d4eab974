/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The set of a capture's flows that carry RPC-over-RDMA, found in a first pass over the file. scrub must keep
 * every packet of these flows and drop other protocols, but a flow's first packets do not reveal its
 * protocol.
 */
#ifndef RDM1_SCRUB_FLOW_SET_H
#define RDM1_SCRUB_FLOW_SET_H

#include "addresses.h"
#include "core/engine.h"

/* The set announces the hosts of its flows to `addresses`. */
struct flow_set *flow_set_new(struct addresses *addresses);
void flow_set_free(struct flow_set *flows);

/*
 * Returns the observer for the first pass's engine. Call flow_set_show with each packet before the engine is
 * fed it.
 */
struct rdm1_observer flow_set_observer(struct flow_set *flows);
void flow_set_show(struct flow_set *flows, const struct rdm1_captured *captured);

/* Returns true if the packet belongs to one of the flows or to its set-up, or is NFS on plain TCP. */
bool flow_set_has_packet(const struct flow_set *flows, const struct rdm1_packet *packet);
/* Returns true if one of the flows runs between these two hosts. */
bool flow_set_has_hosts(const struct flow_set *flows, const struct rdm1_ends *ends);

#endif
