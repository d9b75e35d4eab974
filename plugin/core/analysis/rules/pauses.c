/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "pauses.h"

#include <inttypes.h>

#include "core/codec/xdr.h"

/* A packet that was already on the wire may follow the pause frame by this much. */
#define IN_FLIGHT_NS INT64_C(5000)

enum {
    OPCODE_PAUSE = 0x0001,
    OPCODE_PRIORITY_PAUSE = 0x0101,
    PRIORITIES = 8,
    BITS_IN_QUANTUM = 512,
    /* The rate to assume if the file does not give the port's. A pause then also ends when both ends send. */
    ASSUMED_RATE_MBPS = 10000,
    MIN_PERCENT = 5,
    MARKS_TEXT_SIZE = 48,
};

/* By default, a switch that trusts DSCP uses its top three bits as the priority. */
static bool has_priority(const struct rdm1_marks *marks, unsigned priority)
{
    return marks->priority == priority || (marks->dscp != RDM1_UNMARKED && marks->dscp >> 3 == priority &&
                                           (marks->dscp >= 8 || marks->priority == RDM1_UNMARKED));
}

/* The number of quanta for which a pause frame stops the connection's traffic; -1 if it does not apply. */
static int quanta_for(const struct rdm1_connection *c, struct rdm1_span body, uint8_t *priority)
{
    uint32_t opcode = body.captured >= 4 ? xdr_load16(body.bytes) : 0;
    int quanta = -1;

    *priority = RDM1_UNMARKED;
    if (opcode == OPCODE_PAUSE)
        return xdr_load16(body.bytes + 2);
    for (uint8_t p = 0;
         opcode == OPCODE_PRIORITY_PAUSE && body.captured >= 4 + 2 * PRIORITIES && p < PRIORITIES; p++) {
        int own = xdr_load16(body.bytes + 4 + 2 * (size_t)p);
        if ((body.bytes[3] >> p & 1) && own > quanta &&
            (has_priority(&c->marks[0], p) || has_priority(&c->marks[1], p))) {
            quanta = own;
            *priority = p;
        }
    }
    return quanta;
}

static void end_pause(struct rdm1_pauses *p, struct rdm1_capture_state *capture, const struct rdm1_link *link,
                      int64_t ns)
{
    int64_t to_ns = MIN(ns, p->until_ns);

    if (p->until_ns != 0 && to_ns > p->from_ns) {
        p->paused_ns = rdm1_later(p->paused_ns, to_ns - p->from_ns);
        RDM1_NOTIFY(&capture->listeners, period, link, RDM1_PERIOD_PAUSED, p->from_ns, to_ns);
    }
    p->until_ns = 0;
}

void rdm1_pauses_frame(struct rdm1_pauses *p, struct rdm1_capture_state *capture,
                       const struct rdm1_link *link, struct rdm1_connection *connection, int client,
                       const struct rdm1_pause_frame *frame)
{
    uint8_t priority = RDM1_UNMARKED;
    int quanta = quanta_for(connection, frame->body, &priority);

    /* Only the sender of a pause can lift it. */
    if (quanta < 0 || (quanta == 0 && memcmp(p->mac, frame->marks.mac, sizeof p->mac) != 0))
        return;
    end_pause(p, capture, link, frame->ns);
    if (quanta == 0)
        return;
    if (p->count++ == 0) {
        p->first = (struct rdm1_finding){RULE_PAUSE_FRAMES, .connection = rdm1_connection_ref(connection),
                                         .frame = frame->frame, .ns = frame->ns};
        p->client = client;
    }
    p->first.until_ns = p->from_ns = frame->ns;
    p->until_ns = frame->ns + (int64_t)quanta * BITS_IN_QUANTUM * 1000 /
                                  (link->rate_mbps ? link->rate_mbps : ASSUMED_RATE_MBPS);
    p->sent[RDM1_CLIENT] = p->sent[RDM1_SERVER] = false;
    p->priority = priority;
    memcpy(p->mac, frame->marks.mac, sizeof p->mac);
}

void rdm1_pauses_packet(struct rdm1_pauses *p, struct rdm1_capture_state *capture,
                        const struct rdm1_link *link, enum rdm1_end sender, int64_t ns)
{
    if (ns < p->from_ns + IN_FLIGHT_NS)
        return;
    p->sent[sender] = true;
    if (ns >= p->until_ns || (link->rate_mbps == 0 && p->sent[!sender]))
        end_pause(p, capture, link, ns);
    else
        p->sent_during[sender]++;
}

/* The side whose source MAC address is that of the pause frames, or RDM1_NO_SIDE. */
static int pausing_side(const struct rdm1_pauses *p)
{
    for (int side = 0; side < 2; side++)
        if (memcmp(p->first.connection->marks[side].mac, p->mac, sizeof p->mac) == 0)
            return side;
    return RDM1_NO_SIDE;
}

void rdm1_pauses_finish(struct rdm1_pauses *p, struct rdm1_judge *judge, const struct rdm1_link *link,
                        int64_t first_ns, int64_t last_ns)
{
    char priority[32] = "all priorities", host[RDM1_ENDPOINT_TEXT_SIZE], time[RDM1_DURATION_SIZE];

    end_pause(p, judge->capture, link, judge->ns);

    int64_t whole_ns = MAX(last_ns, p->first.until_ns) - first_ns;
    if (p->count == 0 || whole_ns <= 0 || p->paused_ns <= whole_ns / 100 * MIN_PERCENT)
        return;

    const struct rdm1_connection *c = p->first.connection;
    int pauser = pausing_side(p);
    /*
     * If a switch sent the pauses, its address does not show the direction. The end that sent less during the
     * pauses is then taken to be the one that was paused.
     */
    p->first.side = pauser != RDM1_NO_SIDE
                        ? !pauser
                        : p->client ^ (p->sent_during[RDM1_SERVER] <= p->sent_during[RDM1_CLIENT]);
    if (p->priority != RDM1_UNMARKED)
        g_snprintf(priority, sizeof priority, "priority %u", p->priority);
    rdm1_raise(judge, &p->first,
               "%" PRIu64 " %s frame%s for %s stopped the %s for %.0f%% of the time (%s). Their sender is "
               "%02x:%02x:%02x:%02x:%02x:%02x, %s%s",
               p->count, p->priority != RDM1_UNMARKED ? "PFC" : "pause", rdm1_plural(p->count), priority,
               p->first.side == p->client ? "client" : "server",
               100 * MIN((double)p->paused_ns / (double)whole_ns, 1), rdm1_duration(p->paused_ns, time),
               p->mac[0], p->mac[1], p->mac[2], p->mac[3], p->mac[4], p->mac[5],
               pauser != RDM1_NO_SIDE ? "the source of the packets of " : "a switch",
               pauser != RDM1_NO_SIDE ? rdm1_host_text(&c->ends.end[pauser], host) : "");
}

void rdm1_pauses_clear(struct rdm1_pauses *p)
{
    g_clear_pointer(&p->first.connection, rdm1_connection_unref);
}

/* Formats marks as "DSCP 26 and VLAN priority 3". Returns `text`. */
static const char *marks_text(const struct rdm1_marks *marks, char text[MARKS_TEXT_SIZE])
{
    int size = marks->dscp != RDM1_UNMARKED ? g_snprintf(text, MARKS_TEXT_SIZE, "DSCP %u", marks->dscp) : 0;

    if (marks->priority != RDM1_UNMARKED)
        g_snprintf(text + size, MARKS_TEXT_SIZE - (gulong)size, "%sVLAN priority %u", size > 0 ? " and " : "",
                   marks->priority);
    return text;
}

/* A capture may show the VLAN tags of one direction only, so an absent mark is not a difference. */
static bool differ(uint8_t a, uint8_t b)
{
    return a != b && a != RDM1_UNMARKED && b != RDM1_UNMARKED;
}

void rdm1_check_traffic_class(struct rdm1_judge *judge, int side, const struct rdm1_finding *loss)
{
    const struct rdm1_marks *own = &judge->connection->marks[side], *peer = &judge->connection->marks[!side];
    char own_text[MARKS_TEXT_SIZE], peer_text[MARKS_TEXT_SIZE], sender[RDM1_ENDPOINT_TEXT_SIZE];

    if (judge->connection->transport != RDM1_ROCE ||
        !(differ(own->dscp, peer->dscp) || differ(own->priority, peer->priority)))
        return;
    rdm1_raise(judge,
               &(struct rdm1_finding){RULE_LOSSY_CLASS, .connection = judge->connection, .side = side,
                                      .frame = loss->frame, .ns = loss->ns, .until_ns = loss->until_ns},
               "the network lost packets from %s, which marks them with %s, while its peer uses %s",
               rdm1_host_text(&judge->connection->ends.end[side], sender), marks_text(own, own_text),
               marks_text(peer, peer_text));
}
