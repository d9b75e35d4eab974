/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "timing.h"

void rdm1_timing_call(struct rdm1_timing *timing, struct rdm1_exchange *exchange,
                      const struct rdm1_event *event)
{
    exchange->first_frame = exchange->call_frame = event->frame;
    exchange->first_ns = event->ns;
    exchange->recovery_ns = event->delay_ns;
    timing->since_ns = event->ns + event->delay_ns;
    timing->fetches = event->send.message->reads.bytes > 0 && rdm1_is_native(event->connection->transport);
}

void rdm1_timing_arrived(struct rdm1_timing *timing, struct rdm1_exchange *exchange, int64_t resent_ns)
{
    if (resent_ns <= timing->since_ns)
        return;
    exchange->recovery_ns += resent_ns - timing->since_ns;
    timing->since_ns = resent_ns;
}

static void note_transfer(struct rdm1_timing *timing, struct rdm1_exchange *exchange, bool write, int64_t ns)
{
    __typeof__(timing->transfers[0]) *span = &timing->transfers[write];

    exchange->chunks_ns -= span->last_ns - span->first_ns;
    span->first_ns = span->begun ? MIN(span->first_ns, ns) : ns;
    span->last_ns = span->begun ? MAX(span->last_ns, ns) : ns;
    span->begun = true;
    exchange->chunks_ns += span->last_ns - span->first_ns;
}

void rdm1_timing_step(struct rdm1_timing *timing, struct rdm1_exchange *exchange,
                      const struct rdm1_event *event, bool reading, int64_t lost_ns)
{
    int64_t ns = event->ns + event->delay_ns, took = MAX(ns - timing->since_ns, 0);

    if (reading || timing->transfers[1].begun) {
        exchange->recovery_ns += CLAMP(lost_ns - timing->lost_ns, 0, took);
    } else {
        int64_t lost = MIN(event->overdue_ns + event->delay_ns, took);
        exchange->recovery_ns += lost;
        exchange->server_ns += took - lost;
    }
    timing->since_ns += took;
    timing->lost_ns = lost_ns;
    if (event->kind == RDM1_EVENT_SEND)
        exchange->response_ns = MAX(ns - exchange->first_ns, 0);
    else
        note_transfer(timing, exchange, event->kind == RDM1_EVENT_WRITE, ns);
}

/* Moves up to `ns` from `part` to the round trip. */
static void move_to_path(struct rdm1_exchange *exchange, int64_t *part, int64_t ns)
{
    ns = CLAMP(ns, 0, *part);
    *part -= ns;
    exchange->round_trip_ns += ns;
}

void rdm1_timing_end(const struct rdm1_timing *timing, struct rdm1_exchange *exchange,
                     const struct rdm1_path *path, enum rdm1_end responder)
{
    /* Taps whose clocks differ can make a part seem longer than the whole. */
    exchange->recovery_ns = MIN(exchange->recovery_ns, exchange->response_ns);
    exchange->server_ns = MIN(exchange->server_ns, exchange->response_ns - exchange->recovery_ns);
    exchange->transfer_ns = exchange->response_ns - exchange->recovery_ns - exchange->server_ns;
    exchange->chunks_ns = MIN(exchange->chunks_ns, exchange->response_ns);
    /*
     * The tap waits one round trip to the responder after the call, and another after Read data. The Read
     * data itself takes one round trip to the requester.
     */
    move_to_path(exchange, &exchange->server_ns, rdm1_path_to(path, responder) * (timing->fetches ? 2 : 1));
    if (timing->fetches)
        move_to_path(exchange, &exchange->transfer_ns, rdm1_path_to(path, !responder));

    int64_t queued_ns = MIN(timing->queued_ns, exchange->server_ns);
    exchange->server_ns -= queued_ns;
    exchange->transfer_ns += queued_ns;
}
