/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Remembers the latest findings that ended or delayed a link, so that a lost or late call can name its cause.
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

/* Adds a finding, unless it neither ends nor delays a link. */
void rdm1_failures_add(struct rdm1_failures *failures, struct rdm1_finding *finding);
/*
 * The earliest failure that lasted for most of the wait from `from_ns` to `to_ns`, or NULL. It is a failure
 * of this connection, or a failed attempt to reconnect its hosts after it went down at `down_ns` (RDM1_NEVER
 * if it did not).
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
