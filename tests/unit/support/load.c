/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "load.h"

enum step {
    CALL_LEAVES,
    CALL_ARRIVES,
    READ_ARRIVES,
    DATA_ARRIVES,
    SERVER_FINISHES,
    REPLY_ARRIVES,
    ACK_ARRIVES,
};

struct scheduled {
    int64_t ns;
    enum step step;
    uint32_t xid;
    uint32_t end; /* the sender's sequence number after the data that has arrived */
    uint32_t read_psn;
};

struct simulation {
    struct load load;
    struct peers *p;
    GQueue agenda;
    int64_t now_ns, free_ns[2]; /* when each side's queue is empty */
    int64_t thread_free_ns[64];
    uint32_t timed; /* the last frame that has been given its time */
    uint32_t issued;
};

static gint by_time(gconstpointer a, gconstpointer b, gpointer unused G_GNUC_UNUSED)
{
    return ((const struct scheduled *)a)->ns <= ((const struct scheduled *)b)->ns ? -1 : 1;
}

static void plan(struct simulation *s, struct scheduled scheduled)
{
    g_queue_insert_sorted(&s->agenda, g_memdup2(&scheduled, sizeof scheduled), by_time, NULL);
}

/*
 * Stamps the packets just sent with the times at which they pass the tap. Returns the time at which the last
 * one arrives.
 */
static int64_t travel(struct simulation *s)
{
    int64_t arrives_ns = s->now_ns;

    while (s->timed < last_frame()) {
        struct packet *packet = packet_at(++s->timed);
        int64_t *free_ns = &s->free_ns[packet->side];
        *free_ns =
            MAX(*free_ns, s->now_ns) + (s->load.mbps ? (int64_t)packet->length * 8000 / s->load.mbps : 1);
        arrives_ns = *free_ns + s->load.round_trip_us * MICROSECOND / 2;
        packet->ns = packet->side == s->load.tap ? s->now_ns : arrives_ns;
    }
    return arrives_ns;
}

static void sent(struct simulation *s, int side, enum step step, uint32_t xid)
{
    plan(s, (struct scheduled){travel(s), step, xid, s->p->end[side].next, s->p->read_psn});
}

static void acknowledge_up_to(struct simulation *s, int side, uint32_t end)
{
    uint32_t next = s->p->end[!side].next;

    s->p->end[!side].next = end;
    acknowledge(s->p, side);
    s->p->end[!side].next = next;
    travel(s);
}

static bool is_small(uint32_t xid)
{
    return xid == 1;
}

static struct bytes in_session(const struct simulation *s, uint32_t xid, struct bytes v3,
                               struct bytes operation)
{
    return s->load.slots != 0 && !is_small(xid) ? COMPOUND(op_sequence(), op_putfh(), operation) : v3;
}

static void make_call(struct simulation *s)
{
    uint32_t xid = ++s->issued, size = s->load.size;
    struct bytes write = in_session(s, xid, write3(size), op_write(size));

    if (is_small(xid) || size == 0)
        call(s->p, xid, .credit = 128, .rpc = in_session(s, xid, getattr3(), op_getattr()));
    else if (s->load.writes)
        call(s->p, xid, .credit = 128, .reads = read_entry(write.size, xid, size), .rpc = write);
    else
        call(s->p, xid, .credit = 128, .writes = chunk(xid, size),
             .rpc = in_session(s, xid, read3(size), op_read(size)));
    sent(s, CLIENT, CALL_ARRIVES, xid);
}

static struct bytes session_reply(const struct simulation *s, uint32_t xid, struct bytes v3,
                                  struct bytes result)
{
    uint32_t highest = s->load.slots - 1;

    return s->load.slots == 0 || is_small(xid)
               ? v3
               : COMPOUND_REPLY(
                     JOIN(WORDS(OP_SEQUENCE, 0), TEXT("sixteen of an ID"), WORDS(1, 0, highest, highest, 0)),
                     WORDS(OP_PUTFH, 0), result);
}

static void answer(struct simulation *s, uint32_t xid)
{
    uint32_t size = s->load.size, grant = s->load.grant;

    if (is_small(xid) || size == 0) {
        reply(s->p, xid, .credit = grant,
              .rpc = session_reply(s, xid, getattr3_reply(), WORDS(OP_GETATTR, 0, 0, 0)));
    } else if (s->load.writes) {
        reply(s->p, xid, .credit = grant,
              .rpc = session_reply(s, xid, rpc_reply(WORDS(0, 0, 0, size, 2, 0, 7)),
                                   WORDS(OP_WRITE, 0, size, 2, 0, 7)));
    } else {
        rdma_write(s->p, xid, 0, zeros(size));
        sent(s, SERVER, ACK_ARRIVES, xid);
        reply(s->p, xid, .credit = grant, .writes = chunk(xid, size),
              .rpc = session_reply(s, xid, read3_reply(size), op_read_result(size)));
    }
    sent(s, SERVER, REPLY_ARRIVES, xid);
}

static void serve(struct simulation *s, uint32_t xid)
{
    int64_t *thread =
        &s->thread_free_ns[xid % (s->load.threads ? s->load.threads : G_N_ELEMENTS(s->thread_free_ns))];

    *thread = MAX(*thread, s->now_ns) + s->load.server_us * MICROSECOND;
    plan(s, (struct scheduled){*thread, SERVER_FINISHES, .xid = xid});
}

static void plan_calls(struct simulation *s, uint32_t xid)
{
    uint32_t window = MIN(s->load.grant ? s->load.grant : GRANT, s->load.slots ? s->load.slots : UINT32_MAX);

    for (uint32_t n = is_small(xid) ? MIN(s->load.depth, window) : 1; n > 0; n--)
        plan(s, (struct scheduled){s->now_ns + s->load.think_us * MICROSECOND, .step = CALL_LEAVES});
}

static void run_step(struct simulation *s, const struct scheduled *h)
{
    bool iwarp = s->p->transport == RDM1_IWARP;

    switch (h->step) {
    case CALL_LEAVES:
        if (s->issued <= s->load.calls)
            make_call(s);
        break;
    case CALL_ARRIVES:
        acknowledge_up_to(s, SERVER, h->end);
        if (!s->load.writes || is_small(h->xid)) {
            serve(s, h->xid);
            break;
        }
        read_request(s->p, h->xid, 0, s->load.size);
        sent(s, SERVER, READ_ARRIVES, h->xid);
        break;
    case READ_ARRIVES:
        s->p->end[CLIENT].received = h->end;
        s->p->read_psn = h->read_psn;
        read_response(s->p, zeros(s->load.size));
        sent(s, CLIENT, DATA_ARRIVES, h->xid);
        break;
    case DATA_ARRIVES:
        if (iwarp)
            acknowledge_up_to(s, SERVER, h->end);
        serve(s, h->xid);
        break;
    case SERVER_FINISHES:
        answer(s, h->xid);
        break;
    case REPLY_ARRIVES:
        plan_calls(s, h->xid);
        acknowledge_up_to(s, CLIENT, h->end);
        break;
    case ACK_ARRIVES:
        acknowledge_up_to(s, CLIENT, h->end);
        break;
    }
}

void run_load(enum rdm1_transport transport, struct load load)
{
    struct simulation s = {load, peers_new(transport), .now_ns = capture.ns, .timed = last_frame()};

    /* Each packet of the set-up answers the one before it. */
    set_up(s.p);
    while (s.timed < last_frame()) {
        struct packet *packet = packet_at(++s.timed);
        int64_t arrives_ns = s.now_ns + load.round_trip_us * MICROSECOND / 2 + 1;
        packet->ns = packet->side == load.tap ? s.now_ns : arrives_ns;
        s.now_ns = arrives_ns;
    }
    s.p->silent = true;
    make_call(&s);
    for (struct scheduled *h; (h = g_queue_pop_head(&s.agenda)); g_free(h)) {
        s.now_ns = h->ns;
        run_step(&s, h);
    }
    capture.ns = s.now_ns + load.round_trip_us * MICROSECOND;
    sort_frames();
}
