/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "census.h"

#include "core/net/unwrap.h"
#include "core/transport/cm.h"
#include "edit/locate/plain_tcp.h"

enum {
    /* Set-up messages whose connection may yet be recognised. */
    RECENT_SET_UPS = 1 << 14,
};

enum key_kind {
    KEY_HOSTS = RDM1_INFINIBAND + 1,
    KEY_COMMUNICATION_ID,
};

/* A digest stands for each key, to keep the census small. A collision keeps a packet, scrubbed like any
 * other. */
struct census {
    struct addresses *addresses;
    GHashTable *keys;
    struct rdm1_fragments *fragments;
    uint32_t frame;
    struct set_up {
        uint32_t frame;
        gpointer keys[2];
        gpointer direction; /* that a REQ or a REP opens */
        bool disconnects;
    } set_ups[RECENT_SET_UPS]; /* a ring */
    uint32_t set_up_count;
    struct rdm1_ends latest; /* of the connection that was last added */
    enum rdm1_transport latest_transport;
};

struct census *census_new(struct addresses *addresses)
{
    struct census *census = g_new0(struct census, 1);

    census->addresses = addresses;
    census->keys = g_hash_table_new(NULL, NULL);
    census->fragments = rdm1_fragments_new();
    return census;
}

void census_free(struct census *census)
{
    g_hash_table_unref(census->keys);
    rdm1_fragments_free(census->fragments);
    g_free(census);
}

static gpointer key_of(struct rdm1_ends ends, unsigned kind, uint32_t number)
{
    return GSIZE_TO_POINTER(rdm1_hash_mix(rdm1_ends_digest(&ends), (uint64_t)kind << 32 | number));
}

static gpointer hosts_key(const struct rdm1_ends *ends, unsigned kind, uint32_t number)
{
    const struct rdm1_ends hosts = rdm1_hosts(ends);

    return key_of(rdm1_sorted(&hosts), kind, number);
}

/* Of what `ends` first end sends. A packet does not name its sender's queue pair. */
static gpointer direction_key(struct rdm1_ends ends, enum rdm1_transport transport)
{
    if (rdm1_has_queue_pairs(transport))
        ends.end[0].port = 0;
    return key_of(ends, transport == RDM1_IWARP ? RDM1_TCP : transport, 0);
}

static bool is_management(const struct rdm1_packet *packet)
{
    return rdm1_has_queue_pairs(packet->transport) && packet->ib.kind == RDM1_IB_MANAGEMENT;
}

/* An ID of 0 is one that the sender does not know yet. False if the datagram is not the connection manager's.
 */
static bool read_set_up(const struct rdm1_packet *packet, struct set_up *set_up)
{
    struct rdm1_ends towards_sender = rdm1_reversed(&packet->ends);
    struct rdm1_cm_message message;

    if (!rdm1_cm_read(&message, packet->payload))
        return false;
    set_up->disconnects = message.kind >= RDM1_CM_DREQ;
    towards_sender.end[1].port = message.queue_pair;
    if (message.kind == RDM1_CM_REQ || message.kind == RDM1_CM_REP)
        set_up->direction = direction_key(towards_sender, packet->transport);
    set_up->keys[0] = hosts_key(&packet->ends, KEY_COMMUNICATION_ID,
                                message.local_id ? message.local_id : message.remote_id);
    set_up->keys[1] = hosts_key(&packet->ends, KEY_COMMUNICATION_ID,
                                message.remote_id ? message.remote_id : message.local_id);
    return true;
}

void census_show(struct census *census, const struct rdm1_captured *captured)
{
    struct rdm1_packet packet = {.ns = captured->ns};
    struct set_up set_up = {.frame = ++census->frame};

    if (rdm1_unwrap(&packet, captured->link_type, captured->bytes, census->fragments) == RDM1_NEXT_PAYLOAD &&
        is_management(&packet) && read_set_up(&packet, &set_up))
        census->set_ups[census->set_up_count++ % RECENT_SET_UPS] = set_up;
}

/* Adds the set-up message in this frame, or with a frame of 0 those that opened this direction. */
static void add_set_ups(struct census *census, uint32_t frame, gconstpointer direction)
{
    for (uint32_t age = 1; age <= MIN(census->set_up_count, RECENT_SET_UPS); age++) {
        const struct set_up *set_up = &census->set_ups[(census->set_up_count - age) % RECENT_SET_UPS];

        if (frame != 0 ? set_up->frame == frame : set_up->direction == direction) {
            g_hash_table_add(census->keys, set_up->keys[0]);
            g_hash_table_add(census->keys, set_up->keys[1]);
        }
        if (set_up->frame <= frame)
            return;
    }
}

static void add_direction(struct census *census, struct rdm1_ends ends, enum rdm1_transport transport)
{
    gpointer key = direction_key(ends, transport);

    if (!g_hash_table_add(census->keys, key))
        return;
    addresses_announce(census->addresses, &ends.end[0]);
    /* The engine does not name a direction's first packets if it paired the direction before it knew the
     * protocol. */
    if (rdm1_has_queue_pairs(transport))
        add_set_ups(census, 0, key);
}

static void on_member(void *context, struct rdm1_connection *c, uint32_t frame, int side G_GNUC_UNUSED)
{
    struct census *census = context;

    add_set_ups(census, frame, NULL);
    if (c->transport == census->latest_transport && rdm1_ends_equal(&c->ends, &census->latest))
        return;
    census->latest = c->ends;
    census->latest_transport = c->transport;
    add_direction(census, c->ends, c->transport);
    add_direction(census, rdm1_reversed(&c->ends), c->transport);
    g_hash_table_add(census->keys, hosts_key(&c->ends, KEY_HOSTS, 0));
}

struct rdm1_observer census_observer(struct census *census)
{
    return (struct rdm1_observer){.member = on_member, .context = census};
}

bool census_has_packet(const struct census *census, const struct rdm1_packet *packet)
{
    struct set_up set_up;

    if (!is_management(packet))
        return plain_tcp_is_nfs(packet) ||
               g_hash_table_contains(census->keys, direction_key(packet->ends, packet->transport));
    /* The engine allows for a datagram that was cut too short to be read, since it may be any connection's.
     */
    if (!read_set_up(packet, &set_up))
        return packet->payload.captured < packet->payload.length;
    /* A disconnect may end a connection from before the capture, and so tell why there is a new one. */
    if (set_up.disconnects)
        return census_has_hosts(census, &packet->ends);
    return g_hash_table_contains(census->keys, set_up.keys[0]) ||
           g_hash_table_contains(census->keys, set_up.keys[1]);
}

bool census_has_hosts(const struct census *census, const struct rdm1_ends *ends)
{
    return g_hash_table_contains(census->keys, hosts_key(ends, KEY_HOSTS, 0));
}
