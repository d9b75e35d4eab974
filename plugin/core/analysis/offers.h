/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Matches RDMA Reads and Writes with the segments that one requester's pending calls offer. */
#ifndef RDM1_ANALYSIS_OFFERS_H
#define RDM1_ANALYSIS_OFFERS_H

#include "judge.h"

struct rdm1_offers {
    GTree *on_offer;
    uint64_t offered;                     /* the number of segments offered so far */
    const struct rdm1_evidence *evidence; /* set when the first segment is offered */
    struct rdm1_offered *served;          /* the segment that was accessed last */
    uint32_t served_xid;
    uint32_t unknown; /* the number of pending calls whose chunks are not known */
    enum rdm1_evidence_gap unknown_gap;
    uint32_t out_of_bounds;      /* the number of RDMA operations that lay outside every segment */
    bool write_is_out_of_bounds; /* the current RDMA Write is one of those */
};

/* The segments of one call, in the order of rdm1_next_chunk: Read list, Write list, Reply chunk. */
struct rdm1_offer;

/* The part of an RDMA operation, or of its data, that lies in one segment. */
struct rdm1_piece {
    struct rdm1_transfer_info info;
    struct rdm1_call *call;
    uint32_t index; /* the segment's index in its offer */
    struct rdm1_span data;
    uint32_t fresh;   /* the bytes of `data` that were not seen before */
    bool was_reading; /* the value of rdm1_offer_is_reading before this piece */
    /* The segment overlaps another, as Linux's XDR pad does, so the piece may belong to either. */
    bool shared;
};

/* Registers a call's segments. Returns NULL if `message` has none. */
struct rdm1_offer *rdm1_offers_make(struct rdm1_offers *offers, struct rdm1_judge *judge,
                                    struct rdm1_call *call, const struct rdm1_message *message);
void rdm1_offers_withdraw(struct rdm1_offers *offers, struct rdm1_capture_state *capture,
                          const struct rdm1_call *call, struct rdm1_offer *offer);
/* Notes that the call may offer other chunks than those that were registered, because of `gap`. */
void rdm1_offers_doubt(struct rdm1_offers *offers, struct rdm1_call *call, enum rdm1_evidence_gap gap);
void rdm1_offers_clear(struct rdm1_offers *offers);

/* The gap that could hide segments that `requester` offers, or RDM1_CERTAIN. */
enum rdm1_evidence_gap rdm1_offers_hidden(const struct rdm1_offers *offers,
                                          const struct rdm1_evidence *evidence, int requester);
/*
 * Whether the RDMA Read or Write in `event` begins in an offered segment. Sets *call to that segment's call,
 * or to NULL.
 */
bool rdm1_offers_hold(struct rdm1_offers *offers, const struct rdm1_event *event,
                      const struct rdm1_call **call);

/*
 * Steps through the range that the event requests or, with `data`, through the data that it carries. Start
 * with *done at 0. Returns false at the end, or at the first byte that lies in no segment.
 */
bool rdm1_offers_next(struct rdm1_offers *offers, const struct rdm1_event *event, bool data, uint32_t *done,
                      struct rdm1_piece *piece);
/*
 * Raises rdma_out_of_bounds unless the `done` bytes that lay in segments are all that the event requests.
 * `last` is the last piece, if there was one.
 */
void rdm1_offers_out_of_bounds(struct rdm1_offers *offers, struct rdm1_judge *judge, uint32_t done,
                               const struct rdm1_piece *last);

/* `offer` may be NULL in the next four functions, for a call without segments. */
bool rdm1_offer_has_handle(const struct rdm1_offer *offer, uint32_t handle);
/*
 * Whether data that the responder has requested is still to come; and whether every Read chunk has been read.
 */
bool rdm1_offer_is_reading(const struct rdm1_offer *offer);
bool rdm1_offer_is_read(const struct rdm1_offer *offer);
/*
 * The bytes that RDMA Writes have covered in Write chunk `number`, not counting segments that overlap others.
 */
uint64_t rdm1_offer_written(const struct rdm1_offer *offer, uint32_t number);
/*
 * Compares the data that moved with the lengths in the current event, a reply whose chunks match the offer.
 */
void rdm1_offers_check(const struct rdm1_offers *offers, const struct rdm1_offer *offer,
                       struct rdm1_judge *judge);

#endif
