/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "connection.h"

/* The ACK timeout that Linux requests: 4.096 us times 2 to the 19th. */
#define DEFAULT_ACK_TIMEOUT (INT64_C(4096) << 19)

struct rdm1_connection *rdm1_connection_new(enum rdm1_transport transport, const struct rdm1_ends *ends)
{
    struct rdm1_connection *c = g_rc_box_new0(struct rdm1_connection);

    c->transport = transport;
    c->ends = *ends;
    c->client = RDM1_NO_SIDE;
    c->encoding = rdm1_is_native(transport) ? RDM1_XDR : RDM1_UNSETTLED;
    c->set_up.retries = RDM1_DEFAULT_RETRIES;
    c->set_up.rnr_retries[0] = c->set_up.rnr_retries[1] = RDM1_UNLIMITED_RNR_RETRIES;
    c->set_up.ack_timeout_ns = DEFAULT_ACK_TIMEOUT;
    c->set_up.round_trip_ns[0] = c->set_up.round_trip_ns[1] = RDM1_NEVER;
    c->marks[0] = c->marks[1] = RDM1_NO_MARKS;
    return c;
}

struct rdm1_connection *rdm1_connection_ref(struct rdm1_connection *connection)
{
    return connection ? g_rc_box_acquire(connection) : NULL;
}

static void clear(gpointer connection)
{
    struct rdm1_connection *c = connection;

    g_free(c->sink_data);
    if (c->merged_into)
        g_rc_box_release_full(c->merged_into, clear);
}

void rdm1_connection_unref(struct rdm1_connection *connection)
{
    if (connection)
        g_rc_box_release_full(connection, clear);
}

static uint32_t earliest(uint32_t a, uint32_t b)
{
    return a == 0 || b == 0 ? MAX(a, b) : MIN(a, b);
}

void rdm1_connection_merge(struct rdm1_connection *kept, struct rdm1_connection *other)
{
    const struct rdm1_set_up halves[2] = {kept->set_up, other->set_up};

    kept->id = earliest(kept->id, other->id);
    kept->first_frame = earliest(kept->first_frame, other->first_frame);
    kept->ends.end[0].port = other->ends.end[1].port;
    if (other->client != RDM1_NO_SIDE && (kept->client == RDM1_NO_SIDE || other->start_seen))
        kept->client = !other->client;
    kept->start_seen |= other->start_seen;
    kept->marks[1] = other->marks[0];
    kept->start_cut |= other->start_cut;
    kept->set_up = halves[other->set_up.requests > 0];
    kept->set_up.answered = true;
    /* A REQ or REP carries its sender's QP number, and the RNR retry count that the other end must use. */
    for (int side = 0; side < 2; side++) {
        kept->seen[side] |= other->seen[!side];
        kept->set_up.rnr_retries[side] = halves[side].rnr_retries[0];
        kept->set_up.private_data[side] = halves[!side].private_data[1];
        kept->set_up.max_reads[side] = halves[!side].max_reads[1];
        kept->set_up.announced[side] = halves[!side].announced[1];
    }
    other->merged_into = rdm1_connection_ref(kept);
}

const char *rdm1_connection_end(const struct rdm1_connection *connection, int side,
                                char text[RDM1_ENDPOINT_TEXT_SIZE])
{
    connection = rdm1_connection_resolve(connection, &side);
    return rdm1_endpoint_text(&connection->ends.end[side], connection->transport, text);
}

void rdm1_connection_requested(struct rdm1_connection *c, int client, uint32_t frame, int64_t ns, bool copy)
{
    c->client = client;
    c->start_seen = true;
    c->seen[client] = true;
    if (c->set_up.requests == 0) {
        c->set_up.frame = frame;
        c->set_up.first_ns = ns;
    } else if (copy) {
        return;
    }
    c->set_up.requests++;
    c->set_up.last_ns = ns;
}
