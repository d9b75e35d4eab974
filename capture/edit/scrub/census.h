/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The flows of a capture that carry RPC-over-RDMA, found in a first reading. A flow's first packets do not
 * show that, and scrub must keep them and drop those of other protocols.
 */
#ifndef RDM1_SCRUB_CENSUS_H
#define RDM1_SCRUB_CENSUS_H

#include "addresses.h"
#include "core/engine.h"

/* It announces the hosts of the flows to `addresses`. */
struct census *census_new(struct addresses *addresses);
void census_free(struct census *census);

/* For an engine of its own. Each packet is shown before the engine is fed it. */
struct rdm1_observer census_observer(struct census *census);
void census_show(struct census *census, const struct rdm1_captured *captured);

/* Whether the packet belongs to one of the flows or to its set-up, or is NFS on plain TCP. */
bool census_has_packet(const struct census *census, const struct rdm1_packet *packet);
/* Whether one of the flows runs between the packet's two hosts. */
bool census_has_hosts(const struct census *census, const struct rdm1_ends *ends);

#endif
