/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "convert.h"

#include "cli/messages.h"
#include "core/codec/frame.h"
#include "core/codec/xdr.h"
#include "link/endpoint/deadline.h"
#include "link/rpc/null.h"

enum {
    /*
     * The memory limit for calls that wait for a credit. The bridge keeps reading from the client after such
     * a call, because the server may be waiting for a backchannel reply that follows the call.
     */
    MAX_HELD_COST = 8 << 20,
    /* A requester that exceeds its credit grant is still served, up to this many extra calls. */
    MAX_OVERRUN = 4096,
};

void converter_start(struct converter *c)
{
    c->reader.max_record = (uint32_t)c->options->max_frame;
    c->record = g_byte_array_new();
    c->offers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    credits_init(&c->credits);
}

void converter_clear(struct converter *c)
{
    g_byte_array_unref(c->record);
    g_hash_table_destroy(c->offers);
    outbox_clear(&c->held);
    credits_clear(&c->credits);
}

static bool give_up(const struct connection *connection, const char *cause)
{
    say("%s: closing: %s", address_format(&connection->link.peer).text, cause);
    return false;
}

static void send_record(struct converter *c, const uint8_t *rpc, uint32_t size)
{
    GByteArray *record = g_byte_array_sized_new(RECORD_MARK_SIZE + size);

    record_mark_write(g_byte_array_set_size(record, RECORD_MARK_SIZE)->data, size);
    outbox_push(c->to_plain, g_byte_array_append(record, rpc, size));
}

/*
 * Answers the plain client with SYSTEM_ERR. RPC over TCP has no transport errors, and without a reply the
 * client would wait for ever.
 */
static void fail_call(struct converter *c, uint32_t xid, const char *why)
{
    g_autoptr(GByteArray) reply = rpc_accepted_reply(xid, RDM1_RPC_SYSTEM_ERR);

    peer_warn(&c->rdm1->endpoint, "XID 0x%08x failed, and the client gets SYSTEM_ERR: %s", xid, why);
    send_record(c, reply->data, reply->len);
}

static bool fits(const struct converter *c, const GByteArray *message)
{
    return message->len <= link_max_message(&c->rdm1->link);
}

static void hold_call(struct converter *c, uint32_t xid)
{
    /* On an accepted connection, calls use the encoding that the peer has used. */
    bool follows = c->rdm1->endpoint.accepted && c->rdm1->endpoint.encoding != RDM1_UNSETTLED;
    g_autoptr(GByteArray) call = rpcrdma_call(follows ? c->rdm1->endpoint.encoding : c->options->encoding,
                                              (uint32_t)c->options->grant, c->record);

    if (fits(c, call))
        outbox_push(&c->held, g_steal_pointer(&call));
    else
        fail_call(c, xid, "the call is too large for an RDM1 frame");
}

static void pass_reply(struct converter *c, uint32_t xid)
{
    uint32_t grant = (uint32_t)c->options->grant;
    const struct offer *offer = g_hash_table_lookup(c->offers, GUINT_TO_POINTER(xid));

    if (!offer) {
        peer_warn(&c->plain->endpoint, "dropped XID 0x%08x: it answers no pending call", xid);
        return;
    }

    GByteArray *reply = rpcrdma_reply(offer, grant, c->record);
    if (!fits(c, reply)) {
        peer_warn(&c->rdm1->endpoint,
                  "sent ERR_CHUNK for XID 0x%08x: the reply is too large for an RDM1 frame", xid);
        g_byte_array_unref(reply);
        reply = rpcrdma_refuse(xid, RPCRDMA_VERSION, grant);
    }
    outbox_push(c->to_rdm1, reply);
    g_hash_table_remove(c->offers, GUINT_TO_POINTER(xid));
}

static bool take_record(struct converter *c)
{
    const GByteArray *rpc = c->record;

    if (rpc->len < 2 * XDR_WORD || rpc->len % XDR_WORD != 0 ||
        xdr_load32(rpc->data + XDR_WORD) > RDM1_RPC_REPLY)
        return give_up(c->plain, "a record that is not an RPC call or reply");
    if (xdr_load32(rpc->data + XDR_WORD) == RDM1_RPC_CALL)
        hold_call(c, xdr_load32(rpc->data));
    else
        pass_reply(c, xdr_load32(rpc->data));
    g_byte_array_set_size(c->record, 0);
    return true;
}

bool converter_from_plain(struct converter *c, const uint8_t *bytes, size_t size)
{
    while (size > 0) {
        struct record_piece piece;
        enum record_status status = record_read(&c->reader, &bytes, &size, &piece);

        if (status == RECORD_TOO_LONG)
            return give_up(c->plain, c->reader.mark == RDM1_MAGIC
                                         ? "RDM1 on the side for plain RPC; see --rdm1"
                                         : "a record too large for --max-frame, or bytes that are not RPC");
        g_byte_array_append(c->record, piece.bytes, (guint)piece.size);
        if (status == RECORD_COMPLETE && !take_record(c))
            return false;
    }
    return true;
}

static bool pass_call(struct converter *c, const struct rdm1_message *m)
{
    uint32_t grant = (uint32_t)c->options->grant;

    /*
     * A DDP-eligible result must go into the Write chunk (RFC 8166 section 4.3.2), which RDM1 cannot fill.
     * Only the NULL procedure is sure to have no such result.
     */
    if (m->writes.segments > 0 && rdm1_rpc_read_call(rdm1_payload(m)).procedure != 0) {
        peer_warn(&c->rdm1->endpoint, "sent ERR_CHUNK for XID 0x%08x: a bridge cannot fill a write chunk",
                  m->xid);
        outbox_push(c->to_rdm1, rpcrdma_refuse(m->xid, RPCRDMA_VERSION, grant));
        return true;
    }
    if (g_hash_table_size(c->offers) >= grant + MAX_OVERRUN)
        return give_up(c->rdm1, "far more calls are pending than were granted");
    g_hash_table_insert(c->offers, GUINT_TO_POINTER(m->xid), rpcrdma_offer(m));
    send_record(c, rdm1_payload(m).bytes, m->payload_length);
    return true;
}

bool converter_from_rdm1(struct converter *c, const struct arrival *arrival)
{
    const struct rdm1_message *m = &arrival->message;
    struct pending_call *call = arrival_may_answer(arrival) ? credits_find(&c->credits, m->xid) : NULL;
    /* Over UDP the bridge may have timed the call out, while the plain client still waits for its reply. */
    bool late = !call && arrival->kind == ARRIVAL_REPLY && !link_is_stream(&c->rdm1->link);

    if (arrival->kind == ARRIVAL_CALL)
        return pass_call(c, m);
    if (call && !arrival_ends_call(arrival)) {
        peer_discard(&c->rdm1->endpoint, arrival);
    } else if (call || late) {
        if (call)
            credits_answered(&c->credits, call, m->credit);
        if (arrival->kind == ARRIVAL_REPLY)
            send_record(c, rdm1_payload(m).bytes, m->payload_length);
        else
            fail_call(c, m->xid, arrival->why);
    } else {
        GByteArray *error = peer_answer(&c->rdm1->endpoint, arrival, (uint32_t)c->options->grant);
        if (error)
            outbox_push(c->to_rdm1, error);
    }
    return true;
}

int64_t converter_advance(struct converter *c)
{
    bool lossy = !link_is_stream(&c->rdm1->link);

    while (lossy && clock_now() >= credits_deadline(&c->credits, c->options->timeout_ms))
        credits_give_up(&c->credits, credits_oldest(&c->credits));
    while (outbox_front(&c->held) && !outbox_full(c->to_rdm1) && credits_allow(&c->credits, MAX_GRANT)) {
        credits_take(&c->credits, xdr_load32(outbox_front(&c->held)->data + RDM1_AT_XID), clock_now());
        outbox_push(c->to_rdm1, outbox_pop(&c->held));
    }
    return lossy ? credits_deadline(&c->credits, c->options->timeout_ms) : DEADLINE_NEVER;
}

bool converter_full(const struct converter *c)
{
    return c->held.cost >= MAX_HELD_COST;
}
