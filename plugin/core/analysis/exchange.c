/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "exchange.h"

#include <inttypes.h>

#include "calls.h"
#include "core/codec/xdr.h"
#include "deadlines.h"
#include "links.h"
#include "periods.h"
#include "reconnect.h"
#include "rules/header.h"
#include "rules/malformed.h"
#include "rules/outcome.h"
#include "rules/returned.h"
#include "waits.h"

/* The working state for one message while the rules check it. */
struct step {
    struct rdm1_state *state;
    struct rdm1_judge *judge;
    const struct rdm1_message *m;
    int side;
    /* The pending calls with the message's XID: its sender's, and the peer's. */
    struct rdm1_pending *own, *answered;
    enum rdm1_role role;
    enum rdm1_conduct conduct;
    struct rdm1_pending *pending;       /* the call of the message's exchange */
    const struct rdm1_nfs_reply *reply; /* the parsed reply, if the message is one */
    bool returned_as_offered, all_headers;
    struct rdm1_account_change account;
};

static bool type_was_cut(const struct rdm1_message *m)
{
    return m->captured < m->length &&
           (m->status == RDM1_CUT || (rdm1_has_payload(m) && m->payload_length >= 2 * XDR_WORD &&
                                      m->captured < m->decoded + 2 * XDR_WORD));
}

/* The gap, if any, that makes the message's role as a call or a reply uncertain. */
static enum rdm1_evidence_gap doubt_of_type(const struct step *s)
{
    return rdm1_either(s->judge->doubt, type_was_cut(s->m) ? s->judge->event->send.damage : RDM1_CERTAIN);
}

/* Decides whether the message is a call or a reply. The RPC-over-RDMA header has no flag for that. */
static enum rdm1_role classify(struct step *s)
{
    const struct rdm1_message *m = s->m;
    const struct rdm1_connection *c = s->state->connection;
    enum rdm1_rpc_type type = rdm1_rpc_type(m);
    uint64_t long_call = 0;

    if (m->decoded < RDM1_FIXED_SIZE || (m->version == RPCRDMA_VERSION && m->proc == RDMA_DONE))
        return RDM1_NEITHER;
    if (type != RDM1_RPC_REPLY)
        s->own = rdm1_calls_find(s->state, s->side, m->xid);
    if (type == RDM1_RPC_CALL || (type == RDM1_RPC_UNKNOWN && rdm1_position_zero(m, &long_call)))
        return RDM1_CALL;
    s->answered = rdm1_calls_find(s->state, !s->side, m->xid);
    if (type == RDM1_RPC_REPLY || s->answered)
        return RDM1_REPLY;
    if (m->proc == RDMA_ERROR)
        return s->own ? RDM1_NEITHER : RDM1_REPLY;
    /* An undecodable message from a requester is a call, so that the ERROR that answers it is matched. */
    if (m->status != RDM1_WHOLE || type_was_cut(m))
        return c->client == s->side || (c->client == RDM1_NO_SIDE && !type_was_cut(m)) ? RDM1_CALL
                                                                                       : RDM1_NEITHER;
    if (m->proc != RDMA_NOMSG || !rdm1_has_chunks(m))
        return RDM1_NEITHER;
    if (c->client == s->side && !rdm1_recall(s->state->sides[!s->side].answerable, m->xid, false) &&
        rdm1_can_judge_absence(s->judge, RULE_EMPTY_MESSAGE, rdm1_hides_call(&s->state->evidence, !s->side)))
        return RDM1_CALL;
    return m->reads.segments == 0 ? RDM1_REPLY : RDM1_NEITHER;
}

/*
 * Whether the sender's RDMA Reads are complete. On a queue pair the last response acknowledges a Read, so any
 * data that is still missing was lost by the capture.
 */
static bool reads_are_acknowledged(const struct step *s)
{
    return rdm1_has_queue_pairs(s->state->connection->transport) &&
           s->state->sides[s->side].recovery.acked >= s->judge->event->position;
}

/* What the analysis must see from the peer before it may call this message a violation. */
static enum rdm1_need need_of(const struct step *s, unsigned may_wait)
{
    const struct rdm1_state *state = s->state;
    uint64_t long_call = 0;

    if (s->answered)
        return rdm1_offer_is_reading(s->answered->offer) && !reads_are_acknowledged(s) ? RDM1_NEEDS_DATA
                                                                                       : RDM1_NEEDS_NOTHING;
    if (s->role == RDM1_CALL &&
        (rdm1_credits_exhausted(&state->sides[s->side].credits, &state->evidence, s->side) ||
         (s->own && rdm1_calls_reply_hidden(state, s->own) == RDM1_CERTAIN)))
        return RDM1_NEEDS_MESSAGE;
    if (s->role == RDM1_CALL && (s->m->proc != RDMA_NOMSG || rdm1_position_zero(s->m, &long_call)))
        return RDM1_NEEDS_NOTHING;
    /* A reply may share its XID with a call of its own sender, since each end chooses its XIDs. */
    return s->m->decoded >= RDM1_FIXED_SIZE && (!s->own || s->role == RDM1_REPLY) &&
                   ((may_wait & RDM1_NEEDS_HELD) ||
                    rdm1_hides_call(&state->evidence, !s->side) == RDM1_CERTAIN) &&
                   !rdm1_recall(state->sides[!s->side].answerable, s->m->xid, false)
               ? RDM1_NEEDS_MESSAGE
               : RDM1_NEEDS_NOTHING;
}

/* Runs the rules that need only the message and the connection's set-up. */
static void check_message(struct step *s)
{
    const struct rdm1_send *send = &s->judge->event->send;
    const struct rdm1_message *m = s->m;
    const struct rdm1_connection *c = s->state->connection;
    struct rdm1_judge *judge = s->judge;
    bool native = rdm1_is_native(c->transport);

    if (send->damage == RDM1_CUT_PACKETS && (!native || type_was_cut(m)))
        rdm1_find(judge, RULE_TRUNCATED, 0, 0, "the capture cut the message after %u of its %u bytes",
                  m->captured, m->length);
    if (type_was_cut(m))
        rdm1_coverage_missing(&s->state->capture->coverage, rdm1_root_gap(c, send->damage), judge->frame,
                              RDM1_IN_MESSAGES | (native ? RDM1_IN_TRANSFERS : 0),
                              judge->call ? &judge->call->unjudged : NULL);
    if (send->mixed)
        rdm1_find(judge, RULE_MIXED_ENCODINGS, 0, m->decoded,
                  "this header is %s, but frame %u settled the connection on %s: the peers cannot understand "
                  "each other",
                  rdm1_encoding_name(m->encoding), c->encoding_frame, rdm1_encoding_name(c->encoding));
    if (!native || m->proc == RDMA_NOMSG)
        rdm1_check_framed(m, judge);
    rdm1_thresholds_check(&s->state->thresholds, s->judge);
    rdm1_check_message(m, s->role, judge);
}

/* Delivers a reduced message that belongs to no pending call at once, without its chunk data. */
static void deliver_without_data(struct step *s)
{
    struct rdm1_capture_state *capture = s->state->capture;

    if (!capture->assembles || !rdm1_is_native(s->state->connection->transport) || !rdm1_is_reduced(s->m))
        return;

    struct rdm1_assembly *assembly = rdm1_assembly_new(capture, s->judge->event);
    rdm1_assembly_deliver_call(assembly, s->judge->event->frame);
    rdm1_assembly_free(assembly);
}

static void spend_credit(struct step *s)
{
    struct rdm1_credits *credits = &s->state->sides[s->side].credits;
    bool overrun = rdm1_credits_exhausted(credits, &s->state->evidence, s->side);

    s->conduct = rdm1_credits_call(credits, s->judge) ? RDM1_KEPT_TO_RULES
                 : overrun                            ? RDM1_BROKE_RULES
                                                      : RDM1_CONDUCT_UNKNOWN;
}

static void take_repeat(struct step *s)
{
    struct rdm1_pending *pending = s->pending = s->own;

    check_message(s);
    pending->call.xid_shared = RDM1_NO_TRACE;
    if (rdm1_has_chunks(s->m))
        rdm1_offers_doubt(&s->state->sides[s->side].offers, &pending->call, RDM1_NO_TRACE);
    deliver_without_data(s);
    /* Over UDP a sender takes its credit back when a call times out. */
    if (s->state->connection->transport == RDM1_UDP) {
        rdm1_timing_arrived(&pending->timing, &pending->call.exchange, s->judge->event->ns);
        return;
    }
    rdm1_find_repeat(s->judge, RULE_DUPLICATE_XID, pending->call.exchange.call_frame,
                     "XID 0x%08x is still pending from the call in frame %u", s->m->xid,
                     pending->call.exchange.call_frame);
    pending->copies++;
    spend_credit(s);
}

/* The event's time in milliseconds, wrapped to 32 bits and never 0. */
static uint32_t stamp_of(const struct rdm1_event *event)
{
    return (uint32_t)(event->ns / RDM1_MILLISECOND) | 1;
}

/*
 * Whether this call's reply is already in the capture. A tap with an early clock can show a reply before its
 * call, with no ACK to reveal the disorder.
 */
static bool reply_came_first(const struct step *s)
{
    const struct rdm1_event *event = s->judge->event;
    const struct rdm1_side *side = &s->state->sides[s->side];
    uint32_t stamp = rdm1_recall(side->early_replies, s->m->xid, true);
    int32_t later = (int32_t)(stamp_of(event) - stamp);

    /*
     * The reply matched a call, but this call may be a duplicate of that one, sent before the reply arrived.
     */
    if (rdm1_has_queue_pairs(event->connection->transport) && event->after < side->reply_end &&
        rdm1_recall(side->answered, s->m->xid, false))
        return true;

    return stamp != 0 && !rdm1_window_passed(0, later * RDM1_MILLISECOND);
}

/*
 * Builds a call's signature. The procedure is left as unknown for a long call, and for a call that the
 * capture cut.
 */
static struct rdm1_call_signature signature_of(const struct step *s, const struct rdm1_procedure *p)
{
    uint64_t hash =
        rdm1_hash_mix(rdm1_hash_mix(p->program, (uint64_t)p->version << 32 | p->number), p->operation);
    uint64_t length = xdr_round_up(s->m->payload_length + s->m->reads.bytes);
    bool cut = s->judge->event->send.damage != RDM1_CERTAIN;

    return (struct rdm1_call_signature){p->program == 0 || cut ? 0 : (uint32_t)hash | 1,
                                        s->m->status == RDM1_WHOLE ? (uint32_t)length : 0};
}

static void take_call(struct step *s)
{
    struct rdm1_state *state = s->state;
    struct rdm1_judge *judge = s->judge;
    const struct rdm1_event *event = judge->event;
    enum rdm1_evidence_gap reused = RDM1_CERTAIN;

    if (s->own) {
        reused = rdm1_either(rdm1_calls_reply_hidden(state, s->own),
                             rdm1_either(event->unconfirmed, doubt_of_type(s)));
        judge->call = &s->own->call;
        if (reused == RDM1_CERTAIN ||
            (state->connection->transport == RDM1_UDP && s->own->state != RDM1_CALL_REPLY_PRESUMED_LOST)) {
            take_repeat(s);
            return;
        }
        judge->call = NULL;
        rdm1_remember(&state->sides[s->side].answerable, s->m->xid, RULE_COUNT + 1);
        rdm1_calls_give_up(state, s->own, reused);
    }

    struct rdm1_pending *pending = s->pending = rdm1_calls_add(state, judge);
    struct rdm1_call *call = &pending->call;
    rdm1_nfs_parse_call(&call->nfs, rdm1_payload(s->m), s->m);
    s->all_headers = call->nfs.all_headers;
    call->exchange.procedure = call->nfs.procedure;
    call->exchange.protection = call->nfs.rpc.protection;
    call->exchange.bytes = s->m->payload_length + s->m->reads.bytes;
    call->data_offered = s->m->proc == RDMA_MSG ? s->m->reads.bytes : 0;
    call->xid_shared = rdm1_can_judge(judge, RULE_DUPLICATE_XID, reused) ? RDM1_CERTAIN : RDM1_NO_TRACE;
    pending->signature = signature_of(s, &call->exchange.procedure);
    s->account.new_call = true;
    /* The message may not be a call at all, or may be one that the responder is allowed to drop. */
    pending->reply_hidden = doubt_of_type(s);
    if (pending->reply_hidden != RDM1_CERTAIN)
        call->after = RDM1_NO_POSITION;
    else if (reused == RDM1_OUT_OF_ORDER || reply_came_first(s)) /* a duplicate shares that reply */
        pending->reply_hidden = RDM1_OUT_OF_ORDER;
    check_message(s);
    rdm1_binding_call(&pending->binding, judge, &call->nfs.rpc,
                      rdm1_threshold(state->capture, state->connection, !s->side),
                      rdm1_threshold_unknown(state->capture, state->connection));
    if (rdm1_has_payload(s->m) && s->m->reads.bytes == 0)
        rdm1_check_call_is_whole(judge, s->m->payload_length);
    call->errors += judge->errors;
    call->must_refuse = judge->must_refuse;
    rdm1_calls_keep_offer(state, judge, pending);
    if (pending->assembly && rdm1_offer_is_read(pending->offer))
        rdm1_assembly_deliver_call(pending->assembly, event->frame);
    rdm1_links_call(state, judge);
    rdm1_periods_call(state, pending, event);
    rdm1_reconnect_check(state, judge, pending);
    rdm1_deadline_set(state, rdm1_waits_deadline(state, pending));
    spend_credit(s);
    call->exchange.depth = rdm1_credits_inflight(&state->sides[s->side].credits);
    if (pending->reply_hidden == RDM1_OUT_OF_ORDER)
        rdm1_calls_presume_reply(state, pending);
}

/*
 * Completes the exchange's times and checks them. `unsure` is the gap, if any, that could hide another call
 * with this XID.
 */
static void check_time(struct step *s, enum rdm1_evidence_gap unsure)
{
    struct rdm1_state *state = s->state;
    struct rdm1_pending *pending = s->answered;
    struct rdm1_exchange *exchange = &pending->call.exchange;
    uint32_t limit_us = state->capture->options.max_latency_us;

    rdm1_timing_step(&pending->timing, exchange, s->judge->event, rdm1_offer_is_reading(pending->offer),
                     state->sides[0].recovery.lost_ns + state->sides[1].recovery.lost_ns);
    rdm1_timing_end(&pending->timing, exchange, &state->link_state->link.path,
                    s->side == state->client ? RDM1_CLIENT : RDM1_SERVER);
    if (limit_us != 0 && exchange->response_ns > (int64_t)limit_us * 1000 &&
        rdm1_can_judge(s->judge, RULE_SLOW_REPLY, unsure))
        rdm1_find(s->judge, RULE_SLOW_REPLY, 0, 0,
                  "the reply to frame %u took %" PRId64 " us, over the limit of %u us", exchange->first_frame,
                  exchange->response_ns / 1000, limit_us);
    rdm1_waits_answered(state, s->judge, pending, unsure);
}

static void check_chunks(struct step *s, enum rdm1_evidence_gap unknown)
{
    static const struct rdm1_message no_offer = {0};
    struct rdm1_pending *pending = s->answered;
    struct rdm1_judge *judge = s->judge;

    /*
     * A reply that already has an error is not checked further, since one fault would give several findings.
     */
    if (s->m->status != RDM1_WHOLE || !s->m->reply.whole || judge->errors > 0)
        return;
    /* Chunks mark a server's message as a reply. A client's may be a call that shares a callback's XID. */
    if (!rdm1_can_judge(judge, RULE_CHUNK_MISMATCH,
                        rdm1_has_chunks(s->m) && s->side != s->state->connection->client ? RDM1_CERTAIN
                                                                                         : doubt_of_type(s)))
        return;
    if (!pending || (unknown && !rdm1_has_chunks(s->m) && !pending->call.header) ||
        !rdm1_can_judge(judge, RULE_CHUNK_MISMATCH, unknown)) {
        rdm1_check_returned(s->m, NULL, true, judge);
        return;
    }

    const struct rdm1_message *call = pending->call.header ? pending->call.header : &no_offer;
    if (!rdm1_check_returned(s->m, call, !pending->call.header || rdm1_binding_may_decline(&pending->call),
                             judge))
        return;
    s->returned_as_offered = true;
    rdm1_offers_check(&s->state->sides[!s->side].offers, pending->offer, judge);
    rdm1_binding_reply(&pending->binding, judge, &s->reply->rpc, pending->offer);
}

/*
 * Counts the file data that an exchange moved. If the capture cut off the NFS counts, the chunk lengths are
 * used.
 */
static void count_file_data(struct rdm1_call *call, const struct rdm1_nfs_reply *reply,
                            const struct rdm1_message *m)
{
    struct rdm1_exchange *exchange = &call->exchange;
    bool cut = reply->end.how == RDM1_NFS_CUT && reply->status == RDM1_NFS_OK;

    exchange->read_bytes = reply->read_bytes == 0 && cut ? m->writes.bytes : reply->read_bytes;
    exchange->written_bytes = reply->written_bytes;
    if (reply->written_bytes == 0 &&
        (cut || (exchange->procedure.version == 2 && reply->status == RDM1_NFS_OK)))
        exchange->written_bytes = call->nfs.write_bytes != 0 ? call->nfs.write_bytes : call->data_offered;
}

static void end_exchange(struct step *s)
{
    struct rdm1_state *state = s->state;
    struct rdm1_side *requester = &state->sides[!s->side];
    struct rdm1_pending *pending = s->pending = s->answered;
    struct rdm1_call *call = &pending->call;
    enum rdm1_evidence_gap unsure = rdm1_xid_may_be_reused(&state->evidence, call);
    enum rdm1_evidence_gap unknown = rdm1_either(rdm1_either(unsure, call->offer_unknown),
                                                 rdm1_either(call->xid_shared, pending->reply_hidden));

    rdm1_calls_acked(state, s->judge, !s->side, call->end);
    rdm1_recovery_replied(&state->sides[s->side].recovery, s->judge, s->m->xid);
    if (pending->assembly) {
        rdm1_assembly_doubt(pending->assembly, false);
        rdm1_assembly_deliver_call(pending->assembly, s->judge->event->frame);
    }
    check_chunks(s, unknown);
    if (s->judge->event->send.invalidates)
        rdm1_check_invalidate(s->judge, pending->offer, unknown);
    rdm1_outcome_check(s->judge, s->reply, call->xid_shared ? RULE_COUNT : call->must_refuse, unsure);
    rdm1_check_reply_is_whole(s->judge, s->reply, unknown);
    rdm1_periods_reply(state, pending, s->judge->event, s->reply);
    check_time(s, unsure);
    count_file_data(call, s->reply, s->m);
    if (unsure == RDM1_CERTAIN && call->xid_shared == RDM1_CERTAIN)
        rdm1_links_reply(state, s->judge, s->reply);
    call->exchange.bytes += s->m->payload_length + s->m->writes.bytes + s->m->reply.bytes;
    s->account.ends_call = s->account.counted_reply = true;
    requester->reply_end = s->judge->event->end;

    struct rdm1_recent_entry *answered =
        rdm1_remember(&requester->answered, s->m->xid, call->exchange.call_frame);
    answered->signature = pending->signature;
    answered->reply_frame = s->judge->event->frame;
    /* The responder may answer each duplicate of the call, or drop it. */
    for (uint32_t copy = 1; copy < MIN(pending->copies, RDM1_RECENT_XIDS); copy++)
        rdm1_remember(&requester->answerable, s->m->xid, RULE_COUNT + 1);
    rdm1_evidence_reply(&state->evidence, !s->side, true);
    rdm1_credits_reply(&requester->credits, s->judge,
                       pending->state == RDM1_CALL_REPLY_PRESUMED_LOST ? 0 : pending->copies, &s->account);
}

/* The gap that could hide this reply's call. An RDMA_ERROR may also refer to a call of its own sender. */
static enum rdm1_evidence_gap hides_its_call(const struct step *s)
{
    const struct rdm1_evidence *evidence = &s->state->evidence;

    return rdm1_either(rdm1_hides_call(evidence, !s->side),
                       s->m->proc == RDMA_ERROR ? rdm1_hides_call(evidence, s->side) : RDM1_CERTAIN);
}

/* Returns whether the reply's grant counts. */
static bool raise_unmatched(const struct step *s)
{
    const struct rdm1_recent_entry *answered =
        rdm1_recent_find(s->state->sides[!s->side].answered, s->m->xid);
    /* An earlier reply has accounted for a call that the capture lacks, and may be the faulty one. */
    const bool may_be_lawful = !answered && rdm1_hides_offer(&s->state->evidence, !s->side) != RDM1_CERTAIN;

    if (answered)
        rdm1_find_repeat(s->judge, RULE_UNMATCHED_REPLY, answered->reply_frame,
                         "XID 0x%08x was answered in frame %u already; the grant of %u is ignored", s->m->xid,
                         answered->reply_frame, s->m->credit);
    else if (may_be_lawful)
        rdm1_find(
            s->judge, RULE_UNMATCHED_REPLY, RDM1_AT_XID, XDR_WORD,
            "no call with XID 0x%08x is pending, and more replies lack a call than the capture has lost "
            "calls; the fault may lie in an earlier one of them",
            s->m->xid);
    else
        rdm1_find(s->judge, RULE_UNMATCHED_REPLY, RDM1_AT_XID, XDR_WORD,
                  "no call with XID 0x%08x is pending; the grant of %u is ignored", s->m->xid, s->m->credit);
    return may_be_lawful;
}

/* Handles a reply that matches no pending call. Returns whether its grant counts. */
static bool take_unmatched(struct step *s)
{
    struct rdm1_state *state = s->state;
    struct rdm1_judge *judge = s->judge;
    uint32_t fault = rdm1_recall(state->sides[!s->side].answerable, s->m->xid, true);

    if (fault != 0) {
        rdm1_outcome_check(judge, s->reply, (enum rdm1_rule_id)(fault - 1), RDM1_CERTAIN);
        return true;
    }
    rdm1_outcome_check(judge, s->reply, RULE_COUNT, RDM1_CERTAIN);
    rdm1_check_reply_is_whole(judge, s->reply, RDM1_CERTAIN);
    if (rdm1_can_judge_absence(judge, RULE_UNMATCHED_REPLY, hides_its_call(s)))
        return raise_unmatched(s);
    rdm1_remember(&state->sides[!s->side].early_replies, s->m->xid, stamp_of(judge->event));
    check_chunks(s, RDM1_CERTAIN);
    if (judge->event->send.invalidates)
        rdm1_check_invalidate(judge, NULL, RDM1_CERTAIN);
    if (!judge->doubt && !judge->event->unconfirmed)
        rdm1_evidence_reply(&state->evidence, !s->side, false);
    rdm1_periods_reply(state, NULL, judge->event, s->reply);
    s->account.counted_reply = true;
    return true;
}

/*
 * A message that was taken for a reply may really be a backchannel call with the same XID. Both calls would
 * then be pending.
 */
static void allow_for_callback(const struct step *s)
{
    rdm1_remember(&s->state->sides[s->side].answerable, s->m->xid, RULE_COUNT + 1);
    rdm1_evidence_add(&s->state->evidence, !s->side, s->answered->call.end,
                      &(struct rdm1_missing){doubt_of_type(s), .messages = 1});
}

/* The captured start of a reply's RPC message, from the inline payload or from the Reply chunk. */
static struct rdm1_span rpc_reply_of(const struct step *s)
{
    GBytes *start = s->answered && s->m->proc == RDMA_NOMSG ? s->answered->long_reply : NULL;
    uint32_t length = (uint32_t)MIN(s->m->reply.bytes, UINT32_MAX);

    if (!start)
        return rdm1_payload(s->m);
    return (struct rdm1_span){g_bytes_get_data(start, NULL), (uint32_t)MIN(g_bytes_get_size(start), length),
                              length};
}

static void take_reply(struct step *s)
{
    static const struct rdm1_nfs_call unknown = {0};
    struct rdm1_state *state = s->state;
    const struct rdm1_nfs_call *call = s->answered ? &s->answered->call.nfs : &unknown;
    struct rdm1_nfs_reply reply;

    rdm1_nfs_parse_reply(&reply, rpc_reply_of(s), s->m, &call->procedure, call->rpc.protection);
    s->reply = &reply;
    s->all_headers = reply.all_headers;
    if (s->answered)
        s->judge->call = &s->answered->call;
    check_message(s);
    if (s->answered) {
        end_exchange(s);
        if (doubt_of_type(s) != RDM1_CERTAIN)
            allow_for_callback(s);
    } else if (take_unmatched(s)) {
        rdm1_credits_reply(&state->sides[!s->side].credits, s->judge, 0, &s->account);
    }
    if (state->capture->assembles && rdm1_is_native(state->connection->transport) && rdm1_is_reduced(s->m))
        rdm1_assembly_deliver_reply(state->capture, s->returned_as_offered ? s->answered->assembly : NULL,
                                    s->judge->event, s->judge->call);
    s->reply = NULL;
}

static void take_neither(struct step *s)
{
    const struct rdm1_event *event = s->judge->event;

    check_message(s);
    /* A message that was cut before its RPC type may have been a call or a reply. */
    if (type_was_cut(s->m)) {
        rdm1_evidence_add(&s->state->evidence, s->side, event->end,
                          &(struct rdm1_missing){event->send.damage, .messages = 1});
        if (s->state->link_state)
            rdm1_periods_hole(s->state, event, event->ns);
    } else if (s->m->proc == RDMA_ERROR && s->own) {
        rdm1_find(s->judge, RULE_ERROR_FROM_REQUESTER, RDM1_AT_PROC, XDR_WORD,
                  "RDMA_ERROR for the sender's own call in frame %u; only a responder may send it",
                  s->own->call.exchange.call_frame);
    }
    /* The message uses no credit, but the peer may answer it. */
    if (s->m->decoded >= XDR_WORD && !s->own)
        rdm1_remember(&s->state->sides[s->side].answerable, s->m->xid, s->judge->must_refuse + 1);
}

static void record_send(const struct step *s, const struct rdm1_message_info *info)
{
    const struct rdm1_event *event = s->judge->event;
    struct rdm1_side *side = &s->state->sides[s->side];
    struct rdm1_operation *op = rdm1_operations_add(&side->operations, event, side->recovery.acked);

    op->length = s->m->length;
    side->operations.longest = MAX(side->operations.longest, op->length);
    op->number = event->send.number;
    op->xid = s->m->xid;
    op->has_xid = s->m->decoded >= XDR_WORD;
    op->role = (uint8_t)s->role;
    op->conduct = (uint8_t)s->conduct;
    op->inflight = info->account.inflight;
    op->granted = info->granted;
    op->invalidates = event->send.invalidates;
    op->invalidated = event->send.invalidated;
    op->invalidation = !op->invalidates || !s->answered || s->answered->call.offer_unknown
                           ? RDM1_CONDUCT_UNKNOWN
                       : rdm1_offer_has_handle(s->answered->offer, op->invalidated) ? RDM1_KEPT_TO_RULES
                                                                                    : RDM1_BROKE_RULES;
    if (info->exchange)
        op->procedure = info->exchange->procedure;
}

static void notify(struct step *s)
{
    struct rdm1_connection *c = s->state->connection;
    int requester = s->role == RDM1_CALL ? s->side : !s->side;
    const struct rdm1_credits *credits = &s->state->sides[requester].credits;
    struct rdm1_message_info info = {s->judge->event,
                                     s->role,
                                     .exchange = s->pending ? &s->pending->call.exchange : NULL,
                                     .link = s->state->link_state ? &s->state->link_state->link : NULL,
                                     .account = s->account,
                                     .all_headers = s->all_headers};

    if (s->role != RDM1_NEITHER) {
        if (c->client == RDM1_NO_SIDE)
            c->client = info.exchange && info.exchange->procedure.program >= RDM1_TRANSIENT_PROGRAMS
                            ? !requester
                            : requester;
        info.backchannel = requester != c->client;
        info.account.inflight = rdm1_credits_inflight(credits);
        rdm1_requester_totals_add(&s->state->totals->requesters[requester], &info.account);
        info.has_grant = credits->grant_frame != 0 || c->start_seen;
        info.granted = credits->grant_frame != 0 ? credits->granted : 1;
    }
    record_send(s, &info);
    RDM1_NOTIFY(&s->state->capture->listeners, message, &info);
}

enum rdm1_need rdm1_exchange_take(struct rdm1_state *state, struct rdm1_judge *judge, unsigned may_wait)
{
    const struct rdm1_event *event = judge->event;
    struct step s = {state, judge, event->send.message, .side = event->side};

    s.role = classify(&s);
    if (may_wait) {
        enum rdm1_need need = need_of(&s, may_wait);
        if (need & may_wait)
            return need;
    }
    if (event->send.unverified)
        judge->doubt =
            rdm1_either(rdm1_hides_message(&state->evidence, s.side, RDM1_NO_POSITION), RDM1_CAPTURE_LOSS);
    state->totals->messages++;
    state->totals->bytes += s.m->length;
    if (s.role == RDM1_CALL)
        take_call(&s);
    else if (s.role == RDM1_REPLY)
        take_reply(&s);
    else
        take_neither(&s);
    notify(&s);
    if (s.role == RDM1_REPLY && s.answered)
        rdm1_calls_remove(state, s.answered, event->frame);
    return RDM1_NEEDS_NOTHING;
}
