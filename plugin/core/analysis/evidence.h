/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the capture lacks of a connection, as ranges of each side's positions. A rule that rests on something
 * not having been sent asks whether a range could hold it. Each question gives RDM1_CERTAIN when none could,
 * and otherwise why the range is missing.
 */
#ifndef RDM1_ANALYSIS_EVIDENCE_H
#define RDM1_ANALYSIS_EVIDENCE_H

#include "core/event/event.h"

/* Every question is about all that follows some position, so of each kind of range only the last matters. */
struct rdm1_last_range {
    int64_t end;
    enum rdm1_evidence_gap gap;
};

struct rdm1_evidence {
    struct rdm1_side_evidence {
        struct rdm1_last_range message, operation;  /* that could hold one */
        int64_t message_start, earlier_message_end; /* of `message`, and of the range before it */
        uint64_t total;                             /* messages that all its ranges could hold; it may wrap */
        uint32_t hidden; /* messages that its ranges could hold and nothing explains */
        uint32_t hidden_in_flight, replies_since; /* those of them that could be calls that await a reply */
        uint32_t
            unsettled; /* replies until a range is too old to hide a pending call, accounted for or not */
    } sides[2];
};

void rdm1_evidence_init(struct rdm1_evidence *evidence, enum rdm1_transport transport);
void rdm1_evidence_add(struct rdm1_evidence *evidence, int side, int64_t end,
                       const struct rdm1_missing *missing);
/* After an omission, `side` has this many calls in flight that the analysis lacks; UINT32_MAX for any number.
 */
void rdm1_evidence_omit(struct rdm1_evidence *evidence, int side, uint32_t calls);
/* `requester` gets a reply. One that is not `matched` answers a hidden call, which is then accounted for. */
void rdm1_evidence_reply(struct rdm1_evidence *evidence, int requester, bool matched);

/* Could `side` have sent a message, or begun an RDMA Read or Write, after this position? */
enum rdm1_evidence_gap rdm1_hides_message(const struct rdm1_evidence *evidence, int side, int64_t after);
enum rdm1_evidence_gap rdm1_hides_message_between(const struct rdm1_evidence *evidence, int side,
                                                  int64_t after, int64_t before);
enum rdm1_evidence_gap rdm1_hides_operation(const struct rdm1_evidence *evidence, int side, int64_t after);
/* Could it have made a call that nothing has accounted for? */
enum rdm1_evidence_gap rdm1_hides_call(const struct rdm1_evidence *evidence, int side);
/* Could it have chunks on offer in a call that the capture lacks? */
enum rdm1_evidence_gap rdm1_hides_offer(const struct rdm1_evidence *evidence, int side);
/* Could it have more than `count` such calls in flight? */
enum rdm1_evidence_gap rdm1_hides_calls_in_flight(const struct rdm1_evidence *evidence, int side,
                                                  uint64_t count);

/* A mark for rdm1_messages_hidden_since, for a question about all that `side` sends after this position. */
uint64_t rdm1_evidence_mark(const struct rdm1_evidence *evidence, int side, int64_t after);
/* How many messages of `side` the capture may lack since the mark. UINT32_MAX or more means any number. */
static inline uint64_t rdm1_messages_hidden_since(const struct rdm1_evidence *evidence, int side,
                                                  uint64_t mark)
{
    return evidence->sides[side].total - mark;
}

/* The first that is not RDM1_CERTAIN. */
static inline enum rdm1_evidence_gap rdm1_either(enum rdm1_evidence_gap first, enum rdm1_evidence_gap second)
{
    return first != RDM1_CERTAIN ? first : second;
}

#endif
