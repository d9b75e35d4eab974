/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "coverage.h"

static const struct {
    const char *name, *meaning, *advice;
} causes[RDM1_EVIDENCE_GAPS] = {
    [RDM1_LATE_START] = {"late_start", "the capture lacks the start of a connection",
                         "start recording before the peers connect"},
    [RDM1_CAPTURE_LOSS] = {"capture_loss", "the capture lost packets",
                           "give the recorder a larger buffer or a narrower filter"},
    [RDM1_CUT_PACKETS] = {"cut_packets", "the capture cut packets",
                          "raise the snap length, and have the mirror port keep whole packets"},
    [RDM1_ONE_DIRECTION] = {"one_direction", "the capture has only one direction", "record both directions"},
    [RDM1_EARLY_END] = {"early_end", "the capture or a connection ends before the packet that would tell",
                        "keep recording until the peers have finished"},
    [RDM1_OUT_OF_ORDER] = {"out_of_order", "the two directions are too far out of step",
                           "record both directions at one tap, or bring the taps' clocks together"},
    [RDM1_OVER_LIMIT] = {"over_limit", "the capture goes beyond what is kept track of",
                         "record fewer connections at a time"},
};

void rdm1_coverage_limit(struct rdm1_coverage *coverage, enum rdm1_evidence_gap cause, uint32_t frame,
                         enum rdm1_rule_id check, rdm1_gap_set *call)
{
    struct rdm1_limit *limit = &coverage->limits[cause];
    rdm1_gap_set bit = (rdm1_gap_set)(1U << cause);

    if (!causes[cause].name)
        return;
    if (limit->first_frame == 0 || frame < limit->first_frame)
        limit->first_frame = MAX(frame, 1);
    if (check < RULE_COUNT)
        limit->checks[check] = true;
    if (!call || (*call & bit))
        return;
    coverage->fully_judged -= *call == 0;
    limit->calls++;
    *call |= bit;
}

bool rdm1_is_check_of_reply(enum rdm1_rule_id rule)
{
    static const bool of_reply[RULE_COUNT] = {
        [RULE_ZERO_GRANT] = true,          [RULE_TRANSPORT_ERROR] = true,
        [RULE_BAD_ERROR_CODE] = true,      [RULE_READ_LIST_IN_REPLY] = true,
        [RULE_CHUNK_MISMATCH] = true,      [RULE_CHUNK_OVERFLOW] = true,
        [RULE_SEGMENT_ORDER] = true,       [RULE_CHUNK_LENGTH_MISMATCH] = true,
        [RULE_STALLED_CALL] = true,        [RULE_RPC_ERROR] = true,
        [RULE_WRITE_CHUNK_IGNORED] = true, [RULE_REPLY_CHUNK_IN_MSG] = true,
        [RULE_FAULT_ACCEPTED] = true,      [RULE_BAD_INVALIDATE] = true};

    return of_reply[rule];
}

void rdm1_coverage_no_reply(struct rdm1_coverage *coverage, enum rdm1_evidence_gap cause, uint32_t frame,
                            rdm1_gap_set *call)
{
    struct rdm1_limit *limit = &coverage->limits[cause];

    rdm1_coverage_limit(coverage, cause, frame, RULE_COUNT, call);
    if (limit->first_frame == 0 || limit->replies)
        return;
    limit->replies = true;
    for (enum rdm1_rule_id rule = 0; rule < RULE_COUNT; rule++)
        limit->checks[rule] |= rdm1_is_check_of_reply(rule);
}

enum rdm1_evidence_gap rdm1_root_gap(const struct rdm1_connection *c, enum rdm1_evidence_gap cause)
{
    if (cause != RDM1_LATE_START)
        return cause;
    if (c->start_seen)
        return c->seen[0] && c->seen[1] ? RDM1_LATE_START : RDM1_ONE_DIRECTION;
    return c->start_cut ? RDM1_CUT_PACKETS : RDM1_LATE_START;
}

bool rdm1_coverage_is_partial(const struct rdm1_coverage *coverage)
{
    for (enum rdm1_evidence_gap cause = 0; cause < RDM1_EVIDENCE_GAPS; cause++)
        if (coverage->limits[cause].first_frame != 0)
            return true;
    return false;
}

double rdm1_coverage_percent(const struct rdm1_coverage *coverage)
{
    if (coverage->calls == 0)
        return rdm1_coverage_is_partial(coverage) ? 0 : 100;
    return 100.0 * (double)coverage->fully_judged / (double)coverage->calls;
}

const char *rdm1_gap_name(enum rdm1_evidence_gap cause)
{
    return causes[cause].name;
}

const char *rdm1_gap_meaning(enum rdm1_evidence_gap cause)
{
    return causes[cause].meaning;
}

const char *rdm1_gap_advice(enum rdm1_evidence_gap cause)
{
    return causes[cause].advice;
}
