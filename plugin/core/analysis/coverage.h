/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which calls could not be judged, by which checks, and why. */
#ifndef RDM1_ANALYSIS_COVERAGE_H
#define RDM1_ANALYSIS_COVERAGE_H

#include "core/event/event.h"
#include "rules/rule.h"

struct rdm1_limit {
    uint32_t first_frame; /* 0: this cause has not occurred */
    uint64_t calls;
    bool checks[RULE_COUNT];
    bool replies; /* every check of a reply is among them */
};

struct rdm1_coverage {
    uint64_t calls, fully_judged;
    bool drops_known;
    uint64_t dropped_packets;
    struct rdm1_limit limits[RDM1_EVIDENCE_GAPS];
};

/* The causes that have kept a check off one call, a bit for each. */
typedef uint16_t rdm1_gap_set;

/* `check` may be RULE_COUNT, and `call` NULL. RDM1_NO_TRACE is no limit. */
void rdm1_coverage_limit(struct rdm1_coverage *coverage, enum rdm1_evidence_gap cause, uint32_t frame,
                         enum rdm1_rule_id check, rdm1_gap_set *call);
/* The same for a call whose reply may be missing. */
void rdm1_coverage_no_reply(struct rdm1_coverage *coverage, enum rdm1_evidence_gap cause, uint32_t frame,
                            rdm1_gap_set *call);
/* Whether only a reply can raise it. */
bool rdm1_is_check_of_reply(enum rdm1_rule_id rule);
bool rdm1_coverage_is_partial(const struct rdm1_coverage *coverage);
/* The share of calls that were fully judged. Without any call it is 0 under a limit, and otherwise 100. */
double rdm1_coverage_percent(const struct rdm1_coverage *coverage);

/* Starting earlier would not help where the set-up is in the capture, but cut or from one end only. */
enum rdm1_evidence_gap rdm1_root_gap(const struct rdm1_connection *connection, enum rdm1_evidence_gap cause);
/* "capture_loss", what that means, and how to record a capture without it. */
const char *rdm1_gap_name(enum rdm1_evidence_gap cause);
const char *rdm1_gap_meaning(enum rdm1_evidence_gap cause);
const char *rdm1_gap_advice(enum rdm1_evidence_gap cause);

#endif
