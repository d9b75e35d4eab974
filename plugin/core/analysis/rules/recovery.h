/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What it takes to get one side's packets through: acknowledgements, NAKs, resends, and giving up. */
#ifndef RDM1_RULES_RECOVERY_H
#define RDM1_RULES_RECOVERY_H

#include "core/analysis/judge.h"
#include "core/analysis/operations.h"

struct rdm1_recovery {
    int64_t acked;
    int64_t resent_ns;            /* when a request was last sent again */
    int64_t lost_ns;              /* all the time that this has cost */
    int64_t gave_up_ns;           /* when it used up its retries, or RDM1_NEVER */
    bool large_passed;            /* a full-sized packet has been acknowledged */
    struct rdm1_trouble *trouble; /* NULL until there is any */
};

void rdm1_recovery_init(struct rdm1_recovery *recovery);
void rdm1_recovery_clear(struct rdm1_recovery *recovery);

/* The peer has acknowledged all before this position, which it had not before. */
void rdm1_recovery_acked(struct rdm1_recovery *recovery, const struct rdm1_operations *operations,
                         const struct rdm1_judge *judge, int64_t position);
/* The side has replied to this XID, so its Reads for that got through. */
void rdm1_recovery_replied(struct rdm1_recovery *recovery, const struct rdm1_judge *judge, uint32_t xid);
/* The event is a resend or a congestion notice of this side's, or a sequence or RNR NAK for it. */
void rdm1_recovery_take(struct rdm1_recovery *recovery, const struct rdm1_operations *operations,
                        struct rdm1_judge *judge);
/*
 * Reports `side` if it has used up its retries by the judge's time, or has sent its last and the connection
 * is `closing`. Returns when to check again, or RDM1_NEVER.
 */
int64_t rdm1_recovery_check_retries(struct rdm1_recovery *recovery, struct rdm1_judge *judge, int side,
                                    bool closing);
/* The packets that seemed to be sent again may have been the capture's copies. */
void rdm1_recovery_discount_resends(struct rdm1_recovery *recovery, const struct rdm1_judge *judge);
/* Closes its findings. */
void rdm1_recovery_finish(struct rdm1_recovery *recovery, struct rdm1_judge *judge, int side);

/* Whether what ends at this position has been NAKed, and neither sent again nor acknowledged since. */
bool rdm1_recovery_abandoned(const struct rdm1_recovery *recovery, int64_t end);

#endif
