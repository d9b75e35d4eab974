/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "links.h"

#include "rules/plain_tcp.h"

enum {
    /* A pause frame is applied to at most this many links: those with the most recent calls. */
    MAX_PAUSED_LINKS = 64
};

static void link_free(gpointer data)
{
    struct rdm1_link_state *link = data;

    rdm1_refused_calls_clear(&link->refused);
    rdm1_pauses_clear(&link->pauses);
    rdm1_io_pattern_clear(&link->io);
    rdm1_loops_clear(&link->loops);
    g_free(link);
}

GHashTable *rdm1_links_new(void)
{
    return g_hash_table_new_full(rdm1_ends_hash, rdm1_ends_equal, NULL, link_free);
}

static struct rdm1_link_state *link_new(struct rdm1_capture_state *capture, const struct rdm1_ends *hosts,
                                        int64_t ns)
{
    struct rdm1_link_state *link = g_new0(struct rdm1_link_state, 1);

    link->link = (struct rdm1_link){*hosts, ++capture->link_count, .path.least_ns = {RDM1_NEVER, RDM1_NEVER}};
    link->first_ns = link->last_ns = ns;
    link->recent.data = link;
    g_hash_table_insert(capture->links, &link->link.hosts, link);
    g_queue_push_head_link(&capture->recent_links, &link->recent);
    return link;
}

static void join(struct rdm1_state *state, const struct rdm1_judge *judge)
{
    const struct rdm1_connection *c = state->connection;
    struct rdm1_ends hosts = rdm1_hosts(&c->ends);
    bool callback = judge->call->exchange.procedure.program >= RDM1_TRANSIENT_PROGRAMS;

    state->client = c->client != RDM1_NO_SIDE ? c->client : judge->call->side ^ callback;
    hosts = state->client == 0 ? hosts : rdm1_reversed(&hosts);

    struct rdm1_link_state *link = g_hash_table_lookup(state->capture->links, &hosts);
    state->link_state = link = link ? link : link_new(state->capture, &hosts, judge->ns);
    state->earlier = link->latest;
    if (state->earlier)
        state->earlier->later = state;
    link->latest = state;
    for (int side = 0; side < 2; side++)
        if (c->set_up.round_trip_ns[side] != RDM1_NEVER)
            rdm1_path_sample(&link->link.path, side == state->client ? RDM1_CLIENT : RDM1_SERVER,
                             c->set_up.round_trip_ns[side], true);
}

void rdm1_links_call(struct rdm1_state *state, struct rdm1_judge *judge)
{
    struct rdm1_capture_state *capture = state->capture;

    if (!state->link_state)
        join(state, judge);

    struct rdm1_link_state *link = state->link_state;
    if (capture->recent_links.head != &link->recent) {
        g_queue_unlink(&capture->recent_links, &link->recent);
        g_queue_push_head_link(&capture->recent_links, &link->recent);
    }
    link->calls += judge->call->side == state->client && judge->call->exchange.procedure.number != 0;
    link->interface = capture->interface;
    link->link.rate_mbps = capture->port_rate_mbps;
}

void rdm1_links_reply(struct rdm1_state *state, struct rdm1_judge *judge, const struct rdm1_nfs_reply *reply)
{
    struct rdm1_link_state *link = state->link_state;

    link->last_ns = MAX(link->last_ns, judge->ns);
    rdm1_refused_calls_count(&link->refused, judge);
    rdm1_loops_check(&link->loops, judge, reply);
    if (judge->call->side == state->client)
        rdm1_io_pattern_add(&link->io, judge, reply);
}

void rdm1_links_pause(struct rdm1_capture_state *capture, const struct rdm1_pause_frame *frame)
{
    const GList *recent = capture->recent_links.head;

    for (int n = 0; recent && n < MAX_PAUSED_LINKS; recent = recent->next, n++) {
        struct rdm1_link_state *link = recent->data;
        if (link->interface == capture->interface && link->latest->connection->transport != RDM1_INFINIBAND)
            rdm1_pauses_frame(&link->pauses, capture, &link->link, link->latest->connection,
                              link->latest->client, frame);
    }
}

void rdm1_links_finish(struct rdm1_state *state, struct rdm1_judge *judge)
{
    struct rdm1_link_state *link = state->link_state;

    if (!link || state->earlier || state->later)
        return;
    rdm1_refused_calls_finish(&link->refused, judge);
    rdm1_loops_finish(&link->loops, judge);
    rdm1_io_pattern_finish(&link->io, judge);
    rdm1_pauses_finish(&link->pauses, judge, &link->link, link->first_ns, link->last_ns);
    rdm1_plain_tcp_count_rdma(state->capture, &link->link.hosts, link->calls);
}

void rdm1_links_leave(struct rdm1_state *state)
{
    struct rdm1_link_state *link = g_steal_pointer(&state->link_state);

    if (!link)
        return;
    if (state->earlier)
        state->earlier->later = state->later;
    if (state->later)
        state->later->earlier = state->earlier;
    else
        link->latest = state->earlier;
    if (link->latest)
        return;
    g_queue_unlink(&state->capture->recent_links, &link->recent);
    g_hash_table_remove(state->capture->links, &link->link.hosts);
}
