/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "coverage.h"

G_STATIC_ASSERT(RDM1_EVIDENCE_GAPS <= 8 * sizeof(rdm1_gap_set));

static const struct {
    const char *name, *meaning, *advice;
} gaps[RDM1_EVIDENCE_GAPS] = {
    [RDM1_LATE_START] = {"late_start", "the capture lacks the start of a connection",
                         "start recording before the peers connect"},
    [RDM1_CAPTURE_LOSS] = {"capture_loss", "the capture lost packets",
                           "give the recorder a larger buffer or a narrower filter"},
    [RDM1_CUT_PACKETS] = {"cut_packets", "the capture cut packets",
                          "raise the snap length, and have the mirror port keep whole packets"},
    [RDM1_ONE_DIRECTION] = {"one_direction", "the capture has only one direction", "record both directions"},
    [RDM1_EARLY_END] = {"early_end",
                        "the capture or a connection ends before the packet that would decide a check",
                        "keep recording until the peers have finished"},
    [RDM1_OUT_OF_ORDER] = {"out_of_order", "the order of packets between the two directions is uncertain",
                           "record both directions at one tap, or synchronise the taps' clocks"},
    [RDM1_OVER_LIMIT] = {"over_limit", "the capture exceeds a limit of the analysis",
                         "record fewer connections at a time"},
    [RDM1_UNKNOWN_END] =
        {"unknown_end",
         "the file does not say when the recording ended, so a call that was waiting may have hung",
         "record as pcapng with rdm1cap or dumpcap, which write the time of the end"},
    [RDM1_MISSING_TIME] = {"missing_time", "time is missing between two files of the set",
                           "give every file of the set"},
    [RDM1_CLOCK_STEP] = {"clock_step",
                         "the recorder's clock ran backwards; durations are measured as if it had not",
                         "have NTP slew the recorder's clock instead of stepping it"},
    [RDM1_UNKNOWN_OPERATION] = {"unknown_operation",
                                "a COMPOUND has an operation whose XDR is not known, ahead of its chunks",
                                "look at that call's chunks in Wireshark"},
    [RDM1_REPEATED_PACKETS] = {"repeated_packets",
                               "packets appear twice, as when the recordings of both ends are merged",
                               "check each end's file separately"},
    [RDM1_ENDED_EARLY] = {"ended_early", "the recording ended while its command was still running",
                          "record without -c and --duration, or raise them"},
    [RDM1_LEFT_OUT] = {"left_out", "rdm1cap left packets out on purpose",
                       "check the whole capture, if there is one"},
};

void rdm1_coverage_limit(struct rdm1_coverage *coverage, enum rdm1_evidence_gap gap, uint32_t frame,
                         enum rdm1_rule_id check, rdm1_gap_set *call)
{
    struct rdm1_limit *limit = &coverage->limits[gap];
    rdm1_gap_set bit = 1U << gap;

    if (!gaps[gap].name)
        return;
    if (limit->first_frame == 0 || frame < limit->first_frame)
        limit->first_frame = MAX(frame, 1);
    if (check < RULE_COUNT)
        rdm1_rule_set_add(&limit->checks, check);
    if (!call || (*call & bit))
        return;
    coverage->fully_judged -= *call == 0;
    limit->calls++;
    *call |= bit;
}

void rdm1_coverage_missing(struct rdm1_coverage *coverage, enum rdm1_evidence_gap gap, uint32_t frame,
                           unsigned classes, rdm1_gap_set *call)
{
    rdm1_coverage_limit(coverage, gap, frame, RULE_COUNT, call);
    if (gaps[gap].name)
        coverage->limits[gap].missing |= classes;
}

bool rdm1_limit_turns_off(const struct rdm1_limit *limit, enum rdm1_rule_id rule)
{
    return (limit->missing & rdm1_rules[rule].found_in) || rdm1_rule_set_has(&limit->checks, rule);
}

enum rdm1_evidence_gap rdm1_root_gap(const struct rdm1_connection *c, enum rdm1_evidence_gap gap)
{
    if (gap != RDM1_LATE_START)
        return gap;
    if (c->start_seen)
        return c->seen[0] && c->seen[1] ? RDM1_LATE_START : RDM1_ONE_DIRECTION;
    return c->start_cut ? RDM1_CUT_PACKETS : RDM1_LATE_START;
}

bool rdm1_coverage_is_partial(const struct rdm1_coverage *coverage)
{
    for (enum rdm1_evidence_gap gap = 0; gap < RDM1_EVIDENCE_GAPS; gap++)
        if (coverage->limits[gap].first_frame != 0)
            return true;
    return false;
}

double rdm1_coverage_percent(const struct rdm1_coverage *coverage)
{
    if (coverage->calls == 0)
        return rdm1_coverage_is_partial(coverage) ? 0 : 100;
    return 100.0 * (double)coverage->fully_judged / (double)coverage->calls;
}

int64_t rdm1_coverage_time_of_day(const struct rdm1_coverage *coverage, int64_t ns)
{
    for (uint32_t i = coverage->step_count; i-- > 0;)
        if (ns > coverage->steps[i].ns)
            return ns - coverage->steps[i].offset_ns;
    return ns;
}

const char *rdm1_gap_name(enum rdm1_evidence_gap gap)
{
    return gaps[gap].name;
}

const char *rdm1_gap_meaning(enum rdm1_evidence_gap gap)
{
    return gaps[gap].meaning;
}

const char *rdm1_gap_advice(enum rdm1_evidence_gap gap)
{
    return gaps[gap].advice;
}
