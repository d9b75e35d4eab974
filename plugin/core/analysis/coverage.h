/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Records which checks were skipped for which calls, and the evidence gap that is the reason. */
#ifndef RDM1_ANALYSIS_COVERAGE_H
#define RDM1_ANALYSIS_COVERAGE_H

#include "core/event/event.h"
#include "rules/rule.h"

struct rdm1_limit {
    uint32_t first_frame; /* 0 if the capture does not have this gap */
    uint64_t calls;
    unsigned missing; /* a set of enum rdm1_packet_class: the packets that may be missing altogether */
    struct rdm1_rule_set checks; /* the individual checks that were skipped as well */
};

enum {
    /* Only this many clock steps are recorded. Times of day are wrong by the sum of any later ones. */
    RDM1_MAX_CLOCK_STEPS = 8
};

struct rdm1_coverage {
    /*
     * The engine's time at the first packet, and at the end so far. The engine's time keeps running forwards
     * when the recorder's clock is set back.
     */
    int64_t first_ns, last_ns;
    struct rdm1_clock_step {
        int64_t ns, offset_ns; /* from `ns` on, the engine's time is ahead of the recorder's by this much */
    } steps[RDM1_MAX_CLOCK_STEPS];
    uint32_t step_count;
    uint64_t packets, calls, fully_judged;
    uint64_t still_waiting; /* calls that were pending at the end of a file that does not say when it ended */
    bool drops_known;
    uint64_t dropped_packets;
    struct rdm1_limit limits[RDM1_EVIDENCE_GAPS];
};

/* A set of evidence gaps, one bit each: those that caused a check of one call to be skipped. */
typedef uint32_t rdm1_gap_set;

/*
 * Records that `gap` caused `check` to be skipped. `check` may be RULE_COUNT, and `call` NULL. RDM1_CERTAIN
 * and RDM1_NO_TRACE are ignored.
 */
void rdm1_coverage_limit(struct rdm1_coverage *coverage, enum rdm1_evidence_gap gap, uint32_t frame,
                         enum rdm1_rule_id check, rdm1_gap_set *call);
/*
 * Records that `gap` may hide whole packets of these classes, so that every check of such packets is skipped.
 */
void rdm1_coverage_missing(struct rdm1_coverage *coverage, enum rdm1_evidence_gap gap, uint32_t frame,
                           unsigned classes, rdm1_gap_set *call);
bool rdm1_limit_turns_off(const struct rdm1_limit *limit, enum rdm1_rule_id rule);
bool rdm1_coverage_is_partial(const struct rdm1_coverage *coverage);
/*
 * The percentage of calls that were fully judged. With no calls it is 0 if there is a gap, and otherwise 100.
 */
double rdm1_coverage_percent(const struct rdm1_coverage *coverage);

/* Converts a time of the engine to what the recorder's clock showed. */
int64_t rdm1_coverage_time_of_day(const struct rdm1_coverage *coverage, int64_t ns);

/*
 * Replaces RDM1_LATE_START with the real reason if the set-up was captured, but cut or in one direction only.
 */
enum rdm1_evidence_gap rdm1_root_gap(const struct rdm1_connection *connection, enum rdm1_evidence_gap gap);
/* A gap's name ("capture_loss"), its meaning, and advice on recording a capture without it. */
const char *rdm1_gap_name(enum rdm1_evidence_gap gap);
const char *rdm1_gap_meaning(enum rdm1_evidence_gap gap);
const char *rdm1_gap_advice(enum rdm1_evidence_gap gap);

#endif
