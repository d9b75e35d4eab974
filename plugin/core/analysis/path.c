/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "path.h"

/* No TCP stack has a delayed-ACK timer shorter than this. */
#define MIN_ACK_DELAY (20 * RDM1_MILLISECOND)
/* A longer wait is a jump of the capture's clock. The bound lets round trips be added to any time. */
#define MAX_ROUND_TRIP (3600 * RDM1_SECOND)

enum {
    FIRST_SIZE = 2,
    /*
     * A packet with more bytes than this in flight around it may have been queued, however steady its wait
     * is.
     */
    MAX_UNQUEUED_BYTES = 16 << 10,
};

static void grow(struct rdm1_unacknowledged *packets)
{
    uint32_t size = MAX(2 * packets->size, FIRST_SIZE);
    struct rdm1_sent *ring = g_new(struct rdm1_sent, size);

    for (uint32_t i = 0; i < packets->count; i++)
        ring[i] = *rdm1_path_nth(packets, i);
    g_free(packets->ring);
    packets->ring = ring;
    packets->size = size;
    packets->first = 0;
}

static uint32_t bytes_of(const struct rdm1_event *event)
{
    if (event->kind == RDM1_EVENT_SEND)
        return event->send.message->length;
    return event->kind == RDM1_EVENT_WRITE || event->kind == RDM1_EVENT_READ_RESPONSE
               ? event->transfer.data.length
               : 0;
}

struct rdm1_sent *rdm1_path_sent(struct rdm1_unacknowledged *packets, const struct rdm1_event *event,
                                 uint64_t *bytes)
{
    struct rdm1_sent *sent = packets->count > 0 ? rdm1_path_nth(packets, packets->count - 1) : NULL;
    int64_t ns = event->ns + event->delay_ns;

    if (!sent || sent->asks_ack || event->kind != RDM1_EVENT_WRITE || !event->transfer.continues) {
        if (packets->count == RDM1_MAX_TIMED)
            rdm1_path_next_acked(packets, INT64_MAX);
        else if (packets->count == packets->size)
            grow(packets);
        sent = rdm1_path_nth(packets, packets->count++);
        sent->first_ns = ns;
        sent->bytes_before = *bytes;
    }
    /* On a queue pair, the first response packet acknowledges an RDMA Read. */
    sent->end = event->kind == RDM1_EVENT_READ && rdm1_has_queue_pairs(event->connection->transport)
                    ? event->position + 1
                    : event->end;
    sent->ns = ns;
    sent->bytes = *bytes += bytes_of(event);
    sent->asks_ack = event->asks_ack;
    sent->reply = 0;
    return sent;
}

void rdm1_path_sample(struct rdm1_path *path, enum rdm1_end receiver, int64_t ns, bool at_once)
{
    path->least_ns[receiver] = MIN(path->least_ns[receiver], CLAMP(ns, -MAX_ROUND_TRIP, MAX_ROUND_TRIP));
    path->known[receiver] |= at_once;
}

/*
 * Whether little other data was in flight while `last` waited. `bytes` is the link's byte count after the
 * wait.
 */
static bool travelled_alone(const struct rdm1_sent *oldest, const struct rdm1_sent *last, int64_t wait,
                            uint64_t bytes)
{
    double ahead = (double)(last->bytes - oldest->bytes_before);
    int64_t spread = last->ns - oldest->first_ns;

    if (spread > wait)
        ahead *= (double)MAX(wait, 0) / (double)MAX(spread, 1);
    return ahead + (double)(bytes - last->bytes) <= MAX_UNQUEUED_BYTES;
}

struct rdm1_ack_wait rdm1_path_acked(struct rdm1_path *path, enum rdm1_end receiver,
                                     const struct rdm1_unacknowledged *packets,
                                     const struct rdm1_event *event, uint64_t bytes)
{
    uint32_t covered = 1;

    while (covered < packets->count && rdm1_path_nth(packets, covered)->end <= event->acked)
        covered++;

    const struct rdm1_sent *oldest = rdm1_path_nth(packets, 0), *last = rdm1_path_nth(packets, covered - 1);
    /* ACKs may be coalesced, so only the last packet that an ACK covers gives an exact time. */
    bool names_last = last->end == event->acked, prompt = event->ack_timing == RDM1_ACK_PROMPT;
    int64_t wait = event->ns - last->ns;
    if (oldest->end <= packets->resent_end)
        return (struct rdm1_ack_wait){.resent = true};
    /* On a queue pair, the `acked` of a request only repeats an earlier ACK. */
    if (!prompt && rdm1_has_queue_pairs(event->connection->transport))
        return (struct rdm1_ack_wait){0};
    if (wait < path->least_ns[receiver] || !path->known[receiver])
        rdm1_path_sample(path, receiver, wait,
                         names_last &&
                             (prompt || (event->ack_timing == RDM1_ACK_BARE && wait < MIN_ACK_DELAY)) &&
                             travelled_alone(oldest, last, wait, bytes));
    if (names_last && prompt && last->asks_ack)
        return (struct rdm1_ack_wait){.queued_ns = wait - path->least_ns[receiver]};
    /*
     * TCP acknowledges everything that has arrived, so the first packet that the ACK omits is still in
     * flight.
     */
    if (covered < packets->count && !rdm1_has_queue_pairs(event->connection->transport))
        return (struct rdm1_ack_wait){
            .queued_ns = MAX(event->ns - rdm1_path_nth(packets, covered)->ns - path->least_ns[receiver], 0)};
    return (struct rdm1_ack_wait){0};
}
