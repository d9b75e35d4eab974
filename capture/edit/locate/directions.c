/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "directions.h"

#include "core/net/ib.h"

enum {
    /* In a direction's key, the transport is stored in the bits above the port. */
    CARRIER_SHIFT = 24,
    RECENT = 64,
    /* The most overlapping retransmissions that are searched for one byte. */
    MAX_OVERLAPS = 64,
    FIRST_CALL_SLOTS = 4,
    MAX_CALL_SLOTS = 256,
};

struct remembered_call {
    uint32_t xid;
    bool pending;
    struct call_info info;
};

struct directions {
    struct byte_map_clock *clock;
    GHashTable *by_ends;
    struct direction *recent[RECENT]; /* a cache, indexed by connection and side */
};

struct direction *direction_ref(struct direction *d)
{
    d->references++;
    return d;
}

static void space_clear(struct space *space)
{
    byte_map_clear(&space->map);
    g_clear_pointer(&space->waiting, g_sequence_free);
}

void direction_unref(struct direction *d)
{
    if (--d->references > 0)
        return;
    space_clear(&d->requests);
    space_clear(&d->responses);
    rdm1_connection_unref(d->connection);
    g_free(d->calls);
    g_free(d);
}

static void release(gpointer direction)
{
    direction_unref(direction);
}

struct directions *directions_new(struct byte_map_clock *clock)
{
    struct directions *directions = g_new0(struct directions, 1);

    directions->clock = clock;
    directions->by_ends = g_hash_table_new_full(rdm1_ends_hash, rdm1_ends_equal, NULL, release);
    return directions;
}

void directions_free(struct directions *directions)
{
    g_hash_table_unref(directions->by_ends);
    g_free(directions);
}

/* The source port in a key. The BTH does not carry the source QP number, so that is left out. */
static uint32_t source_of(uint32_t port, enum rdm1_transport transport)
{
    if (rdm1_has_queue_pairs(transport))
        return RDM1_ROCE << CARRIER_SHIFT;
    return transport == RDM1_UDP ? port | RDM1_UDP << CARRIER_SHIFT : port;
}

static struct rdm1_ends key_of(const struct rdm1_ends *ends, int side, enum rdm1_transport transport)
{
    struct rdm1_ends key = {{ends->end[side], ends->end[!side]}};

    key.end[0].port = source_of(key.end[0].port, transport);
    return key;
}

enum rdm1_transport direction_carrier(const struct direction *d)
{
    return d->key.end[0].port >> CARRIER_SHIFT;
}

bool direction_carries(const struct direction *d, const struct rdm1_packet *packet)
{
    const struct rdm1_endpoint *ends = packet->ends.end;

    return rdm1_same_host(&d->key.end[0], &ends[0]) && rdm1_same_end(&d->key.end[1], &ends[1]) &&
           d->key.end[0].port == source_of(ends[0].port, packet->transport);
}

static void forget_recent(struct directions *directions)
{
    memset(directions->recent, 0, sizeof directions->recent);
}

static struct direction *add(struct directions *directions, const struct rdm1_ends *key)
{
    struct direction *d = g_new0(struct direction, 1);

    d->key = *key;
    d->references = 1;
    d->requests.map.clock = d->responses.map.clock = directions->clock;
    d->deframed = d->uncut_until = INT64_MIN;
    directions->clock->growth += sizeof *d;
    if (!g_hash_table_replace(directions->by_ends, &d->key, d))
        forget_recent(directions);
    return d;
}

struct direction *direction_of_connection(struct directions *directions, struct rdm1_connection *c, int side)
{
    c = (struct rdm1_connection *)rdm1_connection_resolve(c, &side);

    struct direction **recent =
        &directions->recent[(rdm1_hash_mix(0, (uintptr_t)c) * 2 + (unsigned)side) % RECENT];
    struct direction *d = *recent;
    /* Without the set-up, a direction's QP number is 0 until the engine has paired the two directions. */
    if (d && d->connection == c && d->side == side && d->key.end[1].port == c->ends.end[!side].port)
        return d;

    const struct rdm1_ends key = key_of(&c->ends, side, c->transport);
    d = g_hash_table_lookup(directions->by_ends, &key);
    if (!d || (d->connection && rdm1_connection_resolve(d->connection, NULL) != c))
        d = add(directions, &key);
    if (d->connection != c) {
        rdm1_connection_ref(c);
        rdm1_connection_unref(d->connection);
        d->connection = c;
    }
    d->side = side;
    return *recent = d;
}

struct direction *direction_of_packet(struct directions *directions, const struct rdm1_packet *packet)
{
    const struct rdm1_ends key = key_of(&packet->ends, 0, packet->transport);

    return g_hash_table_lookup(directions->by_ends, &key);
}

struct direction *direction_without_flow(struct directions *directions, const struct rdm1_packet *packet)
{
    const struct rdm1_ends key = key_of(&packet->ends, 0, packet->transport);
    struct direction *d = g_hash_table_lookup(directions->by_ends, &key);

    return !d || d->connection ? add(directions, &key) : d;
}

static gboolean forget_in(gpointer key G_GNUC_UNUSED, gpointer value, gpointer context)
{
    struct direction *d = value;
    const uint64_t packet = *(const uint64_t *)context;

    byte_map_forget(&d->requests.map, packet);
    byte_map_forget(&d->responses.map, packet);
    return d->last_packet < packet && d->references == 1 &&
           !(d->connection && rdm1_connection_resolve(d->connection, NULL)->source);
}

void directions_forget(struct directions *directions, uint64_t packet)
{
    g_hash_table_foreach_remove(directions->by_ends, forget_in, &packet);
    forget_recent(directions);
}

int64_t direction_position(const struct direction *d, struct space *space, int64_t number, bool taken)
{
    const bool packets = direction_carrier(d) == RDM1_ROCE;
    const uint64_t mask = packets ? RDM1_PSN_MASK : UINT32_MAX;

    if (!space->numbered)
        space->highest = (int64_t)((uint64_t)number & mask);
    space->numbered = true;

    const uint64_t ahead = ((uint64_t)number - (uint64_t)space->highest) & mask;
    const int64_t counted = space->highest + (int64_t)ahead - (ahead > mask / 2 ? (int64_t)mask + 1 : 0);
    if (taken)
        space->highest = MAX(space->highest, counted);
    /* Reduce the PSN count, so that no capture can make a position overflow. */
    return packets ? counted % (INT64_C(1) << (62 - PACKET_SHIFT)) * (1 << PACKET_SHIFT) : counted;
}

/*
 * A client increments either the first or the last byte of its XIDs, depending on its byte order, so hash
 * both.
 */
static struct remembered_call *slot_of(const struct direction *d, uint32_t xid)
{
    return &d->calls[(xid + (xid >> 24)) & (d->call_slots - 1)];
}

static void grow_calls(struct direction *d)
{
    g_autofree struct remembered_call *old = d->calls;
    const uint32_t count = old ? d->call_slots : 0;

    d->call_slots = MAX(2 * count, FIRST_CALL_SLOTS);
    d->calls = g_new0(struct remembered_call, d->call_slots);
    for (uint32_t i = 0; i < count; i++)
        if (old[i].pending)
            *slot_of(d, old[i].xid) = old[i];
}

void direction_remember_call(struct direction *d, uint32_t xid, struct call_info info)
{
    while (!d->calls ||
           (slot_of(d, xid)->pending && slot_of(d, xid)->xid != xid && d->call_slots < MAX_CALL_SLOTS))
        grow_calls(d);
    *slot_of(d, xid) = (struct remembered_call){xid, true, info};
}

void direction_note_reply(struct direction *d, uint32_t xid)
{
    if (d->calls && slot_of(d, xid)->xid == xid)
        slot_of(d, xid)->pending = false;
}

const struct call_info *direction_recall(const struct direction *d, uint32_t xid)
{
    static const struct call_info unknown;

    return d->calls && slot_of(d, xid)->xid == xid ? &slot_of(d, xid)->info : &unknown;
}

static gint by_position(gconstpointer first, gconstpointer second, gpointer unused G_GNUC_UNUSED)
{
    const struct place *a = first, *b = second;

    return a->position < b->position ? -1 : a->position > b->position;
}

void place_list(struct place *place)
{
    if (!place->space->waiting)
        place->space->waiting = g_sequence_new(NULL);
    place->listing = g_sequence_insert_sorted(place->space->waiting, place, by_position, NULL);
}

void place_unlist(struct place *place)
{
    g_clear_pointer(&place->listing, g_sequence_remove);
}

static bool holds(const struct place *place, int64_t position)
{
    return position >= place->position && position - place->position < place->payload.captured;
}

const struct place *space_find(const struct space *space, const struct place *own, int64_t position)
{
    if (own && holds(own, position))
        return own;
    if (!space->waiting)
        return NULL;

    GSequenceIter *at =
        g_sequence_search(space->waiting, &(struct place){.position = position}, by_position, NULL);
    for (int n = 0; n < MAX_OVERLAPS && !g_sequence_iter_is_begin(at); n++) {
        at = g_sequence_iter_prev(at);
        if (holds(g_sequence_get(at), position))
            return g_sequence_get(at);
    }
    return NULL;
}

void space_gather(const struct space *space, const struct place *own, int64_t position, uint32_t size,
                  GByteArray *out)
{
    for (const struct place *place; size > 0 && (place = space_find(space, own, position));) {
        const struct rdm1_span rest =
            rdm1_span_first(rdm1_span_after(place->payload, (uint32_t)(position - place->position)), size);

        g_byte_array_append(out, rest.bytes, rest.captured);
        position += rest.captured;
        size -= rest.captured;
    }
}
