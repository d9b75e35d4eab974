/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "events.h"

#include "deadline.h"

static struct rdm1_event event_of(struct endpoint_events *events, enum rdm1_event_kind kind,
                                  enum endpoint_side side)
{
    events->frame += !events->recorded;
    return (struct rdm1_event){.kind = kind,
                               .side = (int)side,
                               .connection = events->connection,
                               .frame = events->frame,
                               .ns = clock_now(),
                               .position = events->positions[side],
                               .end = events->positions[side],
                               .acked = RDM1_NO_POSITION,
                               .after = events->positions[!side]};
}

/*
 * The caller's sends and receives are already in their true order, so the sink never waits for an earlier
 * event.
 */
static void deliver(const struct endpoint_events *events, const struct rdm1_event *event)
{
    events->sink.take(events->sink.context, event, 0);
}

void events_begin(struct endpoint_events *events, const struct rdm1_event_sink *sink,
                  struct rdm1_connection *connection)
{
    *events = (struct endpoint_events){*sink, connection, .frame = events->frame};
    connection->id = 1;
    connection->first_frame = events->frame + 1;
    connection->start_seen = connection->seen[ENDPOINT_LOCAL] = connection->seen[ENDPOINT_PEER] = true;
    if (!rdm1_is_native(connection->transport))
        return;

    /*
     * The peer's RDMA Reads and Writes raise no local completion, so tell the analysis that it cannot see
     * them.
     */
    struct rdm1_event event = event_of(events, RDM1_EVENT_MISSING, ENDPOINT_PEER);
    event.end = INT64_MAX;
    event.missing = (struct rdm1_missing){RDM1_NO_TRACE, .operations = true};
    deliver(events, &event);
}

void events_message(struct endpoint_events *events, enum endpoint_side side, const struct rdm1_send *send,
                    enum rdm1_encoding encoding, uint32_t later_messages)
{
    struct rdm1_connection *connection = events->connection;

    if (!connection)
        return;

    struct rdm1_event event = event_of(events, RDM1_EVENT_SEND, side);
    /* The recording already holds the whole write, as one packet for each message. */
    event.frame -= events->recorded ? later_messages : 0;
    event.end = ++events->positions[side];
    event.send = *send;
    if (connection->encoding == RDM1_UNSETTLED) {
        connection->encoding = encoding;
        connection->encoding_frame = event.frame;
    }
    deliver(events, &event);
}

void events_junk(struct endpoint_events *events, const struct rdm1_junk *junk)
{
    if (!events->connection)
        return;

    struct rdm1_event event = event_of(events, RDM1_EVENT_JUNK, ENDPOINT_PEER);
    event.junk = *junk;
    deliver(events, &event);
}

void events_peer_closed(struct endpoint_events *events, const struct rdm1_close *close)
{
    if (!events->connection)
        return;

    struct rdm1_event event = event_of(events, RDM1_EVENT_CLOSE, ENDPOINT_PEER);
    event.close = *close;
    deliver(events, &event);
}

void events_end(struct endpoint_events *events)
{
    if (events->connection)
        events->sink.end(events->sink.context, events->connection, clock_now());
    g_clear_pointer(&events->connection, rdm1_connection_unref);
    events->recorded = false;
}
