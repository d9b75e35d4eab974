/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Records the ranges of each side's positions that are missing from the capture. A rule that depends on
 * something not having been sent asks whether a missing range could hold it. Each rdm1_hides_ function
 * returns RDM1_CERTAIN if none could, and otherwise the reason that the range is missing.
 */
#ifndef RDM1_ANALYSIS_EVIDENCE_H
#define RDM1_ANALYSIS_EVIDENCE_H

#include "core/event/event.h"

/* Every query is about all that follows some position, so only the last range of each kind is kept. */
struct rdm1_last_range {
    int64_t end;
    enum rdm1_evidence_gap gap;
};

struct rdm1_evidence {
    struct rdm1_side_evidence {
        /* The last ranges that could hold a message, and an RDMA operation. */
        struct rdm1_last_range message, operation;
        /* The start of `message`, and the end of the range before it. */
        int64_t message_start, earlier_message_end;
        uint64_t total; /* the number of messages that all ranges could hold; it may wrap */
        /* The messages that the ranges could hold, less the unmatched replies that account for them. */
        uint32_t hidden;
        /* The hidden messages that could be pending calls, and the replies since the last range. */
        uint32_t hidden_in_flight, replies_since;
        uint32_t
            unsettled; /* the replies still to come before the last range is too old to hide a pending call */
    } sides[2];
};

void rdm1_evidence_init(struct rdm1_evidence *evidence, enum rdm1_transport transport);
void rdm1_evidence_add(struct rdm1_evidence *evidence, int side, int64_t end,
                       const struct rdm1_missing *missing);
/*
 * Records that, after an omission, `side` has this many calls in flight that the analysis never saw.
 * UINT32_MAX means that the number is unknown.
 */
void rdm1_evidence_omit(struct rdm1_evidence *evidence, int side, uint32_t calls);
/* Counts a reply to `requester`. A reply that is not `matched` accounts for one hidden call. */
void rdm1_evidence_reply(struct rdm1_evidence *evidence, int requester, bool matched);

/* Could `side` have sent a message, or begun an RDMA Read or Write, after this position? */
enum rdm1_evidence_gap rdm1_hides_message(const struct rdm1_evidence *evidence, int side, int64_t after);
enum rdm1_evidence_gap rdm1_hides_message_between(const struct rdm1_evidence *evidence, int side,
                                                  int64_t after, int64_t before);
enum rdm1_evidence_gap rdm1_hides_operation(const struct rdm1_evidence *evidence, int side, int64_t after);
/* Could `side` have made a call that the capture lacks, and that no unmatched reply has accounted for? */
enum rdm1_evidence_gap rdm1_hides_call(const struct rdm1_evidence *evidence, int side);
/* Could `side` be offering chunks in a call that the capture lacks? */
enum rdm1_evidence_gap rdm1_hides_offer(const struct rdm1_evidence *evidence, int side);
/* Could `side` have more than `count` calls in flight that the capture lacks? */
enum rdm1_evidence_gap rdm1_hides_calls_in_flight(const struct rdm1_evidence *evidence, int side,
                                                  uint64_t count);

/*
 * Returns a mark for rdm1_messages_hidden_since, which then covers all that `side` sends after this position.
 */
uint64_t rdm1_evidence_mark(const struct rdm1_evidence *evidence, int side, int64_t after);
/* How many messages of `side` the capture may lack since the mark. UINT32_MAX or more means any number. */
static inline uint64_t rdm1_messages_hidden_since(const struct rdm1_evidence *evidence, int side,
                                                  uint64_t mark)
{
    return evidence->sides[side].total - mark;
}

/* Returns the first of two gaps that is not RDM1_CERTAIN, if there is one. */
static inline enum rdm1_evidence_gap rdm1_either(enum rdm1_evidence_gap first, enum rdm1_evidence_gap second)
{
    return first != RDM1_CERTAIN ? first : second;
}

/*
 * After a late start, whether the capture has shown neither a request packet from `side` nor an ACK for one.
 */
bool rdm1_has_sent_no_request(const struct rdm1_evidence *evidence, int side);

#endif
