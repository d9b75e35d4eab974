/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Ties RDMA Reads and Writes to the segments that one requester's pending calls have on offer. */
#ifndef RDM1_ANALYSIS_OFFERS_H
#define RDM1_ANALYSIS_OFFERS_H

#include "judge.h"

struct rdm1_offers {
    GTree *on_offer;
    uint64_t offered;                     /* segments so far */
    const struct rdm1_evidence *evidence; /* once there is any on offer */
    struct rdm1_offered *served;          /* last */
    uint32_t served_xid;
    uint32_t unknown; /* pending calls whose chunks are not known */
    enum rdm1_evidence_gap unknown_gap;
    uint32_t out_of_bounds;      /* operations that lay outside every segment */
    bool write_is_out_of_bounds; /* as the current Write does */
};

/* One call's segments, numbered in the order of rdm1_next_chunk: Read list, Write list, Reply chunk. */
struct rdm1_offer;

/* The part of an operation or of its data that lies in one segment. */
struct rdm1_piece {
    struct rdm1_transfer_info info;
    struct rdm1_call *call;
    uint32_t index; /* of the segment in its offer */
    struct rdm1_span data;
    uint32_t fresh;   /* bytes of it that have not come before */
    bool was_reading; /* rdm1_offer_is_reading, before it */
    bool shared;      /* with another segment, as Linux's pad is, so it may be the other's */
};

/* NULL when `message` has no segments. */
struct rdm1_offer *rdm1_offers_make(struct rdm1_offers *offers, struct rdm1_judge *judge,
                                    struct rdm1_call *call, const struct rdm1_message *message);
void rdm1_offers_withdraw(struct rdm1_offers *offers, struct rdm1_capture_state *capture,
                          const struct rdm1_call *call, struct rdm1_offer *offer);
/* The call's chunks are no longer all that it offers. */
void rdm1_offers_doubt(struct rdm1_offers *offers, struct rdm1_call *call, enum rdm1_evidence_gap gap);
void rdm1_offers_clear(struct rdm1_offers *offers);

/* Why there could be segments on offer that are not known. */
enum rdm1_evidence_gap rdm1_offers_hidden(const struct rdm1_offers *offers,
                                          const struct rdm1_evidence *evidence, int requester);
/* Whether the event, a Read or a Write, begins in a segment that is on offer; and whose, if that is known. */
bool rdm1_offers_hold(struct rdm1_offers *offers, const struct rdm1_event *event,
                      const struct rdm1_call **call);

/*
 * Steps through what the event asks for, or with `data` through the data that it carries; start with `done`
 * at 0. It stops at the first byte that lies in no segment.
 */
bool rdm1_offers_next(struct rdm1_offers *offers, const struct rdm1_event *event, bool data, uint32_t *done,
                      struct rdm1_piece *piece);
/* Only `done` bytes of what the event asks for lay in segments, the last of them in `last` if any did. */
void rdm1_offers_out_of_bounds(struct rdm1_offers *offers, struct rdm1_judge *judge, uint32_t done,
                               const struct rdm1_piece *last);

/* Each takes NULL for an offer without segments. */
bool rdm1_offer_has_handle(const struct rdm1_offer *offer, uint32_t handle);
/* Whether data that the responder has asked to read has still to come; and whether all that is offered has.
 */
bool rdm1_offer_is_reading(const struct rdm1_offer *offer);
bool rdm1_offer_is_read(const struct rdm1_offer *offer);
/* How far the RDMA Writes reached in Write chunk `number`, counting its unshared segments only. */
uint64_t rdm1_offer_written(const struct rdm1_offer *offer, uint32_t number);
/* Compares what moved with the event, a reply whose chunks are known to match the offer. */
void rdm1_offers_check(const struct rdm1_offers *offers, const struct rdm1_offer *offer,
                       struct rdm1_judge *judge);

#endif
