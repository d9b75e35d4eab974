/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "transfer.h"

#include "calls.h"
#include "core/codec/xdr.h"
#include "periods.h"
#include "rules/malformed.h"

static void note_step(struct rdm1_state *state, const struct rdm1_judge *judge,
                      const struct rdm1_piece *piece, bool reading)
{
    const struct rdm1_event *event = piece->info.event;
    struct rdm1_pending *pending = rdm1_pending_of(piece->call);

    if (!rdm1_call_is_acknowledged(state, piece->call) && !piece->shared)
        rdm1_calls_acked(state, judge, piece->call->side, piece->call->end);
    rdm1_timing_step(&pending->timing, &piece->call->exchange, event, reading,
                     state->sides[0].recovery.lost_ns + state->sides[1].recovery.lost_ns);
    rdm1_periods_transfer(state, pending, event);
    RDM1_NOTIFY(&state->capture->listeners, transfer, &piece->info);
}

/* The gap that could hide another call, earlier or later, whose chunk the judge's event is really for. */
static enum rdm1_evidence_gap hides_other_call(const struct rdm1_judge *judge)
{
    const struct rdm1_call *call = judge->call;
    const bool acked = judge->event->acked >= call->end;

    return rdm1_either(acked ? RDM1_CERTAIN : rdm1_hides_offer(judge->evidence, call->side),
                       rdm1_xid_may_be_reused(judge->evidence, call));
}

/*
 * Reads the RPC header at the start of a position-zero chunk or a Reply chunk, since the Send did not carry
 * it.
 */
static void read_rpc_header(struct rdm1_judge *judge, const struct rdm1_piece *piece)
{
    struct rdm1_call *call = piece->call;
    struct rdm1_pending *pending = rdm1_pending_of(call);
    struct rdm1_span start = {piece->data.bytes, MIN(piece->data.captured, RDM1_DATA_PEEK),
                              piece->data.length};

    judge->call = call;
    if (piece->info.kind == RDM1_REPLY_CHUNK) {
        g_clear_pointer(&pending->long_reply, g_bytes_unref);
        pending->long_reply = g_bytes_new(start.bytes, start.captured);
    } else if (call->exchange.procedure.program == 0) {
        uint32_t length = MAX(pending->long_call_length, start.length);

        call->nfs = rdm1_nfs_read_call((struct rdm1_span){start.bytes, start.captured, length}, call->header);
        call->exchange.procedure = call->nfs.procedure;
        call->exchange.protection = call->nfs.rpc.protection;
        if (!piece->shared && length == call->exchange.bytes)
            rdm1_check_call_is_whole(judge, length);
    }
    if (call->errors || piece->shared || start.length < XDR_WORD)
        return;
    if (start.captured < XDR_WORD)
        rdm1_can_judge(judge, RULE_XID_MISMATCH, RDM1_CUT_PACKETS);
    else if (xdr_load32(start.bytes) != call->exchange.xid &&
             rdm1_can_judge_absence(judge, RULE_XID_MISMATCH, hides_other_call(judge)))
        rdm1_find(judge, RULE_XID_MISMATCH, 0, 0,
                  "the header's XID in frame %u is 0x%08x, but the RPC message in its chunk has 0x%08x%s",
                  call->exchange.call_frame, call->exchange.xid, xdr_load32(start.bytes),
                  rdm1_rpc_has_record_mark(start)
                      ? "; it opens with a record mark, which RPC has only over TCP"
                      : "");
    call->errors += judge->errors;
}

static void take_data(struct rdm1_state *state, struct rdm1_offers *offers, struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;
    struct rdm1_piece piece;
    uint32_t done = 0;

    while (rdm1_offers_next(offers, event, true, &done, &piece)) {
        const struct rdm1_transfer_info *info = &piece.info;
        struct rdm1_pending *pending = rdm1_pending_of(piece.call);
        bool read = info->kind == RDM1_READ_CHUNK;

        state->totals->bytes += piece.fresh;
        if (info->start == 0 && info->segment == 1 && piece.fresh > 0 && done == info->length &&
            (read ? info->chunk == 0 : info->kind == RDM1_REPLY_CHUNK))
            read_rpc_header(judge, &piece);
        note_step(state, judge, &piece, read);
        if (!pending->assembly)
            continue;
        rdm1_assembly_add(pending->assembly, &piece);
        if (read && rdm1_xid_may_be_reused(judge->evidence, piece.call) != RDM1_CERTAIN)
            rdm1_assembly_doubt(pending->assembly, true);
        else if (read && rdm1_offer_is_read(pending->offer))
            rdm1_assembly_deliver_call(pending->assembly, event->frame);
    }
    if (done == 0)
        rdm1_periods_unmatched_transfer(state, event);
}

static struct rdm1_operation *record(struct rdm1_side *responder, const struct rdm1_event *event)
{
    struct rdm1_operation *op = rdm1_operations_latest(&responder->operations, 0);

    if (!event->transfer.continues || !op || op->kind != RDM1_EVENT_WRITE ||
        op->number != event->transfer.access.handle) {
        op = rdm1_operations_add(&responder->operations, event, responder->recovery.acked);
        op->number = event->transfer.access.handle;
    }
    op->end = event->end;
    op->length += MIN(event->transfer.access.length, UINT32_MAX - op->length);
    responder->operations.longest = MAX(responder->operations.longest, op->length);
    return op;
}

static void note_out_of_bounds(struct rdm1_state *state, const struct rdm1_offers *offers,
                               struct rdm1_operation *op, const struct rdm1_event *event)
{
    enum rdm1_evidence_gap hidden = rdm1_offers_hidden(offers, &state->evidence, !event->side);
    struct rdm1_missing missing = {rdm1_either(hidden, event->unconfirmed), .operations = true};

    op->conduct = hidden ? RDM1_CONDUCT_UNKNOWN : RDM1_BROKE_RULES;
    op->offer_in_doubt = hidden && hidden != RDM1_LATE_START;
    /* An operation that a hidden call could explain has not waited for the requester's next packet. */
    op->unconfirmed = missing.gap != RDM1_CERTAIN;
    /*
     * An RDMA Write that matches no known segment may hold the data that a pending call's chunk lacks. The
     * range ends one position later, to count for a call that a tap with a late clock shows just after the
     * Write.
     */
    if (missing.gap != RDM1_CERTAIN && event->kind == RDM1_EVENT_WRITE)
        rdm1_evidence_add(&state->evidence, event->side, event->end + 1, &missing);
}

static void take_request(struct rdm1_state *state, struct rdm1_offers *offers, struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;
    struct rdm1_operation *op = record(&state->sides[event->side], event);
    struct rdm1_piece piece = {0};
    uint32_t done = 0;

    if (event->transfer.access.length == 0)
        return;
    while (rdm1_offers_next(offers, event, false, &done, &piece)) {
        op->has_xid = true;
        op->offer_in_doubt =
            rdm1_hides_message(&state->evidence, event->side, piece.call->after) != RDM1_CERTAIN;
        op->xid = piece.call->exchange.xid;
        op->procedure = piece.call->exchange.procedure;
        op->call_frame = piece.call->exchange.call_frame;
        if (event->kind == RDM1_EVENT_READ)
            note_step(state, judge, &piece, piece.was_reading);
    }
    if (done == 0 && event->kind == RDM1_EVENT_READ)
        rdm1_periods_unmatched_transfer(state, event);
    if (done < event->transfer.access.length)
        note_out_of_bounds(state, offers, op, event);
    rdm1_offers_out_of_bounds(offers, judge, done, &piece);
}

/*
 * Whether an RDMA operation must wait, because it could belong to a call whose loss the capture has not
 * revealed yet.
 */
static bool needs_call(const struct rdm1_state *state, struct rdm1_offers *offers,
                       const struct rdm1_event *event, unsigned may_wait)
{
    const struct rdm1_evidence *evidence = &state->evidence;
    const struct rdm1_call *call = NULL;

    if (!rdm1_offers_hold(offers, event, &call))
        return (may_wait & RDM1_NEEDS_HELD) ||
               rdm1_offers_hidden(offers, evidence, !event->side) == RDM1_CERTAIN;
    if (!call)
        return false;

    /* If the capture lost the call's reply, a later call may offer the same memory. */
    enum rdm1_evidence_gap reply =
        rdm1_hides_message_between(evidence, event->side, call->after, event->position);
    return (reply == RDM1_CAPTURE_LOSS || reply == RDM1_MISSING_TIME) &&
           ((may_wait & RDM1_NEEDS_HELD) || rdm1_xid_may_be_reused(evidence, call) == RDM1_CERTAIN);
}

enum rdm1_need rdm1_transfer_take(struct rdm1_state *state, struct rdm1_judge *judge, unsigned may_wait)
{
    const struct rdm1_event *event = judge->event;
    int requester = event->kind == RDM1_EVENT_READ_RESPONSE ? event->side : !event->side;
    struct rdm1_offers *offers = &state->sides[requester].offers;

    if ((may_wait & RDM1_NEEDS_MESSAGE) && event->transfer.access.length > 0 &&
        needs_call(state, offers, event, may_wait))
        return RDM1_NEEDS_MESSAGE;
    if (event->kind != RDM1_EVENT_READ_RESPONSE)
        take_request(state, offers, judge);
    if (event->kind != RDM1_EVENT_READ)
        take_data(state, offers, judge);
    return RDM1_NEEDS_NOTHING;
}
