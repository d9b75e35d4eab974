/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * rdm1link bridge: moves data both ways between two connections, through a converter or unchanged. No I/O
 * blocks, so congestion in one direction never stops the other. A side is read only while the opposite side's
 * outbox has room.
 */
#include "cli/messages.h"
#include "cli/signals.h"
#include "commands.h"
#include "convert.h"
#include "link/endpoint/deadline.h"
#include "link/endpoint/socket/socket.h"

/*
 * Forwarding alone never queues this many messages. A longer queue consists of RDMA_ERROR replies that the
 * peer is not reading.
 */
enum {
    MAX_QUEUED = 32768
};

struct side {
    struct connection *connection;
    struct outbox outbox;
    /*
     * This side exchanges RDM1 frames with the converter. Otherwise it carries RPC records or relayed bytes.
     */
    bool framed;
    bool ended;      /* the peer will send no more */
    bool unwritable; /* nothing more can be sent to the peer */
};

struct bridge {
    const struct options *options;
    struct side sides[2];
    struct converter *converter; /* NULL when the bridge relays bytes unchanged */
    bool moved, failed;
};

static struct side *other(struct bridge *b, const struct side *side)
{
    return &b->sides[side == &b->sides[0]];
}

static bool has_output(const struct side *side)
{
    return !side->unwritable && (outbox_front(&side->outbox) || link_unsent(&side->connection->link) > 0);
}

static bool holds_calls_of(const struct bridge *b, const struct side *side)
{
    return b->converter && !side->framed && outbox_front(&b->converter->held);
}

static bool wants_input(struct bridge *b, const struct side *side)
{
    return !side->ended && !outbox_full(&other(b, side)->outbox) &&
           side->outbox.messages.length < MAX_QUEUED &&
           !(holds_calls_of(b, side) && converter_full(b->converter));
}

static void write_side(struct bridge *b, struct side *side)
{
    struct link *link = &side->connection->link;
    size_t unsent = link_unsent(link);
    enum link_result result = side->unwritable ? LINK_TIMEOUT : link_flush(link, 0);

    b->moved |= link_unsent(link) < unsent;
    for (const GByteArray *next; result == LINK_OK && (next = outbox_front(&side->outbox));) {
        result = (side->framed ? link_send : link_send_bytes)(link, next->data, next->len,
                                                              connection_send_timeout(side->connection));
        if (result == LINK_OK || result == LINK_UNFINISHED ||
            peer_lost_datagram(&side->connection->endpoint, result)) {
            g_byte_array_unref(outbox_pop(&side->outbox));
            b->moved = true;
            result = LINK_OK;
        }
    }
    if (result != LINK_OK && result != LINK_TIMEOUT) {
        /* A TCP peer may have sent an RDMA_ERROR before it closed, so keep reading its connection. */
        peer_explain_end(side->connection, result);
        side->unwritable = b->moved = true;
        side->ended |= !link_is_stream(link);
    }
    if (side->unwritable)
        outbox_clear(&side->outbox);
}

static enum link_result take_input(struct bridge *b, struct side *side)
{
    struct arrival arrival;
    const uint8_t *bytes = NULL;
    size_t size = 0;
    enum link_result result = side->framed ? peer_receive(&side->connection->endpoint, &arrival, 0)
                                           : link_receive_bytes(&side->connection->link, &bytes, &size, 0);

    if (result != LINK_OK)
        return result;
    if (!b->converter)
        outbox_push(&other(b, side)->outbox, g_byte_array_append(g_byte_array_new(), bytes, (guint)size));
    else if (side->framed ? !converter_from_rdm1(b->converter, &arrival)
                          : !converter_from_plain(b->converter, bytes, size))
        b->failed = true;
    return LINK_OK;
}

static void read_side(struct bridge *b, struct side *side)
{
    struct link *link = &side->connection->link;
    size_t unread = link_unread(link);
    enum link_result result = wants_input(b, side) ? take_input(b, side) : LINK_TIMEOUT;

    b->moved |= result != LINK_TIMEOUT || link_unread(link) > unread;
    if (result == LINK_OK || result == LINK_TIMEOUT ||
        peer_lost_datagram(&side->connection->endpoint, result))
        return;
    peer_explain_end(side->connection, result);
    side->ended = true;
    /* A TCP peer that has only sent its FIN can still receive replies. */
    side->unwritable |= result != LINK_PEER_GONE || link->error != 0 || !link_is_stream(link);
}

static bool expects_more(const struct bridge *b, const struct side *side)
{
    if (side->unwritable || !b->converter)
        return !side->unwritable;
    if (side->framed)
        return g_hash_table_size(b->converter->offers) > 0;
    return holds_calls_of(b, side) || b->converter->credits.pending.length > 0;
}

/*
 * Passes on the close of `side`: once its data has been delivered, half-closes the other side. Returns true
 * when the bridge has nothing left to do.
 */
static bool propagate_close(struct bridge *b, struct side *side)
{
    struct side *far = other(b, side);

    if (!side->ended || has_output(far))
        return false;
    if (far->ended || !expects_more(b, side))
        return !has_output(side);
    if (!holds_calls_of(b, side) && !far->unwritable) {
        link_finish(&far->connection->link);
        far->unwritable = true;
    }
    return false;
}

/*
 * Returns the message to print if this side stays stalled until the timeout. Returns NULL if the side is
 * merely idle, which has no time limit.
 */
static const char *stall_reason(struct bridge *b, const struct side *side)
{
    if (has_output(side))
        return "the peer does not read";
    if (side->ended)
        return NULL;
    if (other(b, side)->ended)
        return "the other side has closed, and this peer neither answers nor closes";
    if (side->framed && converter_full(b->converter))
        return "the peer does not answer";
    if (b->converter && wants_input(b, side) &&
        (side->framed ? link_unread(&side->connection->link) > 0 : b->converter->reader.inside))
        return "the peer stopped inside a message";
    return NULL;
}

static bool await(struct bridge *b, int64_t stall_deadline, int64_t deadline)
{
    struct pollfd events[2];

    for (int i = 0; i < 2; i++) {
        struct side *side = &b->sides[i];
        const char *reason = stall_reason(b, side);
        if (reason && clock_now() >= stall_deadline) {
            say("%s: closing after %d ms: %s", address_format(&side->connection->link.peer).text,
                b->options->timeout_ms, reason);
            return false;
        }
        if (reason)
            deadline = deadline_first(deadline, stall_deadline);
        events[i] = connection_events(side->connection, wants_input(b, side), has_output(side));
    }

    enum link_result result = socket_wait_any(&b->sides[0].connection->link, events, 2, deadline);
    return result == LINK_OK || result == LINK_TIMEOUT;
}

static void forward_until_closed(struct bridge *b)
{
    int64_t stall_deadline = deadline_in(b->options->timeout_ms);

    while (!b->failed && !signals_stop_asked()) {
        b->moved = false;
        for (int i = 0; i < 2 && !b->failed; i++)
            read_side(b, &b->sides[i]);

        int64_t deadline = b->converter ? converter_advance(b->converter) : DEADLINE_NEVER;
        for (int i = 0; i < 2; i++)
            write_side(b, &b->sides[i]);
        if (propagate_close(b, &b->sides[0]) || propagate_close(b, &b->sides[1]))
            break;
        if (b->moved)
            stall_deadline = deadline_in(b->options->timeout_ms);
        else if (!await(b, stall_deadline, deadline))
            break;
    }
}

static void convert(struct bridge *b, struct side *rdm1)
{
    struct side *plain = other(b, rdm1);
    struct converter converter = {.options = b->options,
                                  .plain = plain->connection,
                                  .rdm1 = rdm1->connection,
                                  .to_plain = &plain->outbox,
                                  .to_rdm1 = &rdm1->outbox};

    rdm1->framed = true;
    b->converter = &converter;
    converter_start(&converter);
    forward_until_closed(b);
    converter_clear(&converter);
    b->converter = NULL;
}

void bridge_connection(const struct run *run, struct connection *accepted)
{
    const struct options *o = &run->options;
    struct connection onward = {.endpoint.config = run_endpoint_config(run, SIDE_CONNECT)};
    struct bridge b = {.options = o, .sides = {{.connection = accepted}, {.connection = &onward}}};

    if (peer_connect(&onward.endpoint, run, deadline_in(o->connect_timeout_ms))) {
        if (o->rdm1_sides == SIDE_CONNECT)
            endpoint_record(&onward.endpoint, run->recording);
        if (o->rdm1_sides == SIDE_BOTH)
            forward_until_closed(&b);
        else
            convert(&b, &b.sides[o->rdm1_sides == SIDE_CONNECT]);
    }
    endpoint_close(&onward.endpoint);
    for (int i = 0; i < 2; i++)
        outbox_clear(&b.sides[i].outbox);
}
