/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "links.h"

static void totals_free(gpointer data)
{
    rdm1_timeline_clear(&((struct rdm1_link_totals *)data)->timeline);
    g_free(data);
}

void rdm1_links_init(struct rdm1_links *links)
{
    *links = (struct rdm1_links){g_hash_table_new_full(rdm1_ends_hash, rdm1_ends_equal, NULL, totals_free),
                                 .busiest = g_ptr_array_new_with_free_func(totals_free)};
}

void rdm1_links_clear(struct rdm1_links *links)
{
    g_hash_table_unref(links->by_hosts);
    g_ptr_array_unref(links->busiest);
}

struct rdm1_link_totals *rdm1_links_find(struct rdm1_links *links, const struct rdm1_link *link, int64_t ns)
{
    if (links->latest_serial == link->serial)
        return links->latest;

    struct rdm1_link_totals *totals = g_hash_table_lookup(links->by_hosts, &link->hosts);
    links->overflowed |= !totals && g_hash_table_size(links->by_hosts) == RDM1_MAX_LINKS;
    if (!totals && links->overflowed)
        return NULL;
    if (!totals) {
        totals = g_new0(struct rdm1_link_totals, 1);
        totals->link = *link;
        rdm1_timeline_init(&totals->timeline, ns);
        g_hash_table_insert(links->by_hosts, &totals->link.hosts, totals);
    }
    links->latest_serial = link->serial;
    totals->timeline.links = g_hash_table_size(links->by_hosts);
    return links->latest = totals;
}

/* A procedure that is not in the table takes the place of the one with the least time. */
static void add_server_time(struct rdm1_link_totals *totals, const struct rdm1_exchange *exchange)
{
    struct rdm1_server_time *own = totals->server_times, *least = own, *end = own + RDM1_LINK_PROCEDURES;
    double ns = (double)exchange->server_ns, depth = exchange->depth;

    for (; own < end && !rdm1_procedure_equal(&own->procedure, &exchange->procedure); own++)
        least = own->ns < least->ns ? own : least;
    if (own == end)
        *(own = least) = (struct rdm1_server_time){.procedure = exchange->procedure};
    own->count++;
    own->ns += ns;
    own->depth += depth;
    own->depth_squared += depth * depth;
    own->depth_by_ns += depth * ns;
}

void rdm1_links_add_message(struct rdm1_links *links, const struct rdm1_message_info *message)
{
    const struct rdm1_exchange *exchange = message->exchange;
    const struct rdm1_event *event = message->event;
    struct rdm1_link_totals *totals =
        exchange && !message->backchannel ? rdm1_links_find(links, message->link, event->ns) : NULL;

    if (!totals)
        return;
    if (message->role == RDM1_CALL) {
        totals->first_frame = totals->first_frame != 0 ? totals->first_frame : event->frame;
        totals->calls += message->account.new_call;
        return;
    }
    totals->link = *message->link;
    totals->slots_hidden += exchange->slots_hidden;
    totals->bytes_read += exchange->read_bytes;
    totals->bytes_written += exchange->written_bytes;
    add_server_time(totals, exchange);
    rdm1_timeline_reply(&totals->timeline, event->ns + event->delay_ns, exchange->response_ns,
                        exchange->read_bytes + exchange->written_bytes);
}

static gint by_calls(gconstpointer first, gconstpointer second)
{
    const struct rdm1_link_totals *a = *(void *const *)first, *b = *(void *const *)second;

    if (a->calls != b->calls)
        return a->calls > b->calls ? -1 : 1;
    return a->first_frame < b->first_frame ? -1 : a->first_frame > b->first_frame;
}

void rdm1_links_refresh(struct rdm1_links *links, int64_t end_ns)
{
    GHashTableIter all;

    g_ptr_array_set_size(links->busiest, 0);
    g_hash_table_iter_init(&all, links->by_hosts);
    for (gpointer value = NULL; g_hash_table_iter_next(&all, NULL, &value);) {
        const struct rdm1_link_totals *totals = value;
        if (totals->calls == 0)
            continue;

        struct rdm1_link_totals *copy = g_memdup2(totals, sizeof *totals);
        copy->timeline = rdm1_timeline_finish(&totals->timeline, end_ns);
        g_ptr_array_add(links->busiest, copy);
    }
    g_ptr_array_sort(links->busiest, by_calls);
}

static double per_duration(const struct rdm1_link_totals *totals, double ns)
{
    return rdm1_link_duration(totals) > 0 ? ns / (double)rdm1_link_duration(totals) : 0;
}

double rdm1_link_share(const struct rdm1_link_totals *totals, enum rdm1_share share)
{
    return rdm1_link_duration(totals) > 0
               ? per_duration(totals, totals->timeline.until_last_reply.share_ns[share])
               : share == RDM1_SHARE_UNKNOWN;
}

double rdm1_link_depth(const struct rdm1_link_totals *totals)
{
    return per_duration(totals, totals->timeline.until_last_reply.depth_ns);
}

uint32_t rdm1_link_window_size(const struct rdm1_link_totals *totals, enum rdm1_window window)
{
    const struct rdm1_timeline *t = &totals->timeline;

    /* If the window was full only briefly, as while it opened, give its latest size instead. */
    return rdm1_link_full_share(totals, window) > (1 - rdm1_link_share(totals, RDM1_SHARE_IDLE)) / 2
               ? t->full_sizes[window]
               : t->sizes[window];
}

enum rdm1_window rdm1_link_window(const struct rdm1_link_totals *totals)
{
    uint32_t credits = rdm1_link_window_size(totals, RDM1_WINDOW_CREDITS),
             slots = rdm1_link_window_size(totals, RDM1_WINDOW_SLOTS);
    double lead =
        rdm1_link_full_share(totals, RDM1_WINDOW_SLOTS) - rdm1_link_full_share(totals, RDM1_WINDOW_CREDITS);

    if (credits == 0 || slots == 0)
        return slots != 0 ? RDM1_WINDOW_SLOTS : credits != 0 ? RDM1_WINDOW_CREDITS : RDM1_WINDOWS;
    return lead > 0.01 || (lead > -0.01 && slots < credits) ? RDM1_WINDOW_SLOTS : RDM1_WINDOW_CREDITS;
}

double rdm1_link_full_share(const struct rdm1_link_totals *totals, enum rdm1_window window)
{
    return per_duration(totals, totals->timeline.until_last_reply.full_ns[window]);
}

const char *rdm1_window_name(enum rdm1_window window)
{
    return window == RDM1_WINDOW_SLOTS ? "slots" : "credits";
}
