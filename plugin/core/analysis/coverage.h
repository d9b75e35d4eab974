/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which calls could not be judged, by which checks, and why. */
#ifndef RDM1_ANALYSIS_COVERAGE_H
#define RDM1_ANALYSIS_COVERAGE_H

#include "core/event/event.h"
#include "rules/rule.h"

struct rdm1_limit {
    uint32_t first_frame; /* 0: the capture does not have this gap */
    uint64_t calls;
    unsigned missing;            /* of enum rdm1_packet_class: the packets that may be missing altogether */
    struct rdm1_rule_set checks; /* that were off besides */
};

enum {
    /* After more steps of the recorder's clock, times of day are off by the later ones. */
    RDM1_MAX_CLOCK_STEPS = 8
};

struct rdm1_coverage {
    /* The engine's times of the first packet and of the end so far. They go on where the recorder's clock was
     * set back. */
    int64_t first_ns, last_ns;
    struct rdm1_clock_step {
        int64_t ns, offset_ns; /* from `ns` on, the engine's time is ahead of the recorder's by this much */
    } steps[RDM1_MAX_CLOCK_STEPS];
    uint32_t step_count;
    uint64_t packets, calls, fully_judged;
    uint64_t still_waiting; /* calls, at an end whose time is not known */
    bool drops_known;
    uint64_t dropped_packets;
    struct rdm1_limit limits[RDM1_EVIDENCE_GAPS];
};

/* The gaps that have kept a check off one call, a bit for each. */
typedef uint32_t rdm1_gap_set;

/* `check` may be RULE_COUNT, and `call` NULL. RDM1_CERTAIN and RDM1_NO_TRACE are no limit. */
void rdm1_coverage_limit(struct rdm1_coverage *coverage, enum rdm1_evidence_gap gap, uint32_t frame,
                         enum rdm1_rule_id check, rdm1_gap_set *call);
/* The same where whole packets of these classes may be missing, which turns off every check of them. */
void rdm1_coverage_missing(struct rdm1_coverage *coverage, enum rdm1_evidence_gap gap, uint32_t frame,
                           unsigned classes, rdm1_gap_set *call);
bool rdm1_limit_turns_off(const struct rdm1_limit *limit, enum rdm1_rule_id rule);
bool rdm1_coverage_is_partial(const struct rdm1_coverage *coverage);
/* The share of calls that were fully judged. Without any call it is 0 under a limit, and otherwise 100. */
double rdm1_coverage_percent(const struct rdm1_coverage *coverage);

/* What the recorder's clock showed at this time of the engine's. */
int64_t rdm1_coverage_time_of_day(const struct rdm1_coverage *coverage, int64_t ns);

/* A late start is the wrong name where the set-up is in the capture, but cut or from one end only. */
enum rdm1_evidence_gap rdm1_root_gap(const struct rdm1_connection *connection, enum rdm1_evidence_gap gap);
/* "capture_loss", what that means, and how to record a capture without it. */
const char *rdm1_gap_name(enum rdm1_evidence_gap gap);
const char *rdm1_gap_meaning(enum rdm1_evidence_gap gap);
const char *rdm1_gap_advice(enum rdm1_evidence_gap gap);

#endif
