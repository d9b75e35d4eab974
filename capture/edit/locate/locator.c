/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "locator.h"

#include "core/codec/xdr.h"
#include "fpdus.h"
#include "long_messages.h"
#include "plain_tcp.h"
#include "sends.h"

/*
 * If the capture lost part of a long message or its Send, the message is decoded as far as possible after
 * this time.
 */
#define LONG_MESSAGE_WAIT (RDM1_SECOND / 2)
/* A segment of an unrecognised flow is held for several TCP retransmission timeouts. */
#define RECOGNITION_WAIT (10 * RDM1_SECOND)

enum {
    /* The byte maps keep between this much and twice this much of the latest ranges, for retransmissions. */
    HISTORY_BYTES = 1 << 20,
};

struct locator {
    struct byte_map_clock clock;
    struct rdm1_tracer tracer;
    struct directions *directions;
    struct long_messages *long_messages;
    struct edited edited;
    uint64_t history_packet; /* the packet count when old ranges were last discarded */

    /*
     * The packet that the transport layer is processing, or NULL; and the tracer's results for the latest
     * packet.
     */
    const struct rdm1_packet *packet;
    struct direction *taken;
    bool undecided, kept;

    /* The event of the last on_transfer call, and how many of its bytes the calls have covered. */
    struct reported_event {
        const struct rdm1_connection *connection;
        int64_t end;
        uint32_t frame, size;
    } reported;
};

static bool has_place(const struct rdm1_packet *packet)
{
    return packet && packet->payload.captured > 0 &&
           (!rdm1_has_queue_pairs(packet->transport) || packet->ib.kind <= RDM1_IB_READ_RESPONSE);
}

static void on_current(void *context, const struct rdm1_packet *packet)
{
    struct locator *l = context;

    l->packet = has_place(packet) ? packet : NULL;
}

static void on_sender(void *context, struct rdm1_connection *connection, int side)
{
    struct locator *l = context;

    if (l->packet)
        l->taken = direction_of_connection(l->directions, connection, side);
}

static void on_undecided(void *context, bool kept)
{
    struct locator *l = context;

    l->undecided = true;
    l->kept = kept;
}

static int64_t take_fpdu(struct locator *l, struct direction *d, const struct rdm1_traced *record)
{
    /*
     * Only an FPDU with markers is re-read from the packets. The current packet is not held yet, so pass it
     * explicitly.
     */
    if ((record->first_marker == 0 && !record->cut_at_marker) || !l->packet ||
        !direction_carries(d, l->packet))
        return fpdus_take(&l->edited, d, record, NULL);

    const struct place current = {.position = direction_position(d, &d->requests, l->packet->tcp.seq, true),
                                  .payload = l->packet->payload};
    return fpdus_take(&l->edited, d, record, &current);
}

static int64_t take_stream_bytes(struct direction *d, const struct rdm1_traced *traced)
{
    struct byte_map *map = &d->requests.map;
    const struct rdm1_span bytes = traced->bytes;
    const int64_t position = sends_frame_position(d, traced->position) - traced->offset;

    if (traced->kind == RDM1_TRACED_RECORD) {
        byte_map_put(map, (struct range){position, bytes.length, .kind = RANGE_SEND}, NULL);
    } else if (traced->kind == RDM1_TRACED_JUNK) {
        byte_map_put(map, (struct range){position, bytes.length, .kind = RANGE_BYTES}, bytes.bytes);
    } else {
        /* The engine counts an RDM1 magic among skipped bytes as a missed RDM1 frame, so keep the magic. */
        const uint8_t *magic = d->connection->transport == RDM1_IWARP
                                   ? NULL
                                   : memmem(bytes.bytes, bytes.captured, "RDM1", XDR_WORD);

        if (magic && !byte_map_at(map, position + (magic - bytes.bytes)))
            byte_map_put(map, (struct range){position + (magic - bytes.bytes), XDR_WORD, .kind = RANGE_BYTES},
                         magic);
        byte_map_fill(map, position, position + bytes.length, RANGE_SKIPPED);
    }
    return position + bytes.length;
}

static void on_stream(void *context, struct rdm1_connection *connection, int side,
                      const struct rdm1_traced *traced)
{
    struct locator *l = context;
    struct direction *d = direction_of_connection(l->directions, connection, side);
    const bool fpdu = connection->transport == RDM1_IWARP && traced->kind == RDM1_TRACED_RECORD;
    const int64_t end = fpdu ? take_fpdu(l, d, traced) : take_stream_bytes(d, traced);

    d->deframed = MAX(d->deframed, end);
}

static void on_message(void *context, const struct rdm1_message_info *info)
{
    struct locator *l = context;
    const struct rdm1_event *event = info->event;
    const struct rdm1_exchange *exchange = info->exchange;
    const struct call_info call =
        exchange ? (struct call_info){exchange->procedure, exchange->protection} : (struct call_info){0};
    struct direction *d = direction_of_connection(l->directions, event->connection, event->side);

    sends_take(&l->edited, d, info, &call);
    if (!exchange)
        return;
    if (info->role == RDM1_REPLY)
        direction_note_reply(d, exchange->xid);
    if (info->role == RDM1_CALL)
        direction_remember_call(direction_of_connection(l->directions, event->connection, !event->side),
                                exchange->xid, call);
    long_messages_take_send(l->long_messages, info);
}

static void on_transfer(void *context, const struct rdm1_transfer_info *info)
{
    struct locator *l = context;
    const struct rdm1_event *event = info->event;
    struct reported_event *last = &l->reported;

    if (!info->data)
        return;
    /* Data that runs from one RDMA segment into the next causes one call for each segment. */
    if (last->connection != event->connection || last->end != event->end || last->frame != event->frame)
        *last = (struct reported_event){event->connection, event->end, event->frame, 0};
    if (info->kind == RDM1_REPLY_CHUNK || (info->kind == RDM1_READ_CHUNK && info->chunk == 0))
        long_messages_take_data(l->long_messages,
                                direction_of_connection(l->directions, event->connection, event->side), info,
                                last->size);
    last->size += info->length;
}

struct locator *locator_new(const struct field_rules *rules)
{
    struct locator *l = g_new0(struct locator, 1);

    l->tracer = (struct rdm1_tracer){on_current, on_sender, on_undecided, on_stream, l};
    l->clock.packet = 1;
    edited_init(&l->edited, rules);
    l->directions = directions_new(&l->clock);
    l->long_messages = long_messages_new(&l->clock, &l->edited);
    return l;
}

void locator_free(struct locator *l)
{
    long_messages_free(l->long_messages);
    directions_free(l->directions);
    edited_clear(&l->edited);
    g_free(l);
}

struct rdm1_listener locator_attach(struct locator *l, struct rdm1_options *options)
{
    options->transport.tracer = &l->tracer;
    options->transport.keep_data = true;
    return (struct rdm1_listener){.message = on_message, .transfer = on_transfer, .context = l};
}

static struct direction *find_direction(struct locator *l, const struct rdm1_packet *packet)
{
    if (l->taken && direction_carries(l->taken, packet))
        return l->taken;
    l->taken = NULL;
    if (l->kept || (l->undecided && plain_tcp_is_nfs(packet)))
        return direction_without_flow(l->directions, packet);

    struct direction *d = direction_of_packet(l->directions, packet);
    if (plain_tcp_is_nfs(packet) && !(d && d->connection && d->connection->source))
        return direction_without_flow(l->directions, packet);
    return l->undecided ? NULL : d;
}

static void number_packet(struct place *place, const struct rdm1_packet *packet, bool taken)
{
    struct direction *d = place->direction;

    place->space = &d->requests;
    if (packet->transport == RDM1_UDP) {
        /* Leave a gap of one position between datagrams, so that their bytes are never joined. */
        place->position = place->space->highest;
        place->space->highest += packet->payload.length + 1;
    } else if (packet->transport == RDM1_TCP) {
        place->position = direction_position(
            d, place->space, (int64_t)packet->tcp.seq + !!(packet->tcp.flags & RDM1_SYN), taken);
        place->plain = !d->connection && plain_tcp_is_nfs(packet);
    } else {
        if (packet->ib.kind == RDM1_IB_READ_RESPONSE)
            place->space = &d->responses;
        place->position = direction_position(d, place->space, packet->ib.psn, taken);
        place->send = packet->ib.kind == RDM1_IB_SEND;
        place->first = packet->ib.first;
        place->last = packet->ib.last;
        if (place->send && place->first && !place->last)
            d->mtu = packet->payload.length;
    }
}

void locator_place(struct locator *l, struct place *place, const struct rdm1_packet *packet, uint32_t frame)
{
    if (has_place(packet)) {
        place->direction = find_direction(l, packet);
        place->payload = packet->payload;
        place->frame = frame;
        place->undecided = l->undecided;
        place->kept = l->kept;
    }
    if (place->direction) {
        direction_ref(place->direction)->last_packet = l->clock.packet;
        number_packet(place, packet, l->taken || !place->direction->connection);
    }
    l->taken = NULL;
    l->undecided = l->kept = false;
    l->clock.packet++;
}

void locator_hold(struct place *place, const uint8_t *payload)
{
    place->payload.bytes = payload;
    /* On a queue pair, only the later packets of a Send are ever looked up. */
    if (place->direction &&
        (direction_carrier(place->direction) != RDM1_ROCE || (place->send && !place->first)))
        place_list(place);
}

void locator_clear_place(struct place *place)
{
    place_unlist(place);
    g_clear_pointer(&place->direction, direction_unref);
}

static int64_t end_of(const struct place *place)
{
    return place->position + place->payload.captured;
}

/* An MPA CRC in the payload also depends on the part of its FPDU in earlier segments. */
static int64_t first_position_needed(const struct place *place)
{
    const struct byte_map *map = &place->space->map;

    if (place->direction->connection->transport != RDM1_IWARP)
        return place->position;
    for (const struct range *r = byte_map_find(map, place->position); r && r->position < end_of(place);
         r = byte_map_next(map, r))
        if (r->kind == RANGE_CRC)
            return MIN(fpdus_start(r), place->position);
    return place->position;
}

static bool transport_holds(const struct place *place)
{
    struct direction *d = place->direction;
    const struct rdm1_held held = rdm1_transport_held(d->connection, d->side);

    if (place->space == &d->responses)
        return held.frame != 0 && (int32_t)(place->frame - held.frame) >= 0;
    if (direction_carrier(d) == RDM1_TCP && end_of(place) > d->deframed &&
        place->position <= d->requests.highest)
        return true;
    return held.position == RDM1_NO_POSITION ||
           (held.position != INT64_MAX &&
            end_of(place) > direction_position(d, place->space, held.position, false));
}

bool locator_waits(const struct place *place, int64_t age_ns)
{
    const struct direction *d = place->direction;

    if (!d || direction_carrier(d) == RDM1_UDP)
        return false;
    if (!d->connection)
        return age_ns < RECOGNITION_WAIT &&
               ((place->plain && !plain_tcp_read(place, true)) ||
                (place->kept && !byte_map_at(&place->space->map, place->position)));
    if (!rdm1_connection_resolve(d->connection, NULL)->source)
        return false;
    if (transport_holds(place))
        return true;

    const struct byte_map *map = &place->space->map;
    for (const struct range *r = byte_map_find(map, first_position_needed(place));
         r && r->position < end_of(place); r = byte_map_next(map, r))
        if (r->kind == RANGE_SEND ? d->inside_send && r->key == d->send_number
                                  : r->kind > RANGE_SEND && age_ns < LONG_MESSAGE_WAIT)
            return true;
    return false;
}

bool locator_is_unread(const struct place *place)
{
    if (!place->direction)
        return false;

    const struct byte_map *map = &place->space->map;
    int64_t position = place->position;
    for (const struct range *r = byte_map_find(map, position);
         r && r->position <= position && position < end_of(place); r = byte_map_next(map, r)) {
        if (r->kind >= RANGE_SEND)
            return true;
        position = range_end(r);
    }
    return position < end_of(place) && (place->send || direction_carrier(place->direction) != RDM1_ROCE);
}

/* Decodes the message or record that starts at `position`, if it is still undecoded. */
static void read_at(struct locator *l, const struct place *place, int64_t position)
{
    const struct byte_map *map = &place->space->map;
    const struct range *r = byte_map_find(map, position);
    const enum rdm1_transport transport = place->direction->connection->transport;

    if (!r || r->position > position) {
        if (transport == RDM1_IWARP)
            fpdus_read(&l->edited, place, position, r ? r->position : RDM1_NEVER);
        else if (!rdm1_is_native(transport))
            sends_read_frame(&l->edited, place, position, r ? r->position : RDM1_NEVER);
        else if (place->send && place->first && position == place->position)
            sends_read_packets(&l->edited, place);
    } else if (r->kind > RANGE_SEND) {
        long_messages_read(l->long_messages, r);
    } else if (r->kind == RANGE_SEND && r->offset == 0) {
        if (transport == RDM1_IWARP)
            sends_read_fpdus(&l->edited, place, *r);
        else
            sends_read_frame(&l->edited, place, r->position, range_end(r));
    }
}

/* Decodes the parts of the payload that the engine has not decoded, as far as that is safe. */
static void read_rest(struct locator *l, const struct place *place)
{
    const struct byte_map *map = &place->space->map;

    if (!place->direction->connection) {
        if (place->plain)
            plain_tcp_read(place, false);
        return;
    }
    for (int64_t position = first_position_needed(place); position < end_of(place);) {
        const struct range *r = byte_map_at(map, position);

        if (!r || r->kind >= RANGE_SEND) {
            read_at(l, place, position);
            r = byte_map_find(map, position);
        }
        if (!r)
            return;
        position = r->position > position ? r->position : range_end(r);
    }
}

/*
 * Returns true if the packet must not be truncated before this range. An FPDU's CRC is needed only if the
 * payload before it is.
 */
static bool prevents_truncation(const struct byte_map *map, const struct range *r)
{
    if (r->kind == RANGE_CRC)
        do
            r = byte_map_at(map, r->position - 1);
        while (r && (r->kind == RANGE_CRC || r->kind == RANGE_MARKER));
    return r && (r->kind == RANGE_BYTES || r->kind == RANGE_ZEROS || r->kind == RANGE_SKIPPED);
}

static uint32_t needed_size(const struct place *place, uint32_t least)
{
    struct byte_map *map = &place->space->map;
    int64_t needed = place->position + least, known = place->position;

    for (const struct range *r = byte_map_find(map, place->position); r && r->position < end_of(place);
         r = byte_map_next(map, r)) {
        known = MIN(range_end(r), end_of(place));
        needed = prevents_truncation(map, r) ? known : needed;
    }
    if (known == end_of(place))
        return (uint32_t)(needed - place->position);

    /*
     * The engine's search for a record buffers a segment's last bytes, and later drops them without calling
     * the tracer.
     */
    const struct range *last = byte_map_at(map, known - 1);
    if (known >= place->direction->deframed && !(last && last->kind == RANGE_SKIPPED))
        return (uint32_t)(needed - place->position);
    byte_map_fill(map, known, end_of(place), RANGE_SKIPPED);
    return place->payload.captured;
}

static void write_crcs(const struct place *place, uint32_t size, uint8_t *out)
{
    const struct byte_map *map = &place->space->map;
    const int64_t end = place->position + size;

    for (const struct range *r = byte_map_find(map, place->position); r && r->position < end;
         r = byte_map_next(map, r)) {
        const int64_t from = MAX(r->position, place->position);
        uint8_t bytes[2 * XDR_WORD];

        if (r->kind != RANGE_CRC)
            continue;
        fpdus_write_crc(map, r, bytes);
        memcpy(out + (from - place->position), bytes + (from - r->position),
               (size_t)(MIN(range_end(r), end) - from));
    }
}

uint32_t locator_write(struct locator *l, const struct place *place, uint8_t *out)
{
    const struct direction *d = place->direction;
    /*
     * The engine counts the bytes before a flow's first RDM1 frame only in segments with a captured payload,
     * so keep one byte.
     */
    uint32_t size = l->edited.rules->replace ? place->payload.captured : place->undecided;

    if (!d) {
        memset(out, 0, size);
        return size;
    }
    read_rest(l, place);
    if (size < place->payload.captured)
        size = place->position < d->uncut_until ? place->payload.captured : needed_size(place, size);
    /*
     * Before a flow is recognised, the analysis counts a truncated Send as a message that it may have missed.
     * So zero the rest of a Send whose header is kept.
     */
    if (size > 0 && place->send && d->connection && rdm1_connection_resolve(d->connection, NULL)->id == 0)
        size = place->payload.captured;
    if (size > 0)
        byte_map_copy(&place->space->map, place->position, size, out);
    if (d->connection && d->connection->transport == RDM1_IWARP)
        write_crcs(place, size, out);
    return size;
}

void locator_forget(struct locator *l, uint64_t waiting)
{
    if (l->clock.growth < HISTORY_BYTES)
        return;

    const uint64_t oldest = MIN(l->clock.packet - waiting, l->history_packet);
    long_messages_forget(l->long_messages, oldest);
    directions_forget(l->directions, oldest);
    l->history_packet = l->clock.packet;
    l->clock.growth = 0;
}
