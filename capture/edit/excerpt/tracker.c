/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tracker.h"

#include "strays.h"

/* Linux gives up on a SYN after 127 s. */
#define MAX_HANDSHAKE_TIME (300 * RDM1_SECOND)

enum {
    /* A capture of one direction never shows the reply that would end the set-up. */
    MAX_SET_UP_PACKETS = 1024,
    /* Beyond this many, a call's last run grows over the packets of other calls. */
    MAX_TRANSFER_RUNS = 1024,
    /* The most holes that are remembered for a waiting call; the earliest are kept. */
    MAX_HOLE_RUNS = 16,
    /* Limits the backlog that is kept with a finding, since in a capture of one direction it never ends. */
    MAX_PACKETS_BEFORE_FINDING = 4096,
    MAX_SEARCHED_CALLS = 256,
    MIN_SWEEP = 256,
};

struct named {
    struct tracked_connection *connection;
    uint64_t number;
    int side;
};

struct tracker {
    struct tracker_calls calls;
    struct rdm1_observer observer;
    GHashTable *connections; /* by the engine's connection */
    struct tracked_connection *latest;
    guint sweep_at;
    struct strays *strays;
    /* The current packet, and what the engine has said while it was fed. */
    uint64_t number;
    struct named member; /* its connection is NULL if it has none */
    GArray *earlier;     /* of struct named */
    bool may_be_member;
};

void tracked_connection_unref(void *connection)
{
    struct tracked_connection *c = connection;

    if (--c->references > 0)
        return;
    rdm1_connection_unref(c->connection);
    g_clear_pointer(&c->wanted, g_array_unref);
    g_clear_pointer(&c->wanted_transfers, g_array_unref);
    g_clear_pointer(&c->wanted_holes, g_array_unref);
    g_free(c);
}

bool tracked_connection_is_down(const struct tracked_connection *c)
{
    const struct rdm1_totals *totals = rdm1_totals_of(rdm1_connection_resolve(c->connection, NULL));

    return totals && totals->close_reason != RDM1_OPEN;
}

bool tracked_connection_is_alive(const struct tracked_connection *c, int64_t ns)
{
    return c->connection->source ? !tracked_connection_is_down(c)
                                 : !c->had_flow && ABS(ns - c->latest_ns) <= MAX_HANDSHAKE_TIME;
}

void tracked_call_free(void *data)
{
    struct tracked_call *call = data;

    tracked_connection_unref(call->connection);
    g_clear_pointer(&call->transfers, g_array_unref);
    g_clear_pointer(&call->holes, g_array_unref);
    g_free(call);
}

void tracked_call_add_runs(const struct tracked_call *call, GArray **runs)
{
    runs_add(runs, call->call);
    if (call->transfers)
        g_array_append_vals(*runs, call->transfers->data, call->transfers->len);
    if (call->reply.last != 0)
        runs_add(runs, call->reply);
    else if (call->holes && call->overdue)
        g_array_append_vals(*runs, call->holes->data, call->holes->len);
}

static struct tracked_connection *connection_of(struct tracker *t, struct rdm1_connection *connection)
{
    if (t->latest && t->latest->connection == connection)
        return t->latest;
    t->latest = g_hash_table_lookup(t->connections, connection);
    if (!t->latest) {
        t->latest = tracked_connection_ref(g_new0(struct tracked_connection, 1));
        t->latest->connection = rdm1_connection_ref(connection);
        g_hash_table_insert(t->connections, connection, t->latest);
    }
    return t->latest;
}

/* Frame numbers go from UINT32_MAX to 1. */
static uint64_t number_of(const struct tracker *t, uint32_t frame)
{
    if (t->number <= UINT32_MAX)
        return frame;
    return t->number - (t->number - frame) % UINT32_MAX;
}

static void on_member(void *context, struct rdm1_connection *connection, uint32_t frame, int side)
{
    struct tracker *t = context;
    struct tracked_connection *c = connection_of(t, connection);
    const uint64_t number = number_of(t, frame);

    if (number == t->number)
        t->member = (struct named){c, number, side};
    else
        g_array_append_vals(t->earlier, &(struct named){c, number, side}, 1);
}

static void on_may_be_member(void *context)
{
    ((struct tracker *)context)->may_be_member = true;
}

/* With this function in the observer, an event lists all the packets that carried it. */
static void *on_send(void *context G_GNUC_UNUSED, const struct rdm1_event *event G_GNUC_UNUSED)
{
    return NULL;
}

/* An event that was held behind a hole has the number of the packet that released it, and not its own. */
static struct run run_of(const struct tracker *t, const struct tracked_connection *c,
                         const struct rdm1_event *event)
{
    struct run run = {number_of(t, event->frame_count > 0 ? event->frames[0] : event->frame),
                      number_of(t, event->frame)};

    if (run.last >= c->behind_hole.first && (c->has_hole || run.first <= c->behind_hole.last))
        run.first = MIN(run.first, c->behind_hole.first);
    return run;
}

static void add_transfer(struct tracked_call *call, struct run run)
{
    GArray *runs = call->transfers;
    struct run *last = runs ? &g_array_index(runs, struct run, runs->len - 1) : NULL;

    if (last && (runs->len == MAX_TRANSFER_RUNS || run.first <= last->last + 1 ||
                 last->last == call->connection->latest))
        *last = (struct run){MIN(last->first, run.first), MAX(last->last, run.last)};
    else
        runs_add(&call->transfers, run);
}

static struct tracked_call *call_new(struct tracked_connection *c, const struct rdm1_event *event,
                                     struct run run)
{
    struct tracked_call *call = g_new(struct tracked_call, 1);

    *call = (struct tracked_call){tracked_connection_ref(c), event->side,      event->send.message->xid, run,
                                  .ns = event->ns,           .link.data = call};
    g_queue_push_tail_link(&c->pending, &call->link);
    return call;
}

static void end_call(struct tracker *t, struct tracked_call *call)
{
    g_queue_unlink(&call->connection->pending, &call->link);
    if (!t->calls.call_ended || !t->calls.call_ended(t->calls.context, call))
        tracked_call_free(call);
}

static void take_reply(struct tracker *t, struct tracked_call *call, struct run run)
{
    struct tracked_connection *c = call->connection;

    if (!c->has_reply && c->packets < MAX_SET_UP_PACKETS)
        c->first_exchange_end = t->number;
    c->has_reply = true;
    c->last_reply = run.first;
    c->packets_at_last_reply = c->packets;
    call->reply = run;
    end_call(t, call);
}

static void on_message(void *context, const struct rdm1_message_info *message)
{
    struct tracker *t = context;
    struct tracked_connection *c = connection_of(t, message->event->connection);
    struct rdm1_exchange *exchange = message->exchange;
    const struct run run = run_of(t, c, message->event);

    if (!c->has_message)
        c->set_up_end = MIN(c->set_up_end, run.first - 1);
    c->has_message = true;
    if (!exchange) {
        struct tracked_call *alone = call_new(c, message->event, run);

        alone->in_doubt = true;
        end_call(t, alone);
    } else if (message->role == RDM1_REPLY) {
        take_reply(t, exchange->user, run);
    } else if (exchange->user) {
        add_transfer(exchange->user, run);
    } else {
        exchange->user = call_new(c, message->event, run);
    }
}

static void on_transfer(void *context, const struct rdm1_transfer_info *transfer)
{
    struct tracked_call *call = transfer->exchange->user;

    add_transfer(call, run_of(context, call->connection, transfer->event));
}

/* A retransmission or a NAK, which the engine gives to a call by its XID. */
static void on_serves(void *context, uint32_t frame, uint32_t xid)
{
    struct tracker *t = context;
    const uint64_t number = number_of(t, frame);
    const GList *link = t->member.connection ? t->member.connection->pending.tail : NULL;

    for (int n = 0; link && n < MAX_SEARCHED_CALLS; link = link->prev, n++)
        if (((const struct tracked_call *)link->data)->xid == xid)
            add_transfer(link->data, (struct run){number, number});
}

static void on_unanswered(void *context, const struct rdm1_exchange *exchange, enum rdm1_evidence_gap gap)
{
    struct tracked_call *call = exchange->user;

    call->in_doubt = gap != RDM1_CERTAIN && !(call->overdue && call->holes);
    end_call(context, call);
}

static void on_overdue(void *context G_GNUC_UNUSED, const struct rdm1_exchange *exchange)
{
    ((struct tracked_call *)exchange->user)->overdue = true;
}

/*
 * A hole's run begins with the last packet before it, which dates it, and ends with the current packet, which
 * shows that the capture lost it.
 */
static void on_missing(void *context, const struct rdm1_event *event)
{
    struct tracker *t = context;

    if (event->missing.messages == 0 || event->missing.complete_frame == 0)
        return;

    struct tracked_connection *c = connection_of(t, event->connection);
    const struct run run = {number_of(t, event->missing.complete_frame),
                            t->member.connection == c ? t->number : c->latest};
    const GList *link = c->pending.tail;

    for (int others = 0; link && others < MAX_SEARCHED_CALLS; link = link->prev) {
        struct tracked_call *call = link->data;

        if (call->side == event->side)
            others++;
        else if (!call->holes || call->holes->len < MAX_HOLE_RUNS)
            runs_add(&call->holes, run);
        else
            break;
    }
}

static void on_cited(void *context G_GNUC_UNUSED, const struct rdm1_exchange *exchange)
{
    ((struct tracked_call *)exchange->user)->cited = true;
}

struct tracker *tracker_new(const struct tracker_calls *calls)
{
    struct tracker *t = g_new(struct tracker, 1);

    *t = (struct tracker){
        *calls,
        {.send = on_send, .member = on_member, .may_be_member = on_may_be_member, .context = t},
        g_hash_table_new_full(NULL, NULL, NULL, tracked_connection_unref),
        .sweep_at = MIN_SWEEP,
        .strays = strays_new(),
        .earlier = g_array_new(FALSE, FALSE, sizeof(struct named)),
    };
    return t;
}

void tracker_free(struct tracker *t)
{
    g_autoptr(GList) connections = tracker_connections(t);

    for (const GList *each = connections; each; each = each->next)
        for (GList *link;
             (link = g_queue_pop_head_link(&((struct tracked_connection *)each->data)->pending));)
            tracked_call_free(link->data);
    g_hash_table_unref(t->connections);
    g_array_unref(t->earlier);
    strays_free(t->strays);
    g_free(t);
}

const struct rdm1_observer *tracker_observer(const struct tracker *t)
{
    return &t->observer;
}

struct rdm1_listener tracker_listener(struct tracker *t)
{
    return (struct rdm1_listener){.message = on_message,
                                  .transfer = on_transfer,
                                  .unanswered = on_unanswered,
                                  .cited = on_cited,
                                  .overdue = on_overdue,
                                  .missing = on_missing,
                                  .serves = on_serves,
                                  .context = t};
}

/* An event may have waited for the packets up to now, and may have begun in earlier ones. */
struct tracked_connection *tracker_find(const struct tracker *t, const struct rdm1_finding *finding,
                                        struct run *run)
{
    struct tracked_connection *c = g_hash_table_lookup(t->connections, finding->connection);
    const uint64_t number = number_of(t, finding->frame);

    *run = (struct run){number, finding->until_ns == finding->ns ? t->number : number};
    if (c && c->backlog_from != 0 && c->backlog_from < number)
        run->first = MAX(c->backlog_from, number - MIN(number, MAX_PACKETS_BEFORE_FINDING));
    return c;
}

GList *tracker_connections(const struct tracker *t)
{
    return g_hash_table_get_values(t->connections);
}

uint64_t tracker_begin(struct tracker *t)
{
    t->member.connection = NULL;
    t->may_be_member = false;
    return ++t->number;
}

static gboolean has_ended(gpointer key G_GNUC_UNUSED, gpointer value, gpointer now_ns)
{
    const struct tracked_connection *c = value;

    return !c->connection->source && !c->pending.head &&
           !tracked_connection_is_alive(c, *(const int64_t *)now_ns);
}

static void pass_on_member(struct tracker *t, const struct named *named, bool is_early)
{
    struct tracked_connection *c = named->connection;

    t->calls.packet(t->calls.context, &(struct tracked_packet){PACKET_MEMBER,
                                                               named->side,
                                                               named->number,
                                                               c,
                                                               ++c->packets,
                                                               named->number,
                                                               {c->sides[0], c->sides[1]}});
    c->latest = MAX(c->latest, named->number);
    if ((is_early || !c->has_message) && c->packets <= MAX_SET_UP_PACKETS)
        c->set_up_end = c->latest;
    if (!c->has_reply && c->packets <= MAX_SET_UP_PACKETS)
        c->first_exchange_end = c->latest;
}

static void take_member(struct tracker *t, const struct rdm1_captured *packet)
{
    struct tracked_connection *c = t->member.connection;
    g_autoptr(GArray) fragments = strays_take_fragments(t->strays, packet);

    for (guint i = 0; fragments && i < fragments->len; i++)
        t->calls.packet(t->calls.context, &(struct tracked_packet){PACKET_FRAGMENT, t->member.side,
                                                                   g_array_index(fragments, uint64_t, i), c,
                                                                   .anchor = t->number});
    pass_on_member(t, &t->member, false);

    const enum rdm1_backlog backlog = rdm1_engine_sides(c->connection, c->sides);
    const bool has_hole = backlog == RDM1_HOLDS_PACKETS;
    if (backlog == RDM1_NO_BACKLOG || c->backlog_from == 0)
        c->backlog_from = backlog == RDM1_NO_BACKLOG ? 0 : t->number;
    if (has_hole && !c->has_hole)
        c->behind_hole.first = t->number;
    if (has_hole || c->has_hole)
        c->behind_hole.last = t->number;
    c->has_hole = has_hole;
    c->had_flow |= c->connection->source != NULL;
    c->latest_ns = packet->ns;
}

static int by_number(const void *a, const void *b)
{
    const uint64_t first = ((const struct named *)a)->number, second = ((const struct named *)b)->number;

    return (first > second) - (first < second);
}

static void take_earlier(struct tracker *t)
{
    g_array_sort(t->earlier, by_number);
    for (guint i = 0; i < t->earlier->len; i++)
        pass_on_member(t, &g_array_index(t->earlier, struct named, i), true);
    g_array_set_size(t->earlier, 0);
}

void tracker_end(struct tracker *t, const struct rdm1_captured *packet)
{
    if (t->earlier->len > 0)
        take_earlier(t);
    if (t->member.connection) {
        take_member(t, packet);
    } else {
        const enum stray_kind stray =
            t->may_be_member ? STRAY_OTHER : strays_add(t->strays, packet, t->number);

        t->calls.packet(t->calls.context, &(struct tracked_packet){t->may_be_member || stray == STRAY_FRAGMENT
                                                                       ? PACKET_CANDIDATE
                                                                   : stray == STRAY_CONTEXT ? PACKET_CONTEXT
                                                                                            : PACKET_OTHER,
                                                                   .number = t->number});
    }
    if (g_hash_table_size(t->connections) < t->sweep_at)
        return;
    g_hash_table_foreach_remove(t->connections, has_ended, (gpointer)&packet->ns);
    t->latest = NULL;
    t->sweep_at = MAX(2 * g_hash_table_size(t->connections), MIN_SWEEP);
}
