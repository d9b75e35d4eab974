/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "traffic.h"

enum {
    MAX_PENDING = 64,
    TWO_RECEIVE_SIZES = 8192,
};

enum kind {
    INLINE,
    READ,
    WRITE,
    LONG_CALL,
    LONG_REPLY,
    KINDS
};

struct pending {
    uint32_t xid, handle, size;
    enum kind kind;
    bool faulty, data_moved;
};

struct generator {
    struct traffic traffic;
    struct peers *p;
    GRand *random, *network_random;
    enum network network;
    bool native, reuses_handles;
    uint32_t grant, xid;
    /*
     * RFC 8166's credit accounting. `known_limit` is the limit from the replies that the client has received.
     */
    uint32_t calls, replies, limit, known_limit;
    struct pending pending[MAX_PENDING];
    uint32_t count;
};

static const struct fault {
    enum rdm1_rule_id rule;
    int culprit;
    enum kind kind; /* of the exchange that has the fault */
    unsigned transports;
} faults[] = {
    {RULE_XID_MISMATCH, CLIENT, INLINE, EVERY_TRANSPORT},
    {RULE_ZERO_GRANT, SERVER, INLINE, EVERY_TRANSPORT},
    {RULE_RPC_ERROR, SERVER, INLINE, EVERY_TRANSPORT},
    {RULE_MALFORMED_RPC, SERVER, INLINE, EVERY_TRANSPORT},
    {RULE_STALLED_CALL, SERVER, INLINE, EVERY_TRANSPORT},
    {RULE_MISPLACED_CHUNK, CLIENT, WRITE, EVERY_TRANSPORT},
    {RULE_ITEM_LENGTH_MISMATCH, SERVER, READ, EVERY_TRANSPORT},
    {RULE_CHUNK_MISMATCH, SERVER, READ, EVERY_TRANSPORT},
    {RULE_CREDIT_OVERRUN, CLIENT, INLINE, RELIABLE},
    {RULE_DUPLICATE_XID, CLIENT, INLINE, RELIABLE},
    {RULE_UNMATCHED_REPLY, SERVER, INLINE, RELIABLE},
    {RULE_UNANSWERED_CALL, SERVER, INLINE, RELIABLE},
    {RULE_HUNG_CALL, SERVER, INLINE, RELIABLE},
    {RULE_INLINE_TOO_LARGE, CLIENT, INLINE, NATIVE},
    {RULE_RDMA_OUT_OF_BOUNDS, SERVER, READ, NATIVE},
    {RULE_CHUNK_LENGTH_MISMATCH, SERVER, READ, NATIVE},
    {RULE_BAD_INVALIDATE, SERVER, READ, NATIVE},
    {RULE_RECEIVER_NOT_READY, SERVER, INLINE, QUEUE_PAIRS},
    {RULE_RETRIES_EXHAUSTED, SERVER, INLINE, RELIABLE},
    {RULE_RDMA_REFUSED, CLIENT, READ, NATIVE},
    {RULE_CONNECTION_REJECTED, SERVER, INLINE, NATIVE},
    {RULE_CONNECTION_UNANSWERED, SERVER, INLINE, NATIVE},
};

static bool one_in(const struct generator *s, uint32_t count)
{
    return below(s->random, count) == 0;
}

static bool has(const struct generator *s, const struct pending *call, enum rdm1_rule_id rule)
{
    return call->faulty && s->traffic.fault == rule;
}

/*
 * `side` receives all that its peer has sent, and with `sends_ack` ACKs it at once. Only TCP can put the ACK
 * in its next segment instead.
 */
static void deliver(struct generator *s, int side, bool sends_ack)
{
    if (s->p->end[side].received == s->p->end[!side].next && s->p->transport != RDM1_UDP)
        return;
    if (sends_ack)
        acknowledge(s->p, side);
    receive(s->p, side);
    if (side == CLIENT)
        s->known_limit = s->limit;
}

/*
 * The network loses one of the packets from frame `from` on, before or after the tap, and the sender
 * retransmits.
 */
static void lose_and_repair(struct generator *s, int side, uint32_t from)
{
    struct peers *p = s->p;
    uint32_t count = last_frame() + 1 - from, lost = below(s->network_random, count);
    uint32_t heard = p->end[!side].received;

    if (g_rand_boolean(s->network_random))
        lose_frames(from + lost, 1);
    if (rdm1_has_queue_pairs(p->transport) && lost + 1 < count) {
        p->end[!side].received = p->end[side].next - count + lost;
        nak(p, !side, SEQUENCE_NAK);
    } else {
        pause_ms(70);
    }
    resend(p, side, ALL);
    p->end[!side].received = heard;
}

/* Lets the network lose or reorder the packets that `side` has just sent, from frame `from` on. */
static void travel(struct generator *s, int side, uint32_t from)
{
    uint32_t count = last_frame() + 1 - from;

    if (s->network != HEALTHY && s->p->transport != RDM1_UDP && count > 0 &&
        below(s->network_random, 4) == 0) {
        if (s->network == LOSES) {
            lose_and_repair(s, side, from);
        } else if (count > 1) {
            from += below(s->network_random, count - 1);
            swap_frames(from, from + 1);
        }
    }
    if (one_in(s, 3) || s->traffic.acks_at_once)
        deliver(s, !side, true);
}

static void flush(struct generator *s, int side, uint32_t from)
{
    uncork(s->p, side);
    travel(s, side, from);
}

static void remember(struct generator *s, int side, uint32_t xid, struct bytes rpc)
{
    rpc = with_xid(xid, rpc);
    g_hash_table_insert(s->traffic.rpc[side], GUINT_TO_POINTER(xid), g_bytes_new(rpc.data, rpc.size));
}

static void send_whole(struct generator *s, int side, struct bytes body)
{
    uint32_t from = last_frame() + 1;

    send_message(s->p, side, body);
    s->traffic.messages++;
    flush(s, side, from);
}

/* Returns data that differs from call to call, so that misplaced data is noticed. */
static struct bytes data_of(const struct pending *call)
{
    return after(file_data(call->size + call->xid % 251), call->xid % 251);
}

static struct bytes long_call_of(const struct pending *call)
{
    return with_xid(call->xid, JOIN(write3(call->size), padded(data_of(call))));
}

static struct bytes long_reply_of(const struct pending *call)
{
    return with_xid(call->xid, rpc_reply(JOIN(zeros(24), padded(data_of(call)))));
}

static struct bytes call_of(struct generator *s, const struct pending *call)
{
    uint32_t xid = call->xid;

    switch (call->kind) {
    case READ:
        return CALL(xid, .writes = chunk(call->handle, call->size + 8), .rpc = read3(call->size));
    case WRITE:
        remember(s, CLIENT, xid, long_call_of(call));
        return CALL(xid,
                    .reads = read_entry(WRITE3_DATA - 4U * has(s, call, RULE_MISPLACED_CHUNK), call->handle,
                                        call->size),
                    .rpc = write3(call->size));
    case LONG_CALL:
        remember(s, CLIENT, xid, long_call_of(call));
        return CALL(xid, .proc = RDMA_NOMSG, .reads = read_entry(0, call->handle, long_call_of(call).size));
    case LONG_REPLY:
        return CALL(xid, .reply = chunk(call->handle, TWO_RECEIVE_SIZES),
                    .rpc = nfs3(NFS3_READDIR, JOIN(zeros(16), WORDS(call->size))));
    default:
        if (has(s, call, RULE_XID_MISMATCH))
            return patched(CALL(xid), 28, WORDS(~xid));
        if (has(s, call, RULE_INLINE_TOO_LARGE))
            return filled(CALL(xid), TWO_RECEIVE_SIZES);
        return call->size % 4 == 0 && s->replies > 0 ? CALL(xid, .rpc = long_call_of(call)) : CALL(xid);
    }
}

static uint32_t free_handle(const struct generator *s)
{
    uint32_t handle = s->reuses_handles ? 0x100 : s->xid;

    for (uint32_t i = 0; i < s->count; i++)
        if (s->pending[i].handle == handle) {
            handle++;
            i = UINT32_MAX;
        }
    return handle;
}

static struct pending *make_call(struct generator *s, enum kind kind, bool faulty)
{
    struct pending call = {++s->xid, free_handle(s), 1 + below(s->random, 3500), kind, .faulty = faulty};

    /* The client may reuse a handle once it has received the reply. */
    if (s->reuses_handles)
        deliver(s, CLIENT, rdm1_has_queue_pairs(s->p->transport));
    s->pending[s->count++] = call;
    s->calls++;
    send_whole(s, CLIENT, call_of(s, &call));
    return &s->pending[s->count - 1];
}

static void write_data(struct generator *s, const struct pending *call, struct bytes data)
{
    uint32_t split = one_in(s, 3) ? below(s->random, data.size) : 0, from = last_frame() + 1;

    if (has(s, call, RULE_CHUNK_LENGTH_MISMATCH))
        data = first(data, split = data.size / 2);
    if (split > 0)
        rdma_write(s->p, call->handle, 0, first(data, split));
    if (split < data.size)
        rdma_write(s->p, call->handle + 0x8000U * has(s, call, RULE_RDMA_OUT_OF_BOUNDS), split,
                   after(data, split));
    flush(s, SERVER, from);
}

static void read_data(struct generator *s, const struct pending *call, struct bytes data)
{
    read_request(s->p, call->handle, 0, data.size);
    uncork(s->p, SERVER);
    deliver(s, CLIENT, false);
    read_response(s->p, data);
    uncork(s->p, CLIENT);
    if (s->p->transport == RDM1_IWARP)
        deliver(s, SERVER, s->traffic.acks_at_once);
}

static void move_data(struct generator *s, const struct pending *call)
{
    if (call->kind == READ || call->kind == LONG_REPLY)
        write_data(s, call, call->kind == READ ? data_of(call) : long_reply_of(call));
    else
        read_data(s, call, call->kind == WRITE ? data_of(call) : long_call_of(call));
}

static struct bytes reply_of(struct generator *s, const struct pending *call)
{
    uint32_t xid = call->xid;

    if (call->kind == LONG_REPLY) {
        remember(s, SERVER, xid, long_reply_of(call));
        return REPLY(xid, .proc = RDMA_NOMSG, .reply = chunk(call->handle, long_reply_of(call).size));
    }
    if (call->kind != READ)
        return REPLY(xid, .rpc = has(s, call, RULE_RPC_ERROR) ? rpc_failure(4)
                                 : has(s, call, RULE_MALFORMED_RPC)
                                     ? rpc_reply(zeros(8))
                                     : filled(getattr3_reply(), call->size % 200 * 4));
    remember(s, SERVER, xid, JOIN(read3_reply(call->size), padded(data_of(call))));
    return REPLY(xid, .writes = chunk(call->handle + has(s, call, RULE_CHUNK_MISMATCH), call->size),
                 .rpc = read3_reply(call->size + 8U * has(s, call, RULE_ITEM_LENGTH_MISMATCH)));
}

static void answer(struct generator *s, const struct pending *call)
{
    uint32_t grant = has(s, call, RULE_ZERO_GRANT) ? 0 : s->grant - below(s->random, 1 + s->grant / 4);
    struct bytes body = with_grant(grant, reply_of(s, call));
    uint32_t from = last_frame() + 1;

    s->replies += 1U + has(s, call, RULE_DUPLICATE_XID);
    s->limit = MAX(s->limit, s->replies + MAX(grant, 1));
    if (!s->native || call->kind == INLINE || !(has(s, call, RULE_BAD_INVALIDATE) || one_in(s, 2))) {
        send_whole(s, SERVER, body);
        return;
    }
    send_with_invalidate(s->p, body, call->handle + 0x8000U * has(s, call, RULE_BAD_INVALIDATE));
    s->traffic.messages++;
    flush(s, SERVER, from);
}

/* The server takes the next step of a pending call: it moves the data, or it replies. */
static void serve(struct generator *s, struct pending *call)
{
    deliver(s, SERVER, rdm1_has_queue_pairs(s->p->transport) && !one_in(s, 4));
    if (s->native && call->kind != INLINE && !call->data_moved) {
        call->data_moved = true;
        move_data(s, call);
        return;
    }
    answer(s, call);
    *call = s->pending[--s->count];
}

static void serve_all(struct generator *s)
{
    while (s->count > 0)
        serve(s, &s->pending[below(s->random, s->count)]);
    deliver(s, CLIENT, true);
}

static void call_back(struct generator *s)
{
    uint32_t xid = s->xid + below(s->random, 3);

    deliver(s, SERVER, true);
    send_whole(s, SERVER, CALL(xid, .rpc = rpc_call(CALLBACK, 1, 0, NO_BYTES)));
    deliver(s, CLIENT, true);
    send_whole(s, CLIENT, REPLY(xid, .credit = 2));
}

static void work(struct generator *s, uint32_t calls)
{
    for (uint32_t last = s->calls + calls; s->calls < last;) {
        if (s->calls < s->known_limit && s->count < MAX_PENDING / 2 && (s->count == 0 || one_in(s, 2)))
            make_call(s, below(s->random, s->native ? KINDS : LONG_CALL), false);
        else if (s->count > 0)
            serve(s, &s->pending[below(s->random, s->count)]);
        else
            deliver(s, CLIENT, rdm1_has_queue_pairs(s->p->transport));
        if (s->replies > 0 && s->p->transport != RDM1_UDP && one_in(s, 60))
            call_back(s);
        /* A healthy link may lie idle for longer than a stall. */
        if (s->count == 0 && s->replies > 0 && s->traffic.fault != RULE_UNANSWERED_CALL && one_in(s, 40)) {
            deliver(s, CLIENT, true);
            idle_ms(11000);
        }
    }
    serve_all(s);
}

static void cause_rnr_nak(struct generator *s)
{
    s->calls++;
    s->pending[s->count++] = (struct pending){.xid = ++s->xid};
    s->traffic.messages++;
    acknowledge(s->p, SERVER);
    call(s->p, s->xid);
    nak(s->p, SERVER, RNR_NAK);
    pause_ms(15);
    resend(s->p, CLIENT, ALL);
    deliver(s, SERVER, true);
}

/* The server falls silent, and the client uses up its retries. */
static void fall_silent(struct generator *s)
{
    bool queue_pairs = rdm1_has_queue_pairs(s->p->transport);

    s->traffic.messages++;
    acknowledge(s->p, SERVER);
    call(s->p, ++s->xid);
    uncork(s->p, CLIENT);
    for (int retry = 0; retry < RDM1_DEFAULT_RETRIES; retry++) {
        pause_ms(queue_pairs ? 2200 : 220 << retry);
        resend(s->p, CLIENT, ALL);
    }
}

/* The client refuses the RDMA Write for a READ, as if it had deregistered the memory. */
static void refuse_write(struct generator *s)
{
    const struct pending *call = make_call(s, READ, false);

    deliver(s, SERVER, true);
    rdma_write(s->p, call->handle, 0, data_of(call));
    uncork(s->p, SERVER);
    if (s->p->transport == RDM1_IWARP)
        terminate(s->p, CLIENT, INVALID_STAG);
    else
        nak(s->p, CLIENT, ACCESS_NAK);
    uncork(s->p, CLIENT);
}

/* Opens a second connection between the same hosts, which is rejected or gets no answer. */
static void fail_to_connect(struct generator *s, enum rdm1_rule_id rule)
{
    struct peers *p = peers_new(s->p->transport);

    p->ipv6 = s->p->ipv6;
    s->traffic.connections++;
    for (int n = 0; n < (rule == RULE_CONNECTION_REJECTED ? 1 : 5); n++) {
        pause_ms(n * 1500);
        request_connection(p);
    }
    if (rule == RULE_CONNECTION_REJECTED)
        reject_connection(p, SERVER, NO_LISTENER);
}

static bool ends_link(const struct fault *fault)
{
    return fault && (fault->rule == RULE_RETRIES_EXHAUSTED || fault->rule == RULE_RDMA_REFUSED);
}

/* Plants the fault. No call may be pending, and the client must know of at least three credits. */
static void plant(struct generator *s, const struct fault *fault)
{
    s->traffic.fault_from = last_frame() + 1;
    if (fault->rule == RULE_RECEIVER_NOT_READY)
        cause_rnr_nak(s);
    else if (fault->rule == RULE_RETRIES_EXHAUSTED)
        fall_silent(s);
    else if (fault->rule == RULE_RDMA_REFUSED)
        refuse_write(s);
    else if (rdm1_rules[fault->rule].found_in == RDM1_IN_SET_UP)
        fail_to_connect(s, fault->rule);
    else
        make_call(s, fault->kind, true);
    switch (fault->rule) {
    case RULE_CREDIT_OVERRUN:
        while (s->calls <= s->limit)
            make_call(s, INLINE, false);
        break;
    case RULE_DUPLICATE_XID:
        s->calls++;
        send_whole(s, CLIENT, call_of(s, &s->pending[0]));
        break;
    case RULE_UNMATCHED_REPLY:
        send_whole(s, SERVER, with_grant(1, REPLY(~s->xid)));
        break;
    case RULE_UNANSWERED_CALL:
    case RULE_HUNG_CALL:
        s->count = 0;
        break;
    case RULE_STALLED_CALL:
        deliver(s, SERVER, true);
        pause_ms(11000);
        break;
    default:
        break;
    }
    if (!ends_link(fault))
        serve_all(s);
    s->traffic.fault_to = last_frame();
}

static const struct fault *choose_fault(struct generator *s)
{
    const struct fault *fault = &faults[below(s->random, G_N_ELEMENTS(faults))];

    if (one_in(s, 4) || !(fault->transports >> s->traffic.transport & 1))
        return NULL;
    s->traffic.fault = fault->rule;
    s->traffic.culprit = fault->culprit;
    return fault;
}

static void choose_peers(struct generator *s)
{
    struct peers *p = s->p = peers_new(s->traffic.transport);

    s->native = rdm1_is_native(p->transport);
    s->traffic.acks_at_once = !one_in(s, 3);
    s->reuses_handles = one_in(s, 3);
    s->grant = one_in(s, 2) ? 4 + below(s->random, 4) : GRANT;
    s->xid = g_rand_int(s->random);
    p->end[CLIENT].next = g_rand_int(s->random);
    p->end[SERVER].next = one_in(s, 2) ? g_rand_int(s->random) : -below(s->random, 50);
    p->mtu = 256U << below(s->random, 5);
    p->mss = one_in(s, 4) ? 100 + below(s->random, 1000) : 8960;
    p->ipv6 = one_in(s, 4);
    p->markers = one_in(s, 8);
    set_up(p);
    p->silent = true;
    p->corking = one_in(s, 3);
    /* As Linux does, the client first tests the connection with one small call. */
    make_call(s, INLINE, false);
    serve_all(s);
    pause_ms(10);
}

static void end(struct generator *s)
{
    enum rdm1_rule_id fault = s->traffic.fault;
    int closer = (int)below(s->random, 2);

    s->traffic.tail = last_frame() + 1;
    acknowledge(s->p, SERVER);
    acknowledge(s->p, CLIENT);
    if (fault == RULE_UNANSWERED_CALL || (fault != RULE_HUNG_CALL && !one_in(s, 3)))
        disconnect(s->p, closer);
    if (fault == RULE_UNANSWERED_CALL)
        s->traffic.culprit = closer;
    if (fault == RULE_HUNG_CALL || (s->p->transport != RDM1_UDP && one_in(s, 3)))
        idle_ms(11000);
}

static void release(void *data)
{
    struct generator *s = data;

    g_rand_free(s->random);
    g_rand_free(s->network_random);
    g_hash_table_unref(s->traffic.rpc[CLIENT]);
    g_hash_table_unref(s->traffic.rpc[SERVER]);
}

static void release_bytes(void *bytes)
{
    g_bytes_unref(bytes);
}

const struct traffic *make_traffic(uint32_t seed, enum network network)
{
    capture_start();

    struct generator *s = scratch_keep(scratch_new(struct generator), release);
    *s = (struct generator){{transport_of(seed), .fault = RULE_COUNT, .connections = 1},
                            .random = g_rand_new_with_seed(seed),
                            .network_random = g_rand_new_with_seed(~seed),
                            .limit = 1,
                            .known_limit = 1};
    for (int side = 0; side < 2; side++)
        s->traffic.rpc[side] = g_hash_table_new_full(NULL, NULL, NULL, release_bytes);

    const struct fault *fault = choose_fault(s);
    choose_peers(s);
    s->network = network;
    work(s, 1 + below(s->random, 12));
    if (fault)
        plant(s, fault);
    if (ends_link(fault)) {
        s->traffic.tail = last_frame() + 1;
        idle_ms(11000);
    } else {
        work(s, 2 + below(s->random, 12));
        end(s);
    }
    return &s->traffic;
}
