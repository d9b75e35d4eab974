/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sends.h"

#include "core/codec/decode.h"
#include "core/codec/encoding.h"
#include "core/codec/frame.h"
#include "core/codec/xdr.h"
#include "core/transport/send.h"
#include "fpdus.h"

enum {
    /* The length of a Send whose last packet has not been seen. */
    UNKNOWN_LENGTH = INT32_MAX,
};

int64_t sends_frame_position(struct direction *d, int64_t position)
{
    if (direction_carrier(d) != RDM1_UDP)
        return direction_position(d, &d->requests, position, true);
    /* The first position that the engine reports for a datagram is that of the datagram's first byte. */
    if (d->shift_packet != d->requests.map.clock->packet) {
        d->shift_packet = d->requests.map.clock->packet;
        d->shift = d->requests.highest - position;
    }
    return position + d->shift;
}

static void place_frame(const struct edited *e, struct byte_map *map, int64_t position, int64_t limit)
{
    uint8_t prefix[RDM1_PREFIX_SIZE];
    const uint32_t size = (uint32_t)MIN((int64_t)e->original.length + RDM1_PREFIX_SIZE, limit - position);

    rdm1_prefix_write(prefix, e->original.length);
    byte_map_retract(map, position, position + size);
    byte_map_put(map, (struct range){position, MIN(size, RDM1_PREFIX_SIZE), .kind = RANGE_BYTES}, prefix);
    edited_place(e, 0, size - MIN(size, RDM1_PREFIX_SIZE), map, position + RDM1_PREFIX_SIZE);
}

/* Every packet of a Send except the last holds `mtu` bytes. */
static void place_packets(const struct edited *e, struct byte_map *map, int64_t position, int64_t count,
                          uint32_t mtu)
{
    for (uint64_t at = 0; count > 0 && at < e->original.length; count--, position += 1 << PACKET_SHIFT) {
        const uint64_t rest = e->original.length - at;
        const uint32_t size = (uint32_t)MIN(count == 1 ? rest : MIN(rest, mtu), 1U << PACKET_SHIFT);

        edited_place(e, at, size, map, position);
        at += size;
    }
}

static void place_fpdus(const struct edited *e, struct byte_map *map, int64_t position, int64_t end,
                        uint32_t number)
{
    for (const struct range *r; (r = byte_map_find(map, position)) && r->position < end;) {
        const struct range part = *r;

        if (part.kind == RANGE_SEND && part.key == number)
            edited_place(e, part.offset, part.size, map, part.position);
        position = range_end(&part);
    }
}

static void edit(struct edited *e, const struct rdm1_message *m, const struct call_info *call,
                 const struct direction *d, bool provisional)
{
    edited_begin(e, (struct rdm1_span){m->bytes, m->captured, m->length}, provisional);
    edit_message(e, m, call, !rdm1_is_native(d->connection->transport));
}

void sends_take(struct edited *e, struct direction *d, const struct rdm1_message_info *info,
                const struct call_info *call)
{
    const struct rdm1_event *event = info->event;
    const struct rdm1_message *m = event->send.message;
    struct space *space = &d->requests;

    /* The analysis has walked the message already, and a second walk would cost as much as the first. */
    if (info->all_headers && e->rules->kept == HEADER_FIELDS && rdm1_has_payload(m) && m->trailing == 0) {
        edited_begin(e, (struct rdm1_span){m->bytes, m->captured, m->length}, false);
        edited_keep(e, m->length);
    } else {
        edit(e, m, call, d, false);
    }
    if (!rdm1_is_native(d->connection->transport))
        place_frame(e, &space->map, sends_frame_position(d, event->position), RDM1_NEVER);
    else if (d->connection->transport == RDM1_IWARP)
        place_fpdus(e, &space->map, direction_position(d, space, event->position, true) - MARKERS_IN_FPDU,
                    direction_position(d, space, event->end, true), event->send.number);
    else
        place_packets(e, &space->map, direction_position(d, space, event->position, true),
                      event->end - event->position, d->mtu);
}

/* Decodes and edits the Send in `bytes`. Returns false if the Send belongs to another protocol. */
static bool edit_native(struct edited *e, const struct direction *d, const GByteArray *bytes, uint32_t length)
{
    struct rdm1_message m;

    rdm1_decode(&m, bytes->data, bytes->len, length, RDM1_XDR);
    if (rdm1_connection_resolve(d->connection, NULL)->id == 0 &&
        (m.version != RPCRDMA_VERSION || m.proc > RDMA_ERROR))
        return false;
    edit(e, &m, direction_recall(d, m.xid), d, true);
    return true;
}

void sends_read_packets(struct edited *e, const struct place *own)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    const struct place *packet = own;
    uint32_t length = UNKNOWN_LENGTH;
    int64_t count = 0;

    do {
        const uint32_t before = bytes->len;

        g_byte_array_append(bytes, packet->payload.bytes, packet->payload.captured);
        count++;
        if (packet->last)
            length = before + packet->payload.length;
        if (packet->last || packet->payload.captured != own->payload.length || before >= RDM1_MAX_SEND_KEPT)
            break;
        packet = space_find(own->space, NULL, packet->position + (1 << PACKET_SHIFT));
    } while (packet && packet->send && !packet->first);
    if (edit_native(e, own->direction, bytes, length))
        place_packets(e, &own->space->map, own->position, count, own->payload.length);
}

void sends_read_fpdus(struct edited *e, const struct place *own, struct range first)
{
    const struct direction *d = own->direction;
    struct byte_map *map = &own->space->map;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    uint64_t length = 0;
    int64_t end = first.position;

    for (const struct range *r = byte_map_find(map, end); r; r = byte_map_next(map, r)) {
        if (r->kind != RANGE_SEND)
            continue;
        if (r->key != first.key || r->offset != length || length >= RDM1_MAX_SEND_KEPT)
            break;
        if (bytes->len == length)
            space_gather(own->space, own, r->position, r->size, bytes);
        length += r->size;
        end = range_end(r);
    }

    /* Only the latest Send is known to have had its last FPDU. */
    const bool ended = d->send_number == first.key && !d->inside_send;
    if (edit_native(e, d, bytes, ended ? (uint32_t)length : UNKNOWN_LENGTH))
        place_fpdus(e, map, first.position, end, (uint32_t)first.key);
    else
        byte_map_put(map, (struct range){first.position, first.size, .kind = RANGE_DATA}, NULL);
}

void sends_read_frame(struct edited *e, const struct place *own, int64_t position, int64_t limit)
{
    const struct direction *d = own->direction;
    struct byte_map *map = &own->space->map;
    const struct range *before = byte_map_at(map, position - 1);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    uint32_t length = 0;

    space_gather(own->space, own, position, RDM1_PROBE_SIZE, bytes);

    /* Unless an RDM1 frame has just ended here, the magic alone could be file data. */
    const bool certain = direction_carrier(d) == RDM1_UDP || (before && before->kind != RANGE_SKIPPED);
    const enum rdm1_prefix prefix =
        rdm1_prefix_read(bytes->data, bytes->len, RDM1_DEFAULT_MAX_FRAME, &length);
    if (prefix == RDM1_PREFIX_BAD_MAGIC ||
        !(certain || rdm1_frame_plausible(bytes->data, bytes->len, UINT32_MAX)))
        return;
    if (prefix != RDM1_PREFIX_OK) {
        const uint32_t size = (uint32_t)MIN(MIN(bytes->len, RDM1_PREFIX_SIZE), limit - position);

        byte_map_put(map, (struct range){position, size, .kind = RANGE_BYTES}, bytes->data);
        return;
    }

    enum rdm1_encoding encoding = d->connection->encoding;
    struct rdm1_message m;
    g_byte_array_set_size(bytes, 0);
    space_gather(own->space, own, position, RDM1_PREFIX_SIZE + length, bytes);
    rdm1_decode_detect(&m, bytes->data + RDM1_PREFIX_SIZE, bytes->len - RDM1_PREFIX_SIZE, length, &encoding);
    edit(e, &m, direction_recall(d, m.xid), d, true);
    place_frame(e, map, position, MIN(limit, position + bytes->len));
}
