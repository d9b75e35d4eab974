/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the bytes of an RPC-over-RDMA message in the packets that carried it, on any transport. */
#ifndef RDM1_LOCATE_SENDS_H
#define RDM1_LOCATE_SENDS_H

#include "core/event/event.h"
#include "directions.h"

/* Puts a message that the engine has read into the sender's ledger. */
void sends_take(struct edited *edited, struct direction *direction, const struct rdm1_event *event,
                const struct call_facts *call);

/*
 * Each reads a message that the engine has not: it is incomplete, lies behind a hole, or is a late copy. Its
 * bytes come from `own` and from the packets that wait.
 */
/* The Send that begins in `own`, a packet of a queue pair. */
void sends_read_packets(struct edited *edited, const struct place *own);
/* The Send whose first part is this RANGE_SEND of an iWARP stream. */
void sends_read_fpdus(struct edited *edited, const struct place *own, struct range first);
/* The RDM1 frame that begins at `position`, if one does. It leaves the ledger from `limit` on alone. */
void sends_read_frame(struct edited *edited, const struct place *own, int64_t position, int64_t limit);

/* The ledger's position for one of the engine's, in an RDM1 stream or in the current datagram. */
int64_t sends_frame_position(struct direction *direction, int64_t position);

#endif
