/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Rules that depend on a connection's private data (RFC 8797): inline thresholds and remote invalidation. */
#ifndef RDM1_RULES_THRESHOLDS_H
#define RDM1_RULES_THRESHOLDS_H

#include "core/analysis/offers.h"

enum {
    RDM1_DEFAULT_THRESHOLD = 1024
};

struct rdm1_thresholds {
    bool over_default[2]; /* over_default_threshold has been raised for that side */
};

/* The inline threshold for messages from `side`, or 0 if it is not known. */
uint32_t rdm1_threshold(const struct rdm1_capture_state *capture, const struct rdm1_connection *connection,
                        int side);
/* The evidence gap that hides some of the connection's private data, or RDM1_CERTAIN. */
enum rdm1_evidence_gap rdm1_threshold_unknown(const struct rdm1_capture_state *capture,
                                              const struct rdm1_connection *connection);

/* Checks the size of the current message. */
void rdm1_thresholds_check(struct rdm1_thresholds *thresholds, struct rdm1_judge *judge);
/*
 * Checks the current event, a reply sent with Send With Invalidate. `unknown` is the gap, if any, that makes
 * `offer` an unreliable list of the call's handles.
 */
void rdm1_check_invalidate(struct rdm1_judge *judge, const struct rdm1_offer *offer,
                           enum rdm1_evidence_gap unknown);

#endif
