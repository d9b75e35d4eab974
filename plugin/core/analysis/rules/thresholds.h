/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a connection's private data allows (RFC 8797): how large a Send may be, and remote invalidation. */
#ifndef RDM1_RULES_THRESHOLDS_H
#define RDM1_RULES_THRESHOLDS_H

#include "core/analysis/offers.h"

enum {
    RDM1_DEFAULT_THRESHOLD = 1024
};

struct rdm1_thresholds {
    bool over_default[2]; /* has been reported */
};

/* The most that `side` may send in one message; 0 when that is not known. */
uint32_t rdm1_threshold(const struct rdm1_capture_state *capture, const struct rdm1_connection *connection,
                        int side);
/* RDM1_CERTAIN unless it is the capture that lacks some of the private data. */
enum rdm1_evidence_gap rdm1_threshold_unknown(const struct rdm1_capture_state *capture,
                                              const struct rdm1_connection *connection);

/* The event is any message. */
void rdm1_thresholds_check(struct rdm1_thresholds *thresholds, struct rdm1_judge *judge);
/* The event is a reply that invalidates. `unknown` is why the handles of its call are not those of `offer`.
 */
void rdm1_check_invalidate(struct rdm1_judge *judge, const struct rdm1_offer *offer,
                           enum rdm1_evidence_gap unknown);

#endif
