/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "flow_set.h"

#include "core/net/unwrap.h"
#include "core/transport/cm.h"
#include "edit/locate/plain_tcp.h"

enum {
    /*
     * The number of recent CM messages that are remembered, since their connection may be recognised later.
     */
    RECENT_SET_UPS = 1 << 14,
};

enum key_kind {
    KEY_HOSTS = RDM1_INFINIBAND + 1,
    KEY_COMMUNICATION_ID,
};

/*
 * The set stores a hash of each key, to stay small. A collision keeps an unrelated packet, which is scrubbed
 * like any other.
 */
struct flow_set {
    struct addresses *addresses;
    GHashTable *keys;
    struct rdm1_fragments *fragments;
    uint32_t frame;
    struct set_up {
        uint32_t frame;
        gpointer keys[2];
        gpointer direction; /* the key of the direction that a REQ or a REP opens */
        bool disconnects;
    } set_ups[RECENT_SET_UPS]; /* a ring buffer */
    uint32_t set_up_count;
    struct rdm1_ends latest; /* the ends of the connection that was added last */
    enum rdm1_transport latest_transport;
};

struct flow_set *flow_set_new(struct addresses *addresses)
{
    struct flow_set *flows = g_new0(struct flow_set, 1);

    flows->addresses = addresses;
    flows->keys = g_hash_table_new(NULL, NULL);
    flows->fragments = rdm1_fragments_new();
    return flows;
}

void flow_set_free(struct flow_set *flows)
{
    g_hash_table_unref(flows->keys);
    rdm1_fragments_free(flows->fragments);
    g_free(flows);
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

/* Returns the key of the traffic that ends.end[0] sends. The BTH does not carry the source QP number. */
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

/*
 * Decodes a CM message; returns false for any other management datagram. A communication ID of 0 is one that
 * the sender does not know yet.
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

void flow_set_show(struct flow_set *flows, const struct rdm1_captured *captured)
{
    struct rdm1_packet packet = {.ns = captured->ns};
    struct set_up set_up = {.frame = ++flows->frame};

    if (rdm1_unwrap(&packet, captured->link_type, captured->bytes, flows->fragments) == RDM1_NEXT_PAYLOAD &&
        is_management(&packet) && read_set_up(&packet, &set_up))
        flows->set_ups[flows->set_up_count++ % RECENT_SET_UPS] = set_up;
}

/*
 * Adds the communication IDs of the CM message with frame number `frame`; or, if `frame` is 0, of the CM
 * messages that opened `direction`.
 */
static void add_set_ups(struct flow_set *flows, uint32_t frame, gconstpointer direction)
{
    for (uint32_t age = 1; age <= MIN(flows->set_up_count, RECENT_SET_UPS); age++) {
        const struct set_up *set_up = &flows->set_ups[(flows->set_up_count - age) % RECENT_SET_UPS];

        if (frame != 0 ? set_up->frame == frame : set_up->direction == direction) {
            g_hash_table_add(flows->keys, set_up->keys[0]);
            g_hash_table_add(flows->keys, set_up->keys[1]);
        }
        if (set_up->frame <= frame)
            return;
    }
}

static void add_direction(struct flow_set *flows, struct rdm1_ends ends, enum rdm1_transport transport)
{
    gpointer key = direction_key(ends, transport);

    if (!g_hash_table_add(flows->keys, key))
        return;
    addresses_announce(flows->addresses, &ends.end[0]);
    /*
     * The engine does not report a direction's first packets if it paired the direction before it recognised
     * the protocol.
     */
    if (rdm1_has_queue_pairs(transport))
        add_set_ups(flows, 0, key);
}

static void on_member(void *context, struct rdm1_connection *c, uint32_t frame, int side G_GNUC_UNUSED)
{
    struct flow_set *flows = context;

    add_set_ups(flows, frame, NULL);
    if (c->transport == flows->latest_transport && rdm1_ends_equal(&c->ends, &flows->latest))
        return;
    flows->latest = c->ends;
    flows->latest_transport = c->transport;
    add_direction(flows, c->ends, c->transport);
    add_direction(flows, rdm1_reversed(&c->ends), c->transport);
    g_hash_table_add(flows->keys, hosts_key(&c->ends, KEY_HOSTS, 0));
}

struct rdm1_observer flow_set_observer(struct flow_set *flows)
{
    return (struct rdm1_observer){.member = on_member, .context = flows};
}

bool flow_set_has_packet(const struct flow_set *flows, const struct rdm1_packet *packet)
{
    struct set_up set_up;

    if (!is_management(packet))
        return plain_tcp_is_nfs(packet) ||
               g_hash_table_contains(flows->keys, direction_key(packet->ends, packet->transport));
    /*
     * Keep a datagram that was truncated too early to decode: it may belong to any connection, and the
     * analysis allows for that.
     */
    if (!read_set_up(packet, &set_up))
        return packet->payload.captured < packet->payload.length;
    /* A disconnect may end a connection from before the capture, and so explain why there is a new one. */
    if (set_up.disconnects)
        return flow_set_has_hosts(flows, &packet->ends);
    return g_hash_table_contains(flows->keys, set_up.keys[0]) ||
           g_hash_table_contains(flows->keys, set_up.keys[1]);
}

bool flow_set_has_hosts(const struct flow_set *flows, const struct rdm1_ends *ends)
{
    return g_hash_table_contains(flows->keys, hosts_key(ends, KEY_HOSTS, 0));
}
