/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Maps the bytes of an RPC-over-RDMA message to the packets that carried it, on any transport. */
#ifndef RDM1_LOCATE_SENDS_H
#define RDM1_LOCATE_SENDS_H

#include "core/analysis/listener.h"
#include "directions.h"

/* Edits a message that the engine has decoded, and writes it into the sender's byte map. */
void sends_take(struct edited *edited, struct direction *direction, const struct rdm1_message_info *info,
                const struct call_info *call);

/*
 * The next three functions decode a message that the engine has not, because it is incomplete, follows a gap,
 * or is a late duplicate. They take its bytes from `own` and from the held packets.
 */
/* Decodes the Send that starts in `own`, which is a packet of a queue pair. */
void sends_read_packets(struct edited *edited, const struct place *own);
/* Decodes the iWARP Send whose first part is the RANGE_SEND `first`. */
void sends_read_fpdus(struct edited *edited, const struct place *own, struct range first);
/*
 * Decodes the RDM1 frame that starts at `position`, if there is one. It does not change the byte map from
 * `limit` on.
 */
void sends_read_frame(struct edited *edited, const struct place *own, int64_t position, int64_t limit);

/*
 * Converts an engine position in an RDM1 stream, or in the current datagram, to a position in the byte map.
 */
int64_t sends_frame_position(struct direction *direction, int64_t position);

#endif
