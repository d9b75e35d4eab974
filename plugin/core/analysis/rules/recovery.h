/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tracks loss recovery for one side's packets: ACKs, NAKs, retransmissions and retry exhaustion. */
#ifndef RDM1_RULES_RECOVERY_H
#define RDM1_RULES_RECOVERY_H

#include "core/analysis/judge.h"
#include "core/analysis/operations.h"

struct rdm1_recovery {
    int64_t acked;
    int64_t resent_ns;            /* the time of the latest retransmitted request */
    int64_t lost_ns;              /* the total time lost to recovery */
    int64_t gave_up_ns;           /* when the side ran out of retries, or RDM1_NEVER */
    bool full_size_acked;         /* a full-sized packet has been acknowledged */
    struct rdm1_trouble *trouble; /* NULL until the first NAK, retransmission or congestion notification */
};

void rdm1_recovery_init(struct rdm1_recovery *recovery);
void rdm1_recovery_clear(struct rdm1_recovery *recovery);

/* Notes a new ACK from the peer, for everything before `position`. */
void rdm1_recovery_acked(struct rdm1_recovery *recovery, const struct rdm1_operations *operations,
                         const struct rdm1_judge *judge, int64_t position);
/* Notes that this side has replied to `xid`, which shows that its RDMA Reads for that call completed. */
void rdm1_recovery_replied(struct rdm1_recovery *recovery, const struct rdm1_judge *judge, uint32_t xid);
/*
 * Handles the current event: a retransmission by this side, or a congestion notification, sequence NAK or RNR
 * NAK for it.
 */
void rdm1_recovery_take(struct rdm1_recovery *recovery, const struct rdm1_operations *operations,
                        struct rdm1_judge *judge);
/*
 * Raises retries_exhausted if `side` has run out of retries by the judge's time, or has sent its last retry
 * and the connection is `closing`. Returns when to check again, or RDM1_NEVER.
 */
int64_t rdm1_recovery_check_retries(struct rdm1_recovery *recovery, struct rdm1_judge *judge, int side,
                                    bool closing);
/* Withdraws the retransmissions counted so far, once the capture is known to show packets twice. */
void rdm1_recovery_discount_resends(struct rdm1_recovery *recovery, const struct rdm1_judge *judge);
/* Closes this side's open findings. */
void rdm1_recovery_finish(struct rdm1_recovery *recovery, struct rdm1_judge *judge, int side);

/* Whether the message that ends at position `end` was NAKed, and then neither retransmitted nor ACKed. */
bool rdm1_recovery_abandoned(const struct rdm1_recovery *recovery, int64_t end);

#endif
