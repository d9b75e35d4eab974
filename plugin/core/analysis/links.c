/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "links.h"

static void link_free(gpointer data)
{
    struct rdm1_link_state *link = data;

    rdm1_refused_calls_clear(&link->refused);
    g_free(link);
}

GHashTable *rdm1_links_new(void)
{
    return g_hash_table_new_full(rdm1_ends_hash, rdm1_ends_equal, NULL, link_free);
}

void rdm1_links_join(struct rdm1_state *state)
{
    struct rdm1_ends hosts = rdm1_hosts(&state->connection->ends), key = rdm1_sorted(&hosts);
    struct rdm1_link_state *link = g_hash_table_lookup(state->capture->links, &key);

    if (!link) {
        link = g_new0(struct rdm1_link_state, 1);
        link->hosts = key;
        g_hash_table_insert(state->capture->links, &link->hosts, link);
    }
    state->link_state = link;
    state->earlier = link->latest;
    if (state->earlier)
        state->earlier->later = state;
    link->latest = state;
}

void rdm1_links_finish(struct rdm1_state *state, struct rdm1_judge *judge)
{
    if (state->link_state && !state->earlier && !state->later)
        rdm1_refused_calls_finish(&state->link_state->refused, judge);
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
    if (!link->latest)
        g_hash_table_remove(state->capture->links, &link->hosts);
}
