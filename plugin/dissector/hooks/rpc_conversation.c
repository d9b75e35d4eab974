/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "rpc_conversation.h"

#include "dissector/results.h"

enum {
    /*
     * The most XIDs in one conversation. RPC keeps them in a tree, which slows each message down as it grows.
     */
    MAX_XIDS = 128,
    /* A single pass remembers at least this many of a requester's XIDs, as many as can be in flight. */
    REMEMBERED_XIDS = 1 << 18,
};

struct requester {
    struct rdm1_ends key;
    GHashTable *latest;    /* the latest conversation of each XID */
    GHashTable *older;     /* the table that `latest` has replaced, or NULL */
    uint32_t conversation; /* the conversation for the next XID, unless it is full or already has that XID */
    uint32_t room;
    uint32_t highest; /* the highest XID in that conversation */
};

static GHashTable *requesters;
static struct requester *latest_requester;
static uint32_t last_conversation;
/*
 * The address of every private conversation. Its number is stored as a port, since a lookup by ID takes twice
 * as long.
 */
static address no_address = ADDRESS_INIT_NONE;

static void requester_free(gpointer data)
{
    struct requester *requester = data;

    g_hash_table_unref(requester->latest);
    g_clear_pointer(&requester->older, g_hash_table_unref);
    g_free(requester);
}

static void open_capture(void)
{
    requesters = g_hash_table_new_full(rdm1_ends_hash, rdm1_ends_equal, NULL, requester_free);
    latest_requester = NULL;
    last_conversation = 0;
}

static void close_capture(void)
{
    g_clear_pointer(&requesters, g_hash_table_unref);
}

void rpc_conversation_register(void)
{
    register_init_routine(open_capture);
    register_cleanup_routine(close_capture);
}

/* Queue pairs are keyed by their hosts alone, since a reply may come before its two QPs are paired. */
static struct requester *requester_of(const struct rdm1_connection *connection, int side)
{
    struct rdm1_ends key = side == 0 ? connection->ends : rdm1_reversed(&connection->ends);

    if (rdm1_has_queue_pairs(connection->transport))
        key = rdm1_hosts(&key);
    if (latest_requester && rdm1_ends_equal(&latest_requester->key, &key))
        return latest_requester;

    struct requester *requester = g_hash_table_lookup(requesters, &key);
    if (!requester) {
        requester = g_new(struct requester, 1);
        *requester = (struct requester){key, .latest = g_hash_table_new(NULL, NULL)};
        g_hash_table_insert(requesters, &requester->key, requester);
    }
    return latest_requester = requester;
}

static uint32_t latest_of(const struct requester *requester, uint32_t xid)
{
    gpointer conversation = g_hash_table_lookup(requester->latest, GUINT_TO_POINTER(xid));

    if (!conversation && requester->older)
        conversation = g_hash_table_lookup(requester->older, GUINT_TO_POINTER(xid));
    return GPOINTER_TO_UINT(conversation);
}

uint32_t rpc_conversation_latest(const struct rdm1_connection *connection, int side, uint32_t xid)
{
    return latest_of(requester_of(connection, side), xid);
}

uint32_t rpc_conversation_for(const struct rdm1_connection *connection, int side, uint32_t xid)
{
    struct requester *requester = requester_of(connection, side);

    /* XIDs mostly rise, which spares the lookup. */
    if (requester->room == 0 ||
        (xid <= requester->highest && latest_of(requester, xid) == requester->conversation)) {
        conversation_new(0, &no_address, &no_address, CONVERSATION_IWARP_MPA, ++last_conversation, 0, 0);
        requester->conversation = last_conversation;
        requester->room = MAX_XIDS;
        requester->highest = 0;
        if (results_are_for_one_pass() && g_hash_table_size(requester->latest) >= REMEMBERED_XIDS) {
            g_clear_pointer(&requester->older, g_hash_table_unref);
            requester->older = requester->latest;
            requester->latest = g_hash_table_new(NULL, NULL);
        }
    }
    requester->room--;
    requester->highest = MAX(requester->highest, xid);
    g_hash_table_insert(requester->latest, GUINT_TO_POINTER(xid), GUINT_TO_POINTER(requester->conversation));
    return requester->conversation;
}

struct rpc_conversation_saved rpc_conversation_enter(packet_info *pinfo, uint32_t conversation)
{
    struct rpc_conversation_saved saved = {pinfo->ptype, pinfo->conv_addr_port_endpoints,
                                           pinfo->use_conv_addr_port_endpoints, pinfo->can_desegment};

    /* For this port type RPC looks only at the packet's own conversation, and expects no record marks. */
    pinfo->ptype = PT_IWARP_MPA;
    pinfo->can_desegment = 0;
    conversation_set_conv_addr_port_endpoints(pinfo, &no_address, &no_address, CONVERSATION_IWARP_MPA,
                                              conversation, 0);
    return saved;
}

void rpc_conversation_leave(packet_info *pinfo, const struct rpc_conversation_saved *saved)
{
    pinfo->ptype = saved->ptype;
    pinfo->conv_addr_port_endpoints = saved->endpoints;
    pinfo->use_conv_addr_port_endpoints = saved->use_endpoints;
    pinfo->can_desegment = saved->can_desegment;
}
