/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The latest findings that ended or held up a link, so that a call that was lost or late can name its cause.
 */
#ifndef RDM1_ANALYSIS_FAILURES_H
#define RDM1_ANALYSIS_FAILURES_H

#include "finding.h"

enum {
    RDM1_RECENT_FAILURES = 32
};

struct rdm1_failures {
    /* A run of findings of one rule that follow each other closely. */
    struct rdm1_failure {
        struct rdm1_finding *first, *last;
    } recent[RDM1_RECENT_FAILURES];
    uint32_t count;
};

/* It passes over a finding that neither ends nor delays a link. */
void rdm1_failures_add(struct rdm1_failures *failures, struct rdm1_finding *finding);
/*
 * The earliest failure that lasted for most of a wait: one of this connection, or failed attempts to connect
 * its hosts again after it went down at `down_ns` (RDM1_NEVER if it did not). NULL when there is none.
 */
struct rdm1_finding *rdm1_failures_during(const struct rdm1_failures *failures,
                                          const struct rdm1_connection *connection, int64_t down_ns,
                                          int64_t from_ns, int64_t to_ns);
/* The finding that ended this connection, or NULL. */
struct rdm1_finding *rdm1_failures_ending(const struct rdm1_failures *failures,
                                          const struct rdm1_connection *connection);
void rdm1_failures_clear(struct rdm1_failures *failures);

/* Whether the finding is about an attempt to connect. */
static inline bool rdm1_is_attempt(const struct rdm1_finding *finding)
{
    return rdm1_rules[finding->rule].effect == RDM1_ENDS_LINK &&
           rdm1_rules[finding->rule].found_in == RDM1_IN_SET_UP;
}

#endif
